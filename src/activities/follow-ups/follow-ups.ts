import { type Content, DESKTOP, type DeliveryRef } from '../../domain/deliveries/delivery';
import { conflict } from '../../domain/errors';
import { type Due, dueOf, type FollowUpPlan } from '../../domain/follow-ups/follow-up';
import { lackOfRoom } from '../../domain/follow-ups/follow-up-limits';
import { isLate, markLate } from '../../domain/follow-ups/lateness';
import type { Until } from '../../domain/follow-ups/until';
import { describeUntil } from '../../domain/follow-ups/until-text';
import { asData, escapeMarkdown, excerpt, tail } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import { answerOf, confirmationsOf, joined } from '../../domain/turns/entry';
import type { Ending, Turn, TurnPlan } from '../../domain/turns/turn';
import type { NewDelivery } from '../../store/deliveries';
import type { StoredFollowUp } from '../../store/follow-ups';
import { orderOf, withMedia } from '../deliveries/outbox';
import type { Deps } from '../deps';
import { closeTurn, openTurn } from '../turns/turns';

const CHECK_SHOWN = 500;

type Ref = { id: string };

/** Counts and stores in one transaction, so that two requests cannot both take the last place. */
export async function saveFollowUp({ store, config }: Deps, plan: FollowUpPlan): Promise<Due> {
  await store.atomically(async ({ followUps }) => {
    if (await followUps.find(plan.id)) return;
    const refusal =
      plan.created_by === 'agent' && lackOfRoom(plan, await followUps.waitingOfAgent(), config.settings.follow_ups);
    if (refusal) throw conflict(refusal);
    await followUps.add(plan);
  });
  return dueOf(plan.due_at, plan.timezone);
}

export async function moveFollowUp(
  { store }: Deps,
  { id, due_at, text }: Ref & { due_at: string; text?: string },
): Promise<Due> {
  const { status, timezone } = await store.followUps.get(id);
  // It fell due in a workflow task that a crash cut off, and its message or its turn is stored already.
  if (status === 'running') throw conflict(`Too late: follow-up ${id} has already started.`);
  await store.followUps.update(id, { due_at, text });
  return dueOf(due_at, timezone);
}

export async function cancelFollowUp(deps: Deps, { id }: Ref): Promise<null> {
  const { store } = deps;
  // A running task takes no further step from here on, however long its session takes to hear of it.
  await closeTurn(deps, { turn: id, ending: { kind: 'stopped' } });
  if ((await store.followUps.get(id)).finished_at) return null;
  await store.monitors.forget(id);
  await store.followUps.update(id, { status: 'cancelled', finished_at: new Date().toISOString() });
  return null;
}

export async function openTask(deps: Deps, { id }: Ref): Promise<TurnPlan> {
  const { chat, text, rights, due_at, status, until, check_output } = await deps.store.followUps.get(id);
  if (status === 'waiting') {
    const late = !until && isLate(Date.parse(due_at), Date.now(), deps.upSinceMs);
    await deps.store.atomically(async (store) => {
      await store.followUps.updateOpen(id, { status: 'running', late: late ? 1 : 0 });
      if (!until) await store.totals.noteLateness('task', due_at);
    });
  }
  const turn: Turn = { id, kind: 'follow_up', transcript: `session/${id}`, chat, source: id, job_id: null, rights };
  return openTurn(
    deps,
    turn,
    joined(text, until && whatEndedTheWait(until, deps.redact(check_output ?? ''))),
    durationMs(deps.config.settings.follow_ups.timeout),
  );
}

function whatEndedTheWait(until: Until, output: string): string {
  // A page's changes come fenced already.
  const seen = until.url && !until.pattern ? output : asData(until.hook ? `hook ${until.hook}` : 'the check', output);
  return `This task waited until ${describeUntil(until)}, and that has now happened.\n${seen}`;
}

