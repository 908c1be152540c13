import type { Figures } from './measures';
import type { Comparison } from './results';
import { type Spread, spreadOf } from './stats';

export type Unit = 'ms' | 'MiB' | 'B';

interface Target {
  name: string;
  unit: Unit;
  /** How many times better than the peer Belfry is meant to be. */
  factor: number;
  of(figures: Figures): number | undefined;
}

export interface Score extends Omit<Target, 'of'> {
  own: Spread;
  peer: Spread;
  ratio: Spread;
  met: boolean;
}

export const LIMITS = {
  timesTheFloor: 1.5,
  chatInBurstMs: 1000,
  recoveryMs: 5000,
  firstSoundMs: 300,
  aheadOfBacklogMs: 3000,
  idleCpuPercent: 2,
  thousandToHundred: 11,
  cachedPercent: 90,
};

const TARGETS: Target[] = [
  { name: 'Chat: update to reply', unit: 'ms', factor: 20, of: ({ chat }) => chat?.median },
  { name: 'Task, before any chat', unit: 'ms', factor: 6, of: ({ first_task }) => first_task?.median },
  { name: 'Task, after a chat', unit: 'ms', factor: 6, of: ({ task }) => task?.median },
  { name: '100 tasks due at once', unit: 'ms', factor: 15, of: ({ burst }) => burst?.last_send_ms },
  { name: 'Start to ready', unit: 'ms', factor: 8, of: ({ start }) => start?.median },
  { name: 'Idle memory', unit: 'MiB', factor: 3.5, of: ({ idle }) => idle?.mib },
  { name: 'CLI listing', unit: 'ms', factor: 15, of: ({ listing }) => listing?.median },
  { name: 'Request of an unattended run', unit: 'B', factor: 10, of: ({ task }) => task?.request_bytes },
];

/** Only of what was measured on both sides. A ratio is taken within a run, and then the median of the runs. */
export function scoresOf(runs: Comparison[]): Score[] {
  return TARGETS.flatMap(({ of, ...target }) => {
    const pairs = runs.flatMap(({ belfry, peer: theirs }) => {
      const [own, peer] = [of(belfry), theirs && of(theirs)];
      return own && peer ? { own, peer } : [];
    });
    if (pairs.length === 0) return [];
    // Rounded down, so that a miss never looks like its target.
    const ratio = spreadOf(pairs.map(({ own, peer }) => Math.floor((10 * peer) / own) / 10));
    const [own, peer] = [spreadOf(pairs.map((pair) => pair.own)), spreadOf(pairs.map((pair) => pair.peer))];
    return { ...target, own, peer, ratio, met: ratio.median >= target.factor };
  });
}

export const amount = (value: number, unit: Unit): string => `${Math.round(value).toLocaleString('en')} ${unit}`;

export const times = (ratio: number): string => `${ratio.toFixed(1)}×`;
