import type { Switches } from '../chats/chat';
import type { Chat } from '../chats/chat-address';
import type { Provider } from '../models/model';
import type { Hold } from '../models/outage';

/** What an unattended run takes over from the chat that made it, and all that it takes. */
export interface Inheritance {
  model: string | null;
  provider: Provider | null;
  switches: Switches;
}

export interface Rights extends Inheritance {
  /** A job's or a chat's own level, as stored: it may be malformed. */
  reasoning_effort: unknown;
  /** The only tools on offer; null offers all that the kind of turn may have. */
  tools: string[] | null;
  /** Rules, in the form of the `approvals.allow` setting, that the owner gave to this work alone. */
  allow: string[];
  /** What a gated call does when no rule allows it. */
  approvals: 'ask' | 'refuse';
  /** Where commands run and relative paths start; null is the workspace. */
  workdir: string | null;
  /** How many follow-ups in a row led here. */
  depth: number;
  /** Whom the turn is for, by their name in `people`. */
  person?: string;
  /** The same name, if they are a member. Another agent that hands Belfry a task counts as one. */
  member?: string;
  /** Whether the owner's own words caused it. Default: only for a chat's turn. */
  attended?: boolean;
  /** Its task, or the conversation that it reviews, came from a program, or from work that had read outside text. */
  read_outside?: boolean;
  /** A token that may only schedule is behind it, so it runs no command, and nor does what it starts. */
  no_commands?: boolean;
  /** When its message was sent. */
  said_at?: number;
  /** It has started a command in the background. */
  has_commands?: boolean;
  /** For a sub-agent: the turn at the top of its tree, and how far below that it is. */
  root?: { id: string; kind: RootKind; level: number };
}

type RootKind = 'chat' | 'beat' | 'goal' | 'follow_up' | 'run' | 'review' | 'a2a';
export type TurnKind = RootKind | 'sub_agent';

export interface Turn {
  id: string;
  kind: TurnKind;
  transcript: string;
  /** The chat that the turn belongs to, or that an unattended one reports to. */
  chat: Chat;
  /** What caused it: the id of a message, follow-up or run. */
  source: string;
  job_id: string | null;
  rights: Rights;
}

export const isScheduled = ({ kind }: Pick<Turn, 'kind'>): boolean => ['follow_up', 'run', 'a2a'].includes(kind);

/** It has a transcript of its own, and no place in a chat's line of turns. */
export const isSession = ({ kind }: Pick<Turn, 'kind'>): boolean =>
  isScheduled({ kind }) || kind === 'review' || kind === 'sub_agent';

/** The kind of work that a turn is part of. A sub-agent has that work's budget and timeouts. */
export const rootKind = ({ kind, rights }: Pick<Turn, 'kind' | 'rights'>): RootKind =>
  rights.root?.kind ?? (kind as RootKind);

/** A turn of a chat is `waiting` while it has made way for others, until what it has started ends. */
export type TurnStatus = 'running' | 'waiting' | Ending['kind'];

export const isOpenTurn = (turn?: { status: TurnStatus }): boolean =>
  turn?.status === 'running' || turn?.status === 'waiting';

/** The rights of unattended work before the owner adds to them. Fields are picked one by one, so no grant can slip in. */
export function inherit({ model, provider, switches }: Inheritance): Rights {
  return {
    model,
    provider,
    switches,
    reasoning_effort: null,
    tools: null,
    allow: [],
    approvals: 'refuse',
    workdir: null,
    depth: 0,
  };
}

/** Who asks for something: a person directly, or the agent from within a turn. */
export type Actor =
  /** `relayed`: the words are those of a program that has a token. */
  | { by: 'owner'; chat?: Chat; person?: string; relayed?: boolean; said_at?: number }
  | { by: 'member'; chat: Chat; person: string; said_at?: number }
  | { by: 'agent'; turn: Turn; said_at?: number };

/** For whom an actor acts. */
export function personOf(actor: Actor): Pick<Rights, 'person' | 'member'> {
  if (actor.by === 'agent') return { person: actor.turn.rights.person, member: actor.turn.rights.member };
  return { person: actor.person, member: actor.by === 'member' ? actor.person : undefined };
}

/** The instant from which an actor's times are read. */
export const saidAt = ({ said_at }: Actor): number => said_at ?? Date.now();

/** All that a workflow needs to know to run a turn. */
export interface TurnPlan {
  turn: string;
  /** The names of the models to try, in order. */
  models: string[];
  max_steps: number;
  /** Time spent on steps. Downtime and waiting for the owner do not count. */
  working_time_ms: number;
  /** Where the tools that need this Belfry's files run. */
  host_queue: string;
  /** It waits out what keeps it from its model. A turn in a chat must end instead, or it would hold the chat up. */
  parks?: boolean;
  /** It may wait for a tap. */
  asks?: boolean;
  /** The step before which it last waited for what it had started. */
  resumes_at?: number;
}

/** Why a turn takes no step, when it is not parked. */
export const WAITING_FOR = {
  answer: 'It is waiting for an answer.',
  queue: "It is waiting in the model's queue.",
  work: 'It is waiting for its sub-agents or commands.',
};

export const isParked = ({ waiting_for }: { waiting_for: string | null }): boolean =>
  waiting_for !== null && !Object.values(WAITING_FOR).includes(waiting_for);

/** The type of the failure with which work stops at a limit. */
export const OVER_BUDGET = 'budget';

/** The owner has been told of a failure that is `over_budget`, once for all the work that its limit stops. */
export type Ending =
  { kind: 'answered' } | { kind: 'stopped' } | { kind: 'failed'; reason: string; over_budget?: boolean; hold?: Hold };

/** In place of an ending: the turn has made way in its chat, and goes on later. */
export type SetAside = { kind: 'waiting' };

/** The type of the failure with which a turn is sent back to its chat's inbox. Its detail is the item that goes first. */
export const BEHIND = 'behind';

/** Of the turns that are running in its transcript, the one that a turn of a chat has to wait for. */
export const turnAhead = (turn: Turn, running: Turn[]): Turn | undefined =>
  isSession(turn) ? undefined : running.find(({ id, chat }) => id !== turn.id && chat === turn.chat);

export const NO_MODEL =
  'No model is set up yet. Run `belfry init`, or add `model` to config.yaml. ' +
  'Reminders work without one: /remind in 10 minutes stretch';
