import { FOREVER, firstPruningInMs } from '../domain/jobs/retention';
import { workflowId } from '../workflows/ids';
import { pruneSoonSignal } from '../workflows/messages';
import { signalWithStart } from './calls';
import type { Core } from './core';

/** Sees to it that the daily pruning is there. A start does not wait for this. */
export function startPruning(core: Core): void {
  const { keep_runs } = core.config.settings.cron;
  if (keep_runs === FOREVER) return;
  const start = { type: 'pruning', workflowId: workflowId.pruning, staticSummary: 'Remove old runs', args: [] };
  signalWithStart(core, start, pruneSoonSignal, firstPruningInMs(keep_runs)).catch((error: unknown) =>
    core.log.warn({ error }, 'Could not start the pruning of old runs'),
  );
}
