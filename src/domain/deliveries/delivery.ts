import { z } from 'zod';
import { CHANNELS, channelOf } from '../../channels/registry';
import { CHAT_FORMS, isChat } from '../chats/chat-address';
import { Instant } from '../fields';
import { PERSON_FORM, personIn } from '../people/people';

export const NOWHERE = 'none';

export const WITHDRAWN = 'It was cancelled or moved before it could be sent.';

/** Whether another system reads it, and no person. */
export const takesEvents = (target: string): boolean => channelOf(target)?.kind === 'event';

/** Quiet hours are for people. */
export const keepsQuiet = (target: string): boolean => !takesEvents(target);

const OTHER_FORMS = CHANNELS.flatMap(({ kind, address }) => (kind === 'chat' ? [] : address.forms));
export const TARGET_FORMS = `a chat (${CHAT_FORMS.join(', ')}), ${[PERSON_FORM, ...OTHER_FORMS].join(', ')} or ${NOWHERE}`;

export const Target = z
  .string()
  .refine((text) => text === NOWHERE || channelOf(text) || personIn(text), `expected ${TARGET_FORMS}`);

export const MessageKind = z.enum(['message', 'reply', 'command', 'reminder', 'result', 'alert', 'prompt']);
export type MessageKind = z.infer<typeof MessageKind>;

export const Delivery = z.object({
  id: z.string(),
  kind: MessageKind,
  target: z.string(),
  status: z.enum(['pending', 'delivered', 'failed']),
  message_ids: z.array(z.string()).describe("The channel's receipt for each part"),
  error: z.string().nullable().describe('Why it failed, or why it is still being tried'),
  held_until: Instant.nullable().describe('When the quiet hours end that it waits for'),
  delivered_at: Instant.nullable(),
  diverted: z.string().nullable().describe('Why `target` is not the address that it was meant for'),
});
export type Delivery = z.infer<typeof Delivery>;

/** How a delivery came to have another target than it was made for. */
export interface Diversion {
  /** The target that it was made for. */
  home: string;
  /** The one that it has just left, and why it did not arrive there. With no reason, it was unanswered. */
  from: string;
  reason?: string;
  at: Instant;
  /** Those that have refused it for good. */
  refused: string[];
}

/** What a delivery says; all but `kind` and `text` may be left out. */
export interface Content {
  kind: MessageKind;
  text: string;
  title?: string;
  /** Shown word for word, not as Markdown. */
  plain?: boolean;
  /** Its MEDIA lines have yet to become `files`, which only the host with the workspace can do. */
  media?: boolean;
  files?: string[];
  /** If it goes out well after this instant, it says so. */
  due_at?: Instant;
  /** The message that it answers. */
  reply_to?: string;
  /** The question whose buttons it carries. */
  prompt?: string;
  /** An earlier delivery that it rewrites, in place of sending anything new. With no text, only its buttons change. */
  replaces?: string;
  /** What the chat's agent is to be told about it. */
  notice?: { about: string; text: string; held?: boolean };
  /** Made under `/memory private` or `off`, and so kept out of searches. */
  private?: boolean;
  /** It can wait for the end of the quiet hours. */
  can_wait?: boolean;
  /** When the quiet hours let it go. */
  released_at?: Instant;
  diverted?: Diversion;
  /** The chat of the app whose message it tells of. */
  mirrors?: string;
  /** It goes out as a voice note, and not as text. */
  spoken?: boolean;
  /** What a target that takes events is sent. A result or an alert adds its text and files to `data`. */
  event?: { type: string; timestamp: Instant; data: object };
}

/** All that a workflow knows of a delivery; the text stays in the store. */
export interface DeliveryRef {
  id: string;
  target: string;
  /** Set when only one host can send it. */
  task_queue?: string;
}

export interface DeliveryOrder extends DeliveryRef {
  /** Follow it with "Add to context" and "Dismiss". */
  asks?: boolean;
  /** Send nothing during quiet hours. */
  keeps_quiet?: boolean;
  /** It is itself a question, of the same id, which is open until then. */
  answer_by?: Instant;
}

/** The chat whose record and agent have a message. One that was diverted to a notification stays with its first chat. */
export const chatOf = ({ target, content }: { target: string; content: Content }): string | undefined =>
  [target, content.diverted?.home ?? ''].find(isChat);

/** A model's text. Its MEDIA lines become attachments when it is sent, unless it is a member's: the files are the owner's. */
export const withMedia = (text: string, member?: string): Pick<Content, 'text' | 'media'> => ({
  text,
  media: (!member && /^[ \t]*MEDIA:/m.test(text)) || undefined,
});
