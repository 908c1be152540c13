import { join } from 'node:path';
import { type Setup, withBelfry } from './belfry';
import { measureFloor } from './floor';
import * as measures from './measures';
import { withPeer } from './peer';
import { PEER_VERSION, type Peer } from './peer-install';
import { measureRecovery } from './recovery';
import type { Comparison } from './results';
import { repeat } from './stats';
import type { Subject } from './subject';

export const MEASURES = ['start', 'idle', 'listing', 'first_task', 'chat', 'task', 'burst', 'reminder', 'recovery'];

type Take = <T>(name: string, measure: () => Promise<T>) => Promise<T | undefined>;

const taking =
  (who: string, wanted: string[]): Take =>
  async (name, measure) => {
    if (!wanted.includes(name)) return undefined;
    const figure = await measure();
    console.log(who, name, JSON.stringify(figure));
    return figure;
  };

/** The same steps in the same order for both products. */
async function figuresOf(subject: Subject, take: Take): Promise<measures.Figures> {
  const start = await take('start', () => measures.measureStart(subject));
  if (!start) await subject.service.start();
  await repeat(measures.LISTED_JOBS, (index) => subject.addJob(`job-${index}`));
  return {
    start,
    idle: await take('idle', () => measures.measureIdle(subject)),
    listing: await take('listing', () => measures.measureListing(subject)),
    first_task: await take('first_task', () => measures.measureTasks(subject)),
    chat: await take('chat', () => measures.measureChat(subject)),
    task: await take('task', () => measures.measureTasks(subject)),
    burst: await take('burst', () => measures.measureBurst(subject)),
  };
}

/** The peer, Belfry and the floor, one at a time. */
export async function compare(setup: Setup, folder: string, wanted: string[], peer?: Peer): Promise<Comparison> {
  const theirs = peer && (await withPeer(peer, join(folder, 'peer'), (it) => figuresOf(it, taking('peer', wanted))));
  const take = taking('belfry', wanted);
  const own = await withBelfry(setup, join(folder, 'belfry'), async (belfry) => ({
    belfry: {
      ...(await figuresOf(belfry, take)),
      reminder: await take('reminder', () => measures.measureReminders(belfry, belfry.scheduleReminder)),
    },
    recovery: await take('recovery', () => measureRecovery(belfry)),
  }));
  if (own.belfry.burst?.unsent) throw new Error(`Belfry never answered ${own.belfry.burst.unsent} tasks of the burst.`);
  const floor = await taking('floor', wanted)('reminder', () => measureFloor(join(folder, 'floor')));
  return { ...own, floor, peer: theirs && { ...theirs, version: PEER_VERSION } };
}
