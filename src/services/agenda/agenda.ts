import { memberFor } from '../../domain/a2a/task';
import type { Agenda, AgendaItem, AgendaQuery } from '../../domain/agenda/agenda';
import { type Actor, personOf } from '../../domain/agent/turn';
import { invalid } from '../../domain/errors';
import { describeUntil } from '../../domain/follow-ups/until-text';
import { isOpen } from '../../domain/goals/goal-rules';
import { comingSlots } from '../../domain/jobs/coming-slots';
import type { StoredJob } from '../../domain/jobs/job';
import { describeTiming } from '../../domain/jobs/job-text';
import { memberAt, resolveTarget } from '../../domain/people/people';
import { excerpt } from '../../domain/text';
import { DAY } from '../../domain/time/duration';
import { readStretch } from '../../domain/time/phrase';
import type { StoredFollowUp } from '../../store/follow-ups/follow-ups';
import { type Core, clockOfActor, originOf, seesAllChats } from '../core';
import { placeOf } from '../follow-ups/taps';

const MAX_SLOTS_OF_A_JOB = 500;
/** Shared among the jobs, so that many frequent ones cannot keep the gateway busy. */
const MAX_SLOTS = 5000;

/** `member` is null for the owner's. */
type Promised = Omit<AgendaItem, 'at' | 'chat'> & { member: string | null } & ({ at: string } | { job: StoredJob });

interface View {
  /** Default: everybody's promises. */
  actor?: Actor;
  slotsOfAJob?: number;
}

/** Without an actor it is read in the owner's zone. */
export async function getAgenda(core: Core, query: AgendaQuery, { actor, slotsOfAJob }: View = {}): Promise<Agenda> {
  const clock = clockOfActor(core, actor ?? { by: 'owner' });
  const now = Date.now();
  const fromMs = query.from ? readStretch(query.from, { ...clock, now }).start : now;
  const toMs = query.to ? readStretch(query.to, { ...clock, now }).end : fromMs + 7 * DAY;
  if (toMs < fromMs) throw invalid('The agenda would end before it starts. Give a later `to`.');
  const all = (await promisesOf(core)).filter((each) => !actor || isFor(core, actor, each));
  const share = Math.ceil(MAX_SLOTS / (all.filter((each) => 'job' in each).length || 1));
  const count = Math.min(slotsOfAJob ?? MAX_SLOTS_OF_A_JOB, share);
  // What is overdue or under way still lies ahead.
  const afterMs = fromMs <= now && now <= toMs ? 0 : fromMs - 1;

  const agenda = { from: iso(fromMs), to: iso(toMs), timezone: clock.zone, cut: [] as string[], later: 0 };
  const items = all.flatMap((promised) => {
    const { kind, id, text, to, person, recurs, note } = promised;
    const next = 'job' in promised ? comingSlots(promised.job, count + 1, afterMs, toMs) : [Date.parse(promised.at)];
    const times = next.filter((ms) => ms > afterMs && ms <= toMs);
    if (times.length > count) agenda.cut.push(id);
    const isLater = 'job' in promised ? comingSlots(promised.job, 1, toMs).length > 0 : Date.parse(promised.at) > toMs;
    if (times.length === 0 && isLater) agenda.later++;
    return times
      .slice(0, count)
      .map((ms) => ({ at: iso(ms), kind, id, text, chat: to[0] ?? '', to, person, recurs, note }));
  });
  const members: Agenda['members'] = {};
  for (const address of new Set(items.flatMap(({ to }) => to))) {
    const name = memberAt(address, core.config.settings);
    if (name) members[address] = name;
  }
  return { ...agenda, members, items: items.sort((a, b) => a.at.localeCompare(b.at)) };
}

const iso = (ms: number): string => new Date(ms).toISOString();

/** What someone else has scheduled for a person may be a surprise, so it is not theirs to see. */
function isFor(core: Core, actor: Actor, { member, to }: Promised): boolean {
  const isTheirs = member === (personOf(actor).member ?? null);
  if (seesAllChats(core, actor)) return isTheirs;
  return to.includes(originOf(core, actor)) && (isTheirs || !personOf(actor).member);
}

async function promisesOf({ store, config: { settings } }: Core): Promise<Promised[]> {
  const inChat = { person: null, member: null, note: null };
  const followUps = (await store.followUps.open()).map((each): Promised => {
    const { id, kind, text, due_at, chat, recipients, rights, member } = each;
    const to = recipients?.map((name) => placeOf(name, each, settings)) ?? [chat];
    return { id, kind, text, at: due_at, to, person: rights.person ?? null, member, recurs: null, note: noteOn(each) };
  });
  const jobs = (await store.jobs.all()).flatMap((job): Promised[] => {
    const { id, definition, timing, person = null, member = null } = job;
    if (!job.next_run_at) return [];
    const { name, reminder, until_done, deliver } = definition;
    const to = deliver.map((target) => resolveTarget(target, settings));
    const recurs = timing?.kind === 'once' ? null : describeTiming(timing, null);
    const note = until_done && `every ${until_done.every} until Done`;
    return [{ id, kind: reminder ? 'reminder' : 'job', text: reminder ?? name, job, to, person, member, recurs, note }];
  });
  const beats = (await store.heartbeats.list()).flatMap(({ id, chat, prompt, every, next_beat_at: at }): Promised[] =>
    at
      ? [
          {
            ...inChat,
            id,
            kind: 'heartbeat',
            text: prompt,
            at,
            to: [chat],
            recurs: `Every ${every}`,
            note: `every ${every}`,
          },
        ]
      : [],
  );
  const goals = (await store.goals.list())
    .filter(isOpen)
    .map(({ id, chat, objective, wait_until, state }): Promised => {
      const at = wait_until ?? iso(Date.now());
      return { ...inChat, id, kind: 'goal', text: objective, at, to: [chat], recurs: null, note: state };
    });
  const { items: handedOver } = await store.a2aTasks.list({ open: 'true', limit: MAX_SLOTS_OF_A_JOB });
  const forAgents = handedOver.map(({ id, caller, caller_name, history, due_at }): Promised => {
    const what = {
      id,
      kind: 'task' as const,
      text: excerpt(history[0]?.text ?? '', 200),
      at: due_at ?? iso(Date.now()),
    };
    return {
      ...what,
      to: [],
      person: null,
      member: memberFor(caller),
      recurs: null,
      note: `for the agent ${caller_name}`,
    };
  });
  return [...followUps, ...jobs, ...beats, ...goals, ...forAgents];
}

function noteOn({ status, until, sends }: StoredFollowUp): string | null {
  if (status === 'running') return 'under way';
  if (sends > 0) return 'not Done yet';
  return until && `when ${describeUntil(until)}`;
}
