import type { ColumnType, Generated, Kysely } from 'kysely';
import type { PushTarget, StoredTask } from '../domain/a2a/task';
import type { Entry } from '../domain/agent/entry';
import type { Picture, Tokens } from '../domain/agent/transcript';
import type { Rights, Turn, TurnStatus } from '../domain/agent/turn';
import type { Work as BackgroundWork, Remote } from '../domain/background/work';
import type { FilledBlueprint } from '../domain/blueprints/blueprint';
import type { ChatSettings } from '../domain/chats/chat';
import type { KnownSender, Message } from '../domain/chats/message';
import type { Part } from '../domain/chats/parts';
import type { Tally } from '../domain/costs/spending';
import type { Content, Delivery } from '../domain/deliveries/delivery';
import type { Notice } from '../domain/deliveries/notice';
import type { Choice, Question } from '../domain/deliveries/question';
import type { FollowUp, FollowUpPlan } from '../domain/follow-ups/follow-up';
import type { StoredGoal } from '../domain/goals/goal';
import type { StoredHeartbeat } from '../domain/heartbeats/heartbeat';
import type { StoredConversion, Work } from '../domain/jobs/conversion';
import type { Failure, JobDefinition, StoredJob } from '../domain/jobs/job';
import type { Readings } from '../domain/jobs/monitor';
import type { Run, RunOrder } from '../domain/jobs/run';
import type { NewChange } from '../domain/memory/change';
import type { Fact } from '../domain/memory/memory';
import type { Proposal } from '../domain/memory/proposal';
import type { ModelOutage } from '../domain/models/outage';
import type { NewInvite } from '../domain/people/invite';
import type { Tie } from '../domain/time/instant';
import type { Schedule } from '../domain/time/slots';
import type { AccessTables } from './access/tables';

/** Written as JSON text and read as a value. Its column's name must be in `JSON_COLUMNS`. */
export type Json<T> = ColumnType<T, string, string>;

/** SQLite has no booleans. */
export type Flag = 0 | 1;

export const JSON_COLUMNS: ReadonlySet<string> = new Set([
  'settings',
  'rights',
  'attached',
  'entry',
  'content',
  'message_ids',
  'files',
  'file',
  'parts',
  'sender',
  'definition',
  'timing',
  'readings',
  'failure',
  'warnings',
  'refusals',
  'until',
  'repeat',
  'ended',
  'scopes',
  'recipients',
  'facts',
  'change',
  'skips',
  'filled',
  'push',
  'history',
  'wait',
  'remote',
]);

interface Ordered {
  /** Rises with each row, which is all that lists and cursors need. */
  seq: Generated<number>;
}

export interface ModelCall extends Tokens, Pick<Turn, 'kind' | 'chat' | 'source' | 'job_id'> {
  id: string;
  /** The step that it was for. A step that was tried again was paid for again. */
  key: string;
  turn: string;
  provider: string;
  model: string;
  /** 1 if the tokens are an estimate. */
  estimated_calls: number;
  /** As it was sent. */
  reasoning_effort: Run['reasoning_effort'];
  reasoning_source: Run['reasoning_source'];
  at: string;
  /** In the user's zone, as budgets count it. */
  day: string;
  /** Whose budget it counts towards. */
  member?: string | null;
}

