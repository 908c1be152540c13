import { messageOf } from '../../domain/errors';
import { cutoffs, FOREVER, type PruningState, pruningIntervalMs, quietSpan } from '../../domain/jobs/retention';
import { DAY } from '../../domain/time/duration';
import { localDay } from '../../domain/time/zone';
import { pruneStore } from '../../store/pruning/pruning';
import { foldSavedCalls, pruneQuietBeats } from '../../store/pruning/quiet-work';
import type { Deps } from '../deps';
import { type Attempt, attempt } from '../lib/attempt';
import { deleteOldHistories, deleteQuietHistories } from './prune-histories';

/** For those that neither compaction nor the end of their turn has removed. */
const KEEP_PICTURES_MS = 30 * DAY;
/** For files that were attached and never sent, and recordings that a crash has left. */
const KEEP_UPLOADS_MS = 7 * DAY;

/** Left out by a workflow task of 0.1.0, whose every pass was a daily one. */
type PruneOrder = (Pick<PruningState, 'quiet_until'> & { daily: boolean; now_ms: number }) | undefined;

/** One pass over quiet work and, if it is the daily one, over old runs. */
export function prune(deps: Deps, order: PruneOrder): Promise<Omit<PruningState, 'daily_at_ms'>> {
  return attempt(async (progress) => {
    const { quiet_until, daily = true, now_ms = Date.now() } = order ?? {};
    if (daily) await pruneOldRuns(deps, progress);
    const reached = await pruneHistories(deps, quiet_until, now_ms, progress).catch((error: unknown) => {
      progress.signal.throwIfAborted();
      deps.log.warn({ error: messageOf(error) }, 'Could not prune histories; the next pass tries again');
      return quiet_until;
    });
    return { quiet_until: reached, wait_ms: pruningIntervalMs(deps.config.settings.history.keep_quiet) };
  });
}

async function pruneOldRuns(deps: Deps, { signal }: Attempt): Promise<void> {
  await deps.store.pictures.removeBefore(new Date(Date.now() - KEEP_PICTURES_MS).toISOString());
  await deps.store.uploads.removeBefore(new Date(Date.now() - KEEP_UPLOADS_MS).toISOString());
  const { keep_runs } = deps.config.settings.cron;
  if (keep_runs === FOREVER) return;
  const runs = await pruneStore(deps.store, { ...cutoffs(keep_runs, Date.now()), inUse: await idsInUse(deps), signal });
  deps.log.info({ runs, keep_runs }, 'Pruned old runs');
}

/** Gives the instant up to which quiet work has now been dealt with. */
async function pruneHistories(
  deps: Deps,
  doneUntil: string | undefined,
  nowMs: number,
  progress: Attempt,
): Promise<string | undefined> {
  const { config, store, log } = deps;
  const { history, timezone } = config.settings;
  // A cluster's retention is its operator's to set.
  if (!config.variables.TEMPORAL_ADDRESS) {
    const { count } = await deleteOldHistories(deps, cutoffs(history.keep, nowMs).before, progress);
    if (count > 0) log.info({ histories: count, keep: history.keep }, 'Pruned old histories');
  }
  if (history.keep_quiet === FOREVER) return doneUntil;
  const span = quietSpan(history.keep_quiet, doneUntil, nowMs);
  const beats = await pruneQuietBeats(store, span, progress.signal);
  await foldSavedCalls(store, localDay(Date.parse(span.to), timezone), progress.signal);
  const { count, finished } = await deleteQuietHistories(deps, span, progress);
  if (count + beats > 0) log.info({ histories: count, beats, keep_quiet: history.keep_quiet }, 'Pruned quiet work');
  return finished ? span.to : doneUntil;
}

/** A workflow still reads its rows after they say that it is done, and downtime can make that moment a long one. */
async function idsInUse({ temporal }: Deps): Promise<Set<string>> {
  const ids = new Set<string>();
  const query = "ExecutionStatus = 'Running' AND WorkflowType != 'followUp' AND WorkflowType != 'job'";
  for await (const { workflowId } of temporal.workflow.list({ query }))
    for (const id of [workflowId, ...workflowId.split('/')]) ids.add(id);
  return ids;
}
