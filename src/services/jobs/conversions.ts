import { NO_MODEL } from '../../domain/agent/turn';
import { conflict, notFound } from '../../domain/errors';
import { checkId, deriveId } from '../../domain/ids';
import type { Conversion, NewConversion, StoredConversion } from '../../domain/jobs/conversion';
import { assertUnchanged, modeFor, undoneWork, workOf } from '../../domain/jobs/conversion-rules';
import type { Job, JobDefinition } from '../../domain/jobs/job';
import { timeoutOf } from '../../domain/jobs/job-definition';
import { modelsFor } from '../../domain/models/model-choice';
import { durationMs } from '../../domain/time/duration';
import { asSummary, workflowId } from '../../domain/workflows/ids';
import { type Start, startOnce } from '../../temporal/calls';
import type { Core } from '../core';
import { historyOf } from './advice';
import { changeJob, findJob } from './jobs';

/** Has the model draft a script for a job. Nothing is written, run or changed. */
export async function draftConversion(core: Core, job: string, body: NewConversion, key: string): Promise<Conversion> {
  const { settings } = core.config;
  const { id: job_id, definition } = await findJob(core, job);
  const mode = modeFor(definition, (await historyOf(core, job_id)).runs, core.tools, body.mode);
  if (modelsFor(settings, definition).length === 0) throw conflict(NO_MODEL);
  const id = deriveId('conversion', `${job_id}/${key}`);
  await core.store.conversions.add({
    id,
    job_id,
    status: 'drafting',
    mode,
    definition: workOf(definition),
    script: null,
    source: null,
    output: null,
    error: null,
    created_at: new Date().toISOString(),
  });
  await startOnce(core, draftStart(core, id, definition));
  return getConversion(core, id);
}

export async function getConversion(core: Core, id: string): Promise<Conversion> {
  const { definition, ...conversion } = await findConversion(core, id);
  return conversion;
}

/** The owner's yes: the draft runs once, and the job switches to it if it works. A second yes changes nothing. */
export async function agreeToConversion(core: Core, id: string): Promise<Conversion> {
  const conversion = await findConversion(core, id);
  const { status, job_id } = conversion;
  if (status === 'trying' || status === 'converted') return getConversion(core, id);
  if (status === 'drafting') throw conflict(`The model is still writing ${id}. Read it first.`);
  if (status !== 'drafted') throw conflict(`Draft ${id} is spent (${status}). Ask for a new one.`);
  const { definition } = await findJob(core, job_id);
  assertUnchanged(definition, conversion);
  await startOnce(core, trialStart(core, id, definition));
  await core.store.conversions.advance(id, ['drafted'], { status: 'trying' });
  return getConversion(core, id);
}

/** The script's file stays, as the owner may have worked on it. */
export async function undoConversion(core: Core, nameOrId: string): Promise<Job> {
  const { id, definition } = await findJob(core, nameOrId);
  const conversion = await core.store.conversions.inForce(id);
  if (!conversion) throw conflict(`Job "${definition.name}" has not been converted, so there is nothing to undo.`);
  const job = await changeJob(core, id, { kind: 'edit', patch: undoneWork(definition, conversion) });
  await core.store.conversions.advance(conversion.id, ['converted'], { status: 'undone' });
  return job;
}

async function findConversion({ store }: Core, id: string): Promise<StoredConversion> {
  const found = await store.conversions.find(checkId('conversion', id));
  if (found) return found;
  throw notFound(`There is no draft ${id}. Ask for one with: belfry cron convert JOB`);
}

export const draftStart = (
  { config: { settings } }: Core,
  id: string,
  job: JobDefinition,
): Start<'conversionDraft'> => ({
  type: 'conversionDraft',
  workflowId: workflowId.conversion(id, 'draft'),
  staticSummary: `Draft a script for ${asSummary(job.name)}`,
  args: [{ id, models: modelsFor(settings, job).length, time_left_ms: durationMs(settings.agent.turn_timeout) }],
});

export const trialStart = ({ config, hostQueue }: Core, id: string, job: JobDefinition): Start<'conversionTrial'> => ({
  type: 'conversionTrial',
  workflowId: workflowId.conversion(id, 'trial'),
  staticSummary: `Try a script for ${asSummary(job.name)}`,
  args: [{ id, time_left_ms: durationMs(timeoutOf(job, config.settings)), host_queue: hostQueue }],
});
