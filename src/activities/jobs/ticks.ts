import { isRunning } from '../../client/calls';
import type { DeliveryOrder } from '../../domain/deliveries/delivery';
import { deriveId } from '../../domain/ids';
import type { JobClock, StoredJob } from '../../domain/jobs/job';
import { clockOf } from '../../domain/jobs/job-rules';
import { isOver, type QueuedRun, type RunOrder } from '../../domain/jobs/run';
import { decideTick } from '../../domain/jobs/tick';
import type { Store } from '../../store/store';
import { workflowId } from '../../workflows/ids';
import { announceRun } from '../deliveries/webhooks';
import type { Deps } from '../deps';

/** A worker that thaws goes on with a task that another has long since done, and must not turn the job back. */
export async function assertNotOvertaken({ jobs }: Store, id: string, nowMs: number): Promise<void> {
  const at = new Date(nowMs).toISOString();
  const latest = await jobs.noteDecision(id, at);
  if (latest !== at) throw new Error(`A decision of ${at} on job ${id} has been overtaken by one of ${latest}.`);
}

interface TickInput {
  id: string;
  clock: JobClock;
  now_ms: number;
  open: QueuedRun[];
}

export interface TickResult {
  clock: JobClock | null;
  run?: RunOrder;
  /** A run that has ended without a word so far: its signal is on the way, or it was terminated in Temporal. */
  vanished?: string;
  /** Of the runs that were skipped or have vanished. */
  events?: DeliveryOrder[];
}

/** A slot has come. The workflow's clock is the truth: the store may be a tick ahead, from a try that a crash cut off. */
export async function tickJob(deps: Deps, { id, clock, now_ms, open }: TickInput): Promise<TickResult> {
  const vanished = await findVanished(deps, open[0]);
  return deps.store.atomically(async (store) => {
    const stored = await store.jobs.find(id);
    if (!stored || !clock.next) return { clock: null };
    await assertNotOvertaken(store, id, now_ms);
    await store.runs.forgetFrom(id, clock.next.at);
    const facts = {
      slotMs: Date.parse(clock.next.at),
      nowMs: now_ms,
      upSinceMs: deps.upSinceMs,
      open: open.length - (vanished ? 1 : 0),
    };
    const tick = decideTick({ ...stored, runs_started: clock.runs_started }, facts);
    await store.jobs.save(tick.job);
    for (const { slotMs, reason } of tick.skips) await store.runs.skip(slotOrder(stored, slotMs), reason);
    const run = tick.run && { ...slotOrder(stored, tick.run.slotMs), late: tick.run.late };
    if (run) await store.runs.queue(run);
    const ended = [...tick.skips.map(({ slotMs }) => slotOrder(stored, slotMs).id), ...(vanished ? [vanished] : [])];
    const events: DeliveryOrder[] = [];
    for (const each of ended) events.push(...(await announceRun({ ...deps, store }, each)));
    return { clock: clockOf(tick.job), run, vanished, events };
  });
}

export async function findVanished(deps: Deps, going: QueuedRun | undefined): Promise<string | undefined> {
  if (!going?.started) return undefined;
  const hasEnded = async (): Promise<boolean> => isOver((await deps.store.runs.get(going.id)).status);
  if (await hasEnded()) return going.id;
  if (await isRunning(deps, going.workflow_id)) return undefined;
  if (!(await hasEnded())) {
    const error = 'Its workflow was terminated in Temporal.';
    await deps.store.runs.update(going.id, { status: 'interrupted', error, finished_at: new Date().toISOString() });
  }
  return going.id;
}

export function slotOrder({ id, definition }: StoredJob, slotMs: number): RunOrder {
  const slot = new Date(slotMs).toISOString();
  const workflow_id = workflowId.run(id, slot);
  return {
    id: deriveId('run', workflow_id),
    job_id: id,
    job_name: definition.name,
    trigger: 'schedule',
    slot,
    late: false,
    workflow_id,
  };
}
