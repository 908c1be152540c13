import type { Command } from 'commander';
import type { JobPatch } from '../../domain/jobs/job';
import { allPages } from '../../domain/paging';
import { api } from '../api';
import { jsonCommand, LIMIT_FLAG } from '../flags';
import { jobFieldsOf, withJobFlags } from '../job-flags';
import { type JsonOption, show, showList } from '../output';
import { confirmation, JOB_COLUMNS, jobDetails } from '../views/jobs';
import { addConvertCommands } from './cron-convert';
import { addRunCommands } from './cron-runs';

export function addCronCommands(program: Command): void {
  const cron = program.command('cron').description('Recurring jobs');
  const ofJob = (name: string, description: string): Command =>
    jsonCommand(cron, name, description).argument('<job>', 'Its name or id');

  withJobFlags(jsonCommand(cron, 'create [name] [schedule] [prompt]', 'Create a job, and show when it will run'))
    .option('--paused', 'Create it paused')
    .action((_name, _schedule, _prompt, _options, command: Command) => create(command));

  withJobFlags(ofJob('edit', 'Change the given fields of a job')).action(edit);

  jsonCommand(cron, 'list', 'List the jobs')
    .option(...LIMIT_FLAG)
    .action(async (options: JsonOption & { limit?: number }) => {
      const { jobs } = api();
      const page = await allPages((query) => jobs.list(query), options.limit);
      showList(options, page, JOB_COLUMNS, 'There are no jobs yet. Add one with: belfry cron create');
    });

  ofJob('show', 'Show a job in full').action(async (job: string, options: JsonOption) =>
    show(options, await api().jobs.get(job), jobDetails),
  );
  ofJob('pause', 'Stop a job from running on its schedule').action(async (job: string, options: JsonOption) =>
    show(options, await api().jobs.pause(job), ({ name }) => `Paused job "${name}".`),
  );
  ofJob('resume', 'Resume a job from its next slot').action(async (job: string, options: JsonOption) =>
    show(options, await api().jobs.resume(job), confirmation('Resumed')),
  );
  ofJob('skip', 'Leave one slot of a job out')
    .argument('[when]', 'The slot, or its day. Default: the next')
    .option('--undo', 'Take the skip back')
    .action(async (job: string, when: string | undefined, options: JsonOption & { undo?: boolean }) =>
      show(options, await api().jobs.skip(job, { when, undo: options.undo }), confirmation('Updated')),
    );
  ofJob('remove', 'Remove a job, and cancel its runs').action(async (job: string, options: JsonOption) =>
    show(options, await api().jobs.remove(job), ({ name }) => `Removed job "${name}".`),
  );
  addRunCommands(ofJob);
  addConvertCommands(cron);
}

/** Positional arguments fill whichever of these no flag has set, in this order. */
const POSITIONAL_FIELDS = ['name', 'schedule', 'prompt'];

async function create(command: Command): Promise<void> {
  const options = command.opts<JsonOption & { paused?: boolean }>();
  const flagged = jobFieldsOf(options);
  const open = POSITIONAL_FIELDS.filter((field) => !(field in flagged));
  const spare = command.args[open.length];
  if (spare !== undefined)
    command.error(`error: "${spare}" is one too many, as the name, schedule and prompt are all given`);
  const positional: JobPatch = Object.fromEntries(command.args.map((word, index) => [open[index], word]));
  const fields = { ...positional, ...flagged, paused: options.paused };
  if (fields.name === undefined || (fields.schedule === undefined && !fields.after)) {
    command.error(
      'error: a job needs a name and a schedule, as in: belfry cron create news "daily at 8" "Sum up the news"\n' +
        'A job that only a hook starts takes --schedule none.',
    );
  }
  const job = await api().jobs.create({ ...fields, name: fields.name, schedule: fields.schedule });
  show(options, job, confirmation('Created'));
}

async function edit(job: string, options: JsonOption, command: Command): Promise<void> {
  const patch = jobFieldsOf(options);
  if (Object.keys(patch).length === 0) command.error('error: give a flag for what is to change, such as --schedule');
  show(options, await api().jobs.edit(job, patch), confirmation('Updated'));
}
