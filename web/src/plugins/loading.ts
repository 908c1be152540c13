import { messageOf } from '@belfry/domain/errors';
import { SECOND } from '@belfry/domain/time/duration';
import type { AppParts, AppPlugin } from '@belfry/plugin/app';
import { useEffect } from 'react';
import { api } from '../data/api';
import { useData } from '../data/hooks';
import { useValue, value } from '../data/value';
import { t } from '../strings';

const PATIENCE_MS = 10 * SECOND;

export interface Plugin extends AppParts {
  name: string;
  isLoading?: boolean;
  /** Why its module is of no use. */
  problem?: string;
}

/** By address. They are kept out of the query cache, whose every refresh would reset the state of their views. */
const modules = value<Record<string, Omit<Plugin, 'name'>>>({});

/** Those that have a part in the app. Each comes by itself, so a slow one holds up no other. */
export function usePlugins(): Plugin[] | undefined {
  const { data, error } = useData(['plugins'], ['settings'], () => api.plugins.list(), { staleTime: Infinity });
  const loaded = useValue(modules);
  useEffect(() => {
    for (const { name, app_url } of data?.items ?? []) if (app_url && !modules.get()[app_url]) void load(name, app_url);
  }, [data]);
  if (!data) return error ? [] : undefined;
  return data.items.flatMap(({ name, app_url }) =>
    app_url ? { ...(loaded[app_url] ?? { isLoading: true }), name } : [],
  );
}

async function load(name: string, url: string): Promise<void> {
  const keep = (state: Omit<Plugin, 'name'>): void => modules.set({ ...modules.get(), [url]: state });
  keep({ isLoading: true });
  const timer = setTimeout(() => keep({ problem: t.plugins.slow }), PATIENCE_MS);
  try {
    const [{ kitFor }, module] = await Promise.all([import('./kit'), import(/* @vite-ignore */ url)]);
    if (typeof module.default !== 'function') throw new Error(t.plugins.noExport);
    keep(checked(await (module.default as AppPlugin)(kitFor(name))));
  } catch (error) {
    console.error(error);
    keep({ problem: messageOf(error) });
  }
  clearTimeout(timer);
}

/** A title is shown in the app's own navigation, where no boundary would catch what is wrong with it. */
function checked(parts: AppParts | undefined): AppParts {
  const { page, card, tools } = parts ?? {};
  if (!page && !card && !tools) throw new Error(t.plugins.noParts);
  for (const [name, part] of Object.entries({ page, card })) {
    const isWhole = typeof part?.title === 'string' && part.title.trim() && typeof part.view === 'function';
    if (part && !isWhole) throw new Error(t.plugins.badPart(name));
  }
  for (const [name, view] of Object.entries(tools ?? {}))
    if (typeof view !== 'function') throw new Error(t.plugins.badToolView(name));
  return { page, card, tools };
}
