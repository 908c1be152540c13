import { randomUUID } from 'node:crypto';
import { BelfryError, notFound } from '../domain/errors';
import { deriveId } from '../domain/ids';
import type { Job, JobChange, StoredJob } from '../domain/jobs/job';
import type { JobDraft } from '../domain/jobs/job-preview';
import { clockOf, newJob } from '../domain/jobs/job-rules';
import type { Run } from '../domain/jobs/run';
import type { Page, PageQuery } from '../domain/page';
import { excerpt } from '../domain/text';
import { type Actor, isUnattended } from '../domain/turns/turn';
import { asSummary, workflowId } from '../workflows/ids';
import type { job } from '../workflows/job';
import { type JobRequest, jobUpdate, savedUpdate } from '../workflows/messages';
import { inheritanceOf, originOf } from './actors';
import { type Start, updateWithStart } from './calls';
import type { Core } from './core';
import { presentJob } from './job-view';
import { getRun } from './runs';
import { assertReachable } from './targets';

/** Returns once Temporal and the store both have it. The same key gives the same job. */
export async function createJob(
  core: Core,
  { paused = false, past, ...given }: JobDraft,
  actor: Actor,
  key: string = randomUUID(),
): Promise<Job> {
  assertMayChange(actor);
  const id = deriveId('job', key);
  if (!(await core.store.jobs.find(id))) {
    const made = {
      id,
      origin: originOf(core, actor),
      created_by: actor.by,
      inherits: await inheritanceOf(core, actor),
      paused,
      past,
    };
    const draft = newJob(given, made, Date.now(), core.config.settings);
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
  return { ...page, items: await Promise.all(page.items.map((stored) => presentJob(core, stored))) };
}

/** Gives the job as it is afterwards; a removed one, as it was. */
export async function changeJob(core: Core, nameOrId: string, change: JobChange, actor: Actor): Promise<Job> {
  assertMayChange(actor);
  const stored = await findJob(core, nameOrId);
  if (change.kind === 'resume') assertReachable(core.config, stored.definition.deliver);
  if (change.kind === 'edit' && stored.state !== 'paused') assertReachable(core.config, change.patch.deliver ?? []);
  await askJob(core, stored, change);
  return change.kind === 'remove' ? presentJob(core, stored) : getJob(core, stored.id);
}

export const runIdOf = ({ id }: StoredJob, key: string): string => deriveId('run', `${id}/${key}`);

/** Queues a real run, and leaves the schedule alone. */
export async function runJob(core: Core, nameOrId: string, actor: Actor, key: string = randomUUID()): Promise<Run> {
  assertMayChange(actor);
  const stored = await findJob(core, nameOrId);
  const run_id = runIdOf(stored, key);
  if (!(await core.store.runs.find(run_id))) await askJob(core, stored, { kind: 'run', run_id });
  return getRun(core, run_id);
}

function assertMayChange(actor: Actor): void {
  if (actor.by === 'owner' || !isUnattended(actor.turn)) return;
  throw new BelfryError(
    'forbidden',
    'An unattended run cannot create, change or start jobs. Tell the user what you would do.',
  );
}

/** With start, so that any change also revives a job whose workflow someone has terminated. */
export function askJob(core: Core, stored: StoredJob, request: JobRequest): Promise<void> {
  return updateWithStart(core, revivalOf(stored), jobUpdate, request);
}

export const revivalOf = (stored: StoredJob): Start<typeof job> =>
  startOf(stored, { id: stored.id, clock: clockOf(stored), runs: [] });

function startOf({ id, definition }: StoredJob, input: Parameters<typeof job>[0]): Start<typeof job> {
  return {
    type: 'job',
    workflowId: workflowId.job(id),
    staticSummary: `Job: ${asSummary(definition.name)}`,
    args: [input],
  };
}
