// What the workflows of A2A are started with, and what a task's does next.
import type { TurnPlan } from '../agent/turn';
import { PRIORITY, workflowId } from '../workflows/ids';

export type TaskStep =
  | { kind: 'round'; plan: TurnPlan }
  | { kind: 'check' }
  | { kind: 'sleep'; until: string; summary: string }
  | { kind: 'over'; state: string };

/** One revision of a task, for one of its push targets. */
export interface PushRef {
  id: string;
  revision: number;
}

interface Start<Type, Input> {
  type: Type;
  workflowId: string;
  staticSummary: string;
  priority: typeof PRIORITY.soon;
  args: [Input];
}

export const taskStart = (id: string): Start<'a2aTask', { id: string }> => ({
  type: 'a2aTask',
  workflowId: workflowId.a2aTask(id),
  staticSummary: `Task ${id}, for another agent`,
  priority: PRIORITY.soon,
  args: [{ id }],
});

export const pushStart = ({ id, revision }: PushRef): Start<'a2aPush', PushRef> => ({
  type: 'a2aPush',
  workflowId: workflowId.a2aPush(id, revision),
  staticSummary: "Notify a task's caller",
  priority: PRIORITY.soon,
  args: [{ id, revision }],
});
