import type { Command } from 'commander';
import type { A2aTask } from '../../domain/a2a/task';
import { allPages } from '../../domain/paging';
import { excerpt } from '../../domain/text';
import { api } from '../api';
import { jsonCommand, LIMIT_FLAG } from '../flags';
import { type Columns, type JsonOption, show, showList, time } from '../output';

export function addA2aCommands(program: Command): void {
  const a2a = program.command('a2a').description('Tasks that other agents have handed to Belfry');

  jsonCommand(a2a, 'list', 'List them, newest first', { isDefault: true })
    .option(...LIMIT_FLAG, 20)
    .action(async (options: JsonOption & { limit: number }) => {
      const belfry = api();
      const [page, { timezone }] = await Promise.all([allPages(belfry.a2aTasks.list, options.limit), belfry.status()]);
      showList(options, page, columns(timezone), 'No other agent has handed Belfry a task.');
    });

  jsonCommand(a2a, 'cancel <id>', 'Cancel one').action(async (id: string, options: JsonOption) =>
    show(options, await api().a2aTasks.cancel(id), () => `Cancelled task ${id}.`),
  );
}

const columns = (zone: string): Columns<A2aTask> => ({
  ID: ({ id }) => id,
  CALLER: ({ caller }) => caller,
  STATE: ({ state }) => state.replace('_', ' '),
  NEXT: ({ due_at }) => time(due_at, zone),
  REQUEST: ({ request }) => excerpt(request, 40),
  'LAST SAID': ({ answer }) => excerpt(answer ?? '', 40),
});
