import { readFile } from 'node:fs/promises';
import { API_ROOT, type Contract, splitRoute } from '../../api/contract';
import { BelfryError } from '../../domain/errors';
import { jsonWriterFor } from '../../services/access/visible';
import type { Core } from '../../services/core';
import type { LoadedPlugin } from '../../services/plugins/plugins';
import type { Handlers, RawRoute } from '../route';
import { readJson } from '../serve-route';

export const plugins: Handlers['plugins'] = {
  list: (core) => core.plugins?.list() ?? [],
};

const prefixOf = (name: string): string => `${API_ROOT}/plugins/${name}`;

/** Those of each plugin, under its prefix. Those of one that is absent say why. */
export function pluginRoutes(core: Core): RawRoute[] {
  const { loaded = [], absent = [] } = core.plugins ?? {};
  return [
    ...loaded.flatMap((plugin) => [...appRoute(plugin), ...ownRoutes(plugin)]),
    ...absent.flatMap(({ name, manifest, problem }) =>
      (manifest?.routes ?? []).map(({ route, scope }) => ({
        ...placed(name, route),
        scope,
        serve: () => Promise.reject(new BelfryError('unavailable', problem)),
      })),
    ),
  ];
}

function placed(name: string, route: string): Pick<RawRoute, 'method' | 'path' | 'summary'> {
  const [method, path] = splitRoute(route as Contract['route']);
  return { method, path: prefixOf(name) + path, summary: `A route of the plugin ${name}` };
}

function appRoute({ name, appFile }: LoadedPlugin): RawRoute[] {
  if (!appFile) return [];
  const headers = { 'Content-Type': 'text/javascript; charset=utf-8', 'Cache-Control': 'no-cache' };
  const serve: RawRoute['serve'] = async (_, context) => context.body(await readFile(appFile, 'utf8'), 200, headers);
  return [{ ...placed(name, 'GET /app.js'), scope: 'admin', serve }];
}

function ownRoutes({ name, manifest, call }: LoadedPlugin): RawRoute[] {
  return manifest.routes.map(({ route, scope }) => ({
    ...placed(name, route),
    scope,
    async serve(gateway, context) {
      const { req } = context;
      const body = req.method === 'GET' ? undefined : readJson(await req.text());
      const json = await call({ to: 'route', name: route, input: { params: req.param(), query: req.query(), body } });
      const shown = jsonWriterFor(gateway, context.get('caller'))(JSON.parse(String(json)));
      return context.body(shown, 200, { 'Content-Type': 'application/json' });
    },
  }));
}
