import { CancellationScope, executeChild } from '@temporalio/workflow';
import type { PromptRef } from '../domain/deliveries/prompt';
import type { Ending, TurnPlan } from '../domain/turns/turn';
import { runTurn } from './agent-loop';
import { ask } from './ask';
import { endingOf } from './failures';
import { WORKFLOW_DEFAULTS, workflowId } from './ids';
import { withoutPlace } from './place';
import { store } from './proxies';

interface SessionInput {
  plan: TurnPlan;
}

/** One unattended turn, with a transcript of its own. */
export async function session({ plan }: SessionInput): Promise<Ending> {
  const askOwner = async (prompt: PromptRef): Promise<unknown> => {
    const place = await store.placeOfTurn({ turn: plan.turn });
    return place ? withoutPlace(place, () => ask(prompt)) : ask(prompt);
  };
  const ending = await runTurn(plan, { askOwner });
  await CancellationScope.nonCancellable(() => store.closeTurn({ turn: plan.turn, ending }));
  return ending;
}

export function runSession(input: SessionInput, staticSummary: string): Promise<Ending> {
  const options = { ...WORKFLOW_DEFAULTS, workflowId: workflowId.session(input.plan.turn), staticSummary };
  return executeChild(session, { ...options, args: [input] }).catch(endingOf);
}
