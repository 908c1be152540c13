// The thread in which one plugin runs, so that its loops, exits and stray errors stop nothing else.
import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { fieldsOf, parseJson } from '../domain/json';
import type { CallOptions, PluginCall, ThreadData } from '../domain/plugins/calls';
import type { Manifest } from '../domain/plugins/plugin';
import { Link } from '../lib/link';
import { setUpNetwork } from '../lib/network';
import { dispatch, readSettings } from './dispatch';
import type { Plugin, Storage } from './index';
import { manifestOf } from './manifest';

const OWN_ENTRIES: Record<string, string> = {
  belfry: join(__dirname, '..', 'client', 'index.js'),
  'belfry/plugin': join(__dirname, 'index.js'),
};

/** A plugin gets the Belfry that runs it, whether it has no node_modules or another Belfry there. */
function provideOwnEntries(): void {
  const loader = Module as unknown as { _resolveFilename(name: string, ...rest: unknown[]): string };
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (name, ...rest) =>
    resolve.call(loader, (Object.hasOwn(OWN_ENTRIES, name) && OWN_ENTRIES[name]) || name, ...rest);

  const urls = Object.entries(OWN_ENTRIES).map(([name, path]) => [name, pathToFileURL(path).href]);
  const hook = `const urls = new Map(${JSON.stringify(urls)});
    export const resolve = (name, context, next) => next(urls.get(name) ?? name, context);`;
  // Node has it since 20.6.
  Module.register?.(`data:text/javascript,${encodeURIComponent(hook)}`);
}

const { file, settings: written, variables } = workerData as ThreadData;
let plugin: Plugin;
let settings: unknown;

const link = new Link(parentPort as MessagePort, {
  ping: () => true,

  async load(): Promise<Manifest> {
    const { default: exported } = await import(pathToFileURL(file).href).catch((error: unknown) => {
      // Node leaves the place out of an ES module's error.
      throw error instanceof SyntaxError ? new Error(`${error.message}. To see where: node --check ${file}`) : error;
    });
    // CommonJS that was compiled from an ES module has its default export one level down.
    plugin = fieldsOf(exported).default ?? exported;
    const manifest = manifestOf(plugin);
    settings = readSettings(plugin, written);
    return manifest;
  },

  run(this: CallOptions, call: PluginCall, secrets: Record<string, string>): Promise<unknown> {
    return dispatch(plugin, { settings, secrets, storage, log }, call, this);
  },
});

const log = (message: string): void => void link.call('log', [String(message)]);

const storage: Storage = {
  get: async (key) => parseJson(((await link.call('get', [key])) as string | undefined) ?? '') as never,
  set: async (key, value) => void (await link.call('set', [key, JSON.stringify(value) ?? 'null'])),
  delete: async (key) => void (await link.call('delete', [key])),
  keys: async (prefix = '') => (await link.call('keys', [prefix])) as string[],
};

setUpNetwork(variables);
provideOwnEntries();
