import { CancellationScope, isCancellation } from '@temporalio/workflow';
import type { InputOf } from '../../domain/workflows/inputs';
import { reasonOf } from '../lib/failures';
import { polling, quick } from '../lib/proxies';

/** Hands work to another agent, waits for its answer, and wakes whoever asked. */
export async function agentCall({ id }: InputOf<'agentCall'>): Promise<void> {
  await polling.watchAgentCall({ id }).catch((error: unknown) => {
    const stop = isCancellation(error) ? 'its workflow was cancelled in Temporal' : reasonOf(error);
    return CancellationScope.nonCancellable(() => polling.watchAgentCall({ id, stop }));
  });
  await CancellationScope.nonCancellable(() => quick('Wake whoever asked').wakeStarter({ id }));
}
