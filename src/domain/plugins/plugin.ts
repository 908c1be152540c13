import { z } from 'zod';
import type { ToolTraits } from '../agent/tool-traits';
import { text } from '../fields';
import type { Fields } from '../json';
import { slugOf } from '../text';

const Source = text(500);

export const PluginsSettings = z
  .array(
    z.union([
      Source,
      z.strictObject({
        source: Source.describe('A path that starts with ./, / or ~/, or the name of an npm package'),
        settings: z.record(z.string(), z.unknown()).optional().describe("The plugin's own settings"),
      }),
    ]),
  )
  .max(20)
  .superRefine((entries, context) => {
    const names = listedPlugins(entries).map(({ name }) => name);
    for (const [index, name] of names.entries()) {
      const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [index], message });
      if (!name) refuse('a plugin is named after its file, which needs a Latin letter or a digit');
      else if (names.indexOf(name) < index) refuse(`two plugins are named ${name}. Remove or rename one`);
    }
  });

export interface ListedPlugin {
  name: string;
  source: string;
  settings: Fields;
}

type Entry = string | { source: string; settings?: Fields };

export const listedPlugins = (entries: Entry[]): ListedPlugin[] =>
  entries.map((entry) => {
    const { source, settings = {} } = typeof entry === 'string' ? { source: entry } : entry;
    return { name: pluginName(source), source, settings };
  });

/** From its source, so that a plugin has its name, addresses and storage also while it cannot be loaded. */
export function pluginName(source: string): string {
  const path = source.trim().replace(/(?:\/index)?\.[cm]?[jt]s$|\/+$/, '');
  return slugOf(path.slice(path.lastIndexOf('/') + 1).replace(/^belfry-(?:plugin-)?/, ''), 32);
}

/** What a plugin adds, as plain data. The store keeps the last, to know what is missing once the plugin is. */
export interface Manifest {
  secrets: string[];
  tools: (Pick<ToolTraits, 'name' | 'label' | 'effects'> & { description: string; args: Fields; asks: boolean })[];
  commands: { name: string; description: string; usage?: string }[];
  events: string[];
  routes: { route: string; scope: 'read' | 'schedule' | 'chat' | 'admin' }[];
  channel?: {
    label: string;
    abilities: ('markdown' | 'buttons' | 'files' | 'idempotent')[];
    limits?: { textLength?: number; fileBytes?: number };
    /** Matches the ids of private chats. */
    private?: { source: string; flags: string };
    edits: boolean;
    receives: boolean;
  };
  app?: string;
}

export const PluginInfo = z.object({
  name: z.string().describe('That of its file or package. Its routes are under /api/v1/plugins/<name>'),
  source: z.string().describe('As `plugins` lists it'),
  status: z.enum(['loaded', 'failed']),
  problem: z.string().nullable().describe('Why it is not loaded, or what last went wrong in it'),
  app_url: z.string().nullable().describe('The path of its module for the web app'),
  tools: z.array(z.string()),
  commands: z.array(z.string()),
  events: z.array(z.string()),
  routes: z.array(z.string()),
  channel: z.string().nullable().describe('Its label'),
});
export type PluginInfo = z.infer<typeof PluginInfo>;
