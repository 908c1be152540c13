import type { Plugins, Taken } from '../../services/plugins/plugins';
import type { Surroundings } from '../../services/plugins/runner';
import type { Tool } from '../../tools/tool';

/** Words that are read as commands, though /help does not list them. */
const UNLISTED_COMMANDS = ['start', 'choose'];

export async function takenNames(): Promise<Taken> {
  const { TOOLS } = await import('../../tools/registry.js');
  const { COMMANDS } = await import('../../server/commands/index.js');
  return {
    tools: TOOLS.map(({ name }) => name),
    commands: [...COMMANDS.map(({ name }) => name), ...UNLISTED_COMMANDS],
  };
}

/** Gives the plugins, and all tools with theirs at the end. With none, now or earlier, nothing is loaded for them. */
export async function openPlugins(around: Surroundings): Promise<{ plugins?: Plugins; tools: readonly Tool[] }> {
  const { config, store } = around;
  const { TOOLS } = await import('../../tools/registry.js');
  if (config.settings.plugins.length === 0 && !(await store?.plugins.manifests())?.size) return { tools: TOOLS };
  const { Plugins } = await import('../../services/plugins/plugins.js');
  const { pluginTool } = await import('../../tools/plugin.js');
  const plugins = await Plugins.load(around, await takenNames());
  const added = plugins.loaded.flatMap((plugin) => plugin.manifest.tools.map((tool) => pluginTool(plugin, tool)));
  return { plugins, tools: [...TOOLS, ...added] };
}
