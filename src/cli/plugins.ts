// `belfry plugin`, where it works on the home and not through the API.
import { existsSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findHome, prepareHome } from '../config/home';
import { loadConfig, saveSettings } from '../config/load-config';
import { conflict, invalid } from '../domain/errors';
import { type Page, wholePage } from '../domain/page';
import { listedPlugins, type PluginInfo, pluginName } from '../domain/plugins/plugin';
import { excerpt } from '../domain/text';
import { writeTextFile } from '../lib/text-file';
import { openPlugins, takenNames } from './serve/open-plugins';

const NAME = /^[a-z][a-z\d]*(-[a-z\d]+)*$/;
const MAX_NAME_LENGTH = 24;

/** Loads them as the next start would. */
export async function listFromHere(whyNotAsked: unknown): Promise<Page<PluginInfo>> {
  const config = loadConfig(findHome());
  // The Belfry at BELFRY_URL has other plugins than this home's.
  if (config.variables.BELFRY_URL) throw whyNotAsked;
  const { plugins } = await openPlugins({ config });
  return wholePage((await plugins?.list().finally(() => plugins.stop())) ?? []);
}

/** Gives the lines to show. */
export async function createPlugin(name: string): Promise<string[]> {
  const home = findHome();
  const file = join(home.plugins, `${name}.mjs`);
  const word = name.replaceAll('-', '_');
  if (!NAME.test(name) || name.length > MAX_NAME_LENGTH)
    throw invalid(
      `"${excerpt(name, 40)}" is no name for a plugin. Give up to ${MAX_NAME_LENGTH} lower-case letters, digits and hyphens, such as shopping-list.`,
    );
  if (pluginName(file) !== name || (await takenNames()).commands.includes(word))
    throw conflict(`The name ${name} has a meaning in Belfry already. Give another.`);
  prepareHome(home);
  const { plugins } = loadConfig(home).settings;
  if (existsSync(file) || listedPlugins(plugins).some((plugin) => plugin.name === name))
    throw conflict(`There is a plugin ${name} already, and nothing was changed. Give another name.`);

  saveSettings(home, { plugins: [...plugins, `./${relative(home.root, file)}`] });
  mkdirSync(home.plugins, { recursive: true, mode: 0o700 });
  writeTextFile(file, template(name, word));
  return [
    `Wrote ${file}, and added it to plugins in config.yaml.`,
    'It is loaded at the next start, as is each later change. If Belfry is up, run: belfry restart',
    `Then send /${word} in a chat, or ask the agent to add a note to ${name}.`,
  ];
}

const template = (
  name: string,
  word: string,
): string => `// A Belfry plugin. It runs with your rights. See docs/plugins.md in Belfry's package.
import { definePlugin, z } from 'belfry/plugin';

async function notesIn(storage) {
  const keys = await storage.keys('note/');
  const notes = await Promise.all(keys.map((key) => storage.get(key)));
  return notes.sort((a, b) => a.at - b.at).map(({ text }) => text);
}

export default definePlugin({
  // In config.yaml: plugins: [{ source: ./plugins/${name}.mjs, settings: { heading: Notes } }]
  settings: z.object({ heading: z.string().default('${name}') }),

  tools: {
    ${word}_add: {
      label: 'Adding a note',
      description: 'Add a note to ${name}.',
      effects: ['lasting'],
      args: z.object({ text: z.string().min(1) }),
      toApprove: ({ text }) => \`Add to ${name}: \${text}\`,
      async run({ text }, { storage, key }) {
        await storage.set(\`note/\${key}\`, { text, at: Date.now() });
        return 'Added.';
      },
    },
  },

  commands: {
    ${word}: {
      description: 'List the notes of ${name}',
      async run(_call, { settings, storage }) {
        const notes = await notesIn(storage);
        return [\`\${settings.heading}:\`, ...(notes.length > 0 ? notes : ['No notes yet.'])].join('\\n');
      },
    },
  },

  events: {
    // It may come twice, and then has the same key.
    'run.failed': ({ data }, { storage, key }) =>
      storage.set(\`note/\${key}\`, { text: \`The job \${data.job_name} failed.\`, at: Date.now() }),
  },

  routes: {
    // At /api/v1/plugins/${name}/notes
    'GET /notes': { scope: 'read', run: (_request, { storage }) => notesIn(storage) },
  },
});
`;
