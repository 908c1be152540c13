// Other systems' schedules, in the words that Belfry reads.
import { invalid } from '../errors';
import { excerpt } from '../text';
import { formatDuration, SECOND } from '../time/duration';
import { isoInstantMs } from '../time/instant';
import type { Arrival } from './reading';

const LAST_INSTANT_MS = Date.UTC(9999, 0);

export function takeInstant(job: Arrival, written: string | number | undefined, zone: string): void {
  const ms = typeof written === 'number' ? written : isoInstantMs(written, zone);
  if (ms === undefined || ms < 0 || ms > LAST_INSTANT_MS)
    throw invalid(`Its time "${excerpt(String(written ?? ''), 40)}" is not an ISO 8601 instant.`);
  job.fields.schedule = new Date(ms).toISOString();
}

export function takeInterval(job: Arrival, everyMs: number | undefined, slotMs: number | undefined): void {
  if (!everyMs || everyMs < SECOND || everyMs > LAST_INSTANT_MS) throw invalid('Its interval has no usable length.');
  if (everyMs % SECOND !== 0) job.changes.push('Its interval is rounded to whole seconds.');
  job.fields.schedule = `every ${formatDuration(everyMs)}`;
  if (slotMs !== undefined && Math.abs(slotMs) < LAST_INSTANT_MS) job.slotMs = Math.round(slotMs);
}

/** Belfry's cron has five fields. `seconds` says where the other system puts a sixth. */
export function takeCron(job: Arrival, expression: string | undefined, seconds: 'first' | 'last'): void {
  const fields = expression?.trim().split(/\s+/);
  if (!fields) throw invalid('Its schedule has no cron expression.');
  const second = fields.length === 6 ? (seconds === 'first' ? fields.shift() : fields.pop()) : '0';
  job.fields.schedule = fields.join(' ');
  if (/^0+$/.test(second ?? '')) return;
  if (/^[0-5]?\d$/.test(second ?? '')) {
    job.changes.push(`It fires on the minute, not at second ${second}.`);
    return;
  }
  const step = second === '*' ? 1 : Number(/^\*\/(\d+)$/.exec(second ?? '')?.[1]);
  if (60 % step !== 0 || fields.some((field) => field !== '*'))
    throw invalid(`"${excerpt(expression ?? '')}" picks seconds, which cron cannot here. Use an interval.`);
  takeInterval(job, step * SECOND, 0);
}
