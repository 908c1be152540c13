import { joinsDryRuns, toolNames } from '../../domain/agent/tool-traits';
import type { Rights, Turn, TurnPlan } from '../../domain/agent/turn';
import { conflict, notFound } from '../../domain/errors';
import type { StoredJob } from '../../domain/jobs/job';
import { rightsOf, timeoutOf, warningsOf } from '../../domain/jobs/job-definition';
import { asData, joined } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import { runPrompt } from '../../services/jobs/run-prompt';
import { assertHasPlugins } from '../../services/plugins/needs';
import type { StoredRun } from '../../store/jobs/runs';
import { skillFolder } from '../../store/skills/folder';
import { toolsFor } from '../agent/toolbox';
import { openTurn } from '../agent/turns';
import type { Deps } from '../deps';

export interface RunPlan {
  monitored: boolean;
  script: string | null;
  agent: boolean;
  gated: boolean;
  working_time_ms: number;
  host_queue: string;
}

export async function runWithJob({ store }: Deps, id: string): Promise<{ run: StoredRun; job: StoredJob }> {
  const run = await store.runs.get(id);
  const job = await store.jobs.find(run.job_id);
  if (!job) throw notFound('The job has been removed.');
  return { run, job };
}

export async function openRun(deps: Deps, { id }: { id: string }): Promise<RunPlan> {
  const { run, job } = await runWithJob(deps, id);
  // Temporal refuses a workflow id only for as long as it keeps that history.
  if (run.finished_at) throw conflict(`Run ${id} has already ended.`);
  const { monitor, script, no_agent, gates } = job.definition;
  if (!no_agent) assertHasPlugins(deps, job.definition);
  const warnings = warningsOf(job.definition, deps.config.settings, deps.tools);
  for (const warning of warnings) deps.log.warn({ job: job.id, run: id }, warning);
  const started_at = run.started_at ?? new Date().toISOString();
  await deps.store.runs.updateOpen(id, { status: 'running', started_at, warnings: JSON.stringify(warnings) });
  if (!run.started_at && run.trigger === 'schedule') await deps.store.totals.noteLateness('run', run.slot);
  return {
    monitored: monitor !== null,
    script,
    agent: !no_agent,
    gated: gates.length > 0,
    working_time_ms: durationMs(timeoutOf(job.definition, deps.config.settings)),
    host_queue: deps.hostQueue,
  };
}

export async function openRunTurn(deps: Deps, input: { run: string; time_left_ms: number }): Promise<TurnPlan> {
  const { run, job } = await runWithJob(deps, input.run);
  const prompt = await runPrompt(deps, job, {
    changes: run.changes,
    scriptOutput: run.script_output,
    scriptFailure: run.script_failure ? { headline: run.script_failure, stderr: run.script_stderr ?? '' } : undefined,
    afterRun: run.after_run,
    readSkill: (name) => skillFolder(deps.config.home).read(name),
    redact: deps.redact,
  });
  const call = await deps.store.hookCalls.ofRun(run.id);
  const body = call && asData(`hook ${call.hook}`, deps.redact(call.body));
  return openTurn(deps, runTurnOf(deps, run, job, 1), joined(prompt, body), { workingTimeMs: input.time_left_ms });
}

/** Every try at the gates is a turn of its own, in one transcript. */
export function runTurnOf(deps: Deps, { id, trigger }: StoredRun, job: StoredJob, tryNumber: number): Turn {
  const turn: Turn = {
    id: tryNumber === 1 ? id : `${id}.${tryNumber}`,
    kind: 'run',
    transcript: `session/${id}`,
    chat: job.origin,
    source: id,
    job_id: job.id,
    rights: rightsOf(job.definition),
  };
  if (trigger !== 'dry_run') return turn;
  const rights: Rights = { ...turn.rights, approvals: 'refuse' };
  const tools = toolNames(toolsFor(deps, { ...turn, rights }).filter(joinsDryRuns));
  return { ...turn, rights: { ...rights, tools } };
}
