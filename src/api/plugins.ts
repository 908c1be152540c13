import type { Contracts } from './contract';

export const plugins = {
  list: {
    route: 'GET /plugins',
    scope: 'admin',
    summary: 'List the plugins, with what each adds and what is wrong with it',
    list: 'PluginInfo',
  },
} as const satisfies Contracts;