export interface Tables extends AccessTables {
  calendar_feeds: { id: string; secret: string };
  /** `id` starts with the channel's scheme. */
  channel_state: { id: string; value: string; at: string };
  /** By name. `manifest` and `trouble` are JSON. */
  plugins: { id: string; manifest: string; trouble: string | null };
  /** `id` starts with the plugin's name. */
  plugin_values: { id: string; value: string };
  chats: { chat: string; transcript: string; settings: Json<ChatSettings>; name: string | null };
  /** Files from the app, until a message takes them. `data` is in base64. */
  uploads: { id: string; name: string; data: string; at: string };
  hidden: Ordered & { id: string };
  /** By the id of the job. */
  job_blueprints: { id: string; filled: Json<FilledBlueprint> };
  heartbeats: { chat: string; attached: Json<StoredHeartbeat> };
  goals: { chat: string; attached: Json<StoredGoal> };
  transcripts: {
    id: string;
    system: string;
    /** What `system` was made from; it is made again when this changes. */
    basis: string;
    /** The facts that `system` holds. Null in a transcript of release 0.1.0. */
    facts: ColumnType<string[] | null, string, string>;
    summary: string | null;
    /** Entries before this one live on only in `summary`. */
    first_seq: number;
  };
  turns: Ordered &
    Omit<Turn, 'rights'> & {
      rights: Json<Rights>;
      status: TurnStatus;
      started_at: string;
      /** Why it takes no step for now: it is parked, or in a model's queue. */
      waiting_for: string | null;
      resumes_at: number | null;
      /** What has been shown of the reply that the model is writing. */
      streamed: string | null;
    };
  background: Ordered & BackgroundWork & { remote: ColumnType<Remote | null, string | undefined, string> };
  a2a_tasks: Ordered &
    Omit<StoredTask, 'history' | 'wait'> & {
      history: Json<StoredTask['history']>;
      wait: ColumnType<StoredTask['wait'], never, string | null>;
    };
  /** `owed` is the revision of its task that it has yet to hear of. */
  a2a_pushes: Ordered & { id: string; task: string; push: Json<PushTarget>; owed: number | null };
  model_outages: ModelOutage;
  entries: Ordered & {
    key: string;
    transcript: string;
    turn: string;
    entry: Json<Entry>;
    at: string;
    duration_ms: number;
  };
  model_calls: ModelCall;
  /** `description` is a vision model's. */
  pictures: Picture & { id: string; description: string | null; at: string };
  conversions: Omit<StoredConversion, 'definition'> & { definition: Json<Work> };
  daily_usage: Tally & { key: string; day: string; job_id: string };
  /** Side effects that have begun. One that has no stored result was cut off. */
  attempts: { key: string; at: string };
  messages: Ordered &
    Omit<Message, 'from' | 'files' | 'attachments' | 'prompt' | 'read'> & {
      files: Json<string[]>;
      prompt_id: string | null;
      /** Null for plain text. */
      parts: ColumnType<Part[] | null, string | null | undefined, string | null>;
      /** These two are null for Belfry's own messages, and for those that release 0.1.0 stored. */
      sender: ColumnType<KnownSender | null, string | undefined, never>;
      sent_at: string | null;
      /** The message before it in the same send, which it answers for. */
      follows: string | null;
      /** The message of which it is a new version. */
      edits: string | null;
      thread: string | null;
      /** Release 0.1.0 wrote these two in place of `parts`. */
      quote: string | null;
      file: Json<{ id: string; name: string; voice: boolean } | null>;
      read: Flag;
      private: Flag;
      /** A user's message whose turn has not ended. */
      unanswered: Generated<Flag>;
    };
  deliveries: Ordered &
    Omit<Delivery, 'kind' | 'message_ids' | 'diverted'> & {
      source: string;
      content: Json<Content>;
      message_ids: Json<string[]>;
      late: Flag;
      /** When a send that failed is tried next. */
      retry_at: string | null;
      /** A try may have reached its target, though no receipt came. */
      unconfirmed: Generated<Flag>;
      created_at: string;
    };
  /** `member` is null for the owner's. */
  facts: Ordered & Fact & { member: string | null };
  changes: Ordered & NewChange & { created_at: string };
  proposals: Omit<Proposal, 'change'> & { change: Json<NewChange>; at: string };
  invites: {
    hash: string;
    name: string;
    settings: Json<Omit<NewInvite, 'name'>>;
    expires_at: string;
    used_by: string | null;
  };
  notices: Ordered & Notice;
  prompts: Ordered &
    Omit<Question, 'choices'> & {
      workflow_id: string;
      /** A tap that was acknowledged before its workflow had acted on it. */
      tapped: Choice | null;
      /** The name of who tapped first, where several people can. */
      tapped_by: string | null;
    };
  follow_ups: Ordered &
    Omit<
      FollowUpPlan,
      'rights' | 'host_queue' | 'until' | 'repeat' | 'recipients' | 'maker' | 'made_in' | 'job_id' | 'ends_at' | 'tie'
    > &
    Pick<FollowUp, 'made_in' | 'job_id' | 'done_at' | 'done_by' | 'checks' | 'checked_at' | 'check_output' | 'sends'> &
    Pick<FollowUp, 'status' | 'result' | 'error' | 'created_at' | 'finished_at'> & {
      rights: Json<Rights>;
      until: Json<FollowUp['until']>;
      repeat: Json<FollowUp['repeat']>;
      recipients: ColumnType<string[] | null, string | null, string | null>;
      maker: string | null;
      member: string | null;
      ends_at: string | null;
      tie: Tie | null;
      revision: Generated<number>;
      late: Flag;
    };
  jobs: Ordered &
    Omit<StoredJob, 'definition' | 'timing' | 'failure' | 'skips'> & {
      skips: ColumnType<string[] | null, string | undefined, string>;
      /** The name in lower case: names are unique, and found, whatever their case. */
      name_key: string;
      /** The workflow's time at its last tick or change. */
      decided_at: string | null;
      definition: Json<JobDefinition>;
      timing: Json<Schedule | null>;
      failure: Json<Failure | null>;
    };
  runs: Ordered &
    Omit<RunOrder, 'late' | 'after_run'> &
    Pick<Run, 'after_run' | 'status' | 'output' | 'error' | 'reason' | 'started_at' | 'finished_at'> & {
      late: Flag;
      script_output: string | null;
      script_stderr: string | null;
      script_failure: string | null;
      /** What its monitor had to tell, as it goes into the prompt. */
      changes: string | null;
      warnings: Json<string[]>;
      refusals: ColumnType<Run['refusals'] | null, never, string>;
      /** Set once Temporal's history of it has been pruned. */
      history_deleted: Flag | null;
    };
  /** Which job an imported record or a suggestion has become. A dismissed suggestion has none. */
  job_sources: { source: string; job_id: string | null };
  monitors: { watcher: string; monitor: string; readings: Json<Readings> };
  /** Runs and beats for which a wake gate spared the model. `day` is in the user's zone. */
  saved_calls: {
    key: string;
    day: string;
    job_id: string | null;
    chat: string;
    /** Set in a row that stands for all of a past day's. */
    calls?: number | null;
  };
  hook_calls: {
    id: string;
    hook: string;
    /** Of the sender's id for the call, or else of its body. */
    fingerprint: string;
    body: string;
    run_id: string | null;
    /** The follow-ups whose wait it ended. */
    ended: Json<string[]>;
    at: string;
    finished_at: string | null;
  };
  /** Answers to POSTs that came with an Idempotency-Key. */
  requests: { key: string; fingerprint: string; response: string | null; at: string };
  totals: { name: string; amount: number };
  store_version: { version: number };
}

export type Database = Kysely<Tables>;

/** For a query on a table whose name is not known until it runs, which Kysely cannot type. */
export type AnyDatabase = Kysely<Record<string, Record<string, unknown>>>;
