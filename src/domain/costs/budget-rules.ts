import { isCaller } from '../a2a/task';
import type { Turn, TurnKind } from '../agent/turn';
import type { JobDefinition } from '../jobs/job';
import { modelsFor } from '../models/model-choice';
import { personNamed } from '../people/people';
import type { Settings } from '../settings/settings';
import { joined, shellWord } from '../text';
import type { BudgetSettings, JobBudget } from './budget';
import { formatCount, formatMoney, priceOf } from './spending';
import type { Spending } from './usage';

export interface Limit {
  scope: 'day' | 'job' | 'run' | 'member';
  unit: 'tokens' | 'cost';
  amount: number;
  /** Where the owner changes it: in config.yaml, or null for the job's own budget. */
  setting: string | null;
}

export interface Overrun extends Limit {
  spent: number;
}

const UNITS = ['tokens', 'cost'] as const;

export function dayLimits(settings: BudgetSettings): Limit[] {
  return UNITS.flatMap((unit) => limit('day', unit, settings, `daily_${unit}`));
}

/** They hold for a member's chats and tasks alike. */
export function memberLimits(settings: Settings, member?: string): Limit[] {
  if (!member) return [];
  return UNITS.flatMap((unit) => {
    const [own, setting] = isCaller(member)
      ? [unit === 'tokens' ? settings.a2a.daily_tokens : undefined, 'a2a.daily_tokens']
      : [personNamed(settings, member)?.[`daily_${unit}`], `people.${member}.daily_${unit}`];
    const limits = limit('member', unit, settings.budget, `member_daily_${unit}`, own);
    return limits.map((each) => ({ ...each, setting: each.setting ?? setting }));
  });
}

/** The limits on one kind of turn, widest first, so that a spent day is told once and not job by job. */
export function limitsOn(kind: TurnKind, settings: BudgetSettings, own?: JobBudget | null): Limit[] {
  if (kind === 'chat') return [];
  const job = UNITS.flatMap((unit) => limit('job', unit, settings, `job_daily_${unit}`, own?.[`daily_${unit}`]));
  const run = UNITS.flatMap((unit) => limit('run', unit, settings, `run_${unit}`, own?.[`run_${unit}`]));
  return [...dayLimits(settings), ...(kind === 'run' ? [...job, ...run] : kind === 'follow_up' ? run : [])];
}

function limit(
  scope: Limit['scope'],
  unit: Limit['unit'],
  settings: BudgetSettings,
  name: Exclude<keyof BudgetSettings, 'currency' | 'prices'>,
  own?: number,
): Limit[] {
  const amount = own ?? settings[name];
  return amount ? [{ scope, unit, amount, setting: own ? null : `budget.${name}` }] : [];
}

export function overrunOf(limit: Limit, { total_tokens, cost }: Spending): Overrun | undefined {
  const spent = limit.unit === 'tokens' ? total_tokens : (cost ?? 0);
  return spent >= limit.amount ? { ...limit, spent } : undefined;
}

/** The same for all work that one limit stops on one day. A limit that has been raised is a new one. */
export function overrunKey({ scope, unit, amount }: Limit, day: string, turn: Turn): string {
  return ['budget', day, scope, scope === 'day' ? 'all' : spenderOf(scope, turn), unit, amount].join('.');
}

/** The member, job or follow-up that a limit holds for. */
export const spenderOf = (scope: Limit['scope'], { rights, job_id, source }: Turn): string =>
  (scope === 'member' && rights.member) || (job_id ?? source);

export const SCOPE_NAMES = {
  day: "Today's budget",
  job: "The job's budget for today",
  run: 'The budget for one run',
  member: 'Your budget for today',
};

export const WHAT_MEMBERS_KEEP = 'Tasks wait until tomorrow. Reminders still come, and /remind still sets them.';

/** Why one piece of work stopped. */
export function describeOverrun(
  { scope, unit, amount, spent }: Overrun,
  currency: string,
  budget = SCOPE_NAMES[scope],
): string {
  const figures =
    unit === 'tokens'
      ? `${formatCount(spent)} of ${formatCount(amount)} tokens`
      : `${formatMoney(spent, currency)} of ${formatMoney(amount, currency)}`;
  return `${budget} is used up: ${figures}.`;
}

/** The day's one message about a limit. `name` is the job's or the member's, or the follow-up's id. */
export function overrunAlert(overrun: Overrun, currency: string, name: string, isJob: boolean): string {
  const { scope, unit, setting } = overrun;
  const cause = describeOverrun(overrun, currency);
  const fix = setting
    ? `To allow more, raise ${setting} in config.yaml.`
    : `To allow more: belfry cron edit ${shellWord(name)} --budget ${scope === 'run' ? 'run' : 'daily'}_${unit}=AMOUNT`;
  if (scope === 'day') {
    const effect =
      'Jobs, follow-up tasks, heartbeats and goals that need the model wait, with no further message, and go on by ' +
      'themselves at midnight. ' +
      'Reminders, scripts and your own chat go on. /usage shows where it went.';
    return joined(`${cause} ${effect}`, fix);
  }
  if (scope === 'member') return joined(describeOverrun(overrun, currency, `${name}'s budget for today`), fix);
  if (!isJob) return joined(`Follow-up ${name} was stopped. ${cause}`, fix);
  return joined(`Job "${name}" was stopped. ${cause} If that happens again today, there is no further message.`, fix);
}

/** A limit in money sees only the models that have a price. */
export function unpricedWarning(definition: JobDefinition, settings: Settings): string | undefined {
  const inMoney = limitsOn('run', settings.budget, definition.budget).some(({ unit }) => unit === 'cost');
  if (definition.no_agent || !inMoney) return undefined;
  const unpriced = modelsFor(settings, definition).find(({ name }) => !priceOf(settings.budget.prices, name));
  return unpriced && `${unpriced.name} has no price in budget.prices, so limits in money do not count its calls.`;
}
