import type { TurnPlan } from '../agent/turn';
import type { WorkRef } from '../background/work';
import type { DeliveryOrder } from '../deliveries/delivery';
import type { Due, FollowUpPlan } from '../follow-ups/follow-up';
import type { JobClock, StoredJob } from '../jobs/job';
import type { PruningState } from '../jobs/retention';
import type { QueuedRun, RunOrder, RunOutcome } from '../jobs/run';
import type { SpeechOrder } from '../voice/voice';
import type { InboxItem, PermitRequest } from './messages';

/** State that a workflow starts from, after continue-as-new or when it is rebuilt from the store. Plain JSON. */
export interface Carried {
  version?: number;
}

export interface InboxState {
  waiting: InboxItem[];
  recent: string[];
  /** The item that /stop was meant for. */
  stopped?: string;
}

export interface FollowUpProgress extends Carried {
  /** Null when nothing more is to come. */
  due: Due | null;
  /** How often a reminder has gone out. */
  sends: number;
  hooked: boolean;
  /** Where a follow-up that was rebuilt from the store had got to, if it was past its wait. */
  resume?: 'work' | 'report';
  /** A question whose buttons were retired with no tap. One may yet be on its way. */
  untapped?: string;
}

export type JobInput = Carried & { id: string } & ({ draft: StoredJob } | { clock: JobClock; runs: QueuedRun[] });

export interface RunLimitState extends Carried {
  waiting: PermitRequest[];
  /** The end of each holder's lease, by run. */
  holders: Record<string, number>;
}

/** The arguments of each type of workflow. Whoever starts one reads them here, and need not import its code. */
export interface WorkflowArgs {
  a2aPush: [push: { id: string; revision: number }];
  a2aTask: [input: { id: string }];
  agentCall: [work: WorkRef];
  chat: [input: Carried & { chat: string; inbox?: InboxState }];
  command: [work: WorkRef];
  conversionDraft: [input: { id: string; time_left_ms: number; models: number }];
  conversionTrial: [input: { id: string; time_left_ms: number; host_queue: string }];
  delivery: [order: DeliveryOrder];
  followUp: [plan: FollowUpPlan, progress?: FollowUpProgress];
  goal: [input: Carried & { chat: string }];
  heartbeat: [input: Carried & { chat: string }];
  job: [input: JobInput];
  proposal: [input: { id: string }];
  pruning: [state?: PruningState & Carried];
  /** `message` made the review due, or is the /refine that asked for it. */
  review: [input: { message: string }];
  run: [order: RunOrder, ended?: RunOutcome];
  runLimit: [state?: RunLimitState];
  session: [input: { plan: TurnPlan }];
  speech: [order: SpeechOrder];
  subAgent: [work: WorkRef];
}

export type WorkflowType = keyof WorkflowArgs;
export type InputOf<Type extends WorkflowType> = WorkflowArgs[Type][0];
export type WorkflowCall<Type extends WorkflowType = WorkflowType> = {
  [T in Type]: { type: T; args: WorkflowArgs[T] };
}[Type];