/** Stores how a task or a wait ended, and gives the deliveries that say it. */
export async function reportFollowUp(deps: Deps, { id, ending }: Ref & { ending: Ending }): Promise<DeliveryRef[]> {
  const followUp = await deps.store.followUps.get(id);
  if (ending.kind === 'failed' && ending.over_budget) {
    await deps.store.followUps.update(id, { error: ending.reason });
    return [];
  }
  const { kind, text, until } = followUp;
  const gaveUp = until && ending.kind === 'failed' && !(await deps.store.turns.find(id));
  const { content, result, error } = gaveUp
    ? waitReport(followUp, until, ending.reason)
    : await taskReport(deps, followUp, ending);
  const notice = { about: `${kind} ${id} (${excerpt(text)})`, text: result ?? content.text };
  const deliveries = deliveriesOf(deps, followUp, id, content, { notice });
  await deps.store.atomically(async (store) => {
    await store.followUps.updateOpen(id, { status: 'running', result, error });
    for (const delivery of deliveries) await store.deliveries.add(delivery);
  });
  return deliveries.map((delivery) => orderOf(deps, delivery));
}

/** To its chat first, which alone gets `inChat`, and then to the desktop. */
export function deliveriesOf(
  { config }: Deps,
  { id: source, chat, rights }: StoredFollowUp,
  base: string,
  content: Content,
  inChat: Pick<Content, 'notice' | 'prompt'>,
): NewDelivery[] {
  const told = { ...content, ...inChat, private: rights.switches.memory !== 'on' };
  const desktop = config.settings.desktop.notifications
    ? [{ id: `${base}.desktop`, source, target: DESKTOP, content }]
    : [];
  return [{ id: `${base}.chat`, source, target: chat, content: told }, ...desktop];
}

/** Kept means that the work was done and its chat was told. A desktop that shows nothing loses nothing. */
export async function closeFollowUp({ store }: Pick<Deps, 'store'>, input: Ref & { delivery?: string }): Promise<void> {
  const { id, delivery: deliveryId = `${id}.chat` } = input;
  const [followUp, delivery] = await Promise.all([store.followUps.get(id), store.deliveries.find(deliveryId)]);
  if (followUp.until?.url) await store.monitors.forget(id);
  const error =
    followUp.error ?? (delivery?.status === 'failed' ? `It could not be delivered: ${delivery.error}` : null);
  await store.followUps.updateOpen(id, {
    status: error ? 'failed' : 'done',
    error,
    finished_at: new Date().toISOString(),
  });
}

interface Report extends Pick<StoredFollowUp, 'result' | 'error'> {
  content: Content;
}

function waitReport({ id, text, check_output }: StoredFollowUp, until: Until, reason: string): Report {
  const title = excerpt(text, 60);
  const error = `Gave up waiting until ${describeUntil(until)}. ${reason}`;
  const lastSeen = check_output && `The last check saw:\n${tail(check_output, CHECK_SHOWN)}`;
  return {
    content: { kind: 'alert', title, text: joined(`Follow-up ${id} ("${title}"): ${error}`, lastSeen), plain: true },
    result: null,
    error,
  };
}

async function taskReport(
  { store }: Deps,
  { id, text: task, late, due_at, timezone }: StoredFollowUp,
  ending: Ending,
): Promise<Report> {
  const entries = await store.transcripts.entriesOfTurn(id);
  const title = excerpt(task, 60);
  const dated = (text: string): string => (late ? markLate(text, Date.parse(due_at), timezone) : text);
  if (ending.kind === 'answered') {
    const answer = answerOf(entries).trim() || '(The model gave an empty answer.)';
    const shown = dated(joined(answer, escapeMarkdown(confirmationsOf(entries))));
    return {
      content: { kind: 'result', title, ...withMedia(shown) },
      result: joined(answer, confirmationsOf(entries)),
      error: null,
    };
  }
  const error = ending.kind === 'failed' ? ending.reason : 'It was stopped.';
  const text = dated(joined(`Follow-up ${id} ("${title}") failed: ${error}`, confirmationsOf(entries)));
  return { content: { kind: 'alert', title, text, plain: true }, result: null, error };
}
