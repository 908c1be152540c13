import { readFileSync } from 'node:fs';
import type { Config } from '../../config/config';
import { findKeyLike } from '../../config/key-like';
import { attentionOf } from '../../domain/heartbeats/heartbeat-rules';
import type { JobDefinition, StoredJob } from '../../domain/jobs/job';
import { attentionFor } from '../../domain/jobs/job-alerts';
import { notifyModeOf, unknownTools, whyNoModel } from '../../domain/jobs/job-definition';
import { isUrlMonitor } from '../../domain/jobs/wake-gate';
import { EFFORTS } from '../../domain/models/model';
import { modelsFor } from '../../domain/models/model-choice';
import { isMalformedEffort } from '../../domain/models/reasoning';
import {
  fault,
  faultOf,
  faultsIn,
  orWell,
  type Problem,
  problems,
  type Verdict,
  warning,
} from '../../domain/status/verdict';
import { excerpt, plural, shellWord } from '../../domain/text';
import { secretNamed } from '../../lib/process/environment';
import { resolveScript, scriptCommand } from '../../lib/process/script';
import { skillFolder } from '../../store/skills/folder';
import type { Store } from '../../store/store';
import type { Core } from '../core';
import { whyUnreachable } from '../deliveries/targets';
import { whyLacksPlugin } from '../plugins/needs';
import { REMOVED_SINCE } from '../reconcile/pass';
import { checkScriptFolder } from './sandbox';

const command = (verb: string, { name }: JobDefinition): string => `belfry cron ${verb} ${shellWord(name)}`;

export async function checkJobs(core: Pick<Core, 'config' | 'store' | 'tools' | 'plugins'>): Promise<Verdict> {
  const { config, store, tools } = core;
  const skills = (await skillFolder(config.home).list()).skills.map(({ name }) => name);
  const found: Problem[] = [];
  const jobs = await store.jobs.all();
  for (const job of jobs) {
    const { id, definition, state } = job;
    const own = await lastRun(config, store, job);
    if (state === 'completed') for (const problem of own) problem.level = 'warning';
    else own.push(...pausedItself(job), ...scripts(config, definition), ...fields(config, definition, skills, tools));
    const lacks = state !== 'completed' && !definition.no_agent && whyLacksPlugin(core, definition);
    if (lacks) own.push(faultOf(lacks, `Run: ${command('edit', definition)} --tools NAMES`));
    found.push(...own.map((problem) => ({ ...problem, subject: `Job "${definition.name}"`, job_id: id })));
  }
  return orWell(found, plural(jobs.length, 'job'));
}

export async function checkHeartbeats({ settings }: Config, store: Store): Promise<Verdict> {
  return (await store.heartbeats.list()).flatMap((heartbeat) => {
    const attention = heartbeat.state === 'active' && attentionOf(heartbeat, settings);
    return attention ? { ...fault(attention.message, attention.fix), subject: `Heartbeat of ${heartbeat.chat}` } : [];
  });
}

function pausedItself({ pause_reason, definition }: StoredJob): Problem[] {
  const resume = command('resume', definition);
  const fix =
    pause_reason === REMOVED_SINCE
      ? `Run: ${command('remove', definition)}, or to keep it: ${resume}`
      : `Once that is mended, run: ${resume}`;
  return problems(pause_reason && fault(`It has paused itself. ${pause_reason}`, fix));
}

async function lastRun({ settings }: Config, store: Store, job: StoredJob): Promise<Problem[]> {
  const { definition } = job;
  const run = await store.runs.current(job);
  if (!run) return [];
  const when = run.status === 'interrupted' ? 'To try again' : 'Once that is mended';
  const again = `${when}, run: ${command('run', definition)}`;
  const verb = run.status === 'interrupted' ? 'was interrupted' : 'failed';
  const attention = attentionFor(job, run, settings);
  const isItsError = attention && run.error?.startsWith(attention.message);
  return problems(
    attention && fault(attention.message, attention.fix),
    !isItsError && run.error && fault(`Its last run ${verb}: ${run.error}`, again),
    ...(await store.deliveries.from([run.id])).map(({ status, target, error }) =>
      status === 'failed'
        ? fault(`Its last delivery to ${target} failed: ${error}`, again)
        : status === 'pending' &&
          error &&
          warning(`Its delivery to ${target} is held up: ${error}`, 'Belfry keeps trying; mend the cause, or wait.'),
    ),
  );
}

function scripts(config: Config, definition: JobDefinition): Problem[] {
  return (['script', 'monitor'] as const).flatMap((field) => script(config, definition, field));
}

function script(config: Config, definition: JobDefinition, field: 'script' | 'monitor'): Problem[] {
  const { home } = config;
  const { [field]: name, secrets } = definition;
  if (!name || isUrlMonitor(name)) return [];
  const edit = command('edit', definition);
  let path: string;
  try {
    path = resolveScript(home, name);
  } catch (error) {
    return [{ ...faultOf(error, ''), fix: `Put the file there, or run: ${edit} --${field} NAME` }];
  }
  const key = (): Problem | undefined => {
    const line = findKeyLike(readFileSync(path, 'utf8'))?.line;
    const fix = `Move it to ${home.secrets} as MY_KEY, read that variable in the script, and run: ${edit} --secrets MY_KEY`;
    return line ? fault(`Line ${line} of script ${name} holds something like a key.`, fix) : undefined;
  };
  const flaws = faultsIn(() => scriptCommand(home, name), `Make ${path} a script that you can read and run.`);
  return [
    ...(flaws.length > 0 ? flaws : [...problems(key()), ...checkScriptFolder(config, definition, path)]),
    ...secrets.flatMap((secret) => faultsIn(() => secretNamed(config, secret), `Add it to ${home.secrets}.`)),
  ];
}

function fields(config: Config, definition: JobDefinition, usableSkills: string[], tools: Core['tools']): Problem[] {
  const { reasoning_effort: effort, no_agent, deliver, skills } = definition;
  const edit = command('edit', definition);
  const strayTools = unknownTools(definition, tools);
  const notify = definition.notify_session !== 'inherit' && notifyModeOf(definition, config.settings).warning;
  return problems(
    isMalformedEffort(effort) &&
      (no_agent ? warning : fault)(
        `Its reasoning_effort ${excerpt(JSON.stringify(effort), 40)} is not a level, so it is ignored.`,
        `Run: ${edit} --reasoning-effort inherit (or one of: ${EFFORTS.join(', ')})`,
      ),
    notify && warning(notify, `Run: ${edit} --notify-session inherit`),
    !no_agent &&
      modelsFor(config.settings, definition).length === 0 &&
      fault(`${whyNoModel(definition)}, and it needs one.`, 'Run: belfry init'),
    strayTools && warning(strayTools, `Run: ${edit} --tools NAMES`),
    ...deliver.map((target) => whyUnreachable(config, target)).map((why) => why && faultOf(why, 'Run: belfry init')),
    ...skills
      .filter((name) => !usableSkills.includes(name))
      .map((name) => fault(`Its skill "${name}" is missing or broken.`, `Restore it, or run: ${edit} --skills NAMES`)),
  );
}
