import { plural } from '../src/domain/text';
import type { Backlog } from './backlog';
import type { Cache } from './cache';
import type { ClusterCost } from './cluster';
import type { Growth } from './growth';
import type { Install } from './install';
import type { Figures } from './measures';
import type { Month } from './month';
import { sum } from './processes';
import type { Comparison, Conditions, Results } from './results';
import type { Scale } from './scale';
import type { Soak } from './soak';
import { type Spread, spreadOf } from './stats';
import { amount, LIMITS, scoresOf, times } from './targets';

const SOAK_SPAN_MINUTES = 10;
/** 100,000 people with ten tasks a day each, of which a fifth fall in the busiest hour. */
const PEAK_RATE = Math.round((100_000 * 10) / 5 / 3600);

const ms = (value: number): string => amount(value, 'ms');
const mib = (value: number): string => amount(value, 'MiB');
const mb = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;
const verdict = (met: boolean): string => (met ? 'met' : '**missed**');

function table(head: string[], rows: (string[] | undefined)[]): string {
  const lines = [head, head.map(() => '---'), ...rows.filter((row) => row !== undefined)];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const taken = ({ date, commit, machine, load }: Conditions): string =>
  `Measured on ${date} at \`${commit}\`: ${machine}. Load average before the run: ${load}.`;

const range = (
  { min, max }: Spread,
  show = (value: number): string => Math.round(value).toLocaleString('en'),
): string => (min === max ? '' : ` (${show(min)} to ${show(max)})`);

function againstPeer(runs: Comparison[]): string {
  const rows = scoresOf(runs).map(({ name, unit, own, peer, ratio, factor, met }) => [
    name,
    amount(own.median, unit) + range(own),
    amount(peer.median, unit) + range(peer),
    times(ratio.median) + range(ratio, (value) => value.toFixed(1)),
    `${factor}×, ${verdict(met)}`,
  ]);
  const scores = table(['Measure', 'Belfry', `OpenClaw ${runs[0].peer?.version}`, 'Ratio', 'Target'], rows);
  const unsent = sum(runs.map(({ peer }) => peer?.burst?.unsent ?? 0));
  return unsent
    ? `${scores}\n\nOpenClaw never answered ${unsent} tasks of its bursts; its time is that of the rest.`
    : scores;
}

/** For the README. */
function headlines(runs: Comparison[]): string {
  const shown = scoresOf(runs).filter(({ name }) => /^(Chat|Task, before|100|Start|Idle)/.test(name));
  const rows = shown.map(({ name, unit, own, peer }) => [name, amount(own.median, unit), amount(peer.median, unit)]);
  return table(['', 'Belfry', `OpenClaw ${runs[0].peer?.version}`], rows);
}

/** The median of what the runs that have a figure say. */
function middle<Run>(runs: Run[], of: (run: Run) => number | undefined): number | undefined {
  const values = runs.flatMap((run) => of(run) ?? []);
  return values.length > 0 ? spreadOf(values).median : undefined;
}

/** The median of the runs' medians, and the worst sample of all. */
function overall(runs: Comparison[], of: (run: Comparison) => Spread | undefined): Spread | undefined {
  const all = runs.flatMap((run) => of(run) ?? []);
  if (all.length === 0) return undefined;
  return { ...spreadOf(all.map(({ median }) => median)), max: Math.max(...all.map(({ max }) => max)) };
}

const within = (name: string, { median, max }: Spread, limitMs: number): string[] => [
  name,
  `${ms(median)}, at worst ${ms(max)}`,
  `${ms(limitMs)} at worst, ${verdict(max <= limitMs)}`,
];

function againstLimits(runs: Comparison[]): string {
  const reminder = middle(runs, ({ belfry }) => belfry.reminder?.median);
  const floor = middle(runs, (run) => run.floor?.median);
  const idle = middle(runs, ({ belfry }) => belfry.idle?.cpu_percent);
  const worst = (name: string, limitMs: number, of: (run: Comparison) => Spread | undefined): string[] | undefined => {
    const spread = overall(runs, of);
    return spread && within(name, spread, limitMs);
  };
  return table(
    ['Measure', 'Belfry', 'Target'],
    [
      reminder && floor
        ? [
            'Reminder: due to sent',
            `${ms(reminder)}; the floor is ${ms(floor)}`,
            `${LIMITS.timesTheFloor}× the floor, ${verdict(reminder <= LIMITS.timesTheFloor * floor)}`,
          ]
        : undefined,
      worst('Chat during the 100 tasks', LIMITS.chatInBurstMs, ({ belfry }) => belfry.burst?.chat),
      worst('After `kill -9`: overdue work', LIMITS.recoveryMs, ({ recovery }) => recovery?.overdue),
      worst('After `kill -9`: work in flight', LIMITS.recoveryMs, ({ recovery }) => recovery?.in_flight),
      idle === undefined
        ? undefined
        : [
            'Idle CPU',
            `${idle}% of a core`,
            `under ${LIMITS.idleCpuPercent}%, ${verdict(idle < LIMITS.idleCpuPercent)}`,
          ],
    ],
  );
}

function comparison(runs: (Conditions & Comparison)[]): string {
  const counted = `Medians of ${runs.length === 1 ? 'one run' : `${runs.length} runs, with their ranges`}.`;
  return [againstPeer(runs), againstLimits(runs), `${counted} ${taken(runs[0])}`].join('\n\n');
}

function backlogTable(backlog: Conditions & Backlog): string {
  const { reminder, tap, cancel, pause, chat, create, last_task_ms } = backlog;
  const named = {
    'Reminder: due to sent': reminder,
    'Tap on Done': tap,
    Cancel: cancel,
    Pause: pause,
    'Making a task': create,
    'Chat: update to reply': chat,
  };
  const rows = Object.entries(named).map(([name, spread]) => within(name, spread, LIMITS.aheadOfBacklogMs));
  return `${table(['Measure', 'Belfry', 'Target'], rows)}\n\nThe last task was sent after ${ms(last_task_ms)}. ${taken(backlog)}`;
}

function voiceTable(voice: NonNullable<Results['voice']>): string {
  const row = within('End of the pause to the first sound', voice.first_sound, LIMITS.firstSoundMs);
  return `${table(['Measure', 'Belfry', 'Target'], [row])}\n\n${taken(voice)}`;
}

function costs(runs: Comparison[]): string {
  const row = (name: string, show: typeof ms, of: (own: Figures) => number[] | undefined): string[] => [
    name,
    ...[0, 1].map((index) => show(middle(runs, ({ belfry }) => of(belfry)?.[index]) ?? Number.NaN)),
  ];
  return table(
    ['Cost', "Belfry's process", 'The Temporal server'],
    [
      row('CPU for a chat turn', ms, ({ chat }) => chat?.cpu_ms),
      row('CPU for a task', ms, ({ task }) => task?.cpu_ms),
      row('CPU to create and send a reminder', ms, ({ reminder }) => reminder?.cpu_ms),
      row('CPU for the 100 tasks and the chat beside them', ms, ({ burst }) => burst?.cpu_ms),
      row('Idle memory', mib, ({ idle }) => idle?.mib_by_process),
    ],
  );
}

function scale({ hundred_ms, thousand_ms, reminder }: Scale): string {
  const [factor, limit] = [thousand_ms / hundred_ms, LIMITS.thousandToHundred];
  const figures = `${ms(thousand_ms)}, or ${times(Math.ceil(factor * 10) / 10)} the ${ms(hundred_ms)} of 100`;
  return table(
    ['Measure', 'Belfry', 'Target'],
    [
      ['1,000 tasks due at once', figures, `at most ${limit}×, ${verdict(factor <= limit)}`],
      within('A reminder among them', reminder, LIMITS.aheadOfBacklogMs),
    ],
  );
}

function cache({ input_tokens, cached_tokens }: Cache): string {
  const percent = Math.floor((1000 * cached_tokens) / input_tokens) / 10;
  const target = `${LIMITS.cachedPercent}%, ${verdict(percent >= LIMITS.cachedPercent)}`;
  return `**${percent}%** of ${input_tokens.toLocaleString('en')} prompt tokens came from the cache. The target is ${target}.`;
}

const month = ({ store_bytes, temporal_bytes }: Month): string =>
  `It takes **${mb(store_bytes + temporal_bytes)}**: ${mb(store_bytes)} in \`belfry.db\`, and ${mb(temporal_bytes)} in \`temporal.db\`.`;

const install = ({ first_reminder_ms, installed_bytes, largest }: Install): string =>
  table(
    ['Measure', 'Belfry'],
    [
      ['`git clone` to a delivered reminder', `${Math.round(first_reminder_ms / 1000)} s`],
      ["Installed as a project's dependency", mb(installed_bytes)],
      ...largest.map(([name, bytes]) => [`Of that, \`${name}\``, mb(bytes)]),
    ],
  );

function cluster({
  cpu_ms: { belfry, temporal, postgres },
  transactions,
  wal_bytes,
  state_transitions,
}: ClusterCost): string {
  const row = (name: string, each: string, atPeak: string): string[] => [name, each, atPeak];
  const cores = (name: string, cpuMs: number): string[] =>
    row(`CPU: ${name}`, ms(cpuMs), plural(Math.ceil((cpuMs * PEAK_RATE) / 1000), 'core'));
  const rate = (name: string, count: number): string[] =>
    row(name, `${Math.round(count)}`, `${Math.round(count * PEAK_RATE).toLocaleString('en')} a second`);
  return table(
    ['Cost', 'One task, measured', `${PEAK_RATE} tasks a second, on paper`],
    [
      cores('Belfry', belfry),
      cores('Temporal', temporal),
      cores('PostgreSQL', postgres),
      rate("PostgreSQL's write transactions", transactions),
      row('Its write-ahead log', `${Math.round(wal_bytes / 1000)} kB`, `${mb(wal_bytes * PEAK_RATE)} a second`),
      rate("Temporal's state transitions", state_transitions),
    ],
  );
}

function growth(sizes: Growth[]): string {
  const row = (name: string, cell: (size: Growth) => string): string[] => [name, ...sizes.map(cell)];
  return table(
    row('Follow-ups, jobs, turns', (size) =>
      [size.follow_ups, size.jobs, size.turns].map((count) => count.toLocaleString('en')).join(' · '),
    ),
    [
      row('Start to ready', ({ start }) => ms(start.median)),
      row('Reminder: due to sent', ({ reminder }) => ms(reminder.median)),
      row('Chat: update to reply', ({ chat }) => ms(chat.median)),
      row('`follow-up list --limit 10`', ({ follow_up_page }) => ms(follow_up_page.median)),
      row('`follow-up list`, all of them', ({ follow_up_listing }) => ms(follow_up_listing.median)),
      row('`cron list --limit 10`', ({ job_page }) => ms(job_page.median)),
      row('`cron list`, all of them', ({ job_listing }) => ms(job_listing.median)),
      row('Idle CPU, of a core', ({ idle }) => `${idle.cpu_percent}%`),
      row('Idle memory', ({ idle }) => mib(idle.mib)),
    ],
  );
}

function soak({ cold_mib_by_process: cold, samples }: Soak): string {
  const spanOf = (minute: number): number => Math.ceil(Math.round(minute) / SOAK_SPAN_MINUTES);
  const rows = [...new Set(samples.map(({ minute }) => spanOf(minute)))].map((span) => {
    const within = samples.filter(({ minute }) => spanOf(minute) === span);
    const medians = [0, 1].map((index) => spreadOf(within.map((each) => each.mib_by_process[index])).median);
    return [`${(span - 1) * SOAK_SPAN_MINUTES} to ${span * SOAK_SPAN_MINUTES}`, ...[...medians, sum(medians)].map(mib)];
  });
  return table(
    ['Minutes', "Belfry's process", 'The Temporal server', 'Together'],
    [['Just started', ...[...cold, sum(cold)].map(mib)], ...rows],
  );
}

/** By the name of its place in the page. */
export function tablesOf(results: Results): Record<string, string | undefined> {
  const { comparisons } = results;
  const dated = <Part extends Conditions>(part: Part | undefined, show: (part: Part) => string): string | undefined =>
    part && `${show(part)}\n\n${taken(part)}`;
  return {
    comparison: comparisons && comparison(comparisons),
    headlines: comparisons && headlines(comparisons),
    costs: comparisons && costs(comparisons),
    scale: dated(results.scale, scale),
    cache: dated(results.cache, cache),
    month: dated(results.month, month),
    install: dated(results.install, install),
    cluster: dated(results.cluster, cluster),
    backlog: results.backlog && backlogTable(results.backlog),
    voice: results.voice && voiceTable(results.voice),
    growth: results.growth && `${growth(results.growth.sizes)}\n\n${taken(results.growth)}`,
    soak: results.soak && `${soak(results.soak)}\n\n${results.soak.rounds} rounds. ${taken(results.soak)}`,
  };
}
