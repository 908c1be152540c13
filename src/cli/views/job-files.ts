import type { ImportReport, ImportRow } from '../../domain/import/report';
import type { JobDifference } from '../../domain/jobs-file/report';
import { plural, spelledOut } from '../../domain/text';
import type { Tone } from '../output';

export type Line = [text: string, tone?: Tone];

const OUTCOMES: Record<ImportRow['outcome'], Line> = {
  taken: ['taken', 'green'],
  changed: ['changed', 'yellow'],
  left_out: ['left out', 'red'],
};
const INDENT = ' '.repeat(10);

function rowLines({ name, where, outcome, schedule, timezone, deliver, paused, notes, copied }: ImportRow): Line[] {
  const [word, tone] = OUTCOMES[outcome];
  const place = name === where ? '' : ` (${where})`;
  const job = schedule ? `: ${schedule} in ${timezone}, to ${deliver.join(', ')}${paused ? ', paused' : ''}` : '';
  const details = [...notes, ...(copied.length > 0 ? [`With ${copied.join(', ')}.`] : [])];
  return [
    [`${word.padEnd(INDENT.length)}${name}${place}${job}`, tone],
    ...details.map((note): Line => [note.replace(/^/gm, INDENT)]),
  ];
}

export function importLines({ items, notes, dry_run }: ImportReport): Line[] {
  if (items.length === 0) return [['The file has no jobs.']];
  const count = (outcome: ImportRow['outcome']): number => items.filter((row) => row.outcome === outcome).length;
  const total = `${count('taken')} taken unchanged, ${count('changed')} taken with changes, ${count('left_out')} left out`;
  return [
    ...items.flatMap(rowLines),
    [`\n${plural(items.length, 'job')}: ${total}.${dry_run ? ' This was a dry run: nothing is written.' : ''}`, 'bold'],
    ...notes.map((note): Line => [note]),
  ];
}

const MARKS: Partial<Record<JobDifference['action'], Line>> = {
  create: ['+', 'green'],
  update: ['~', 'yellow'],
  remove: ['-', 'red'],
};

const shown = (value: unknown): string => spelledOut(JSON.stringify(value));

export function differenceLines(items: JobDifference[]): Line[] {
  return items.flatMap(({ name, action, fields }): Line[] => {
    const [mark, tone] = MARKS[action] ?? [];
    if (!mark) return [];
    const changes = fields.map(({ field, before, after }): Line => {
      return [`    ${field}: ${action === 'update' ? `${shown(before)} -> ` : ''}${shown(after)}`];
    });
    return [[`${mark} ${name}`, tone], ...changes];
  });
}

export function applySummary(items: JobDifference[], dryRun: boolean): string {
  const named = (action: JobDifference['action']): string[] =>
    items.filter((item) => item.action === action).map(({ name }) => name);
  const [created, updated, removed] = [named('create').length, named('update').length, named('remove').length];
  const unlisted = named('unlisted');
  const kept = unlisted.length > 0 ? `\nNot in the file, and kept (--prune removes them): ${unlisted.join(', ')}` : '';
  if (created + updated + removed === 0) return `No changes.${kept}`;
  if (dryRun) return `Dry run: ${created} to create, ${updated} to update, ${removed} to remove.${kept}`;
  return `${created} created, ${updated} updated, ${removed} removed.${kept}`;
}
