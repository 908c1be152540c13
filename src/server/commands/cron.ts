import { invalid } from '../../domain/errors';
import { JobPatch, NewJob } from '../../domain/jobs/job';
import { describeJob, describeNextTimes, describeRun, describeSkips } from '../../domain/jobs/job-text';
import { describeResult } from '../../domain/jobs/run-text';
import { parseJson } from '../../domain/json';
import { validate } from '../../domain/validate';
import type { Gateway } from '../../services/core';
import { changeJob, createJob, getJob, listJobs, runJob, skipSlot } from '../../services/jobs/jobs';
import { latestRun, listRuns } from '../../services/jobs/runs';
import { type Command, type CommandCall, splitWord } from './command';

const USAGE = `/cron lists the jobs. Also:
/cron add NAME | SCHEDULE | PROMPT
/cron edit NAME | FIELD | VALUE
/cron skip NAME [| WHEN]
/cron show, run, pause, resume, remove, runs or output, then NAME`;

const DONE = { pause: 'Paused', resume: 'Resumed' };

/** The last part may hold bars of its own. */
function threeParts(text: string): [string, string, string] {
  const [first = '', second = '', ...rest] = text.split('|');
  if (rest.length === 0) throw invalid(USAGE);
  return [first.trim(), second.trim(), rest.join('|').trim()];
}

/** Text where the field takes text, and otherwise JSON or items between commas. */
function patchOf(field: string, value: string): JobPatch {
  if (value === 'null' || (field === 'reasoning_effort' && value === 'inherit'))
    return validate(JobPatch, { [field]: null });
  const asText = JobPatch.safeParse({ [field]: value });
  if (asText.success) return asText.data;
  const items = value.split(',').map((item) => item.trim());
  const parsed = parseJson(value);
  if (parsed !== undefined) return validate(JobPatch, { [field]: parsed });
  return JobPatch.safeParse({ [field]: items }).data ?? validate(JobPatch, { [field]: value });
}

async function run(gateway: Gateway, { actor: owner, args, key }: CommandCall): Promise<string> {
  const [action, name] = splitWord(args);
  if (!action || action === 'list') {
    const { items } = await listJobs(gateway, { limit: 100 });
    return items.map(describeJob).join('\n') || `There are no jobs yet.\n\n${USAGE}`;
  }
  if (!name) throw invalid(USAGE);
  switch (action) {
    case 'add':
    case 'create': {
      const [title, schedule, prompt] = threeParts(name);
      const job = await createJob(gateway, validate(NewJob, { name: title, schedule, prompt }), owner, key);
      return [`Created job ${describeJob(job)}`, describeNextTimes(job), ...job.warnings].join('\n');
    }
    case 'edit': {
      const [target, field, value] = threeParts(name);
      const patch = patchOf(field.toLowerCase().replace(/[ -]/g, '_'), value);
      const job = await changeJob(gateway, target, { kind: 'edit', patch });
      return [`Updated job ${describeJob(job)}`, ...job.warnings].join('\n');
    }
    case 'show': {
      const job = await getJob(gateway, name);
      const script = job.script && `Script: ${job.script}`;
      const lines = [
        describeJob(job),
        job.prompt,
        job.reminder,
        script,
        `To: ${job.deliver.join(', ')}`,
        job.last_error,
      ];
      return lines.filter(Boolean).join('\n');
    }
    case 'pause':
    case 'resume':
      return `${DONE[action]} job ${describeJob(await changeJob(gateway, name, { kind: action }))}`;
    case 'skip': {
      const [target = '', when] = name.split('|').map((part) => part.trim());
      return describeSkips(await skipSlot(gateway, target, { when }, owner));
    }
    case 'delete':
    case 'remove':
      return `Removed job "${(await changeJob(gateway, name, { kind: 'remove' })).name}".`;
    case 'run':
      return `Started run ${(await runJob(gateway, name, key)).id}.`;
    case 'runs': {
      const { id, timezone } = await getJob(gateway, name);
      const { items } = await listRuns(gateway, { limit: 10 }, id);
      return items.map((each) => describeRun(each, timezone)).join('\n') || 'It has not run yet.';
    }
    case 'output':
      return describeResult(await latestRun(gateway, await getJob(gateway, name))) || 'Its output was empty.';
    default:
      throw invalid(USAGE);
  }
}

export const cronCommand: Command = {
  name: 'cron',
  usage: '[ACTION NAME]',
  description: 'List and change recurring jobs',
  run,
};
