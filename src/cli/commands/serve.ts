import nodeModule from 'node:module';
import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { findHome, prepareHome } from '../../config/home';
import { api } from '../api';
import { print, printLines, warn } from '../output';

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Expected a port, from 1 to 65535.');
}

function prepare(): void {
  const home = findHome();
  prepareHome(home);
  // Node 22 and later can keep compiled code for the next start, of whatever is loaded from here on.
  (nodeModule as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(join(home.run, 'compiled'));
}

async function control(verb: 'stop' | 'restart'): Promise<void> {
  const home = findHome();
  const service = await (await import('../service/install.js')).serviceHere(home);
  printLines(await (await import('../serve/control.js'))[verb](home, service));
  if (verb === 'stop') return;
  // Whoever writes a plugin restarts after each edit.
  const plugins = await Promise.resolve()
    .then(() => api().plugins.list())
    .catch(() => undefined);
  for (const { status, problem } of plugins?.items ?? []) if (status === 'failed') warn(problem ?? '', 'yellow');
}

export function addServeCommands(program: Command): void {
  program
    .command('up')
    .description('Run everything in the foreground: Temporal, the worker, the API and the channels')
    .hook('preAction', prepare)
    .action(async () => (await import('../serve/up.js')).up());
  program
    .command('stop')
    .description('Stop the Belfry of this home, whether it runs in a terminal or as the service')
    .action(() => control('stop'));
  program
    .command('restart')
    .description(
      'Start it again where it runs, with the settings and the program as they are now, and wait until it is up',
    )
    .action(() => control('restart'));
}

export function addClusterCommands(program: Command): void {
  program
    .command('worker')
    .description('Run one worker on the Temporal cluster at TEMPORAL_ADDRESS')
    .option('--remote', 'this machine lacks the scripts and the workspace, so leave work on them to another worker')
    .hook('preAction', prepare)
    .action(async (options) => (await import('../serve/roles.js')).worker(options));
  program
    .command('gateway')
    .description('Run one gateway (API, web app, channels) on the Temporal cluster at TEMPORAL_ADDRESS')
    .option('--port <port>', 'listen here instead of on http.port', readPort)
    .hook('preAction', prepare)
    .action(async (options) => (await import('../serve/roles.js')).gateway(options));
  program
    .command('revive')
    .description('Compare the store with Temporal now, and mend what differs; Belfry also does so by itself')
    .action(async () => {
      const { revived, mended } = await api().revive();
      const lines = [...revived.map((id) => `Started ${id}`), ...mended.map((what) => `Mended: ${what}`)];
      print(lines.join('\n') || 'Every promise has its workflow.');
    });
  program
    .command('move-store')
    .description('Copy the SQLite store into the empty PostgreSQL database at BELFRY_DATABASE_URL')
    .action(async () => (await import('../serve/move-store.js')).moveStore());
}
