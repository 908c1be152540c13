import { cutoffs, FOREVER } from '../../domain/jobs/retention';
import { pruneStore } from '../../store/pruning';
import { attempt } from '../attempt';
import type { Deps } from '../deps';

/** Gives the number of runs that it removed. */
export function prune(deps: Deps): Promise<number> {
  return attempt(async ({ signal }) => {
    const { keep_runs } = deps.config.settings.cron;
    if (keep_runs === FOREVER) return 0;
    const runs = await pruneStore(deps.store, {
      ...cutoffs(keep_runs, Date.now()),
      inUse: await idsInUse(deps),
      signal,
    });
    deps.log.info({ runs, keep_runs }, 'Pruned old runs');
    return runs;
  });
}

/** A workflow still reads its rows after they say that it is done, and downtime can make that moment a long one. */
async function idsInUse({ temporal }: Deps): Promise<Set<string>> {
  const ids = new Set<string>();
  const query = "ExecutionStatus = 'Running' AND WorkflowType != 'followUp' AND WorkflowType != 'job'";
  for await (const { workflowId } of temporal.workflow.list({ query }))
    for (const id of [workflowId, ...workflowId.split('/')]) ids.add(id);
  return ids;
}
