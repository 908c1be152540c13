import { excerpt } from '../text';
import { describeSchedule } from '../time/schedule';
import type { Schedule } from '../time/slots';
import { formatInstant } from '../time/zone';
import type { Job } from './job';
import type { Run } from './run';
import { outcomeOf } from './run-text';

export function describeTiming(timing: Schedule | null, after: string | null): string {
  if (!timing) return after ? `After "${after}" succeeds` : 'When its hook is called';
  return after ? `${describeSchedule(timing)}, and after "${after}" succeeds` : describeSchedule(timing);
}

/** One line, from the stored job. */
export function describeJob(job: Job): string {
  const { id, name, description, state, next_run_at, timezone, last_status, attention } = job;
  const next = next_run_at ? `next ${formatInstant(Date.parse(next_run_at), timezone)}` : state;
  const failing =
    last_status === 'failed' || last_status === 'interrupted'
      ? `; its last run ${last_status === 'failed' ? 'failed' : 'was interrupted'}`
      : '';
  const again = job.until_done ? `, again every ${job.until_done.every} until Done` : '';
  return `"${name}" (${id}): ${description}${again}; ${next}${failing}${attention ? '; it needs approval for a call' : ''}`;
}

export function describeSkips({ name, skips, next_run_at, timezone }: Job): string {
  const at = (instant: string): string => formatInstant(Date.parse(instant), timezone);
  return `"${name}" skips ${skips.map(at).join('; ') || 'nothing'}.${next_run_at ? ` Next: ${at(next_run_at)}.` : ''}`;
}

/** For a job that has been edited, and had the skips `before`. */
export function describeLostSkips(before: string[], { skips, timezone }: Job): string[] {
  return before
    .filter((at) => !skips.includes(at) && Date.parse(at) > Date.now())
    .map(
      (at) =>
        `${formatInstant(Date.parse(at), timezone)} was to be skipped, but is no slot now. Skip another if you need to.`,
    );
}

export function describeNextTimes({ next_times, timezone }: Job): string {
  return next_times.map((at) => `  ${formatInstant(Date.parse(at), timezone)}`).join('\n');
}

export function describeRun(run: Run, zone: string): string {
  const { id, slot, late, error, reason } = run;
  const why = error ?? reason;
  return `${formatInstant(Date.parse(slot), zone)}: ${outcomeOf(run, zone)}${late ? ', late' : ''} (${id})${why ? `: ${excerpt(why)}` : ''}`;
}
