import { ApplicationFailure } from '@temporalio/activity';
import { isCaller } from '../../domain/a2a/task';
import { isSession, OVER_BUDGET, rootKind, type Turn } from '../../domain/agent/turn';
import { isChat } from '../../domain/chats/chat-address';
import {
  dayLimits,
  describeOverrun,
  type Limit,
  limitsOn,
  memberLimits,
  type Overrun,
  overrunAlert,
  overrunKey,
  overrunOf,
  spenderOf,
  WHAT_MEMBERS_KEEP,
} from '../../domain/costs/budget-rules';
import { spendingOf, type Tally, tallyOf } from '../../domain/costs/spending';
import type { JobDefinition } from '../../domain/jobs/job';
import type { Hold } from '../../domain/models/outage';
import { ownersChat, personNamed, whereOwnerIs } from '../../domain/people/people';
import type { Settings } from '../../domain/settings/settings';
import { localDay } from '../../domain/time/zone';
import { tellCaller } from '../../services/a2a/tasks';
import { alert, tellOnce } from '../../services/deliveries/deliveries';
import type { NewDelivery } from '../../store/deliveries/deliveries';
import type { Deps } from '../deps';

/** Stops work that has reached a limit. The owner is told from here, so whoever catches the failure says nothing. */
export async function assertWithinBudget(deps: Deps, turn: Turn): Promise<void> {
  const { settings } = deps.config;
  const { budget, timezone } = settings;
  const { member } = turn.rights;
  if (member && !isCaller(member) && !personNamed(settings, member))
    throw ApplicationFailure.nonRetryable(`${member} is no longer a member.`);
  const day = localDay(Date.now(), timezone);
  const job = turn.job_id ? (await deps.store.jobs.find(turn.job_id))?.definition : undefined;
  for (const limit of [...memberLimits(settings, member), ...limitsOn(rootKind(turn), budget, job?.budget)]) {
    const overrun = overrunOf(limit, spendingOf(await countedBy(deps, limit, day, turn), budget.prices));
    if (!overrun) continue;
    const task = turn.kind === 'a2a' ? await deps.store.a2aTasks.get(turn.source) : undefined;
    const isDry = job && (await deps.store.runs.find(turn.source))?.trigger === 'dry_run';
    if (!isDry) await tellOnce(deps, alertOf(overrun, settings, day, turn, job, task?.caller_name));
    const reason = describeOverrun(overrun, budget.currency);
    const waits = overrun.scope === 'day' || overrun.scope === 'member';
    const holds: Hold[] = waits ? [{ reason, routes: [] }] : [];
    if (task) await tellCaller(deps, task.id, overrunKey(overrun, day, turn), `${reason} The task goes on tomorrow.`);
    if (!member || task) throw ApplicationFailure.nonRetryable(reason, OVER_BUDGET, ...holds);
    // The owner's alert does not reach a member, who reads the failure itself, or hears that their tasks wait.
    const text = waits ? `${reason} ${WHAT_MEMBERS_KEEP}` : reason;
    const id = `${overrunKey(overrun, day, turn)}.told.${member}`;
    if (waits && isSession(turn))
      await tellOnce(deps, { id, source: id, target: turn.chat, content: alert('Budget', text) });
    throw ApplicationFailure.nonRetryable(text, waits ? OVER_BUDGET : undefined, ...holds);
  }
}

/** For all work, or for the member whose turn this is. */
export async function isDaySpent(deps: Deps, turn?: Turn): Promise<boolean> {
  const { settings } = deps.config;
  const day = localDay(Date.now(), settings.timezone);
  for (const limit of [...dayLimits(settings.budget), ...memberLimits(settings, turn?.rights.member)])
    if (overrunOf(limit, spendingOf(await countedBy(deps, limit, day, turn), settings.budget.prices))) return true;
  return false;
}

async function countedBy({ store }: Deps, { scope }: Limit, day: string, turn?: Turn): Promise<Tally[]> {
  if (scope === 'run') return (await store.modelCalls.causedBy(turn ? [turn.source] : [])).map(tallyOf);
  if (scope === 'member') return store.modelCalls.ofMember(turn?.rights.member ?? '', day);
  return store.modelCalls.onDay(day, (scope === 'job' && turn?.job_id) || undefined);
}

/** It goes to the chat that is waiting for the work, if that is the owner's. */
function alertOf(
  overrun: Overrun,
  settings: Settings,
  day: string,
  turn: Turn,
  job?: JobDefinition,
  caller?: string,
): NewDelivery {
  const { member } = turn.rights;
  const spender = spenderOf(overrun.scope, turn);
  const id = overrunKey(overrun, day, turn);
  const text = overrunAlert(overrun, settings.budget.currency, job?.name ?? caller ?? spender, Boolean(job));
  const content = alert('Budget', text, { notice: { about: 'a budget', text }, can_wait: job && !job.urgent });
  const target = member ? whereOwnerIs(settings) : ownersChat(job?.deliver.find(isChat) ?? turn.chat, settings);
  return { id, source: id, target, content };
}
