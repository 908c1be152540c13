import { isOpenTurn, isSession } from '../../domain/agent/turn';
import { wantedTurn } from '../../domain/chats/round';
import type { StoredGoal } from '../../domain/goals/goal';
import { isOpen, movedOn } from '../../domain/goals/goal-rules';
import { messageOfReview } from '../../domain/memory/review';
import { workflowId } from '../../domain/workflows/ids';
import type { InboxItem } from '../../domain/workflows/messages';
import type { RunningTurn } from '../../store/agent/turns';
import { refresh } from '../../temporal/calls';
import { enqueue, openInboxes } from '../chats/chats';
import { goalStart } from '../goals/goals';
import { heartbeatStart } from '../heartbeats/heartbeats';
import { reviewStart } from '../memory/reviews';
import { isIdle, type Pass, REMOVED_SINCE, wasRemoved } from './pass';

export async function reconcileChats(pass: Pass): Promise<void> {
  await pass.each(await openInboxes(pass.core), ([chat, items]) => mendChat(pass, chat, items));
  await pass.each((await pass.core.store.turns.running()).filter(isSession), (turn) => mendTurn(pass, turn));
  await reconcileHeartbeats(pass);
  await reconcileGoals(pass);
}

/** A chat's workflow that is running but idle either never got its message, or comes from an older temporal.db. */
async function mendChat(pass: Pass, chat: string, [first]: InboxItem[]): Promise<void> {
  const { core } = pass;
  const id = workflowId.chat(chat);
  const key = `${id} ${first?.id}`;
  const absence = await pass.absence(id);
  // A chat's very first message is stored a moment before its workflow starts.
  if (absence?.status === 'LOST' && !pass.isFirst && !pass.persists(key)) return;
  if (!absence) {
    const isAsking = (await core.store.questions.open()).some(({ workflow_id }) => workflow_id === id);
    if (isAsking || !pass.persists(key) || !(await isIdle(core, id)) || !pass.isNew(key)) return;
  }
  const items = (await openInboxes(core, chat)).get(chat) ?? [];
  if (items[0]?.id !== first?.id) return;
  for (const item of absence ? items.slice(0, 1) : items) await enqueue(core, chat, { ...item, again: !absence });
  if (absence) pass.revived.push(id);
  pass.mended.push(`the chat ${chat} goes on`);
}

async function mendTurn(pass: Pass, { id, kind, chat, source }: RunningTurn): Promise<void> {
  const { store } = pass.core;
  if (kind === 'sub_agent' || kind === 'a2a') return;
  if (kind === 'review') {
    const start = reviewStart(chat, messageOfReview(id));
    const absence = await pass.absence(start.workflowId);
    if (absence && pass.persists(id)) await pass.revive(start, absence, `the review of ${chat}`);
    return;
  }
  // Its session was terminated, and its task or run has ended without it.
  const owner = await (kind === 'run' ? store.runs : store.followUps).find(source);
  if ((!owner || owner.finished_at) && pass.persists(id)) await store.turns.end(id, 'failed');
}

async function reconcileHeartbeats(pass: Pass): Promise<void> {
  const { heartbeats } = pass.core.store;
  await pass.each(await heartbeats.list(), async ({ chat, state }) => {
    const absence = state === 'active' && (await pass.absence(workflowId.heartbeat(chat)));
    const heartbeat = absence && (await heartbeats.find(chat));
    if (!heartbeat) return;
    if (!wasRemoved(absence, heartbeat)) return pass.revive(heartbeatStart(chat), absence, `the heartbeat of ${chat}`);
    await heartbeats.put(chat, { ...heartbeat, state: 'paused', pause_reason: REMOVED_SINCE, next_beat_at: null });
    pass.mended.push(`the heartbeat of ${chat} is paused, as it had been cleared`);
  });
}

async function reconcileGoals(pass: Pass): Promise<void> {
  const { goals } = pass.core.store;
  await pass.each((await goals.list()).filter(isOpen), async (listed) => {
    const { chat } = listed;
    const absence = await pass.absence(workflowId.goal(chat));
    if (!absence) return askAgainIfUnheard(pass, listed);
    const goal = await goals.find(chat);
    if (!goal || !isOpen(goal)) return;
    if (!wasRemoved(absence, goal)) return pass.revive(goalStart(chat), absence, `the goal of ${chat}`);
    await goals.put(chat, movedOn(goal, 'paused', { pause_reason: REMOVED_SINCE }));
    pass.mended.push(`the goal of ${chat} is paused, as it had been done or cleared`);
  });
}

/** Its turn is over, and the chat's workflow was lost before it could say so. */
async function askAgainIfUnheard(pass: Pass, goal: StoredGoal): Promise<void> {
  const turn = await pass.core.store.turns.find(wantedTurn(goal));
  if (!turn || isOpenTurn(turn) || !pass.persists(turn.id)) return;
  const [own, chat] = [workflowId.goal(goal.chat), workflowId.chat(goal.chat)];
  if ((await isIdle(pass.core, own)) && (await isIdle(pass.core, chat)) && pass.isNew(turn.id))
    await refresh(pass.core, own);
}
