import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, totalmem, type } from 'node:os';
import type { Backlog } from './backlog';
import type { Cache } from './cache';
import type { ClusterCost } from './cluster';
import type { Growth } from './growth';
import type { Install } from './install';
import type { Figures } from './measures';
import type { Month } from './month';
import type { Recovery } from './recovery';
import type { Scale } from './scale';
import type { Soak } from './soak';
import { rounded, type Spread } from './stats';

export interface Conditions {
  date: string;
  commit: string;
  machine: string;
  /** The load average of the minute before. */
  load: number;
}

export interface Comparison {
  belfry: Figures;
  floor?: Spread;
  recovery?: Recovery;
  peer?: Figures & { version: string };
}

/** Figures compare only within one run. */
export interface Results {
  comparisons?: (Conditions & Comparison)[];
  scale?: Conditions & Scale;
  cache?: Conditions & Cache;
  month?: Conditions & Month;
  install?: Conditions & Install;
  cluster?: Conditions & ClusterCost;
  backlog?: Conditions & Backlog;
  voice?: Conditions & { first_sound: Spread };
  growth?: Conditions & { sizes: Growth[] };
  soak?: Conditions & Soak;
}

export function conditions(temporal: string): Conditions {
  const output = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { encoding: 'utf8' }).trim();
  const server = /Server ([\d.]+)/.exec(output(temporal, '--version'))?.[1];
  const hardware = `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return {
    date: new Date().toISOString().slice(0, 10),
    commit: output('git', '-C', __dirname, 'describe', '--always', '--dirty'),
    machine: `${hardware}, ${type()}, Node ${process.versions.node}, Temporal ${server}`,
    load: rounded(loadavg()[0]),
  };
}

export const readResults = (file: string): Results => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});

/** Replaces the given parts, and keeps the others. */
export function saveResults(file: string, parts: Results): void {
  writeFileSync(file, `${JSON.stringify({ ...readResults(file), ...parts }, null, 2)}\n`);
}
