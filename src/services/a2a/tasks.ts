// The tasks of other agents. A change is written to the store, and then the task's workflow is told to read it.

import { taskStart } from '../../domain/a2a/plans';
import {
  type A2aTask,
  type A2aTaskQuery,
  isFinal,
  type PushTarget,
  type StoredTask,
  type TaskCaller,
  type TaskState,
} from '../../domain/a2a/task';
import { BelfryError, conflict, invalid, notFound } from '../../domain/errors';
import { checkId, deriveId, isId } from '../../domain/ids';
import type { Page } from '../../domain/page';
import { excerpt } from '../../domain/text';
import { workflowId } from '../../domain/workflows/ids';
import { refreshSignal } from '../../domain/workflows/messages';
import { now } from '../../store/records';
import type { Store } from '../../store/store';
import { signalWithStart } from '../../temporal/calls';
import { type Core, temporalUrl } from '../core';
import { whenStored } from '../when-stored';
import { addPush, assertPushable } from './pushes';

const MAX_MESSAGE_LENGTH = 20_000;
const MAX_MESSAGES = 50;
/** Between two looks at whether a follower is still there. */
const FOLLOW_MS = 5000;

export interface Handover {
  messageId: string;
  text: string;
  task?: string;
  context?: string;
  push?: PushTarget;
}

const wake = (core: Core, id: string): Promise<void> => signalWithStart(core, taskStart(id), refreshSignal);

/** Another caller's task is as good as none. */
export async function taskOf({ store }: Pick<Core, 'store'>, caller: TaskCaller, id: string): Promise<StoredTask> {
  const task = isId('agent task', id) ? await store.a2aTasks.find(id) : undefined;
  if (task?.caller === caller.id) return task;
  throw notFound(`There is no task "${excerpt(id, 40)}".`);
}

/** Starts a task, or adds to one. Returns once Temporal has it. A message that is sent again changes nothing. */
export async function handOver(core: Core, caller: TaskCaller, handover: Handover): Promise<StoredTask> {
  const { messageId, text, push } = handover;
  if (text.length > MAX_MESSAGE_LENGTH)
    throw invalid(`The message has ${text.length} characters. Shorten it to ${MAX_MESSAGE_LENGTH}.`);
  if (push) assertPushable(core.config, push);
  const id = handover.task
    ? (await taskOf(core, caller, handover.task)).id
    : deriveId('agent task', `${caller.id}/${messageId}`);
  const task = await core.store.atomically([id, caller.id], async (store) => {
    const known = await store.a2aTasks.find(id);
    if (known?.history.some((message) => message.id === messageId)) return known;
    await (known ? addMessage(store, known, handover) : addTask({ ...core, store }, id, caller, handover));
    if (push) await addPush(store, id, push);
    return store.a2aTasks.get(id);
  });
  if (!isFinal(task)) await wake(core, id);
  return task;
}

async function addTask({ store, config }: Core, id: string, caller: TaskCaller, handover: Handover): Promise<void> {
  const { max_open_tasks } = config.settings.a2a;
  if ((await store.a2aTasks.open()).filter((each) => each.caller === caller.id).length >= max_open_tasks)
    throw new BelfryError(
      'rate_limited',
      `You have ${max_open_tasks} unfinished tasks, which is the limit (a2a.max_open_tasks). Wait for one, or cancel it.`,
    );
  const { messageId, text, context = `${id}-context` } = handover;
  await store.a2aTasks.add(
    { id, caller: caller.id, caller_name: caller.name, context },
    { id: messageId, role: 'user', text },
  );
}

async function addMessage(
  { a2aTasks }: Store,
  task: StoredTask,
  { messageId, text, context }: Handover,
): Promise<void> {
  if (context && context !== task.context) throw invalid(`Task ${task.id} has another contextId. Leave it out.`);
  if (isFinal(task)) throw conflict(`Task ${task.id} is over. Leave out taskId to start another in its context.`);
  if (task.history.filter(({ role }) => role === 'user').length >= MAX_MESSAGES)
    throw conflict(`Task ${task.id} has had ${MAX_MESSAGES} messages, which is the limit. Start another.`);
  const state = task.state === 'input_required' ? 'working' : task.state;
  await a2aTasks.show(task, state, { id: messageId, role: 'user', text });
  if (!task.opening) await a2aTasks.update(task.id, { due_at: now() });
}

/** Belongs in a transaction that locks the task. */
export async function endTask(
  { a2aTasks, monitors }: Store,
  task: StoredTask,
  state: TaskState,
  text: string,
): Promise<void> {
  await a2aTasks.show(task, state, { id: `${task.id}.end`, role: 'agent', text });
  await a2aTasks.update(task.id, { opening: null, wait: null, due_at: null });
  await monitors.forget(task.id);
}

/** To cancel it again changes nothing. */
export async function cancelTask(core: Core, id: string, why: string): Promise<StoredTask> {
  await core.store.atomically([id], async (store) => {
    const task = await store.a2aTasks.get(id);
    if (!isFinal(task)) await endTask(store, task, 'canceled', why);
    else if (task.state !== 'canceled') throw conflict(`Too late: task ${id} has already ${task.state}.`);
  });
  await wake(core, id);
  return core.store.a2aTasks.get(id);
}

/** Says why a round takes long. The same key says it once. */
export async function tellCaller(core: Core, id: string, key: string, text: string): Promise<void> {
  const messageId = deriveId('message', `${id}/${key}`);
  const isNew = await core.store.atomically([id], async ({ a2aTasks }) => {
    const task = await a2aTasks.get(id);
    if (isFinal(task) || task.history.some((message) => message.id === messageId)) return false;
    await a2aTasks.show(task, task.state, { id: messageId, role: 'agent', text });
    return true;
  });
  if (isNew) await wake(core, id);
}

/** Gives the task again after each change, until it is over or `goesOn` says no. */
export async function* changesOf(
  core: Core,
  from: StoredTask,
  goesOn: () => Promise<boolean>,
): AsyncGenerator<StoredTask> {
  const { a2aTasks } = core.store;
  const { id } = from;
  for (let task = from; !isFinal(task); ) {
    const { revision } = task;
    const changed = await whenStored(core, { what: 'a2a_task', id }, FOLLOW_MS, async () =>
      (await a2aTasks.revisionOf(id)) === revision ? undefined : a2aTasks.get(id),
    );
    if (!(await goesOn())) return;
    if (!changed) continue;
    task = changed;
    yield task;
  }
}

function present(core: Core, task: StoredTask): A2aTask {
  const { id, caller_name: caller, state, history, due_at, created_at, updated_at } = task;
  return {
    id,
    caller,
    state,
    request: history[0]?.text ?? '',
    answer: history.findLast(({ role }) => role === 'agent')?.text ?? null,
    due_at,
    created_at,
    updated_at,
    temporal_url: temporalUrl(core, workflowId.a2aTask(id), isFinal(task) ? updated_at : null),
  };
}

/** Of all callers, for the owner. */
export async function listTasks(core: Core, query: A2aTaskQuery): Promise<Page<A2aTask>> {
  const page = await core.store.a2aTasks.list(query);
  return { ...page, items: page.items.map((task) => present(core, task)) };
}

export async function cancelAsOwner(core: Core, id: string): Promise<A2aTask> {
  if (!(await core.store.a2aTasks.find(checkId('agent task', id))))
    throw notFound(`There is no task ${id}. See them with: belfry a2a list`);
  return present(core, await cancelTask(core, id, "Belfry's owner cancelled it."));
}
