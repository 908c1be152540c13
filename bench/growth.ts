import { allPages } from '../src/domain/paging';
import { DAY } from '../src/domain/time/duration';
import type { BelfrySubject } from './belfry';
import { measureChat, measureIdle, measureListing, measureReminders, measureStart } from './measures';
import type { Idle } from './processes';
import { newTicket, OWNER } from './stage';
import { repeat, type Spread } from './stats';

const AT_ONCE = 6;

export interface Size {
  follow_ups: number;
  jobs: number;
  turns: number;
}

export const SIZES: Size[] = [
  { follow_ups: 10, jobs: 10, turns: 10 },
  { follow_ups: 1000, jobs: 100, turns: 100 },
  { follow_ups: 10_000, jobs: 1000, turns: 1000 },
];

export interface Growth extends Size {
  start: Spread;
  idle: Idle;
  follow_up_page: Spread;
  follow_up_listing: Spread;
  job_page: Spread;
  job_listing: Spread;
  reminder: Spread;
  chat: Spread;
}

async function inParallel(from: number, to: number, work: (index: number) => Promise<unknown>): Promise<void> {
  let next = from;
  const lane = async (): Promise<void> => {
    while (next < to) await work(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
}

async function turnsSoFar({ api }: BelfrySubject): Promise<number> {
  const { items } = await allPages((page) => api.chats.messages(`telegram:${OWNER}`, page));
  return items.filter(({ role }) => role === 'user').length;
}

async function sizeOf(belfry: BelfrySubject): Promise<Size> {
  const { follow_ups_waiting, jobs_live } = await belfry.api.status();
  return { follow_ups: follow_ups_waiting, jobs: jobs_live, turns: await turnsSoFar(belfry) };
}

/** Adds whatever a home lacks of a size, so a home that was kept needs no filling again. */
export async function fill(belfry: BelfrySubject, size: Size): Promise<void> {
  const { stage, service } = belfry;
  await service.start();
  const { follow_ups, jobs, turns } = await sizeOf(belfry);
  await Promise.all([
    inParallel(follow_ups, size.follow_ups, (index) =>
      belfry.scheduleTask(OWNER + (index % 100), `Look at item ${index}`, Date.now() + 30 * DAY + index * 60_000),
    ),
    inParallel(jobs, size.jobs, () => belfry.addJob(newTicket())),
    repeat(size.turns - turns, () => stage.chat().then(() => stage.forget())),
  ]);
}

export async function measureGrowth(belfry: BelfrySubject): Promise<Growth> {
  const { service } = belfry;
  const start = await measureStart(belfry);
  return {
    ...(await sizeOf(belfry)),
    start,
    idle: await measureIdle(belfry),
    follow_up_page: await measureListing({ service, listing: ['follow-up', 'list', '--json', '--limit', '10'] }),
    follow_up_listing: await measureListing({ service, listing: ['follow-up', 'list', '--json'] }),
    job_page: await measureListing({ service, listing: [...belfry.listing, '--limit', '10'] }),
    job_listing: await measureListing(belfry),
    reminder: await measureReminders(belfry, belfry.scheduleReminder),
    chat: await measureChat(belfry),
  };
}
