import { randomUUID } from 'node:crypto';
import { type Actor, personOf, saidAt } from '../../domain/agent/turn';
import { ALL_ON } from '../../domain/chats/chat';
import { isRefusal, notFound } from '../../domain/errors';
import { deriveId } from '../../domain/ids';
import { comingSkips, skipsAfter } from '../../domain/jobs/coming-slots';
import type { Job, JobChange, SkipRequest, StoredJob } from '../../domain/jobs/job';
import { defaultDefinition } from '../../domain/jobs/job-definition';
import type { JobDraft } from '../../domain/jobs/job-preview';
import { changedJob, clockOf, newJob } from '../../domain/jobs/job-rules';
import { describeLostSkips } from '../../domain/jobs/job-text';
import type { QueuedRun, Run } from '../../domain/jobs/run';
import type { Page, PageQuery } from '../../domain/page';
import { excerpt } from '../../domain/text';
import { asSummary, PRIORITY, workflowId } from '../../domain/workflows/ids';
import type { JobInput } from '../../domain/workflows/inputs';
import { type JobRequest, jobUpdate, savedUpdate } from '../../domain/workflows/messages';
import { isReadable } from '../../store/json-columns';
import { refresh, type Start, update, updateWithStart } from '../../temporal/calls';
import { type Core, clockOfActor, inheritanceOf, OWNER, originOf, presentEach } from '../core';
import { assertReachable } from '../deliveries/targets';
import { cancelFollowUp, moveFollowUp } from '../follow-ups/follow-ups';
import { presentJob } from './job-view';
import { getRun } from './runs';

/** Returns once Temporal and the store both have it. The same key gives the same job. */
export async function createJob(
  core: Core,
  { paused = false, past, ...given }: JobDraft,
  actor: Actor,
  key: string = randomUUID(),
): Promise<Job> {
  const id = deriveId('job', key);
  if (!(await core.store.jobs.find(id))) {
    const made = {
      id,
      origin: originOf(core, actor),
      created_by: actor.by,
      ...personOf(actor),
      inherits: await inheritanceOf(core, actor),
      paused,
      past,
    };
    const draft = newJob(given, made, saidAt(actor), core.config.settings);
    if (draft.state === 'scheduled') assertReachable(core.config, draft.definition.deliver);
    await updateWithStart(core, { ...startOf(draft, { id, draft }), once: true }, savedUpdate);
  }
  return getJob(core, id);
}

export async function findJob({ store }: Core, nameOrId: string): Promise<StoredJob> {
  const found = await store.jobs.lookUp(nameOrId);
  if (found) return found;
  throw notFound(`There is no job "${excerpt(nameOrId)}". List the jobs to see their names.`);
}

export async function getJob(core: Core, nameOrId: string): Promise<Job> {
  return presentJob(core, await findJob(core, nameOrId));
}

export async function listJobs(core: Core, query: PageQuery): Promise<Page<Job>> {
  const page = await core.store.jobs.list(query);
  return { ...page, items: await presentEach(core, page.items, (stored) => presentJob(core, stored)) };
}

/** Gives the job as it is afterwards; a removed one, as it was. */
export async function changeJob(core: Core, nameOrId: string, change: JobChange): Promise<Job> {
  const stored = await findJob(core, nameOrId);
  if (change.kind === 'remove' && !isReadable(stored)) return removeDamaged(core, stored);
  if (change.kind === 'resume') assertReachable(core.config, stored.definition.deliver);
  if (change.kind === 'edit' && stored.state !== 'paused') assertReachable(core.config, change.patch.deliver ?? []);
  await (change.kind === 'pause' ? pause(core, stored.id) : askJob(core, stored, change));
  if (stored.definition.reminder) await passOnToSlots(core, stored.id, change);
  if (change.kind === 'remove') return presentJob(core, stored);
  const job = await getJob(core, stored.id);
  const lost = change.kind === 'edit' ? describeLostSkips(comingSkips(stored), job) : [];
  return { ...job, warnings: [...job.warnings, ...lost] };
}

/** A reminder that is still coming again takes its job's new words, and ends with a pause or a removal. */
async function passOnToSlots(core: Core, job: string, change: JobChange): Promise<void> {
  const reminder = change.kind === 'edit' && change.patch.reminder;
  if (!reminder && change.kind !== 'pause' && change.kind !== 'remove') return;
  for (const { id } of (await core.store.followUps.open()).filter(({ job_id }) => job_id === job)) {
    const passed = reminder ? moveFollowUp(core, id, { reminder }, OWNER) : cancelFollowUp(core, id, OWNER);
    await passed.catch((error: unknown) => isRefusal(error) || Promise.reject(error));
  }
}

/** Only in the store, where the workflow looks at each slot. */
export async function skipSlot(core: Core, nameOrId: string, request: SkipRequest, actor: Actor): Promise<Job> {
  const { id } = await findJob(core, nameOrId);
  await core.store.atomically([id], async (store) => {
    const job = await findJob({ ...core, store }, id);
    await store.jobs.saveSkips(id, skipsAfter(job, request, clockOfActor(core, actor)));
  });
  return getJob(core, id);
}

/** In the store first, where the workflow looks before each run. So it holds at once, however busy Temporal is. */
async function pause(core: Core, id: string): Promise<void> {
  await core.store.atomically([id], async (store) => {
    const job = await findJob({ ...core, store }, id);
    await store.jobs.save(changedJob(job, { kind: 'pause' }, Date.now(), core.config.settings));
  });
  await refresh(core, workflowId.job(id));
}

/** The reply has defaults in place of the fields that cannot be read. */
async function removeDamaged(core: Core, { id, origin, created_by, created_at, state }: StoredJob): Promise<Job> {
  await core.store.jobs.remove(id);
  await update(core, workflowId.job(id), jobUpdate, { kind: 'remove' });
  const blank = defaultDefinition(origin, { model: null, provider: null, switches: ALL_ON }, core.config.settings);
  const unknown = {
    definition: { ...blank, name: id },
    timing: null,
    failure: null,
    next_run_at: null,
    runs_started: 0,
  };
  return presentJob(core, { id, origin, created_by, created_at, state, ...unknown });
}

export const runIdOf = ({ id }: StoredJob, key: string): string => deriveId('run', `${id}/${key}`);

/** Queues a real run, and leaves the schedule alone. */
export async function runJob(core: Core, nameOrId: string, key: string = randomUUID()): Promise<Run> {
  const stored = await findJob(core, nameOrId);
  const run_id = runIdOf(stored, key);
  if (!(await core.store.runs.find(run_id))) await askJob(core, stored, { kind: 'run', run_id });
  return getRun(core, run_id);
}

/** Update-with-start, so that any change also revives a job whose workflow someone has terminated. */
export function askJob(core: Core, stored: StoredJob, request: JobRequest): Promise<void> {
  return updateWithStart(core, revivalOf(stored), jobUpdate, request);
}

export const revivalOf = (stored: StoredJob, runs: QueuedRun[] = []): Start<'job'> =>
  startOf(stored, { id: stored.id, clock: clockOf(stored), runs });

function startOf({ id, definition }: StoredJob, input: JobInput): Start<'job'> {
  return {
    type: 'job',
    workflowId: workflowId.job(id),
    staticSummary: `Job: ${asSummary(definition.name)}`,
    priority: PRIORITY.soon,
    args: [input],
  };
}
