import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '../../../src/cli/program';

const help = createProgram().helpInformation();
const headings = [...help.matchAll(/^(\S.*):$/gm)].map(([, heading]) => heading).filter((each) => each !== 'Options');

test('belfry --help starts with the everyday commands, and leaves none without a group', () => {
  expect(help).toMatch(/\n\nUse it every day:\n {2}up /);
  expect(headings[0]).toBe('Use it every day');
  expect(headings).not.toContain('Commands');
});

test("the README's table of the manual has the same groups", () => {
  const manual = readFileSync(join(__dirname, '../../../README.md'), 'utf8').split('## Manual')[1];
  expect([...manual.matchAll(/^\| \*\*(.+?)\*\* \|/gm)].map(([, heading]) => heading)).toEqual(headings);
});

test('a command is found without loading the others, but for those that complete them', () => {
  const namesIn = (wanted?: string) => createProgram(wanted).commands.map((command) => command.name());
  const all = namesIn();
  expect(all.filter((name) => !namesIn(name).includes(name))).toEqual([]);
  expect(all.filter((name) => namesIn(name).length === all.length)).toEqual(['completion', 'complete']);
});
