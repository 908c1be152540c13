// `belfry/plugin/testing`: the contract that Belfry's own channels pass, for a plugin's channel.
import { type Case, contractOf, type Service } from '../channels/contract';
import { pluginChannel } from '../channels/plugin';
import { invalid } from '../domain/errors';
import type { Fields } from '../domain/json';
import { dispatch, readSettings } from './dispatch';
import type { Plugin, Storage } from './index';
import { manifestOf } from './manifest';

export type { Arrival, Case } from '../channels/contract';

const NAME = 'tested';

/** Its ids are the service's own, with no `<plugin>:` before them. */
export interface Fixture extends Service {
  settings?: Fields;
  secrets?: Record<string, string>;
  /** For a channel that receives: the sender whom Belfry knows. */
  owner?: string;
}

/** Gives the cases, for any test runner. `start` is called once for each. */
export function channelContract(plugin: Plugin, start: () => Fixture | Promise<Fixture>): Case[] {
  const declared = manifestOf(plugin).channel;
  if (!declared) throw invalid('This plugin has no channel.');
  const own = (id?: string): string => `${NAME}:${id}`;
  // Its declaration decides which cases apply, before there is a fixture to call.
  const declaration = pluginChannel(NAME, declared, async () => {});

  return contractOf(declaration, async () => {
    const fixture = await start();
    const settings = readSettings(plugin, fixture.settings ?? {});
    const around = { settings, secrets: fixture.secrets ?? {}, storage: storageInMemory(), log(): void {} };
    const channel = pluginChannel(NAME, declared, (call, options) => dispatch(plugin, around, call, options));
    return {
      ...fixture,
      target: own(fixture.target),
      arrived: async () => (await fixture.arrived()).map((arrival) => ({ ...arrival, to: own(arrival.to) })),
      adapter: channel.open(),
      knows: (sender) => sender === own(fixture.owner),
    };
  });
}

function storageInMemory(): Storage {
  const values = new Map<string, string>();
  return {
    get: async (key) => (values.has(key) ? JSON.parse(values.get(key) ?? '') : undefined),
    set: async (key, value) => void values.set(key, JSON.stringify(value) ?? 'null'),
    delete: async (key) => void values.delete(key),
    keys: async (prefix = '') => [...values.keys()].filter((key) => key.startsWith(prefix)).sort(),
  };
}
