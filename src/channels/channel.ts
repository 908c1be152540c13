// What a channel declares about itself, in <scheme>/channel.ts. `domain/` reads declarations, so they do no I/O and
// import neither the settings nor `Chat`. The code that talks to the service is in <scheme>/adapter.ts.
import type { z } from 'zod';

type Ability =
  /** Without them or `links`, a message lists a command to type for each choice. */
  | 'buttons'
  /** It shows buttons as signed links, since no tap can come back through it. */
  | 'links'
  /** Like a letter, an answer names what it answers: `Incoming.thread` comes back as `Outgoing.thread`. */
  | 'replies'
  /** The adapter has `edit`. Without it, an answered question stays as it was sent. */
  | 'edits'
  /** `<scheme>:<room>:<thread>` is a chat of its own, with the readers of `<scheme>:<room>`. */
  | 'threads'
  /** Without them, a chat is told which files were left out. An adapter that receives files has `download`. */
  | 'files'
  /** Voice notes arrive, as audio parts that the adapter can `download`, and it sends `Outgoing.voice`. */
  | 'voice'
  /** A message that is sent again under the same id counts once. */
  | 'idempotent';

type Own<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface OwnConfig<Shape extends z.ZodRawShape> {
  settings: Own<Shape>;
  variables: Readonly<Record<string, string | undefined>>;
}

export interface Channel<Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** The prefix of its addresses, and the name of its folder. */
  scheme: string;
  /** Its name in status, doctor and `init`. */
  label: string;
  /**
   * - `chat`: conversations, which Belfry stores and the agent takes part in.
   * - `notification`: a glance for a person. One that cannot be shown is not kept.
   * - `event`: JSON for another system, at any hour. The agent needs approval to deliver there.
   */
  kind: 'chat' | 'notification' | 'event';
  /** `pattern` matches a whole address. `forms` are shown to whoever writes a wrong one. */
  address: {
    pattern: RegExp;
    forms: string[];
    /** The form of a user's id, if it is not `<scheme>:<user id>`. */
    user?: string;
  };
  abilities: Ability[];
  /** The adapter keeps each part of a message within `textLength`. A file over `fileBytes` is left out, with a note. */
  limits?: { textLength?: number; fileBytes?: number };
  /** The keys that it adds to config.yaml. Each needs a default. */
  settings: Shape;
  /** The variables that it reads, which are masked wherever they show. A `generated` one is made at the first start. */
  secrets?: { name: string; description: string; generated?: boolean }[];
  /** More of them, whose names the owner chooses. */
  namedSecrets?(settings: Own<Shape>): string[];

  /** Until it is, its adapter is not loaded and its addresses are refused. Default: it needs no set-up. */
  isSetUp?(config: OwnConfig<Shape>): boolean;
  /** The adapter has `setup`. `init` always takes the step of a `first` one, and offers the others. */
  setup?: 'first' | 'offered';
  /** Why this one address cannot be reached, with the fix. */
  whyUnreachable?(address: string, config: OwnConfig<Shape>): string | undefined;
  /** Whether that reason is for good, so that a message fails where otherwise it would wait. */
  isGone?(address: string): boolean;
  /** Printed when Belfry starts, unless someone in `people` has an id here. */
  warning?(config: OwnConfig<Shape>): string | undefined;

  /** Whether one person reads this address, or several. From a shared chat, only its own history is searched. Default: shared. */
  audience?(address: string): 'private' | 'shared';
  /** Whether this address or user id is an owner's, beside those in `people`. The agent may deliver there unasked. Default: no. */
  isOwners?(address: string, settings: Own<Shape>): boolean;
  /** The private chats of the owners whom its own settings list. */
  ownersChats?(settings: Own<Shape>): string[];
  /** A link that opens a chat with the bot, and sends it an invitation's code. */
  inviteLink?(username: string, code: string): string;
  /** The addresses that get a copy of each follow-up's result, and hear when another channel fails. */
  copiesTo?(settings: Own<Shape>): string[];
  /** The addresses that are told of what arrives unasked in the app's chats, which may be closed. */
  mirrors?(settings: Own<Shape>): string[];
  /** The addresses that want an event, such as `run.failed`. */
  subscribers?(type: string, settings: Own<Shape>): string[];

  /** The waits between tries, after which it gives up. Default: at most 30 seconds apart, for a week. */
  retryDelaysMs?: number[];
  /** The service can call `POST /<scheme>/webhook`, which goes to the receiver's `handleWebhook`. For OpenAPI. */
  webhook?: { summary: string; body: z.ZodType };
  /** It works only on the machine that has the home. */
  needsHost?: boolean;
  /** Its chats are read from the store, in the web app and the terminal: a message has arrived once it is stored. */
  inApp?: boolean;
}

export const secretNames = (channel: Channel, settings: Own<z.ZodRawShape>): string[] => [
  ...(channel.secrets ?? []).map(({ name }) => name),
  ...(channel.namedSecrets?.(settings) ?? []),
];

/** Infers the types of a channel's settings. */
export const defineChannel = <Shape extends z.ZodRawShape>(channel: Channel<Shape>): Channel<Shape> => channel;
