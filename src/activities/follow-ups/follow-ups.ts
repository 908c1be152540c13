import { conflict } from '../../domain/errors';
import { type Due, dueOf, type FollowUpPlan } from '../../domain/follow-ups/follow-up';
import { lackOfRoom } from '../../domain/follow-ups/follow-up-limits';
import { isLate } from '../../domain/follow-ups/lateness';
import type { Until } from '../../domain/follow-ups/until';
import { describeUntil } from '../../domain/follow-ups/until-text';
import { asData, joined } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import type { Turn, TurnPlan } from '../../domain/turns/turn';
import type { Deps } from '../deps';
import { closeTurn, openTurn } from '../turns/turns';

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
