import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { messageOf } from '../src/domain/errors';
import { durationMs } from '../src/domain/time/duration';
import { findTemporal } from '../src/temporal/embedded/find-temporal';
import { measureBacklog } from './backlog';
import { type BelfrySubject, type Setup, withBelfry } from './belfry';
import { measureCache } from './cache';
import { measureCluster } from './cluster';
import { compare, MEASURES } from './compare';
import { fill, measureGrowth, SIZES } from './growth';
import { measureInstall } from './install';
import { measureMonth } from './month';
import { installPeer, isConfined, rerunConfined } from './peer-install';
import { writeReport } from './report';
import { conditions, type Results, readResults, saveResults } from './results';
import { measureScale } from './scale';
import { type Soak, soak } from './soak';
import { repeat } from './stats';
import { measureVoice } from './voice';

const root = join(__dirname, '..');
const PUBLISHED = join(__dirname, 'figures.json');

interface Part {
  about: string;
  measure(setup: Setup, home: string): Promise<object>;
}

/** The default budget would stop the tasks of a long run. */
const onBelfry =
  (measure: (belfry: BelfrySubject, home: string) => Promise<object>): Part['measure'] =>
  (setup, home) =>
    withBelfry({ ...setup, changes: { budget: { daily_tokens: 1e9 } } }, home, (belfry) => measure(belfry, home));

/** Each has a flag, and a place in the results, of its name. */
const PARTS = {
  backlog: { about: 'what goes ahead of 500 tasks', measure: onBelfry(measureBacklog) },
  scale: { about: '1,000 tasks at once, against 100', measure: onBelfry(measureScale) },
  voice: { about: 'the wait for a spoken answer', measure: onBelfry(measureVoice) },
  cache: { about: "the use of llama.cpp's cache", measure: measureCache },
  month: { about: 'the disk for a month of ordinary use', measure: onBelfry(measureMonth) },
  install: {
    about: 'a first start, and the installed size',
    measure: ({ temporal }, home) => measureInstall(root, home, temporal),
  },
  cluster: { about: 'the cost of a task on PostgreSQL', measure: measureCluster },
} satisfies Record<string, Part>;
const PART_NAMES = Object.keys(PARTS) as (keyof typeof PARTS)[];

interface Options extends Partial<Record<keyof typeof PARTS, boolean>> {
  peer?: boolean;
  only?: string[];
  runs: number;
  growth?: boolean;
  fill?: boolean;
  soak?: number;
  keep?: string;
  out: string;
  report?: boolean;
}

const instead = (name: string, about: string, argument = ''): Option =>
  new Option(`--${name}${argument}`, `measure ${about} instead`).conflicts(
    ['peer', 'only', 'growth', 'soak', ...PART_NAMES].filter((other) => other !== name),
  );

const program = new Command('npm run bench --')
  .option('--peer', 'measure OpenClaw too, with loopback as the only network')
  .addOption(new Option('--only <name...>', 'take only these measures').choices(MEASURES))
  .option('--runs <count>', 'take them so many times', Number, 1)
  .addOption(instead('growth', 'homes of three sizes'))
  .addOption(new Option('--fill', 'only fill the homes of --growth, for --keep').implies({ growth: true }))
  .addOption(instead('soak', 'memory under a steady load', ' <duration>').argParser(durationMs))
  .option('--keep <folder>', 'keep the installed peer and the filled homes here, and use them again')
  .option('--out <file>', 'the JSON file of results', join(root, '.cache', 'bench.json'))
  .option('--report', 'measure nothing, and write the tables and the chart from bench/figures.json');
for (const name of PART_NAMES) program.addOption(instead(name, PARTS[name].about));

/** A build of its own, so that work on the source disturbs no run. */
function build(folder: string, withApp = false): string {
  for (const name of ['package.json', 'node_modules']) symlinkSync(join(root, name), join(folder, name));
  const out = join(folder, 'dist');
  execFileSync(
    process.execPath,
    [join(root, 'scripts', 'build'), '--no-check', ...(withApp ? [] : ['--no-web']), '--out', out],
    {
      stdio: 'inherit',
    },
  );
  return out;
}

async function measure(options: Options, folder: string): Promise<void> {
  const keep = resolve(options.keep ?? folder);
  const temporal = await findTemporal({ variables: process.env, onProgress: console.error });
  const peer = options.peer ? installPeer(keep) : undefined;
  if (peer && !isConfined()) {
    process.exitCode = rerunConfined(['--keep', keep]);
    return;
  }
  const before = conditions(temporal);
  const setup: Setup = { temporal, build: build(folder, options.voice) };
  const { out, soak: soakMs } = options;
  const part = PART_NAMES.find((name) => options[name]);

  if (soakMs) {
    const soaked = await onBelfry((belfry) => soak(belfry, soakMs))(setup, join(folder, 'soak'));
    saveResults(out, { soak: { ...before, ...(soaked as Soak) } });
  } else if (part) {
    const figures = await PARTS[part].measure(setup, join(folder, part));
    console.log(part, JSON.stringify(figures));
    saveResults(out, { [part]: { ...before, ...figures } });
  } else if (options.fill) {
    for (const size of SIZES) await withBelfry(setup, join(keep, `home-${size.jobs}`), (belfry) => fill(belfry, size));
  } else if (options.growth) {
    const sizes = await repeat(SIZES.length, async (index) => {
      const size = SIZES[index];
      const growth = await withBelfry(setup, join(keep, `home-${size.jobs}`), (belfry) =>
        fill(belfry, size).then(() => measureGrowth(belfry)),
      );
      console.log('growth', JSON.stringify(growth));
      return growth;
    });
    saveResults(out, { growth: { ...before, sizes } });
  } else {
    const comparisons: Results['comparisons'] = [];
    await repeat(options.runs, async (run) => {
      comparisons.push({
        ...before,
        ...(await compare(setup, join(folder, `run-${run}`), options.only ?? MEASURES, peer)),
      });
      saveResults(out, { comparisons });
    });
  }
}

async function main(): Promise<void> {
  const options = program.parse().opts<Options>();
  if (options.report) return writeReport(readResults(PUBLISHED));
  if (process.platform !== 'linux') throw new Error('The benchmark reads /proc, so it needs Linux.');
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  mkdirSync(join(root, '.cache'), { recursive: true });
  // After a failure the folder stays, for its logs.
  const folder = mkdtempSync(join(tmpdir(), 'belfry-bench-'));
  await measure(options, folder);
  rmSync(folder, { recursive: true, force: true });
}

main().then(
  () => process.exit(),
  (error: unknown) => {
    console.error(`The benchmark failed: ${messageOf(error)}`);
    process.exit(1);
  },
);
