import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CASES } from '../../limits/cases';

const read = (path: string) => readFileSync(join(__dirname, '../../..', path), 'utf8');
const page = read('docs/security.md');

function rowsUnder(heading: string) {
  const section = page.split(/^## /m).find((each) => each.startsWith(`${heading}\n`))!;
  const rows = section.split('\n').filter((line) => line.startsWith('|'));
  return rows.slice(2).map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

test.each(rowsUnder('Claims'))('the claim "%s" names a test that exists', (_, named) => {
  const [, file, title] = /^`(.+)`: (.+)$/.exec(named)!;
  expect(read(`test/${file}.test.ts`).includes(title)).toBe(true);
});

test('every limit has a case that passes it, and every case its row', () => {
  const rows = rowsUnder('Limits').flatMap(([what, limit]) => (limit ? what : []));
  expect(rows.filter((what) => !CASES.some(({ limit }) => what.startsWith(limit)))).toEqual([]);
  expect(CASES.filter(({ limit }) => !rows.some((what) => what.startsWith(limit)))).toEqual([]);
});
