// What a turn starts and does not wait for within a step: sub-agents, commands in the background, and calls to other agents.
import { z } from 'zod';
import { Chat } from '../chats/chat-address';
import { Usage } from '../costs/usage';
import { Instant } from '../fields';
import { PageQuery } from '../page';

export const SubAgent = z.object({
  id: z.string().describe('The same when it is messaged again'),
  level: z.int().describe('1 if no sub-agent started it. Otherwise its parent is the nearest one above, a level up'),
  chat: Chat,
  task: z.string(),
  status: z.enum(['running', 'answered', 'failed', 'stopped']),
  waits_for: z.array(z.string()).describe('The ids of its open approval, or of the commands that it waits for'),
  answer: z.string().nullable(),
  error: z.string().nullable(),
  usage: Usage.describe('Without that of its own sub-agents'),
  started_at: Instant,
  finished_at: Instant.nullable(),
  temporal_url: z.string().nullable(),
});
export type SubAgent = z.infer<typeof SubAgent>;

export const SubAgentQuery = z.object({
  chat: Chat.optional(),
  source: z.string().max(100).optional().describe('All those of one run, task, goal or message'),
});
export type SubAgentQuery = z.infer<typeof SubAgentQuery>;

export const BackgroundCommand = z.object({
  id: z.string(),
  chat: Chat,
  command: z.string(),
  made_in: z.string().describe('The chat, task or job that started it'),
  status: z.enum(['running', 'exited', 'timed_out', 'stopped', 'lost']),
  exit_code: z.int().nullable(),
  error: z.string().nullable().describe('Why it was stopped or lost'),
  started_at: Instant,
  deadline: Instant,
  finished_at: Instant.nullable(),
});
export type BackgroundCommand = z.infer<typeof BackgroundCommand>;

export const CommandDetail = BackgroundCommand.extend({ output: z.string().describe('The end of stdout and stderr') });
export type CommandDetail = z.infer<typeof CommandDetail>;

export const CommandQuery = PageQuery.extend({ chat: Chat.optional() });
export type CommandQuery = z.infer<typeof CommandQuery>;

/** One task of a sub-agent, whose turn has the same id; one command; or one call to another agent. */
export interface Work {
  id: string;
  kind: 'sub_agent' | 'command' | 'agent_call';
  /** The turn that started it, and the key of that tool call. */
  turn: string;
  call: string;
  /** The turn at the top of the tree. */
  root: string;
  /** These three are the turn's. */
  chat: Chat;
  source: string;
  member: string | null;
  maker: string;
  made_in: string;
  /** The task, or the command line. */
  text: string;
  /** For a sub-agent: the id of its first task, by which it is known. For a call: the agent's name. */
  agent: string | null;
  /** A sub-agent's working time, or how long a command may run. */
  time_ms: number;
  /** How many characters of its output the turn has room for. */
  room: number;
  status: SubAgent['status'] | BackgroundCommand['status'];
  exit_code: number | null;
  /** A sub-agent's answer, or the end of a command's log. */
  output: string | null;
  /** A command that has one while it runs is to be stopped. */
  error: string | null;
  /** 1 once its end has been told to its turn, or else to its chat. */
  told: 0 | 1;
  started_at: string;
  finished_at: string | null;
}

/** How far a call has got at the other agent. */
export interface Remote {
  task?: string;
  context?: string;
  /** `maybe`: a request has left, and nothing came back. */
  sent?: 'yes' | 'maybe';
  /** The other agent needs to know more. */
  asks?: boolean;
  /** Why the last try did not get through. */
  trouble?: string;
}

/** Its transcript has the result of the call that stopped it, which is all that needs telling. */
export const STOPPED_BY_ITS_AGENT = 'the agent that started it stopped it';

/** What a workflow needs to start it. */
export interface WorkRef {
  id: string;
  kind: Work['kind'];
  /** Where a command is watched. */
  host_queue: string;
}

/** What a turn is to do between two steps. It has `answered` if its last step was an answer, and nothing is left. */
export type News = 'go-on' | 'waiting' | 'answered';
