import { invalid } from '../errors';
import type { Settings } from '../settings/settings';
import { DAY, durationMs } from '../time/duration';
import { formatInstant } from '../time/zone';
import type { FollowUp, FollowUpPlan } from './follow-up';
import type { Until } from './until';

const MAX_DEPTH = 5;
const HORIZON_MS = 731 * DAY;

type Timing = Pick<FollowUpPlan, 'kind' | 'created_by' | 'due_at' | 'timezone' | 'until'>;
type Limits = Settings['follow_ups'];

export function checkDue({ kind, created_by, due_at, timezone, until }: Timing, nowMs: number, limits: Limits): void {
  const delayMs = Date.parse(due_at) - nowMs;
  const due = formatInstant(Date.parse(due_at), timezone);
  if (delayMs < 0)
    throw invalid(`${due} is in the past; it is now ${formatInstant(nowMs, timezone)}. Give a later time.`);
  if (delayMs > HORIZON_MS) throw invalid(`${due} is more than two years away. Give an earlier time.`);
  if (until) checkWait(until, delayMs, created_by === 'agent' ? limits : undefined);
  if (until || kind === 'reminder' || created_by === 'owner') return;
  if (delayMs < durationMs(limits.min_delay)) {
    throw invalid(`A task must be at least ${limits.min_delay} ahead (follow_ups.min_delay). Do it now, or later.`);
  }
  if (delayMs > durationMs(limits.max_delay)) {
    throw invalid(`A task may be at most ${limits.max_delay} ahead (follow_ups.max_delay). A reminder may be later.`);
  }
}

function checkWait({ hook, every, timeout }: Until, delayMs: number, limits?: Limits): void {
  const endsInMs = delayMs + durationMs(timeout);
  if (endsInMs > HORIZON_MS) throw invalid('The wait would end more than two years from now. Shorten until.timeout.');
  if (!limits) return;
  if (endsInMs > durationMs(limits.max_delay))
    throw invalid(`A wait must end within ${limits.max_delay} (follow_ups.max_delay). Shorten until.timeout.`);
  if (!hook && durationMs(every) < durationMs(limits.min_delay))
    throw invalid(`Checks must be at least ${limits.min_delay} apart (follow_ups.min_delay). Raise until.every.`);
}

export function checkText(plan: Pick<FollowUpPlan, 'kind' | 'text' | 'created_by'>, limits: Limits): void {
  if (plan.created_by === 'owner' || plan.text.length <= limits.max_length) return;
  throw invalid(`The ${plan.kind} has ${plan.text.length} characters. Shorten it to ${limits.max_length}.`);
}

/** For what the agent or a member asks for. */
export function checkRepeat(repeat: { every: string } | null | undefined, limits: Limits): void {
  if (repeat && durationMs(repeat.every) < durationMs(limits.min_delay))
    throw invalid(`Repeats must be at least ${limits.min_delay} apart (follow_ups.min_delay).`);
}

export function checkPlan(plan: Omit<FollowUpPlan, 'host_queue'>, nowMs: number, limits: Limits): void {
  checkDue(plan, nowMs, limits);
  if (plan.repeat && durationMs(plan.repeat.every) > HORIZON_MS)
    throw invalid('repeat.every is more than two years. Shorten it.');
  if (plan.until?.url && plan.rights.switches.internet === 'off')
    throw invalid('The internet is switched off here, so no URL can be checked. The owner can send /internet on.');
  if (plan.rights.no_commands && plan.until?.command)
    throw invalid('Work that a program has scheduled cannot run commands.');
  if (plan.created_by === 'owner') return;
  checkText(plan, limits);
  checkRepeat(plan.repeat, limits);
  if (plan.rights.depth > MAX_DEPTH) {
    throw invalid(`${MAX_DEPTH} follow-ups in a row have led here, which is the limit. Report to the user instead.`);
  }
}

/** A reminder that waits for a condition does work, so it counts as a task. */
const countsAsTask = ({ kind, until }: Pick<FollowUp, 'kind' | 'until'>): boolean => kind === 'task' || !!until;

/** Why there is no room for one more, given those that the agent, or one member, has waiting. */
export function lackOfRoom(
  plan: FollowUpPlan,
  waiting: Pick<FollowUp, 'kind' | 'until'>[],
  limits: Limits,
): string | undefined {
  const isTask = countsAsTask(plan);
  const [kind, setting] = isTask ? (['task', 'max_waiting'] as const) : (['reminder', 'max_reminders'] as const);
  const count = waiting.filter((each) => countsAsTask(each) === isTask).length;
  if (count < limits[setting]) return undefined;
  return `${count} ${kind}s are already waiting, which is the limit (follow_ups.${setting}). Cancel one first.`;
}
