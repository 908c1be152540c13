import { existsSync } from 'node:fs';
import type { Channel } from '../../channels/channel';
import { eventChannel, pluginChannel } from '../../channels/plugin';
import { presumedChannel } from '../../channels/plugin-addresses';
import { addAbsentChannel, addChannel, CHANNELS } from '../../channels/registry';
import { redactor } from '../../config/redact';
import { conflict, messageOf, notFound } from '../../domain/errors';
import type { CallPlugin } from '../../domain/plugins/calls';
import { type ListedPlugin, listedPlugins, type Manifest, type PluginInfo } from '../../domain/plugins/plugin';
import { faultOf } from '../../domain/status/verdict';
import { excerpt } from '../../domain/text';
import { DAY } from '../../domain/time/duration';
import type { Trouble } from '../../store/plugins';
import { Runner, type Surroundings } from './runner';

/** What stands before the colon of an address or a sender, and is no channel. */
const RESERVED_SCHEMES = ['person', 'plugin', 'token', 'a2a', 'mcp'];

/** The names that a plugin cannot have for its own. */
export interface Taken {
  tools: string[];
  commands: string[];
}

export interface LoadedPlugin extends ListedPlugin {
  manifest: Manifest;
  call: CallPlugin;
  appFile?: string;
  isEdited(): boolean;
  stop(): void;
}

/** One that has failed to load, or is no longer listed. */
export interface AbsentPlugin {
  name: string;
  /** Undefined once it is gone. */
  source?: string;
  /** From when it was last loaded, if it ever was. */
  manifest?: Manifest;
  /** The cause and the fix. */
  problem: string;
}

/** The plugins of this process, which stay as they were at its start. */
export class Plugins {
  private constructor(
    readonly loaded: LoadedPlugin[],
    readonly absent: AbsentPlugin[],
    private readonly around: Surroundings,
  ) {}

  /** Loads those that the settings list, and registers their channels. One that fails is only noted. */
  static async load(around: Surroundings, taken: Taken): Promise<Plugins> {
    const { config, store, log } = around;
    const listed = listedPlugins(config.settings.plugins);
    const known = (await store?.plugins.manifests()) ?? new Map<string, Manifest>();
    const [loaded, absent]: [LoadedPlugin[], AbsentPlugin[]] = [[], []];
    const started = listed.map((plugin) => {
      const runner = new Runner(plugin, around);
      return { plugin, runner, loading: Promise.allSettled([runner.load()]) };
    });
    // In the order of the list, so that of two which want one name the same one always has it.
    for (const { plugin, runner, loading } of started) {
      const { name, source } = plugin;
      try {
        const [outcome] = await loading;
        if (outcome.status === 'rejected') throw outcome.reason;
        const { appFile } = runner;
        const call: CallPlugin = (what, options) => runner.call(what, options);
        const ready = {
          ...plugin,
          manifest: outcome.value,
          call,
          appFile,
          isEdited: () => runner.isEdited(),
          stop: () => runner.stop(),
        };
        assertFits(ready, loaded, taken);
        loaded.push(ready);
      } catch (error) {
        runner.stop();
        const cause = excerpt(redactor(config)(messageOf(error)), 1000).replace(/(?<![.?})])$/, '.');
        const { message, fix } = faultOf(cause, 'Mend or remove it, and run: belfry restart');
        log?.error({ plugin: name, error }, 'A plugin could not be loaded');
        const problem = `The plugin ${name} could not be loaded: ${message} ${fix.replace(/(?<=: .*)\.$/, '')}`;
        absent.push({ name, source, manifest: known.get(name), problem });
      }
    }
    for (const [name, manifest] of known) {
      const problem = `The plugin ${name} is gone. Add it to plugins in config.yaml again, and run: belfry restart`;
      if (!listed.some((plugin) => plugin.name === name)) absent.push({ name, manifest, problem });
    }
    registerChannels(loaded, absent);
    return new Plugins(loaded, absent, around);
  }

  /** Why a tool is missing, if that is for want of its plugin. */
  whyNoTool(name: string): string | undefined {
    const has = ({ manifest }: { manifest?: Manifest }): unknown => manifest?.tools.some((tool) => tool.name === name);
    return this.loaded.some(has) ? undefined : this.absent.find(has)?.problem;
  }

  /** What has gone wrong in it since its start, and within a day. */
  async troubleOf(name: string): Promise<Trouble | undefined> {
    const trouble = await this.around.store?.plugins.trouble(name);
    return trouble && Date.now() - Date.parse(trouble.at) < DAY ? trouble : undefined;
  }

  list(): Promise<PluginInfo[]> {
    return Promise.all(
      listedPlugins(this.around.config.settings.plugins).map(async ({ name, source }) => {
        const manifest = this.loaded.find((plugin) => plugin.name === name)?.manifest;
        const failure = this.absent.find((plugin) => plugin.name === name)?.problem;
        return {
          name,
          source,
          status: manifest ? 'loaded' : 'failed',
          problem: failure ?? (await this.troubleOf(name))?.message ?? null,
          app_url: manifest?.app ? `/api/v1/plugins/${name}/app.js` : null,
          tools: manifest?.tools.map((tool) => tool.name) ?? [],
          commands: manifest?.commands.map((command) => command.name) ?? [],
          events: manifest?.events ?? [],
          routes: manifest?.routes.map(({ route }) => route) ?? [],
          channel: manifest?.channel?.label ?? null,
        };
      }),
    );
  }

  stop(): void {
    for (const plugin of this.loaded) plugin.stop();
  }
}

const isSchemeTaken = (name: string): boolean =>
  RESERVED_SCHEMES.includes(name) || CHANNELS.some(({ scheme }) => scheme === name);

function assertFits({ name, manifest, appFile }: LoadedPlugin, earlier: LoadedPlugin[], taken: Taken): void {
  for (const kind of ['tools', 'commands'] as const) {
    const names = [...taken[kind], ...earlier.flatMap((plugin) => plugin.manifest[kind].map((each) => each.name))];
    const twin = manifest[kind].find((each) => names.includes(each.name));
    if (twin) throw conflict(`${kind}.${twin.name}: that name is taken.`);
  }
  if (manifest.channel && isSchemeTaken(name))
    throw conflict(`Addresses that start with ${name}: are taken, so its file needs another name.`);
  if (appFile && !existsSync(appFile)) throw notFound(`app: ${appFile} does not exist.`);
}

function registerChannels(loaded: LoadedPlugin[], absent: AbsentPlugin[]): void {
  for (const { name, manifest, call } of loaded)
    if (manifest.channel) addChannel(pluginChannel(name, manifest.channel, call));

  // Their chats stay readable, and whatever is sent there says why it cannot arrive.
  for (const { name, source, manifest, problem } of absent) {
    if (isSchemeTaken(name) || (manifest && !manifest.channel)) continue;
    const refuse = (): Promise<never> => Promise.reject(notFound(problem));
    const last: Channel = manifest?.channel ? pluginChannel(name, manifest.channel, refuse) : presumedChannel(name);
    addAbsentChannel({ ...last, whyUnreachable: () => problem, isGone: () => !source });
  }

  const listeners = [
    ...loaded.map(({ name, manifest, call }) => ({ name, events: manifest.events, call })),
    ...absent.map(({ name, manifest, problem, source }) => ({
      name,
      events: manifest?.events ?? [],
      problem,
      isGone: !source,
    })),
  ].filter(({ events }) => events.length > 0);
  if (listeners.length > 0) addChannel(eventChannel(listeners));
}
