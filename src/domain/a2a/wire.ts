// A task in the JSON of A2A 1.0.
import type { StoredTask, TaskMessage, TaskState } from './task';

export interface WireTask {
  id: string;
  contextId: string;
  status: { state: string; message?: object; timestamp: string };
  artifacts: object[];
  history: object[];
}

const wireState = (state: TaskState): string => `TASK_STATE_${state.toUpperCase()}`;
export const stateNamed = (onWire: string): string => onWire.replace('TASK_STATE_', '').toLowerCase();

/** A result is an artifact. Whatever else Belfry has just said, such as a question or a failure, is in the status. */
export function wireTask({ id, context, state, history, updated_at }: StoredTask, historyLength = Infinity): WireTask {
  const onWire = ({ id: messageId, role, text }: TaskMessage): object => ({
    messageId,
    taskId: id,
    contextId: context,
    role: `ROLE_${role.toUpperCase()}`,
    parts: [{ text }],
  });
  const last = history.at(-1);
  const said = last?.role === 'agent' ? last : undefined;
  const isDone = state === 'completed';
  return {
    id,
    contextId: context,
    status: { state: wireState(state), message: said && !isDone ? onWire(said) : undefined, timestamp: updated_at },
    artifacts: said && isDone ? [{ artifactId: 'result', name: 'Result', parts: [{ text: said.text }] }] : [],
    history: history.slice(Math.max(0, history.length - historyLength)).map(onWire),
  };
}
