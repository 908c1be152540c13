import type { Turn, TurnPlan } from '../../domain/agent/turn';
import { type Due, dueOf, type FollowUpPlan, type FollowUpStatus } from '../../domain/follow-ups/follow-up';
import { isLate } from '../../domain/follow-ups/lateness';
import type { Until } from '../../domain/follow-ups/until';
import { describeUntil } from '../../domain/follow-ups/until-text';
import { asData, joined } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import {
  cancelStored,
  dueIn,
  moveStored,
  noteSends,
  standingOf,
  storeFollowUp,
} from '../../services/follow-ups/changes';
import { assertHasPlugins } from '../../services/plugins/needs';
import type { Store } from '../../store/store';
import { openTurn } from '../agent/turns';
import type { Deps } from '../deps';

type Ref = { id: string };

export async function saveFollowUp(deps: Deps, plan: FollowUpPlan): Promise<Due> {
  await storeFollowUp(deps, plan);
  // That of an earlier try at the same request, if there was one.
  return dueIn(await deps.store.followUps.get(plan.id));
}

export function moveFollowUp(
  { store }: Deps,
  { id, ...change }: Ref & { due_at: string; text?: string },
): Promise<Due> {
  return store.atomically([id], (inside) => moveStored(inside, id, change));
}

export async function cancelFollowUp({ store }: Deps, { id }: Ref): Promise<null> {
  await store.atomically([id], (inside) => cancelStored(inside, id));
  return null;
}

export function refreshFollowUp(deps: Deps, input: Ref & { due: Due | null; sends: number }): Promise<Due | null> {
  const { id, due, sends } = input;
  return deps.store.atomically([id], async (store) => {
    await noteSends(store, id, sends, due);
    const stored = await store.followUps.get(id);
    // An older temporal.db has missed sends. A due time in the past makes the workflow resume the last of them.
    if (stored.sends > sends && stored.status !== 'cancelled') return dueOf(stored.created_at, stored.timezone);
    return standingOf(store, id, due);
  });
}

/** The follow-up was moved or cancelled, and its workflow had not heard. */
export interface Changed {
  changed: Due | null;
}

/** Belongs in the transaction that starts the work, so that a change comes either in time or too late. */
export async function changedSince(store: Store, id: string, known?: Due | null): Promise<Changed | undefined> {
  const standing = await standingOf(store, id, known ?? null);
  return !standing || (known && standing.at !== known.at) ? { changed: standing } : undefined;
}

export async function openTask(deps: Deps, { id, due }: Ref & { due?: Due | null }): Promise<TurnPlan | Changed> {
  const changed = await deps.store.atomically([id], async (store) => {
    const change = await changedSince(store, id, due);
    const { status, due_at, until } = await store.followUps.get(id);
    if (change || status !== 'waiting') return change;
    const late = !until && isLate(Date.parse(due_at), Date.now(), deps.upSinceMs);
    await store.followUps.update(id, { status: 'running', late: late ? 1 : 0 });
    if (!until) await store.totals.noteLateness('task', due_at);
    return undefined;
  });
  if (changed) return changed;
  const { chat, text, rights, until, check_output } = await deps.store.followUps.get(id);
  assertHasPlugins(deps, rights);
  const turn: Turn = { id, kind: 'follow_up', transcript: `session/${id}`, chat, source: id, job_id: null, rights };
  const plan = await openTurn(
    deps,
    turn,
    joined(text, until && whatEndedTheWait(until, deps.redact(check_output ?? ''))),
    { workingTimeMs: durationMs(deps.config.settings.follow_ups.timeout) },
  );
  // A cancel that came in between found no turn to stop.
  if ((await deps.store.followUps.get(id)).status !== 'cancelled') return plan;
  await deps.store.turns.end(id, 'stopped');
  return { changed: null };
}

function whatEndedTheWait(until: Until, output: string): string {
  // A page's changes come fenced already.
  const seen = until.url && !until.pattern ? output : asData(until.hook ? `hook ${until.hook}` : 'the check', output);
  return `This task waited until ${describeUntil(until)}, and that has now happened.\n${seen}`;
}

/** It is done if the work succeeded and its chat was told. A copy that fails, as to the desktop, does not count. */
export async function closeFollowUp(
  { store }: Pick<Deps, 'store'>,
  input: Ref & { delivery?: string },
): Promise<FollowUpStatus> {
  const { id, delivery: deliveryId = `${id}.chat` } = input;
  const [followUp, delivery] = await Promise.all([store.followUps.get(id), store.deliveries.find(deliveryId)]);
  if (followUp.until?.url) await store.monitors.forget(id);
  const error =
    followUp.error ?? (delivery?.status === 'failed' ? `It could not be delivered: ${delivery.error}` : null);
  const status = error ? 'failed' : 'done';
  await store.followUps.updateOpen(id, { status, error, finished_at: new Date().toISOString() });
  return followUp.finished_at ? followUp.status : status;
}
