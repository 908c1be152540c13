// `belfry/plugin`: all that a plugin is written against. Whatever it exports is kept in every later release.
import type { z } from 'zod';
import type { EventType } from '../domain/deliveries/event-types';

export { z } from 'zod';
export { BelfryError } from '../domain/errors';

type Awaitable<Value> = Value | Promise<Value>;

/** JSON values in Belfry's store, which only this plugin sees. */
export interface Storage {
  get<Value = unknown>(key: string): Promise<Value | undefined>;
  set(key: string, value: unknown): Promise<void>;
  delete(key: string): Promise<void>;
  keys(prefix?: string): Promise<string[]>;
}

/** The last argument of every function in a plugin. */
export interface Context<Settings = unknown> {
  settings: Settings;
  /** The variables that `secrets` names. */
  secrets: Record<string, string>;
  storage: Storage;
  /** The same on every try at one tool call, command, event or part of a message, so it serves as an idempotency key. */
  key: string;
  /** Aborts when the work is stopped, or its time is up. */
  signal: AbortSignal;
  log(message: string): void;
}

export interface Tool<Args = unknown, Settings = unknown> {
  /** What people see while it runs: "Looking up the weather". */
  label: string;
  /** For the model. It is sent with every request. */
  description: string;
  /**
   * - `reads-outside`: its result holds words that the owner did not write, so the model reads it as data.
   * - `lasting`: it changes something. Dry runs go without it, and a call is not repeated after a crash.
   * - `needs-host`: on a cluster, only the worker that has the home may run it.
   */
  effects: ('reads-outside' | 'lasting' | 'needs-host')[];
  args: Args;
  /** What the approval shows, if this call needs the owner's consent. The rule `tool:<name>` spares it. */
  toApprove?(args: z.output<Args>, context: Context<Settings>): Awaitable<string | undefined>;
  /** Gives text, or a value that the model gets as JSON. */
  run(args: z.output<Args>, context: Context<Settings>): unknown;
}

export interface Command<Settings = unknown> {
  description: string;
  /** What may follow the name. */
  usage?: string;
  /** Gives the reply. */
  run(call: { args: string; chat: string }, context: Context<Settings>): Awaitable<string>;
}

export interface Route<Settings = unknown> {
  /** What a token needs. Default: `admin`. */
  scope?: 'read' | 'schedule' | 'chat' | 'admin';
  /** Gives the answer's JSON. */
  run(
    request: { params: Record<string, string>; query: Record<string, string>; body: unknown },
    context: Context<Settings>,
  ): unknown;
}

/** The same as a webhook is sent. */
export interface Event {
  type: EventType | 'job.result' | 'job.alert';
  timestamp: string;
  data: Record<string, unknown>;
}

export interface Button {
  label: string;
  /** Hand it to `Inbox.tap` when the button is tapped. */
  data: string;
}

/** One message of the service. Belfry has split a long text already. */
export interface Outgoing {
  /** The service's id of the chat: the address without `<plugin>:`. */
  chat: string;
  /** A heading, for notifications. A chat's text already has it. */
  title: string;
  text: string;
  /** `markdown` only with that ability. `plain` is to be shown word for word. */
  format: 'markdown' | 'plain';
  buttons: Button[];
  files: { name: string; bytes: Uint8Array }[];
}

export interface Incoming {
  /** Unique in its chat, and the same if it is handed in twice. */
  id: string;
  chat: string;
  /** The user's id, for which the service must vouch. `people` lists it as `<plugin>:<sender>`. */
  sender: string;
  /** By the service's clock, in ISO 8601. */
  sent_at: string;
  text?: string;
  /** `id` is what `download` is given. */
  files?: { id: string; name: string; media_type?: string }[];
}

/** Belfry knows its owners and members, and turns everyone else away. */
export interface Inbox {
  /** Resolves once the message is safe: confirm it to the service only then. */
  message(message: Incoming): Promise<void>;
  /** Gives the outcome to show. */
  tap(tap: { sender: string; chat?: string; data: string }): Promise<string>;
}

/** Its addresses are `<plugin>:<chat>`. With `receive` they are chats, and without it notifications. */
export interface Channel<Settings = unknown> {
  /** Its name in status and doctor. */
  label: string;
  /** Belfry makes up for those that it lacks. `idempotent`: a part that is sent twice under one `key` counts once. */
  abilities?: ('markdown' | 'buttons' | 'files' | 'idempotent')[];
  limits?: { textLength?: number; fileBytes?: number };
  /** The chats that one person reads: all, or those whose id matches. Default: none. */
  private?: boolean | RegExp;
  /** Gives the service's id for the message. A failure is tried again, unless it is a `BelfryError`. */
  send(message: Outgoing, context: Context<Settings>): Awaitable<string>;
  /** Gives a sent message these buttons, and this text unless it is empty. */
  edit?(change: { chat: string; id: string; text: string; buttons: Button[] }, context: Context<Settings>): unknown;
  /** Receives until the signal aborts, in one gateway at a time. If it ends sooner, it is started again. */
  receive?(inbox: Inbox, context: Context<Settings>): Promise<void>;
  download?(id: string, context: Context<Settings>): Awaitable<Uint8Array>;
}

export interface Plugin<Schema = z.ZodType, Args = Record<string, z.ZodType>> {
  /** Checks the `settings` of its entry in config.yaml. */
  settings?: Schema;
  /** The variables that it needs from the home's .env. */
  secrets?: string[];
  tools?: { [Name in keyof Args]: Tool<Args[Name], z.output<Schema>> };
  /** By name, without the slash. Only owners may send them. */
  commands?: Record<string, Command<z.output<Schema>>>;
  /** Each gets every event of its type at least once. One that throws gets it again later. */
  events?: { [Type in Event['type']]?: (event: Event, context: Context<z.output<Schema>>) => unknown };
  /** By method and path, such as `GET /places/:name`, under /api/v1/plugins/<plugin>. */
  routes?: Record<string, Route<z.output<Schema>>>;
  channel?: Channel<z.output<Schema>>;
  /** The path of one ES module for the web app, from the plugin's file. */
  app?: string;
  /** For doctor: throws what is wrong. */
  check?(context: Context<z.output<Schema>>): unknown;
}

/** Infers the types of the settings, and of each tool's arguments. Its result is the file's default export. */
export const definePlugin = <Schema extends z.ZodType, Args extends Record<string, z.ZodType>>(
  plugin: Plugin<Schema, Args>,
): Plugin => plugin as unknown as Plugin;
