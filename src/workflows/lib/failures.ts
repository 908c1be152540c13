import {
  ApplicationFailure,
  isCancellation,
  TemporalFailure,
  TerminatedFailure,
  TimeoutFailure,
} from '@temporalio/workflow';
import { BEHIND, type Ending, OVER_BUDGET } from '../../domain/agent/turn';
import type { Hold } from '../../domain/models/outage';
import type { InboxItem } from '../../domain/workflows/messages';

function causeOf(error: unknown): Error {
  // Anything else is a bug. Thrown on, it suspends the workflow until a fixed worker takes it up.
  if (!(error instanceof TemporalFailure)) throw error;
  return error instanceof ApplicationFailure || !(error.cause instanceof TemporalFailure)
    ? error
    : causeOf(error.cause);
}

/** What an activity or a child said when it failed, without Temporal's wrappers. */
export function reasonOf(error: unknown): string {
  const cause = causeOf(error);
  if (cause instanceof TerminatedFailure) return 'Its workflow was terminated in Temporal.';
  return cause instanceof TimeoutFailure
    ? 'The worker stopped answering, again and again. Run: belfry doctor'
    : cause.message;
}

function typeOf(error: unknown): string | undefined {
  const cause = causeOf(error);
  return cause instanceof ApplicationFailure ? (cause.type ?? undefined) : undefined;
}

/** A model has given up, so the next one may take over. */
export const isModelFailure = (error: unknown): boolean => !isCancellation(error) && typeOf(error) === 'model';

export const isTermination = (error: unknown): boolean => causeOf(error) instanceof TerminatedFailure;

function detailOf(error: unknown): unknown {
  const cause = causeOf(error);
  return cause instanceof ApplicationFailure ? cause.details?.[0] : undefined;
}

/** Set if the failure can be waited out. */
export const holdOf = (error: unknown): Hold | undefined => detailOf(error) as Hold | undefined;

/** Set if a turn could not be opened because this one is running. */
export const itemAheadOf = (error: unknown): InboxItem | undefined =>
  typeOf(error) === BEHIND ? (detailOf(error) as InboxItem) : undefined;

/**
 * Asks one model after another, by its index, until one does not fail. `failures` has those that have failed so far,
 * so a caller that keeps it stays with the model that took over.
 */
export async function withFallback<T>(
  models: number,
  failures: unknown[],
  ask: (model: number) => Promise<T>,
): Promise<T> {
  while (failures.length < models) {
    try {
      return await ask(failures.length);
    } catch (error) {
      if (!isModelFailure(error)) throw error;
      failures.push(error);
    }
  }
  // Any one of the models would do, so the work waits for whichever is back first.
  const holds = failures.flatMap((error) => holdOf(error) ?? []);
  const details = holds[0] && [
    { reason: holds[0].reason, routes: [...new Set(holds.flatMap(({ routes }) => routes))] },
  ];
  throw ApplicationFailure.create({
    message: failures.map(reasonOf).join('\n'),
    type: 'model',
    nonRetryable: true,
    details,
  });
}

export function endingOf(error: unknown): Ending {
  if (isCancellation(error)) return { kind: 'stopped' };
  return {
    kind: 'failed',
    reason: reasonOf(error),
    over_budget: typeOf(error) === OVER_BUDGET || undefined,
    hold: holdOf(error),
  };
}
