import { isScheduled, type Turn } from '../agent/turn';

export const TASK_QUEUE = 'belfry';
/** On a cluster, for the work that needs the scripts, the workspace or the desktop of one host. */
export const HOST_QUEUE = 'belfry-host';

export const workflowId = {
  chat: (chat: string): string => `chat/${chat}`,
  followUp: (id: string): string => `follow-up/${id}`,
  session: (turn: string): string => `session/${turn}`,
  sub_agent: (id: string): string => `sub-agent/${id}`,
  command: (id: string): string => `command/${id}`,
  job: (id: string): string => `job/${id}`,
  run: (job: string, slot: string): string => `run/${job}/${slot}`,
  delivery: (id: string): string => `delivery/${id}`,
  conversion: (id: string, stage: 'draft' | 'trial'): string => `conversion/${id}/${stage}`,
  review: (message: string): string => `review/${message}`,
  proposal: (id: string): string => `proposal/${id}`,
  heartbeat: (chat: string): string => `heartbeat/${chat}`,
  goal: (chat: string): string => `goal/${chat}`,
  speech: (id: string): string => `speech/${id}`,
  a2aTask: (id: string): string => `a2a-task/${id}`,
  a2aPush: (id: string, revision: number): string => `a2a-push/${id}/${revision}`,
  agent_call: (id: string): string => `agent-call/${id}`,
  pruning: 'pruning',
  runLimit: 'run-limit',
};

/** The workflow that takes a turn's steps. A review's is not named after its turn. */
export function workflowOfTurn({ id, kind, chat }: Pick<Turn, 'id' | 'kind' | 'chat'>): string {
  if (kind === 'sub_agent') return workflowId.sub_agent(id);
  return isScheduled({ kind }) ? workflowId.session(id) : workflowId.chat(chat);
}

export const followUpIdOf = (workflow: string): string => workflow.slice(workflowId.followUp('').length);

/** What the Temporal Web UI can filter by. Temporal never encrypts their values, so those are ids and no text. */
export const SEARCH_ATTRIBUTE = { kind: 'BelfryKind', chat: 'BelfryChat', job: 'BelfryJob' };

/** Options of every workflow. A task that a killed worker held is handed out again after this timeout. */
export const WORKFLOW_DEFAULTS = { workflowTaskTimeout: '5s' } as const;

/** The order in which a backlog is worked off. Activities and children take their workflow's, unless given one. */
export const PRIORITY = {
  /** Someone is waiting: chats and reminders. */
  first: { priorityKey: 1 },
  /** Quick work that takes taps and changes, or that much other work depends on. */
  soon: { priorityKey: 2 },
  /** Tasks and runs. */
  background: { priorityKey: 3 },
};

/** The Web UI renders summaries as Markdown, and users' text must stay text. */
export const asSummary = (text: string): string => text.replace(/[\\`*[\]<>!#~|]/g, '\\$&');
