import { setTimeout as delay } from 'node:timers/promises';
import { cpuDuring, type Idle, idle } from './processes';
import { newTicket, OWNER, type Stage } from './stage';
import { repeat, rounded, type Spread, spreadOf, timed, untilQuiet } from './stats';
import type { Schedule, Subject } from './subject';

const BURST = 100;
const BURST_QUIET_MS = 60_000;
export const LISTED_JOBS = 10;

/** With the processor time that one sample cost each process. */
export type Costed = Spread & { cpu_ms: number[] };

export interface Burst {
  last_send_ms: number;
  /** Tasks whose answer never came. */
  unsent?: number;
  /** The replies to chat messages that were sent meanwhile. */
  chat: Spread;
  cpu_ms: number[];
}

export interface Figures {
  start?: Spread;
  idle?: Idle;
  listing?: Spread;
  chat?: Costed;
  /** Before anyone has chatted, which makes the peer's tasks later. */
  first_task?: Costed;
  task?: Costed & { request_bytes: number };
  reminder?: Costed;
  burst?: Burst;
}

async function costed({ service }: Subject, measure: () => Promise<number[]>): Promise<Costed> {
  const [values, cpuMs] = await cpuDuring(service.pid, measure);
  return { ...spreadOf(values), cpu_ms: cpuMs.map((total) => rounded(total / values.length)) };
}

/** Leaves it running. */
export async function measureStart({ service }: Subject): Promise<Spread> {
  const startOnce = async (): Promise<number> => {
    await service.stop();
    return timed(() => service.start());
  };
  return spreadOf(await repeat(3, startOnce));
}

export const measureIdle = ({ service }: Subject): Promise<Idle> => idle(service.pid);

export async function measureListing({ service, listing }: Pick<Subject, 'service' | 'listing'>): Promise<Spread> {
  return spreadOf(await repeat(5, () => timed(async () => JSON.parse(await service.command(listing)))));
}

/** The first message warms it up, and does not count. */
export async function measureChat(subject: Subject): Promise<Costed> {
  const exchange = async (): Promise<number> => (await Promise.all([subject.stage.chat(), delay(500)]))[0];
  await exchange();
  return costed(subject, () => repeat(15, () => delay(250).then(exchange)));
}

interface Plan {
  count: number;
  leadMs: number;
  gapMs: number;
  schedule: Schedule;
  arrival(ticket: string): Promise<number>;
}

/** Schedules work, each piece in a chat of its own. */
export async function promise({
  count,
  leadMs,
  gapMs,
  schedule,
  arrival,
}: Plan): Promise<{ dueMs: number; lateness: Promise<number>[] }> {
  const dueMs = Math.ceil((Date.now() + leadMs) / 1000) * 1000;
  const tickets = Array.from({ length: count }, newTicket);
  await repeat(count, (index) => schedule(OWNER + 1 + index, `Look at ${tickets[index]}`, dueMs + index * gapMs));
  if (Date.now() > dueMs - 500) throw new Error('The work was due before all of it was scheduled.');
  const lateness = tickets.map(async (ticket, index) => (await arrival(ticket)) - (dueMs + index * gapMs));
  return { dueMs, lateness };
}

export async function measureTasks(subject: Subject, count = 5): Promise<NonNullable<Figures['task']>> {
  const { stage, scheduleTask: schedule } = subject;
  const arrival = (ticket: string): Promise<number> => stage.answered(ticket);
  const { lateness } = await promise({ count, leadMs: subject.leadMs(count), gapMs: 10_000, schedule, arrival });
  const spread = await costed(subject, () => Promise.all(lateness));
  const request = stage.model.requests.findLast(({ raw }) => raw.includes('Look at ticket'));
  if (!request) throw new Error('No task reached the model.');
  return { ...spread, request_bytes: Buffer.byteLength(request.raw) };
}

/** From due to sent, for 15 reminders a second apart. */
export async function remind(stage: Stage, schedule: Schedule): Promise<number[]> {
  const arrival = (ticket: string): Promise<number> => stage.arrival(ticket);
  return Promise.all((await promise({ count: 15, leadMs: 8000, gapMs: 1000, schedule, arrival })).lateness);
}

export const measureReminders = (subject: Subject, schedule: Schedule): Promise<Costed> =>
  costed(subject, () => remind(subject.stage, schedule));

/** While the tasks go out, the owner chats: one message after the other, with half a second between. */
export async function measureBurst({ stage, service, scheduleTask: schedule, leadMs }: Subject): Promise<Burst> {
  const arrival = (ticket: string): Promise<number> => stage.answered(ticket);
  const { dueMs, lateness } = await promise({ count: BURST, leadMs: leadMs(BURST), gapMs: 0, schedule, arrival });
  await delay(dueMs - Date.now());
  let over = false;
  const measured = cpuDuring(service.pid, () => untilQuiet(lateness, BURST_QUIET_MS)).finally(() => {
    over = true;
  });
  // A reply that has not come well after the burst counts with the time that it was waited for.
  const givenUp = measured.then(() => delay(30_000));
  const chatting = async (): Promise<number[]> => {
    const replies: number[] = [];
    for (await delay(500); !over || replies.length === 0; await delay(500))
      replies.push(await timed(() => Promise.race([stage.chat(), givenUp])));
    return replies;
  };
  const [[sends, cpu_ms], replies] = await Promise.all([measured, chatting()]);
  return {
    last_send_ms: spreadOf(sends).max,
    unsent: BURST - sends.length || undefined,
    chat: spreadOf(replies),
    cpu_ms,
  };
}
