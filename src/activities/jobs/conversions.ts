import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '../../config/home';
import type { Turn } from '../../domain/agent/turn';
import { conflict, invalid, messageOf } from '../../domain/errors';
import type { StoredConversion } from '../../domain/jobs/conversion';
import { assertUnchanged, convertedWork, scriptNameOf } from '../../domain/jobs/conversion-rules';
import { rightsOf, timeoutOf } from '../../domain/jobs/job-definition';
import { DRAFT_PROMPT, draftRequest, readDraft } from '../../domain/jobs/script-draft';
import { ModelError } from '../../models/model-error';
import { historyOf } from '../../services/jobs/advice';
import { changeJob, findJob } from '../../services/jobs/jobs';
import { storable } from '../../store/records';
import { askForText, failOver, modelAt, retryOrFallBack } from '../agent/ask-model';
import type { Deps } from '../deps';
import { attempt } from '../lib/attempt';
import { readScript } from '../lib/wake-gate';

type Ref = { id: string };
type Draft = StoredConversion & { script: string; source: string };

const draftOf = ({ store }: Deps, id: string): Promise<Draft> => store.conversions.get(id) as Promise<Draft>;

export function draftScript(deps: Deps, input: Ref & { model: number; time_left_ms: number }): Promise<void> {
  return attempt(async (progress) => {
    const { id, job_id, status, mode, definition: work } = await deps.store.conversions.get(input.id);
    if (status !== 'drafting') return;
    const { definition, origin } = await findJob(deps, job_id);
    const { runs } = await historyOf(deps, job_id);
    // The owner asked and is waiting, so it counts as their chat does, which no budget stops.
    const rights = rightsOf(definition);
    const turn: Turn = { id, kind: 'chat', transcript: id, chat: origin, source: id, job_id: null, rights };
    const model = modelAt(deps, turn, input.model);
    const content = deps.redact(draftRequest(work, mode, definition.allow_silence, runs));
    const question = { key: id, turn, model, system: DRAFT_PROMPT, content, timeLeftMs: input.time_left_ms };
    const draft = readDraft(await askForText(deps, question, progress).catch(failOver(deps)));
    if (!draft) {
      const complaint = `${model.name} gave no script in bash, Python or JavaScript. Try again, or choose another model.`;
      throw retryOrFallBack(deps, new ModelError('transient', complaint));
    }
    const script = scriptNameOf(definition.name, id, draft.extension);
    await deps.store.conversions.advance(id, ['drafting'], { status: 'drafted', script, source: draft.source });
  });
}

/** Runs the draft as its job would, and delivers nothing. The owner agreed to one run, so a crash brings no second. */
export function tryDraft(deps: Deps, { id, time_left_ms }: Ref & { time_left_ms: number }): Promise<void> {
  return attempt(async ({ signal }) => {
    const { job_id, script, source, output } = await draftOf(deps, id);
    if (output !== null) return;
    const { definition } = await findJob(deps, job_id);
    const { secrets, workdir, internet, allow_silence } = definition;
    await placeDraft(deps.config.home, script, source);
    if (!(await deps.store.attempts.isFirst(`${id}/trial`))) {
      throw conflict(`Belfry stopped while ${script} was on trial, so it may have done part of its work.`);
    }
    const limits = { timeoutMs: time_left_ms, timeout: timeoutOf(definition, deps.config.settings), signal };
    const { stdout } = await readScript(deps, script, { secrets, workdir, internet, ...limits });
    if (!stdout.trim() && !allow_silence) throw invalid(`${script} printed nothing, where the job has answers.`);
    const printed = storable(deps.redact(stdout));
    await deps.store.conversions.advance(id, ['drafted', 'trying'], { status: 'trying', output: printed });
  });
}

export function switchToDraft(deps: Deps, { id }: Ref): Promise<void> {
  return attempt(async () => {
    const draft = await draftOf(deps, id);
    if (draft.status !== 'trying') return;
    assertUnchanged((await findJob(deps, draft.job_id)).definition, draft);
    await changeJob(deps, draft.job_id, { kind: 'edit', patch: convertedWork(draft) });
    await deps.store.conversions.advance(id, ['trying'], { status: 'converted' });
  });
}

export async function withdrawDraft(deps: Deps, failure: Ref & { reason: string }): Promise<void> {
  const { id, job_id, script, source } = await draftOf(deps, failure.id);
  // A switch can take effect and still be reported as failed, if its answer was lost.
  if ((await deps.store.jobs.find(job_id))?.definition.script === script) {
    return deps.store.conversions.advance(id, ['trying'], { status: 'converted' });
  }
  await removeDraft(deps.config.home, script, source);
  await failConversion(deps, failure);
}

export function failConversion({ store }: Deps, { id, reason }: Ref & { reason: string }): Promise<void> {
  return store.conversions.advance(id, ['drafting', 'drafted', 'trying'], {
    status: 'failed',
    error: storable(reason),
  });
}

const holds = async (path: string, source: string): Promise<boolean> =>
  (await readFile(path, 'utf8').catch(() => undefined)) === source;

/** Only ever makes a new file. Finding the same text there means that this is a retry. */
async function placeDraft(home: Home, name: string, source: string): Promise<void> {
  const path = join(home.scripts, name);
  try {
    await mkdir(home.scripts, { recursive: true, mode: 0o700 });
    await writeFile(path, source, { flag: 'wx', mode: 0o700 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw invalid(`Cannot write ${path}: ${messageOf(error)}`);
    if (!(await holds(path, source))) throw conflict(`${path} exists already, and is left alone. Ask for a new draft.`);
  }
}

/** A file with any other text is the owner's, and stays. */
async function removeDraft(home: Home, name: string, source: string): Promise<void> {
  const path = join(home.scripts, name);
  if (await holds(path, source)) await rm(path, { force: true });
}
