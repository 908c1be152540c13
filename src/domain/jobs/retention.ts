import { DAY, durationMs, MINUTE } from '../time/duration';

export const FOREVER = 'forever';

/** However short the setting, an Idempotency-Key and a used sign-in link are remembered this long. */
const GUARDS_KEPT_MS = DAY;

export function cutoffs(keep: string, nowMs: number): { before: string; guardsBefore: string } {
  const ago = (ms: number): string => new Date(Math.max(0, nowMs - ms)).toISOString();
  return { before: ago(durationMs(keep)), guardsBefore: ago(Math.max(durationMs(keep), GUARDS_KEPT_MS)) };
}

/** After a start, what fell due during the downtime goes first. */
export const firstPruningInMs = (keep: string): number => Math.min(durationMs(keep), 5 * MINUTE);
