import type { Command } from 'commander';
import type { PluginInfo } from '../../domain/plugins/plugin';
import { api, isDown } from '../api';
import { jsonCommand } from '../flags';
import { type Columns, type JsonOption, printLines, restartNote, showList, warn } from '../output';

export function addPluginCommands(program: Command): void {
  const plugin = program.command('plugin').description('Files and npm packages that extend Belfry');

  jsonCommand(plugin, 'list', 'List them, with what each adds; also while Belfry is down', { isDefault: true }).action(
    async (options: JsonOption) => {
      const page = await Promise.resolve()
        .then(() => api().plugins.list())
        .catch(async (error: unknown) =>
          isDown(error) ? (await import('../plugins.js')).listFromHere(error) : Promise.reject(error),
        );
      showList(
        options,
        page,
        COLUMNS,
        'No plugin is loaded. Write one with `belfry plugin new NAME`, and run `belfry restart`.',
      );
      if (options.json) return;
      for (const { problem } of page.items) if (problem) warn(problem, 'yellow');
      if (await isListChanged()) warn(restartNote(['plugins']), 'yellow');
    },
  );

  plugin
    .command('new <name>')
    .description("Write a working one into the home's plugins/, and add it to the settings")
    .action(async (name: string) => printLines(await (await import('../plugins.js')).createPlugin(name)));
}

/** While Belfry is down, the list comes from the settings as they are. */
const isListChanged = (): Promise<boolean> =>
  Promise.resolve()
    .then(() => api().settings.get())
    .then(
      ({ needs_restart }) => needs_restart.includes('plugins'),
      () => false,
    );

const COLUMNS: Columns<PluginInfo> = {
  NAME: ({ name }) => name,
  STATUS: ({ status }) => status,
  SOURCE: ({ source }) => source,
  ADDS: ({ tools, commands, events, routes, channel, app_url }) =>
    [
      ...tools.map((name) => `tool ${name}`),
      ...commands.map((name) => `/${name}`),
      ...(channel ? ['a channel'] : []),
      ...events.map((type) => `on ${type}`),
      ...routes,
      ...(app_url ? ['a part of the app'] : []),
    ].join(', '),
};
