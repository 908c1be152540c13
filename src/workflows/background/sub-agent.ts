import { CancellationScope, setCurrentDetails } from '@temporalio/workflow';
import type { Ending } from '../../domain/agent/turn';
import type { Work } from '../../domain/background/work';
import type { InputOf } from '../../domain/workflows/inputs';
import { runTurn } from '../agent/agent-loop';
import { alone } from '../agent/session';
import { endingOf } from '../lib/failures';
import { backgroundStore, quick } from '../lib/proxies';

/** One task of a sub-agent. Its answer goes to the store; the result is for whoever reads the Web UI. */
export async function subAgent({ id }: InputOf<'subAgent'>): Promise<{ status: Work['status']; tokens: number }> {
  let tokens = 0;
  const showTokens = async (): Promise<void> => {
    tokens = await backgroundStore.tokensOfSubAgent({ id });
    setCurrentDetails(`${tokens} tokens`);
  };
  const around = { ...alone(id), beforeStep: showTokens };
  const ending = await backgroundStore
    .openSubAgent({ id })
    .then((plan): Promise<Ending> | Ending => (plan ? runTurn(plan, around) : { kind: 'stopped' }), endingOf);
  return CancellationScope.nonCancellable(async () => {
    const status = await backgroundStore.closeSubAgent({ id, ending });
    await around.work.settle();
    await quick('Wake its parent').wakeStarter({ id });
    await showTokens();
    return { status, tokens };
  });
}
