// What a channel does. Its <scheme>/adapter.ts exports `open`, and is loaded only once the channel is set up,
// or by `belfry init`.

import type { Config } from '../config/config';
import type { Incoming } from '../domain/chats/message';
import type { Subscriber } from '../domain/deliveries/push';
import type { LiveEvent } from '../domain/events';
import type { ReceiverStatus } from '../domain/status/status';
import type { Verdict } from '../domain/status/verdict';
import type { Channel } from './channel';

/** It has only `config` where Belfry is not running, as in `init`. */
export interface Host {
  config: Config;
  /** Tells the open windows of the web app. */
  publish?(event: LiveEvent): void;
  state?: ChannelState;
  /** The signed-in browsers that take pushes. */
  subscriptions?: { list(): Promise<Subscriber[]>; drop(subscriber: Subscriber): Promise<void> };
}

/** What a channel keeps in the store, such as how far it has read. */
export interface ChannelState {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
  /** What follows `prefix` in the keys that have it, the last written first. */
  keys(prefix: string, limit: number): Promise<string[]>;
}

/** Called anew for each use, so an adapter always has the current settings. It must be cheap, and not throw. */
export type Open = (host: Host) => Adapter;

export interface Adapter {
  /** Makes one attempt at the parts that are not out yet. A failure is tried again, unless a `SendError` says otherwise. */
  send(message: Outgoing, progress: Progress): Promise<void>;
  /** False while a mirror's message would reach nobody, so that none is made. */
  hasReaders?(): Promise<boolean>;
  /** Rewrites a sent part as plain text and takes its buttons away. With no text, it only gets `buttons`, or none. */
  edit?(target: string, receipt: string, text: string, buttons?: Button[]): Promise<void>;
  /** Shows that an answer is on its way, until the returned function is called. Never fails. */
  showTyping?(target: string): () => void;
  /** Called again when the channel's settings or secrets change. */
  receive?(inbox: Inbox): Receiver | undefined;
  /** The bytes of a part that came in. Throws a `BelfryError`, whose code is `unavailable` if another try may work. */
  download?(remoteId: string, signal: AbortSignal): Promise<Uint8Array>;
  /** For doctor. `receiver` is absent while Belfry is stopped. */
  check?(receiver?: ReceiverStatus): Promise<Verdict>;
  /** A step of `belfry init`: asks, tests, and only then saves. Gives the outcome in words, or throws why it failed. */
  setup?(dialog: Dialog): Promise<string>;
}

export interface Button {
  label: string;
  /** Comes back with the tap. At most 64 bytes. */
  data: string;
  /** For `links`: a path on Belfry's address, which takes this one tap when it is posted to. */
  path?: string;
}

export interface Outgoing {
  /** The delivery's id: the same on every attempt. */
  id: string;
  target: string;
  /** A heading, for notifications. A chat's text already has it. */
  title: string;
  text: string;
  /** `plain` is shown word for word. */
  format: 'markdown' | 'plain';
  /** Absolute paths of attachments, already checked. */
  files: string[];
  buttons: Button[];
  /** For `voice`: a voice note. Such a message has nothing else. */
  voice?: { name: string; bytes: Buffer };
  /** When Belfry first wanted to send it. */
  created_at: string;
  /** The chat that it belongs to, if that is not its target. */
  chat?: string;
  /** That of the message which it answers. */
  thread?: string;
  /** All of it as JSON, for a channel of the kind `event`. */
  event?: object;
}

/** Which parts of a message are out, so that a retry repeats at most the one that was in flight. */
export interface Progress {
  /** One receipt (a message id) for each part that earlier attempts sent, in order. */
  receipts: readonly string[];
  /** Stores the next part's receipt; the part after it waits for this. */
  record(receipt: string): Promise<void>;
  /** Notes that this attempt begins, and says whether one has before. That one may have left a part with no receipt. */
  wasTried(): Promise<boolean>;
}

export class SendError extends Error {
  override readonly name = 'SendError';

  constructor(
    message: string,
    readonly retry: {
      final: boolean;
      afterMs?: number;
      /** It is tried again, but will fail until the owner mends something. */
      needsOwner?: boolean;
      /** The request left, and no answer came. */
      mayHaveArrived?: boolean;
    },
  ) {
    super(message);
  }
}

/** Belfry decides what each sender may do. A sender's id is `<scheme>:<user id>`, and the service must vouch for it. */
export interface Inbox {
  /** Whether a sender is an owner or a member. Belfry refuses the messages and taps of anyone else. */
  knows(sender: string): boolean;
  /** For a stranger's message, which may hold the code of an invitation. */
  join(message: Incoming): Promise<'joined' | 'refused' | 'none'>;
  /** Resolves once the message is safe: confirm it to the service only then. One that comes twice is answered once. */
  message(message: Incoming): Promise<void>;
  /** Gives the outcome to show. `chat` is unknown if the service no longer has the message with the button. */
  tap(tap: { sender: string; chat?: string; data: string }): Promise<string>;
  /** The service has given a chat another address. It may be said twice. */
  moved(from: string, to: string): Promise<void>;
  /** The chat commands, for a menu. */
  commands: { name: string; description: string }[];
  log: Record<'info' | 'warn', (fields: object, message: string) => void>;
}

export interface Receiver {
  /** Receives until the signal aborts, in one gateway at a time. If it ends sooner, it is started again. */
  run(signal: AbortSignal): Promise<void>;
  /** Every gateway takes these calls, and anyone can make them. */
  handleWebhook?(request: Request): Promise<Response>;
  /** Default: `on` while it runs, and otherwise `standby`. */
  status?(): ReceiverStatus;
}

/** The owner, at the terminal. */
export interface Dialog {
  /** It is a form in the app. What it says shows only with the next question, so it cannot wait for anything else. */
  isForm?: boolean;
  say(text: string): void;
  ask(question: string, byDefault?: string): Promise<string>;
  /** The answer is not echoed. */
  secret(question: string): Promise<string>;
  saveSecret(name: string, value: string): void;
  /** How this channel is doing in a Belfry that runs meanwhile, if one does. */
  running(): Promise<ReceiverStatus | undefined>;
}

export const isSetUp = (channel: Channel, config: Config): boolean => channel.isSetUp?.(config) ?? true;

/** A plugin's channel has no folder, and brings its adapter along. */
export interface OpenChannel extends Channel {
  open(): Adapter;
}

/** Found by the folder's name, because a declaration that imported its adapter would pull I/O into `domain/`. */
export async function openAdapter(channel: Channel | OpenChannel, host: Host): Promise<Adapter> {
  const { open }: { open: Open } = 'open' in channel ? channel : await import(`./${channel.scheme}/adapter.js`);
  return open(host);
}
