import type { Config } from '../../config/config';
import { SCOPE_NAMES } from '../../domain/costs/budget-rules';
import type { LeftBehind } from '../../domain/people/travel';
import { fault, faultOf, orWell, type Problem, problems, type Verdict, warning } from '../../domain/status/verdict';
import { excerpt } from '../../domain/text';
import { DAY } from '../../domain/time/duration';
import { type DamagedRecord, damagedRecords } from '../../store/status/open-work';
import type { Store } from '../../store/store';
import { whyClockIsWrong } from '../../temporal/embedded/clock-mark';
import { INCIDENT } from '../deliveries/deliveries';
import { findLeftBehind } from '../people/travel';
import { describeOverdue, findOverdue, findParked, OVERDUE_AFTER_MS, type Overdue } from '../status/overdue';

const SHOWN = 10;

/** Whether promises of every kind are being kept. `upSinceMs` is absent while Belfry is down. */
export async function checkPromises(
  { settings, home, variables }: Config,
  store: Store,
  upSinceMs?: number,
): Promise<Verdict> {
  const limitMs = Date.now() - OVERDUE_AFTER_MS;
  const overdue = onePerCause(await findOverdue(store, settings, limitMs, upSinceMs)).map((each) =>
    overdueProblem(each, settings.timezone, limitMs, upSinceMs),
  );
  const incidents = await store.deliveries.since(INCIDENT, new Date(Date.now() - DAY).toISOString());
  const wrongClock = !variables.TEMPORAL_ADDRESS && whyClockIsWrong(home);
  const found = [
    ...problems(wrongClock && { ...faultOf(wrongClock, 'Set the clock right, or wait.'), subject: 'Clock' }),
    ...firstFew(overdue),
    ...firstFew((await damagedRecords(store.db)).map(damageProblem)),
    ...(await parkedProblems(store)),
    ...zoneProblems(await findLeftBehind(store, settings)),
    ...firstFew(
      [...new Set(incidents.map(({ content }) => content.text))].map((text) =>
        warning(excerpt(text, 400), 'If anything was lost, make it again. This goes away after a day.'),
      ),
    ),
  ];
  return orWell(found, 'none overdue');
}

/** Messages that one chat holds up for one cause are one finding, which is about the oldest. */
function onePerCause(all: Overdue[]): Overdue[] {
  return all.flatMap((each) => {
    const alike = each.cause ? all.filter(({ what, cause }) => what === each.what && cause === each.cause) : [each];
    if (alike[0] !== each) return [];
    return alike.length > 1 ? { ...each, what: `${each.what}, and ${alike.length - 1} more` } : each;
  });
}

function firstFew(all: Problem[]): Problem[] {
  const next = all[SHOWN];
  if (!next) return all;
  const message = `And ${all.length - SHOWN} more like these.`;
  return [...all.slice(0, SHOWN), { level: next.level, fix: next.fix, message }];
}

function overdueProblem(overdue: Overdue, zone: string, limitMs: number, upSinceMs?: number): Problem {
  const about = { subject: overdue.what, job_id: overdue.job_id };
  const message = `It ${describeOverdue(overdue, zone)}`;
  if (upSinceMs === undefined) return { ...about, ...fault(message, 'Run: belfry up') };
  if (overdue.cause) return { ...about, ...fault(message, 'Belfry keeps trying; mend the cause, and it goes out.') };
  if (upSinceMs > limitMs) return { ...about, ...warning(message, 'Belfry has just started, and is catching up.') };
  return { ...about, ...fault(message, 'See why with: belfry logs. If nothing shows, run: belfry restart') };
}

function damageProblem({ kind, id }: DamagedRecord): Problem {
  const fix = {
    'follow-up': 'Make it again. When it falls due it fails, with a message that quotes it.',
    job: `Run: belfry cron remove ${id}, and create it again.`,
    heartbeat: 'Set it again in that chat, with /heartbeat.',
    goal: 'Set it again in that chat, with /goal.',
    chat: "Change any of that chat's settings through the API, which sets the others back.",
  }[kind];
  return fault(`The store's record of ${kind} ${id} is damaged, so lists leave it out.`, `${fix} Or restore a backup.`);
}

function zoneProblems(left: LeftBehind[]): Problem[] {
  const named = left.slice(0, 3).map(({ text, timezone }) => `"${excerpt(text, 40)}" (${timezone})`);
  const others = left.length > 3 ? ` and ${left.length - 3} more` : '';
  return problems(
    left.length > 0 &&
      warning(
        `Your time zone has changed, and these still follow the old one: ${named.join(', ')}${others}.`,
        'For the same times of day in the present zone: belfry timezone --move. To leave them: belfry timezone --keep',
      ),
  );
}

/** One finding for each cause. */
async function parkedProblems(store: Store): Promise<Problem[]> {
  const parked = await findParked(store);
  return [...new Set(parked.map(({ reason }) => reason))].map((reason) => {
    const names = parked.filter((each) => each.reason === reason).map(({ what }) => what);
    const others = names.length > 3 ? ` and ${names.length - 3} more` : '';
    return warning(
      `Waiting: ${names.slice(0, 3).join(', ')}${others}. ${reason}`,
      reason.startsWith(SCOPE_NAMES.day)
        ? 'Raise the daily limit under budget in config.yaml, or wait until midnight. The work goes on by itself.'
        : 'Mend the cause, or wait. The work goes on by itself, for up to 7 days.',
    );
  });
}
