import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Belfry } from '../../client/belfry';
import { notFound } from '../../domain/errors';
import type { DryRun } from '../../domain/jobs/dry-run';
import type { Run, RunDetail } from '../../domain/jobs/run';
import { describePrinted } from '../../domain/jobs/run-text';
import { allPages } from '../../domain/paging';
import { api, POLL_MS } from '../api';
import { LIMIT_FLAG } from '../flags';
import { details, FAILED, type JsonOption, print, printJson, show, showList, time, warn } from '../output';
import { deliveryLines } from '../views/deliveries';
import { runColumns } from '../views/jobs';

/** A delivery can wait for hours, through an outage or the quiet hours, and goes on without us. */
const DELIVERY_WAIT_MS = 5000;

export function addRunCommands(ofJob: (name: string, description: string) => Command): void {
  ofJob('run', 'Run a job now and show the result; its schedule stays as it is')
    .option('--no-wait', 'Return as soon as the run is queued')
    .option('--dry-run', 'Show the prompt, model, effort and targets, and deliver nothing')
    .option('--execute', 'With --dry-run: also do the work, and show its output')
    .action(run);

  ofJob('runs', "List a job's runs, newest first")
    .option(...LIMIT_FLAG, 20)
    .action(async (name: string, options: JsonOption & { limit: number }) => {
      const { jobs } = api();
      const { id, timezone } = await jobs.get(name);
      const page = await allPages((query) => jobs.runs(id, query), options.limit);
      showList(options, page, runColumns(timezone), 'It has not run yet.');
    });

  ofJob('output', "Print a run's output")
    .argument('[run]', "A run's id. Default: the newest with a result")
    .action(output);
}

type RunOptions = JsonOption & { wait: boolean; dryRun?: boolean; execute?: boolean };

async function run(job: string, options: RunOptions, command: Command): Promise<void> {
  if (options.dryRun) return dryRun(job, options);
  if (options.execute) command.error('error: --execute goes with --dry-run. Without either, the run is a real one');
  const belfry = api();
  const queued = await belfry.jobs.run(job);
  if (!options.wait) return show(options, queued, ({ id }) => `Started run ${id}.`);
  if (process.stderr.isTTY) warn(`Waiting for run ${queued.id}. It goes on if you press Ctrl-C.`, 'dim');
  const finished = await outcomeOf(belfry, queued.id);
  if (options.json) printJson(finished);
  else {
    printOutput(finished);
    for (const line of deliveryLines(finished.deliveries)) warn(`To ${line}`, 'dim');
  }
  if (!wentWell(finished) || finished.deliveries.some(({ status }) => status === 'failed')) {
    process.exitCode = FAILED;
  }
}

async function dryRun(job: string, options: RunOptions): Promise<void> {
  const belfry = api();
  const plan = await belfry.jobs.dryRun(job, { execute: options.execute });
  const finished = plan.run && options.wait ? await outcomeOf(belfry, plan.run.id) : undefined;
  if (finished && !wentWell(finished)) process.exitCode = FAILED;
  if (options.json) return printJson({ ...plan, run: finished ?? plan.run });
  print(dryRunDetails(plan, finished?.prompt ?? null, (await belfry.status()).timezone));
  if (finished) {
    print();
    printOutput({ ...finished, warnings: [] });
  } else if (plan.run) print(`Started dry run ${plan.run.id}.`);
  warn('This is a dry run: nothing is delivered.', 'dim');
}

/** A run that its wake gate skips has done what it should. */
const wentWell = ({ status }: Run): boolean => status === 'succeeded' || status === 'skipped';

async function outcomeOf(belfry: Belfry, id: string): Promise<RunDetail> {
  let toldOf: string | null | undefined;
  for (let patienceMs = DELIVERY_WAIT_MS; ; await delay(POLL_MS)) {
    const run = await belfry.runs.get(id);
    if (run.parked && run.parked !== toldOf)
      warn(`It is parked, and goes on by itself, also after Ctrl-C. ${run.parked}`, 'yellow');
    // It is not parked while it tries the model again.
    toldOf = run.parked ?? toldOf;
    if (run.status === 'queued' || run.status === 'running') continue;
    patienceMs -= POLL_MS;
    if (patienceMs <= 0 || run.deliveries.every(({ status, held_until }) => status !== 'pending' || held_until))
      return run;
  }
}

async function output(job: string, id: string | undefined, options: JsonOption): Promise<void> {
  const { jobs, runs } = api();
  const found = await (id ? runs.get(id) : jobs.output(job));
  if (id && found.job_id !== (await jobs.get(job)).id) throw notFound(`Run ${id} belongs to job "${found.job_name}".`);
  if (options.json) printJson(found);
  else printOutput(found);
}

/** Only the output goes to stdout, so that it can be piped. */
function printOutput(run: RunDetail): void {
  const { id, status, output, error, reason, warnings } = run;
  if (output) print(output);
  const printed = describePrinted(run);
  if (printed) warn(printed, 'dim');
  for (const warning of warnings) warn(`Warning: ${warning}`, 'yellow');
  const why = error ?? reason;
  if (why || status !== 'succeeded') warn(`Run ${id}: ${status}${why ? `: ${why}` : ''}`, error ? 'red' : 'dim');
}

/** `prompt` is the one that the model got, if the run was executed. */
function dryRunDetails(plan: DryRun, prompt: string | null, zone: string): string {
  const { model, provider, reasoning_effort, reasoning_source } = plan;
  return details({
    Job: plan.job_name,
    Monitor: plan.monitor,
    Script: plan.script,
    Model: model ? `${model} at ${provider}` : 'none',
    Fallbacks: plan.fallback_models.join(', '),
    'Reasoning effort': model && (reasoning_effort ? `${reasoning_effort} (${reasoning_source})` : 'not sent'),
    Gates: plan.gates,
    'Would deliver to': plan.targets.join(', ') || 'none',
    'Quiet until': time(plan.held_until, zone),
    'Would start': plan.followers,
    Warning: plan.warnings,
    Prompt: prompt ?? plan.prompt,
  });
}
