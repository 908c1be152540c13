import { PRIORITY, workflowId } from '../workflows/ids';
import type { WorkRef } from './work';

export interface WorkStart {
  type: 'subAgent' | 'command' | 'agentCall';
  workflowId: string;
  staticSummary: string;
  priority: typeof PRIORITY.soon;
  args: [WorkRef];
}

const TYPES = { sub_agent: 'subAgent', command: 'command', agent_call: 'agentCall' } as const;
export const WORK_TITLES = { sub_agent: 'Sub-agent', command: 'Command', agent_call: 'Call' };

/** Whether its turn starts it or the reconciler. Its text stays out of the history. */
export const workStart = (work: WorkRef): WorkStart => ({
  type: TYPES[work.kind],
  workflowId: workflowId[work.kind](work.id),
  staticSummary: `${WORK_TITLES[work.kind]} ${work.id}`,
  priority: PRIORITY.soon,
  args: [work],
});
