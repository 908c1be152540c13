// The store decides what a task does next, so a workflow that is started again needs nothing but the task's id.

import type { PushRef, TaskStep } from '../../domain/a2a/plans';
import { isFinal, memberFor, roundOf, type StoredTask, unreadIn, type Wait } from '../../domain/a2a/task';
import { answerOf } from '../../domain/agent/answer';
import { type Ending, inherit, type Turn } from '../../domain/agent/turn';
import { NOTHING_INHERITED } from '../../domain/chats/chat';
import { whereOwnerIs } from '../../domain/people/people';
import { asData, excerpt, joined } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import { endTask } from '../../services/a2a/tasks';
import { now } from '../../store/records';
import type { Store } from '../../store/store';
import { openTurn } from '../agent/turns';
import type { Deps } from '../deps';

const MAX_ROUNDS = 100;
const EARLIER_TASKS = 5;
/** No tool gets in here by what it declares, a plugin's included. */
const TOOLS = ['web_fetch', 'web_search', 'wait', 'ask_caller', 'ask_owner', 'tell_owner'];

const WAITS: Record<Wait['for'], string> = {
  caller: 'Wait for the caller',
  time: 'Wait for the time',
  page: 'Wait for the next check',
};

/** `now_ms` is the workflow's time, which its timers go by. */
export async function nextOfTask(
  deps: Deps,
  { id, now_ms }: { id: string; now_ms: number },
): Promise<{ step: TaskStep; pushes: PushRef[] }> {
  const { store, config } = deps;
  const { timeout } = config.settings.a2a;
  const deadlineOf = ({ created_at }: StoredTask): number => Date.parse(created_at) + durationMs(timeout);
  const task = await store.atomically([id], async (inside) => {
    const stored = await inside.a2aTasks.get(id);
    if (isFinal(stored) || stored.opening) return stored;
    const news = await newsFor(inside, stored, now_ms);
    if (news && stored.rounds >= MAX_ROUNDS)
      await endTask(inside, stored, 'failed', `It was not done after ${MAX_ROUNDS} rounds.`);
    else if (news) await beginRound(inside, stored, news);
    else if (now_ms >= deadlineOf(stored))
      await endTask(inside, stored, 'failed', `It was not done within ${timeout} (a2a.timeout).`);
    return inside.a2aTasks.get(id);
  });
  return { step: await stepOf(deps, task, now_ms, deadlineOf(task)), pushes: await store.a2aPushes.owed(id) };
}

async function stepOf(deps: Deps, task: StoredTask, nowMs: number, deadlineMs: number): Promise<TaskStep> {
  const { state, opening, wait } = task;
  if (isFinal(task)) return { kind: 'over', state };
  if (opening) {
    const workingTimeMs = durationMs(deps.config.settings.follow_ups.timeout);
    return { kind: 'round', plan: await openTurn(deps, turnOf(deps, task), opening, { workingTimeMs }) };
  }
  const dueMs = wait && wait.for !== 'caller' ? Date.parse(wait.at) : Infinity;
  if (dueMs <= nowMs) return { kind: 'check' };
  const until = new Date(Math.min(dueMs, deadlineMs)).toISOString();
  return { kind: 'sleep', until, summary: WAITS[wait?.for ?? 'caller'] };
}

/** What opens the next round, if there is a reason for one. */
async function newsFor(store: Store, task: StoredTask, nowMs: number): Promise<string | undefined> {
  const { wait, rounds } = task;
  const said = unreadIn(task).map(({ text }) => text);
  const hasCome = wait?.for === 'time' && Date.parse(wait.at) <= nowMs;
  const ended = hasCome ? '[System note: the time that you waited for has come.]' : wait?.for === 'page' && wait.ended;
  if (said.length === 0) return ended || undefined;
  const isCutShort = wait && wait.for !== 'caller';
  const note =
    ended || (isCutShort && '[System note: this message has cut your wait short. Wait again if you need to.]');
  return joined(rounds === 0 && (await contextOf(store, task)), note, ...said);
}

async function contextOf({ a2aTasks }: Store, { id, caller, context }: StoredTask): Promise<string | false> {
  const { items } = await a2aTasks.of(caller, { context, limit: EARLIER_TASKS + 1 });
  const earlier = items.filter((each) => each.id !== id).reverse();
  const lines = earlier.map(({ state, history: [first, ...rest] }) =>
    [`Asked: ${excerpt(first?.text ?? '', 1000)}`, `${state}: ${excerpt(rest.at(-1)?.text ?? '', 2000)}`].join('\n'),
  );
  return lines.length > 0 && asData('earlier tasks of this conversation', joined(...lines));
}

async function beginRound({ a2aTasks, monitors }: Store, task: StoredTask, opening: string): Promise<void> {
  const { id, history, rounds, state } = task;
  await a2aTasks.update(id, { opening, rounds: rounds + 1, given: history.length, wait: null, due_at: null });
  await monitors.forget(id);
  if (state !== 'working') await a2aTasks.show(task, 'working');
}

/** Its chat is only where it asks or tells the owner. */
function turnOf({ config }: Deps, task: StoredTask): Turn {
  const { id, caller } = task;
  const rights = {
    ...inherit({ ...NOTHING_INHERITED, switches: { internet: 'on', memory: 'off' } }),
    member: memberFor(caller),
    tools: TOOLS,
    approvals: 'ask' as const,
    read_outside: true,
  };
  const chat = whereOwnerIs(config.settings);
  return { id: roundOf(task), kind: 'a2a', transcript: `session/${id}`, chat, source: id, job_id: null, rights };
}

/** Without `turn`, the ending is that of the task's own workflow. */
export function closeTaskRound(
  deps: Deps,
  { id, turn, ending }: { id: string; turn?: string; ending: Ending },
): Promise<void> {
  return deps.store.atomically([id], async (store) => {
    const task = await store.a2aTasks.get(id);
    if (isFinal(task) || (turn && (!task.opening || turn !== roundOf(task)))) return;
    if (ending.kind === 'stopped') return endTask(store, task, 'canceled', "Belfry's owner cancelled it.");
    if (ending.kind === 'failed') return endTask(store, task, 'failed', ending.reason);
    const { wait } = task;
    const answer = deps.redact(answerOf(await store.transcripts.entriesOfTurn(roundOf(task))).trim());
    const hasUnread = unreadIn(task).length > 0;
    if (!wait && !hasUnread) return endTask(store, task, 'completed', answer || 'Done.');
    const asks = wait?.for === 'caller' && !hasUnread;
    const said = { id: roundOf(task), role: 'agent' as const, text: asks ? wait.question : answer || 'Waiting.' };
    await store.a2aTasks.show(task, asks ? 'input_required' : 'working', said);
    const due_at = hasUnread ? now() : wait && wait.for !== 'caller' ? wait.at : null;
    await store.a2aTasks.update(id, { opening: null, due_at });
  });
}
