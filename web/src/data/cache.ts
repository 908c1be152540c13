import type { Changeable } from '@belfry/domain/events';
import { SECOND } from '@belfry/domain/time/duration';
import { type Query, QueryClient } from '@tanstack/react-query';

export type Topic = Changeable | 'message';

const PAUSE_MS = 200;
const LONGEST_HOLD_MS = 500;

export const cache = new QueryClient({
  defaultOptions: {
    // Belfry is often on this very machine, so being offline means nothing. The event stream says when to try again.
    queries: { networkMode: 'always', retry: false, staleTime: 5 * SECOND },
    mutations: { networkMode: 'always' },
  },
});

const outdated = new Set<Query>();
let refreshing = false;
let held: Promise<unknown> | undefined;

/** Leaves the processor to something more urgent for a moment. Gives the function that ends that sooner. */
export function holdRefreshing(): () => void {
  let release = (): void => {};
  held = new Promise<void>((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_HOLD_MS);
  });
  return release;
}

/** Fetches again whatever follows a topic, or everything. */
export function refresh(topic?: Topic): void {
  for (const query of cache.getQueryCache().getAll()) {
    if (!topic || (query.meta?.follows as Topic[] | undefined)?.includes(topic)) outdated.add(query);
  }
  if (!refreshing) void drain();
}

/** A burst of events costs a query one fetch. One that is under way may have missed the change, so it goes again. */
async function drain(): Promise<void> {
  refreshing = true;
  while (outdated.size > 0) {
    await held;
    const due = [...outdated].filter(({ state }) => state.fetchStatus === 'idle');
    for (const query of due) outdated.delete(query);
    void cache.invalidateQueries({ predicate: (query) => due.includes(query) });
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  refreshing = false;
}
