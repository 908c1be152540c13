import type { Present } from '../domain/jobs-file/difference';
import { secretRemover } from '../home/shareable';
import type { Core } from './core';
import { withNames } from './job-links';
import { whyUnreachable } from './targets';

/** This Belfry as it is now, for the pure plans of import and apply. */
export async function presentOf({ config, store }: Core): Promise<Present> {
  const stored = await store.jobs.all();
  return {
    now: Date.now(),
    settings: config.settings,
    jobs: await Promise.all(
      stored.map(async (job) => ({ ...job, definition: await withNames(store, job.definition) })),
    ),
    whyUnreachable: (target) => whyUnreachable(config, target),
    removeSecrets: secretRemover(config),
  };
}
