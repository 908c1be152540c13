import { COMMANDS } from '../../server/commands';
import { Plugins, type Taken } from '../../services/plugins/plugins';
import type { Surroundings } from '../../services/plugins/runner';
import { pluginTool } from '../../tools/plugin';
import { TOOLS } from '../../tools/registry';
import type { Tool } from '../../tools/tool';

/** Words that are read as commands, though /help does not list them. */
const UNLISTED_COMMANDS = ['start', 'choose'];

export const takenNames = (): Taken => ({
  tools: TOOLS.map(({ name }) => name),
  commands: [...COMMANDS.map(({ name }) => name), ...UNLISTED_COMMANDS],
});

/** Gives the plugins, and all tools with theirs at the end. */
export async function openPlugins(around: Surroundings): Promise<{ plugins: Plugins; tools: readonly Tool[] }> {
  const plugins = await Plugins.load(around, takenNames());
  const added = plugins.loaded.flatMap((plugin) => plugin.manifest.tools.map((tool) => pluginTool(plugin, tool)));
  return { plugins, tools: [...TOOLS, ...added] };
}
