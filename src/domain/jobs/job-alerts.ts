import { shellWord } from '../shell-text';
import { plural } from '../text';
import type { Failure } from './job';
import type { RunOutcome } from './run';

/** Times, process ids and request ids differ from one failure to the next, while the cause stays. */
const signatureOf = (error: string): string => error.replace(/\b(?<!code |status |HTTP )[\w-]*\d[\w-]*/g, '#');

interface Health {
  failure: Failure | null;
  alert?: string;
}

/** A failure alerts once, the same one again is only counted, and recovery is announced. */
export function healthAfter(name: string, before: Failure | null, outcome: RunOutcome): Health {
  if (outcome.status === 'cancelled' || outcome.status === 'skipped') return { failure: before };
  if (outcome.status === 'succeeded') {
    return {
      failure: null,
      alert: before ? `Job "${name}" works again, after ${plural(before.count, 'failed run')}.` : undefined,
    };
  }
  if (outcome.over_budget) return { failure: before };
  const signature = signatureOf(outcome.error);
  if (before?.signature === signature) return { failure: { signature, count: before.count + 1 } };
  const verb = outcome.status === 'interrupted' ? 'was interrupted' : 'failed';
  return {
    failure: { signature, count: 1 },
    alert: `Job "${name}" ${verb}: ${outcome.error}\n\nOnce that is mended, try it with: belfry cron run ${shellWord(name)}`,
  };
}
