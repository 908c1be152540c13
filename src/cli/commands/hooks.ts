import type { Command } from 'commander';
import type { Hook } from '../../domain/follow-ups/hook';
import { api } from '../api';
import { JSON_FLAG } from '../flags';
import { type Columns, type JsonOption, showList } from '../output';

const HOOK_COLUMNS: Columns<Hook> = {
  POST: ({ path }) => path,
  JOB: ({ job }) => job,
  WAITING: ({ waiting }) => waiting.length,
  'LAST CALL': ({ last_called_at }) => last_called_at,
  SECRET: ({ secret_env, has_secret }) => (has_secret ? secret_env : `missing: set ${secret_env} in .env, and restart`),
};

export function addHooksCommand(program: Command): void {
  program
    .command('hooks')
    .description('List the hooks through which other systems run a job or end a wait')
    .option(...JSON_FLAG)
    .action(async (options: JsonOption) =>
      showList(
        options,
        await api().hooks.list(),
        HOOK_COLUMNS,
        'There are none. Declare them under hooks in config.yaml.',
      ),
    );
}
