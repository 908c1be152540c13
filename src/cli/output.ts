// All that a command prints goes through here, because much of it was written by models and scripts.
import { stripVTControlCharacters } from 'node:util';
import type { Page } from '../domain/page';
import { CONTROLS, excerpt, spelledOut } from '../domain/text';
import { formatInstant } from '../domain/time/format';

export const FAILED = 1;
export const WRONG_USAGE = 2;
/** What a shell reports after Ctrl-C. */
export const INTERRUPTED = 130;

const TONES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Tone = keyof typeof TONES;

const GAP = '  ';
const WIDEST_LAST_COLUMN = 100;
const NARROWEST_LAST_COLUMN = 24;

export interface JsonOption {
  json?: boolean;
}

/** Text that cannot move the cursor, set the title or reach the clipboard. */
export const harmless = (text: string): string => stripVTControlCharacters(text).replace(CONTROLS, '');

export function paint(text: string, tone?: Tone, stream: NodeJS.WriteStream = process.stdout): string {
  return tone && stream.isTTY && stream.hasColors() ? `\x1b[${TONES[tone]}m${harmless(text)}\x1b[0m` : harmless(text);
}

/** After `npm start` or `npx` in a clone, the program is not on the PATH. */
export const isOffPath = (): boolean => ['start', 'npx'].includes(process.env.npm_lifecycle_event ?? '');

let hasNamedCommand = false;
const NAMES_COMMAND = /(?:: |`)belfry [a-z]/;

/** Advice is printed as it is, since it may quote the user. So this follows it. */
export function noteHowToRun(): void {
  if (hasNamedCommand && isOffPath()) warn('Here, write `npx belfry` for `belfry`.', 'dim');
}

export function print(text = '', tone?: Tone): void {
  hasNamedCommand ||= NAMES_COMMAND.test(text);
  process.stdout.write(`${paint(text, tone)}\n`);
}

export const printLines = (lines: string[]): void => print(lines.join('\n'));

/** For errors and asides, which stay out of a pipe. */
export function warn(text: string, tone?: Tone): void {
  hasNamedCommand ||= NAMES_COMMAND.test(text);
  process.stderr.write(`${paint(text, tone, process.stderr)}\n`);
}

/** The text of a file, which must reach a pipe exactly as it is. */
export function printFile(text: string): void {
  process.stdout.write(process.stdout.isTTY ? spelledOut(text) : text);
}

export function printJson(value: unknown): void {
  print(spelledOut(JSON.stringify(value, null, 2)));
}

/** Prints a record as the API gives it with --json, and otherwise in words. */
export function show<Value>({ json }: JsonOption, value: Value, inWords: (value: Value) => string): void {
  if (json) printJson(value);
  else print(inWords(value));
}

type Cell = string | number | false | null | undefined;
/** Each heading with the way to fill it. The last column is cut to fit, so put the long text there. */
export type Columns<Item> = Record<string, (item: Item) => Cell>;

export function showList<Item>(options: JsonOption, page: Page<Item>, columns: Columns<Item>, ifEmpty: string): void {
  show(options, page, ({ items }) => (items.length > 0 ? table(items, columns) : ifEmpty));
  if (page.next_cursor && !options.json) warn('There are more. Raise --limit to see them.', 'dim');
}

export function table<Item>(items: Item[], columns: Columns<Item>): string {
  const cell = (value: Cell): string => (isBlank(value) ? '-' : harmless(String(value)).replace(/\s+/g, ' '));
  const rows = [Object.keys(columns), ...items.map((item) => Object.values(columns).map((fill) => cell(fill(item))))];
  const widths = Object.keys(columns).map((_, at) =>
    rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0),
  );
  const lines = rows.map((row) => {
    const padded = row.map((text, at) => text.padEnd(widths[at] ?? 0) + GAP);
    const lead = padded.slice(0, -1).join('');
    const room = process.stdout.columns ? process.stdout.columns - lead.length : WIDEST_LAST_COLUMN;
    return lead + excerpt(row.at(-1) ?? '', Math.max(room, NARROWEST_LAST_COLUMN));
  });
  return lines.join('\n');
}

/** One record as labelled lines. Blank values are left out, and a list takes a line for each item. */
export function details(fields: Record<string, Cell | string[]>): string {
  const filled = Object.entries(fields)
    .map(([label, value]) => [label, Array.isArray(value) ? value.join('\n') : value] as const)
    .filter(([, value]) => !isBlank(value));
  const width = Math.max(...filled.map(([label]) => label.length)) + GAP.length;
  const indented = (value: Cell): string => `${value}`.trimEnd().replaceAll('\n', `\n${' '.repeat(width)}`);
  return filled.map(([label, value]) => label.padEnd(width) + indented(value)).join('\n');
}

const isBlank = (value: Cell): boolean => !value && value !== 0;

/** An instant of the API, in a record's zone or the one that `status` gives. */
export const time = (at: string | null, zone: string): string => (at ? formatInstant(Date.parse(at), zone) : '');

export const restartNote = (names: string[]): string =>
  `Saved, and in use only after a restart: ${names.join(', ')}. Run: belfry restart`;
