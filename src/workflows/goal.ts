import { continueAsNew, setHandler } from '@temporalio/workflow';
import type { GoalPlan } from '../activities/rounds/goals';
import type { GoalChange } from '../domain/rounds/goal';
import type { RoundRef } from '../domain/rounds/round';
import type { Ending } from '../domain/turns/turn';
import { startDeliveries } from './deliver';
import { askJudge, passGates } from './goal-checks';
import { goalUpdate, userSpokeSignal } from './messages';
import { change, store } from './proxies';
import { askChat, Rounds } from './rounds';
import { isHistoryLong, sleepUntil } from './waiting';

/** A chat's objective: ask the chat for a turn, run the gates, ask the judge, and repeat until it is done. */
export async function goal({ chat }: { chat: string }): Promise<void> {
  const rounds = new Rounds<GoalChange>((request) =>
    change(request.kind).changeGoal({ chat, change: request, now_ms: Date.now() }),
  );
  setHandler(goalUpdate, rounds.post);
  setHandler(userSpokeSignal, () => void rounds.post({ kind: 'unblock' }).catch(() => {}));

  for (;;) {
    const plan = await rounds.next(() => store.planGoalRound({ chat }));
    if (!plan) return;
    if (isHistoryLong()) return continueAsNew<typeof goal>({ chat });
    const ending = await rounds.play(plan, () => pursue(plan));
    await startDeliveries(await store.closeGoalRound({ chat, turn: plan.turn, ending, now_ms: Date.now() }));
  }
}

async function pursue(plan: GoalPlan): Promise<Ending> {
  if (!plan.worked) {
    await sleepUntil(plan.at, `Wait until ${plan.in_words}`);
    const ending = await askChat(plan, { by: 'goal' });
    if (ending.kind !== 'answered') return ending;
  }
  const round: RoundRef = { chat: plan.chat, turn: plan.turn };
  return (await passGates(round)) ? askJudge(round) : { kind: 'answered' };
}
