// A2A's methods, for one request. The SDK reads and writes the JSON-RPC around them. Its own handler is not used, since
// that keeps a running task in the memory of one process.

import type * as A2a from '@a2a-js/sdk';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { isFinal, type PushTarget, type StoredTask, type TaskCaller } from '../../domain/a2a/task';
import { stateNamed, wireTask } from '../../domain/a2a/wire';
import { BelfryError, conflict, invalid, notFound } from '../../domain/errors';
import { digest } from '../../domain/ids';
import { excerpt, joined } from '../../domain/text';
import { addPush, assertPushable } from '../../services/a2a/pushes';
import { cancelTask, changesOf, handOver, taskOf } from '../../services/a2a/tasks';
import type { Core } from '../../services/core';

const ID = /^\P{Cc}{1,200}$/u;

export interface Visit {
  core: Core;
  caller: TaskCaller;
  card: object;
  /** Whether the caller is still connected, and still allowed. */
  goesOn(): Promise<boolean>;
}

function pushTargetOf({ id, url, token, authentication }: A2a.TaskPushNotificationConfig): PushTarget {
  // By its address, so that a repeated request adds no second one.
  return { id: id || digest(url).slice(0, 16), url, token, authentication };
}

function lengthOf(historyLength?: number): number | undefined {
  if (historyLength === undefined || historyLength >= 0) return historyLength;
  throw invalid('historyLength: expected 0 or more.');
}

const needsCaller = (task: StoredTask): boolean => isFinal(task) || task.state === 'input_required';

export async function handlerFor({ core, caller, card, goesOn }: Visit): Promise<A2ARequestHandler> {
  const { AgentCard, Role, StreamResponse, Task, TaskPushNotificationConfig, TaskState } = await import('@a2a-js/sdk');
  const errors = await import('@a2a-js/sdk/errors');
  const { store } = core;
  const own = (id: string): Promise<StoredTask> => taskOf(core, caller, id);
  const shown = (task: StoredTask, length?: number): A2a.Task => Task.fromJSON(wireTask(task, length));
  const shownPush = (taskId: string, target: PushTarget): A2a.TaskPushNotificationConfig =>
    TaskPushNotificationConfig.fromJSON({ ...target, taskId });

  function textOf({ content }: A2a.Part): string {
    if (content?.$case === 'text') return content.value;
    if (content?.$case === 'data') return JSON.stringify(content.value);
    throw new errors.ContentTypeNotSupportedError('Belfry takes parts with text or data, and no files.');
  }

  function take({ message, configuration }: A2a.SendMessageRequest): Promise<StoredTask> {
    if (message?.role !== Role.ROLE_USER) throw invalid('message: expected one with the role ROLE_USER.');
    const { messageId, taskId, contextId, parts } = message;
    if (!ID.test(messageId) || (contextId && !ID.test(contextId)))
      throw invalid('messageId and contextId: expected one line of up to 200 characters.');
    lengthOf(configuration?.historyLength);
    const text = joined(...parts.map(textOf)).trim();
    if (!text) throw invalid('parts: expected some text or data.');
    const config = configuration?.taskPushNotificationConfig;
    const push = config && pushTargetOf(config);
    return handOver(core, caller, {
      messageId,
      text,
      task: taskId || undefined,
      context: contextId || undefined,
      push,
    });
  }

  async function* eventsOf(
    first: StoredTask,
    endsAt: typeof needsCaller,
    length?: number,
  ): AsyncGenerator<A2a.StreamResponse> {
    yield StreamResponse.fromJSON({ task: wireTask(first, length) });
    if (endsAt(first)) return;
    for await (const task of changesOf(core, first, goesOn)) {
      const { id: taskId, contextId, status, artifacts } = wireTask(task, 0);
      for (const artifact of artifacts)
        yield StreamResponse.fromJSON({ artifactUpdate: { taskId, contextId, artifact, lastChunk: true } });
      yield StreamResponse.fromJSON({ statusUpdate: { taskId, contextId, status } });
      if (endsAt(task)) return;
    }
  }

  return {
    getAgentCard: async () => AgentCard.fromJSON(card),

    getAuthenticatedExtendedAgentCard: () => Promise.reject(conflict('Belfry has no extended card.')),

    async sendMessage(request) {
      let task = await take(request);
      if (!request.configuration?.returnImmediately && !needsCaller(task))
        for await (task of changesOf(core, task, goesOn)) if (needsCaller(task)) break;
      return shown(task, request.configuration?.historyLength);
    },

    async *sendMessageStream(request) {
      yield* eventsOf(await take(request), needsCaller, request.configuration?.historyLength);
    },

    async *resubscribe({ id }) {
      const task = await own(id);
      if (isFinal(task)) throw conflict(`Task ${id} is over. Read it with GetTask.`);
      yield* eventsOf(task, isFinal);
    },

    getTask: async ({ id, historyLength }) => shown(await own(id), lengthOf(historyLength)),

    async listTasks({
      contextId,
      status,
      pageSize = 50,
      pageToken,
      historyLength,
      statusTimestampAfter,
      includeArtifacts,
    }) {
      if (!(pageSize >= 1 && pageSize <= 100)) throw invalid('pageSize: expected 1 to 100.');
      if (status === TaskState.UNRECOGNIZED) throw invalid('status: expected a state, such as TASK_STATE_WORKING.');
      if (statusTimestampAfter && !Date.parse(statusTimestampAfter))
        throw invalid('statusTimestampAfter: expected an ISO 8601 time.');
      const length = lengthOf(historyLength) ?? 0;
      const { items, next_cursor, total } = await store.a2aTasks.of(caller.id, {
        context: contextId,
        state: status ? stateNamed(TaskState[status]) : undefined,
        changedSince: statusTimestampAfter && new Date(statusTimestampAfter).toISOString(),
        cursor: pageToken,
        limit: pageSize,
      });
      const tasks = items.map((task) => ({ ...shown(task, length), ...(!includeArtifacts && { artifacts: [] }) }));
      return { tasks, nextPageToken: next_cursor ?? '', pageSize, totalSize: total };
    },

    async cancelTask({ id }) {
      const task = await cancelTask(core, (await own(id)).id, 'Its caller cancelled it.').catch((error: unknown) => {
        const isOver = error instanceof BelfryError && error.code === 'conflict';
        throw isOver ? new errors.TaskNotCancelableError(error.message) : error;
      });
      return shown(task);
    },

    async createTaskPushNotificationConfig(config) {
      const { id } = await own(config.taskId);
      const target = pushTargetOf(config);
      assertPushable(core.config, target);
      await store.atomically([id], (inside) => addPush(inside, id, target));
      return shownPush(id, target);
    },

    async getTaskPushNotificationConfig({ taskId, id }) {
      const target = (await store.a2aPushes.of((await own(taskId)).id)).find((each) => each.id === id);
      if (!target) throw notFound(`Task ${taskId} has no push notification config "${excerpt(id, 40)}".`);
      return shownPush(taskId, target);
    },

    async listTaskPushNotificationConfigs({ taskId }) {
      const targets = await store.a2aPushes.of((await own(taskId)).id);
      return { configs: targets.map((target) => shownPush(taskId, target)), nextPageToken: '' };
    },

    deleteTaskPushNotificationConfig: async ({ taskId, id }) => store.a2aPushes.remove((await own(taskId)).id, id),
  };
}
