import { type Command, InvalidArgumentError } from 'commander';
import { api } from '../api';
import { print } from '../output';

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Expected a port, from 1 to 65535.');
}

export function addServeCommands(program: Command): void {
  program
    .command('up')
    .description('Run everything in the foreground: Temporal, the worker, the API and the channels')
    .action(async () => (await import('../serve/up.js')).up());
}

export function addClusterCommands(program: Command): void {
  program
    .command('worker')
    .description('Run one worker on the Temporal cluster at TEMPORAL_ADDRESS')
    .option('--remote', 'this machine lacks the scripts and the workspace, so leave work on them to another worker')
    .action(async (options) => (await import('../serve/roles.js')).worker(options));
  program
    .command('gateway')
    .description('Run one gateway (API, web app, Telegram) on the Temporal cluster at TEMPORAL_ADDRESS')
    .option('--port <port>', 'listen here instead of on http.port', readPort)
    .action(async (options) => (await import('../serve/roles.js')).gateway(options));
  program
    .command('revive')
    .description('Start a workflow for every waiting promise that has none, as after a move to another Temporal')
    .action(async () => {
      const { revived } = await api().revive();
      print(revived.map((id) => `Started ${id}`).join('\n') || 'Every promise has its workflow.');
    });
  program
    .command('move-store')
    .description('Copy the SQLite store into the empty PostgreSQL database at BELFRY_DATABASE_URL')
    .action(async () => (await import('../serve/move-store.js')).moveStore());
}
