import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Belfry } from '../../client/belfry';
import type { Blank } from '../../domain/blueprints/blanks';
import type { Blueprint, BlueprintUse } from '../../domain/blueprints/blueprint';
import { BelfryError, conflict } from '../../domain/errors';
import { joined, spelledOut } from '../../domain/text';
import { api } from '../api';
import { jsonCommand } from '../flags';
import { readInput, STDIN } from '../input';
import { jobFieldsOf, withJobFlags } from '../job-flags';
import { type Columns, details, type JsonOption, printFile, printJson, show, showList } from '../output';
import { confirmation } from '../views/jobs';

type Values = Record<string, string>;
type UseOptions = JsonOption & { paused?: boolean };

const NAME_OR_FILE = ['<blueprint>', 'Its name, or the path of a SKILL.md'] as const;
const SKILL = ['<skill>', 'The skill that suggests it'] as const;

export function addBlueprintCommands(program: Command): void {
  const blueprint = program.command('blueprint').description('Job templates with blanks to fill in');
  const command = (usage: string, description: string): Command => jsonCommand(blueprint, usage, description);
  const withBlanks = (made: Command): Command =>
    withJobFlags(made.argument('[blank=value...]', 'Values for its blanks', addValue)).option(
      '--paused',
      'Create it paused',
    );

  command('list', 'List the shipped blueprints, and those in installed skills').action(async (options: JsonOption) => {
    const [all, open] = await Promise.all([api().blueprints.list(), api().suggestions.list()]);
    showList(options, all, blueprintColumns(open.items.map(({ name }) => name)), 'There are no blueprints.');
  });
  command('show', 'Show its blanks, its job and its scripts')
    .argument(...NAME_OR_FILE)
    .action(async (given: string, options: JsonOption) => {
      const { blueprints } = api();
      const found = isPath(given) ? blueprints.read(await readSkillFile(given)) : blueprints.get(given);
      show(options, await found, blueprintDetails);
    });
  withBlanks(command('use', 'Fill in its blanks, and create its job').argument(...NAME_OR_FILE)).action(
    async (given: string, values: Values | undefined, options: UseOptions) => {
      const name = isPath(given) ? await install(api(), await readSkillFile(given)) : given;
      show(options, await api().blueprints.use(name, useOf(values, options)), confirmation('Created'));
    },
  );
  command('export', 'Print a job, or else a blueprint, as a SKILL.md')
    .argument('<job>', 'The name or id of a job, or the name of a blueprint')
    .action(async (name: string, options: JsonOption) => {
      const { blueprints, jobs } = api();
      const isBlueprint = !(await orAbsent(jobs.get(name))) && (await orAbsent(blueprints.get(name)));
      const file = await (isBlueprint ? blueprints.file(name) : blueprints.export(name));
      if (options.json) printJson(file);
      else printFile(file.content);
    });
  command('suggestions', 'List the jobs that installed skills suggest').action(async (options: JsonOption) =>
    showList(options, await api().suggestions.list(), blueprintColumns([]), 'No skill suggests a job.'),
  );
  withBlanks(command('accept', 'Create the job that a skill suggests').argument(...SKILL)).action(
    async (name: string, values: Values | undefined, options: UseOptions) =>
      show(options, await api().suggestions.accept(name, useOf(values, options)), confirmation('Accepted')),
  );
  command('dismiss', 'Turn a suggestion down for good')
    .argument(...SKILL)
    .action(async (name: string, options: JsonOption) =>
      show(options, await api().suggestions.dismiss(name), () => `Dismissed "${name}".`),
    );
}

function addValue(pair: string, earlier: Values = {}): Values {
  const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
  if (!name) throw new InvalidArgumentError('Expected blank=value.');
  return { ...earlier, [name]: value };
}

function useOf(values: Values | undefined, options: UseOptions): BlueprintUse {
  return { values: { ...values }, job: { ...jobFieldsOf(options), paused: options.paused } };
}

/** No blueprint has a dot or a slash in its name. */
const isPath = (given: string): boolean => given === STDIN || /[./\\]/.test(given);

const readSkillFile = (path: string): Promise<string> =>
  readInput(existsSync(join(path, 'SKILL.md')) ? join(path, 'SKILL.md') : path);

function orAbsent<Value>(lookUp: Promise<Value>): Promise<Value | undefined> {
  return lookUp.catch((error: unknown) => {
    if (error instanceof BelfryError && error.code === 'not_found') return undefined;
    throw error;
  });
}

/** A SKILL.md given by path is installed first, since its job may use it as a skill. */
async function install({ blueprints, skills }: Belfry, content: string): Promise<string> {
  const { name } = await blueprints.read(content);
  const present = await orAbsent(skills.get(name));
  if (!present) await skills.save(name, content);
  else if (present.content !== content)
    throw conflict(`Another skill named "${name}" is installed. Remove that one, or rename this one.`);
  return name;
}

const blueprintColumns = (suggested: string[]): Columns<Blueprint> => ({
  NAME: ({ name }) => name,
  FROM: ({ name, source }) => (suggested.includes(name) ? 'skill, suggested' : source),
  DESCRIPTION: ({ description, error }) => (error ? `Broken: ${error}` : description),
});

function blankLine({ type, options, default: preset, description }: Blank): string {
  return `${description} (${options?.join(' | ') ?? type}; ${preset === undefined ? 'required' : `default: ${preset === '' ? 'none' : preset}`})`.trim();
}

function section<Value>(title: string, entries: Record<string, Value>, inWords: (value: Value) => string): string {
  const lines = Object.entries(entries).map(([name, value]) => [name, inWords(value)]);
  return lines.length > 0 ? `${title}\n${details(Object.fromEntries(lines)).replace(/^/gm, '  ')}` : '';
}

/** Everything that the job would do, since a blueprint may come from a stranger. */
function blueprintDetails({ name, description, about, blanks, job, scripts, notes, error }: Blueprint): string {
  if (error) return `${name} is broken: ${error}`;
  const required = Object.keys(blanks).filter((blank) => blanks[blank]?.default === undefined);
  const text = joined(
    `${name}: ${description}`,
    about,
    section('Blanks', blanks, blankLine),
    section('Job', job, (value) => (typeof value === 'string' ? value : JSON.stringify(value))),
    ...Object.entries(scripts).map(([file, text]) => `Script ${file}\n${text.trimEnd().replace(/^/gm, '  ')}`),
    notes.join('\n'),
    `Use it: ${['belfry blueprint use', name, ...required.map((blank) => `${blank}=…`)].join(' ')}`,
  );
  return spelledOut(text);
}
