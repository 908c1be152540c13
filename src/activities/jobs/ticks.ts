import { activityInfo } from '@temporalio/activity';
import type { DeliveryOrder } from '../../domain/deliveries/delivery';
import { notFound } from '../../domain/errors';
import type { JobClock, StoredJob } from '../../domain/jobs/job';
import { clockOf, scheduledAfter } from '../../domain/jobs/job-rules';
import { isOver, type QueuedRun, type RunOrder } from '../../domain/jobs/run';
import { decideTick } from '../../domain/jobs/tick';
import { MAX_WAITING_RESULTS, whyHeldUp } from '../../domain/jobs/undelivered';
import { shellWord } from '../../domain/text';
import { nextSlot } from '../../domain/time/slots';
import { alert, INCIDENT } from '../../services/deliveries/deliveries';
import { runOrder } from '../../services/jobs/runs';
import { MISSING_RECORD } from '../../store/errors';
import type { Store } from '../../store/store';
import { announceRun } from '../deliveries/webhooks';
import type { Deps } from '../deps';

/** Fencing: refuses a decision older than the stored one, as a worker that was frozen may still make it. */
export async function assertNotOvertaken({ jobs }: Store, id: string, nowMs: number): Promise<void> {
  const at = new Date(nowMs).toISOString();
  const latest = await jobs.noteDecision(id, at);
  if (latest !== at) throw new Error(`A decision of ${at} on job ${id} has been overtaken by one of ${latest}.`);
}

/** A retry comes from a workflow that is alive, and decides now. With its first time, one that was overtaken could never pass. */
export const afresh =
  <Input extends { now_ms: number }, Result>(decide: (deps: Deps, input: Input) => Result) =>
  (deps: Deps, input: Input): Result =>
    decide(deps, activityInfo().attempt > 1 ? { ...input, now_ms: Math.max(input.now_ms, Date.now()) } : input);

export interface TickInput {
  id: string;
  clock: JobClock;
  now_ms: number;
  open: QueuedRun[];
}

export interface TickResult {
  clock: JobClock | null;
  run?: RunOrder;
  /** A run that has ended, but whose signal has not arrived: it is on the way, or was lost. */
  vanished?: string;
  /** Of the runs that were skipped. */
  events?: DeliveryOrder[];
}

/**
 * A slot has come. Unless the job has been changed since, the workflow's clock is the truth: the store may be a tick
 * ahead, from a try that a crash cut off.
 */
export async function tickJob(deps: Deps, { id, clock, now_ms, open }: TickInput): Promise<TickResult> {
  const vanished = await findVanished(deps, open[0]);
  return deps.store.atomically([id], async (store) => {
    const stored = await store.jobs.find(id);
    if (!stored) throw notFound(MISSING_RECORD);
    if (!clock.next) return { clock: null };
    await assertNotOvertaken(store, id, now_ms);
    if (wasRescheduledSince(stored, clock))
      return { clock: await keepStoredSchedule(deps, store, stored, clock), vanished };
    const ahead = revisionsAhead(stored, clock);
    const wasPaused = ahead === 0 && stored.state === 'paused';
    // Only an older temporal.db has a clock that points at a slot which has run.
    const hasRun = stored.next_run_at !== clock.next.at && (await store.runs.hasStartedFrom(id, clock.next.at));
    if (ahead > 0 || wasPaused || hasRun) return { clock: clockOf(stored), vanished };
    await store.runs.forgetFrom(id, clock.next.at);
    const facts = {
      slotMs: Date.parse(clock.next.at),
      nowMs: now_ms,
      upSinceMs: deps.upSinceMs,
      open: open.length - (vanished ? 1 : 0),
      heldUp: whyHeldUp(await store.deliveries.ofLastRuns(id, MAX_WAITING_RESULTS)),
    };
    const tick = decideTick({ ...stored, runs_started: clock.runs_started, revision: clock.revision }, facts);
    await store.jobs.save(tick.job);
    for (const { slotMs, reason } of tick.skips) await store.runs.skip(slotOrder(stored, slotMs), reason);
    const run = tick.run && { ...slotOrder(stored, tick.run.slotMs), late: tick.run.late };
    if (run) await store.runs.queue(run);
    const events: DeliveryOrder[] = [];
    for (const { slotMs } of tick.skips)
      events.push(...(await announceRun({ ...deps, store }, slotOrder(stored, slotMs).id)));
    return { clock: clockOf(tick.job), run, vanished, events };
  });
}

const revisionsAhead = (stored: StoredJob, clock: JobClock): number => (stored.revision ?? 0) - (clock.revision ?? 0);

/** An older store was put back, and the workflow waits for a slot of a schedule that the store never had. */
function wasRescheduledSince(stored: StoredJob, clock: JobClock): boolean {
  if (!clock.next || revisionsAhead(stored, clock) >= 0) return false;
  const slotMs = Date.parse(clock.next.at);
  return !stored.timing || nextSlot(stored.timing, slotMs - 1) !== slotMs;
}

/** A workflow knows only its next slot, so the newer schedule is lost. The reconciler sends the message that says so. */
async function keepStoredSchedule(
  { config }: Deps,
  store: Store,
  stored: StoredJob,
  clock: JobClock,
): Promise<JobClock> {
  const { name, schedule } = stored.definition;
  const { runs_started, revision = 0 } = clock;
  const job = scheduledAfter({ ...stored, runs_started, revision: revision + 1 }, Date.now());
  await store.jobs.save(job);
  const text = `An older store was put back, so job "${name}" has its earlier schedule again (${schedule ?? 'none'}). To change it, run: belfry cron edit ${shellWord(name)} --schedule WHEN`;
  await store.deliveries.add({
    id: `rescheduled.${job.id}.${job.revision}`,
    source: INCIDENT,
    target: config.settings.default_chat,
    content: alert(name, text, { private: true }),
  });
  return clockOf(job);
}

/** Compares the job's row with its workflow's clock, and mends the row if that is the older. */
export function refreshJob(
  deps: Deps,
  { id, clock }: { id: string; clock: JobClock | null },
): Promise<JobClock | null> {
  return deps.store.atomically([id], async (store) => {
    const { jobs } = store;
    const stored = await jobs.find(id);
    if (!stored || !clock) return clock;
    if (wasRescheduledSince(stored, clock)) return keepStoredSchedule(deps, store, stored, clock);
    const ahead = revisionsAhead(stored, clock);
    const next_run_at = clock.next?.at ?? null;
    const isLater = stored.next_run_at !== null && stored.next_run_at < (next_run_at ?? '');
    const hasTickedOn = ahead === 0 && (isLater || clock.runs_started > stored.runs_started);
    if (ahead >= 0 && !hasTickedOn) return clockOf(stored);
    const state = next_run_at || !stored.timing ? 'scheduled' : hasTickedOn ? 'completed' : 'paused';
    await jobs.save({ ...stored, state, next_run_at, runs_started: clock.runs_started, revision: clock.revision });
    return clock;
  });
}

export async function findVanished({ store }: Deps, going: QueuedRun | undefined): Promise<string | undefined> {
  if (!going?.started) return undefined;
  const run = await store.runs.find(going.id);
  return !run || isOver(run.status) ? going.id : undefined;
}

const slotOrder = (job: StoredJob, slotMs: number): RunOrder => runOrder(job, 'schedule', slotMs);
