// A task that another agent has handed to Belfry. It is done in rounds, each one turn, with waits between them.
import { z } from 'zod';
import { Instant } from '../fields';
import { PageQuery } from '../page';

const TASK_STATES = ['submitted', 'working', 'input_required', 'completed', 'failed', 'canceled'] as const;
export type TaskState = (typeof TASK_STATES)[number];

export const OPEN_STATES: readonly TaskState[] = ['submitted', 'working', 'input_required'];
export const isFinal = ({ state }: { state: TaskState }): boolean => !OPEN_STATES.includes(state);

/** Whoever holds one token. */
export interface TaskCaller {
  id: string;
  name: string;
}

/** A caller's work is a member's, under a name that no person can have. */
export const memberFor = (caller: string): string => `a2a:${caller}`;
export const isCaller = (member?: string): boolean => member?.startsWith(memberFor('')) ?? false;

export interface TaskMessage {
  id: string;
  role: 'user' | 'agent';
  text: string;
}

export type Wait =
  | { for: 'caller'; question: string }
  | { for: 'time'; at: string }
  /** `at` is the next check. `ended` is what the agent is told of the last. */
  | { for: 'page'; at: string; url: string; pattern?: string; every: string; deadline: string; ended?: string };

export interface StoredTask {
  id: string;
  caller: string;
  caller_name: string;
  context: string;
  state: TaskState;
  history: TaskMessage[];
  /** How much of the history the agent has been given. */
  given: number;
  rounds: number;
  /** The message that opens the present round. Null between rounds. */
  opening: string | null;
  /** Set during a round, for the time after it. */
  wait: Wait | null;
  /** When its workflow has to act next. */
  due_at: string | null;
  /** Rises with each change that the caller can see. */
  revision: number;
  created_at: string;
  updated_at: string;
}

export const roundOf = ({ id, rounds }: StoredTask): string => `${id}.${rounds}`;

export const unreadIn = ({ history, given }: StoredTask): TaskMessage[] =>
  history.slice(given).filter(({ role }) => role === 'user');

/** Where a caller wants to hear of a task's changes. */
export interface PushTarget {
  id: string;
  url: string;
  token?: string;
  authentication?: { scheme: string; credentials: string };
}

export const A2aTask = z.object({
  id: z.string(),
  caller: z.string().describe('The name of its token'),
  state: z.enum(TASK_STATES),
  request: z.string().describe("The caller's first message"),
  answer: z.string().nullable().describe('The last thing that Belfry said'),
  due_at: Instant.nullable().describe('When it goes on, or looks at a page again'),
  created_at: Instant,
  updated_at: Instant,
  temporal_url: z.string().nullable(),
});
export type A2aTask = z.infer<typeof A2aTask>;

export const A2aTaskQuery = PageQuery.extend({ open: z.literal('true').optional().describe('Only the unfinished') });
export type A2aTaskQuery = z.infer<typeof A2aTaskQuery>;
