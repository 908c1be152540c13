const { code, table } = require('./markdown');

const leavesOf = (command, path) => [
  ...(command.commands.length === 0 || command.options.length > 0 ? [{ command, path }] : []),
  ...command.commands.flatMap((child) => leavesOf(child, `${path} ${child.name()}`)),
];

function sectionOf({ command, path }, shown) {
  const help = command.createHelp();
  const options = help.visibleOptions(command).filter(({ long }) => long !== '--help' && long !== '--json');
  const all = [
    ...help.visibleArguments(command).map((argument) => [code(argument.name()), help.argumentDescription(argument)]),
    ...options.map((option) => [code(option.flags), help.optionDescription(option)]),
  ];
  // `cron edit` takes the many flags of `cron create`.
  const twin = shown.find(({ rows }) => all.filter((row) => rows.includes(row.join())).length > 10);
  const rows = all.filter((row) => row[1] && !twin?.rows.includes(row.join()));
  shown.push({ path, rows: rows.map((row) => row.join()) });
  const json = command.options.some(({ long }) => long === '--json') && '[--json]';
  return [
    `### ${code([path, command.usage().replace('[options]', '').trim(), json].filter(Boolean).join(' '))}`,
    `${command.description().replace(/\.$/, '')}.${twin ? ` Also takes the job flags of ${code(twin.path)}.` : ''}`,
    ...(rows.length > 0 ? [table(['Argument or flag', 'Meaning'], rows)] : []),
  ];
}

module.exports = (load) => {
  const shown = [];
  const program = load('cli/program').createProgram();
  const commands = program
    .createHelp()
    .visibleCommands(program)
    .filter((command) => program.commands.includes(command))
    .flatMap((command) => leavesOf(command, `belfry ${command.name()}`));
  const chatCommands = load('server/commands').COMMANDS;
  return [
    '# Commands',
    '## In a chat',
    'These need no model, answer while a turn runs, and behave alike in every channel.',
    table(
      ['Command', 'Meaning'],
      chatCommands.map(({ name, usage = '', description }) => [code(`/${name} ${usage}`.trim()), description]),
    ),
    '## In a shell',
    'The exit status is 0 for done, 1 for failed and 2 for wrong usage. Commands marked `[--json]` can print JSON, with the field names of the API.',
    ...commands.flatMap((command) => sectionOf(command, shown)),
  ];
};
