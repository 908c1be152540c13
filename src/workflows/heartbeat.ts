import { continueAsNew, setHandler } from '@temporalio/workflow';
import type { BeatPlan } from '../activities/rounds/heartbeats';
import type { HeartbeatChange } from '../domain/rounds/heartbeat';
import type { Ending } from '../domain/turns/turn';
import { startDelivery } from './deliver';
import { heartbeatUpdate } from './messages';
import { change, step, store } from './proxies';
import { askChat, Rounds } from './rounds';
import { isHistoryLong, sleepUntil } from './waiting';

/** A chat's recurring instruction: sleep, ask the chat for a turn, and count the next interval from its end. */
export async function heartbeat({ chat }: { chat: string }): Promise<void> {
  const rounds = new Rounds<HeartbeatChange>((request) =>
    change(request.kind).changeHeartbeat({ chat, change: request, now_ms: Date.now() }),
  );
  setHandler(heartbeatUpdate, rounds.post);

  for (;;) {
    const plan = await rounds.next(() => store.planBeat({ chat }));
    if (!plan) return;
    if (isHistoryLong()) return continueAsNew<typeof heartbeat>({ chat });
    const ending = await rounds.play(plan, () => beat(plan));
    const alert = await store.closeBeat({ chat, turn: plan.turn, ending, now_ms: Date.now() });
    if (alert) await startDelivery(alert);
  }
}

async function beat(plan: BeatPlan): Promise<Ending> {
  await sleepUntil(plan.at, `Wait until ${plan.in_words}`);
  if (plan.gate) {
    const { checkBeat } = step('Check for news', plan.gate.timeout_ms, plan.gate.host_queue);
    if (!(await checkBeat({ chat: plan.chat, turn: plan.turn }))) return { kind: 'answered' };
  }
  return askChat(plan, { by: 'heartbeat', joins: plan.joins });
}
