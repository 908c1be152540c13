import { z } from 'zod';
import { MessageKind, Target } from '../deliveries/delivery';
import { Question } from '../deliveries/question';
import { Instant, text } from '../fields';
import { PageQuery } from '../page';
import type { Speaker } from '../people/people';
import { Chat } from './chat-address';
import { isForward, type Part } from './parts';

const MAX_MESSAGE_LENGTH = 100_000;
export const MAX_WAITING_MESSAGES = 1000;

export const MAX_UPLOAD_BYTES = 20_000_000;
const MAX_UPLOADS = 10;

export const Upload = z.object({ id: z.string(), name: z.string() });
export type Upload = z.infer<typeof Upload>;
export const UploadQuery = z.object({ name: text(255) });

export const NewMessage = z
  .strictObject({
    text: text(MAX_MESSAGE_LENGTH).optional().describe('Needed, unless there are files'),
    files: z.array(z.string().max(100)).max(MAX_UPLOADS).optional().describe('The ids of uploads'),
    input: text(MAX_MESSAGE_LENGTH)
      .optional()
      .describe('What the text is about, such as a log. The model reads it as data'),
    spoken: z
      .strictObject({
        interrupts: z.string().max(100).optional().describe('The message whose turn it stops, if that has not ended'),
        heard: z
          .string()
          .max(MAX_MESSAGE_LENGTH)
          .optional()
          .describe('What had been read out of the answer that it cut short'),
      })
      .optional()
      .describe('The text was recognised from speech, so it is no command and no approval'),
  })
  .refine(({ text, files }) => text || files?.length, 'text is required: expected text');
export type NewMessage = z.infer<typeof NewMessage>;

export const Announcement = z.strictObject({
  text: text(MAX_MESSAGE_LENGTH),
  chat: Target.optional().describe('A chat, person:<name> or desktop. Default: the `default_chat` setting'),
});
export type Announcement = z.infer<typeof Announcement>;

export const Accepted = z.object({ id: z.string().describe('The reply carries it as `reply_to`') });
export type Accepted = z.infer<typeof Accepted>;

export const MessageQuery = PageQuery.extend({ unread: z.stringbool().optional().describe('Only those not yet seen') });
export type MessageQuery = z.infer<typeof MessageQuery>;

/** What a person sees in a chat. What the model sees is the transcript. */
export const Message = z.object({
  id: z.string(),
  chat: Chat,
  role: z.enum(['user', 'assistant']),
  from: z
    .string()
    .nullable()
    .describe("The sender's name in `people`, or a token's. Null for Belfry, and for an owner who has none"),
  kind: MessageKind,
  title: z.string().nullable(),
  text: z.string(),
  format: z.enum(['markdown', 'plain']),
  files: z.array(z.string()),
  attachments: z
    .array(z.string())
    .describe('The names of its files, in either direction, in the order in which they can be fetched'),
  reply_to: z.string().nullable().describe('The message that it answers'),
  prompt: Question.nullable(),
  read: z.boolean(),
  created_at: Instant,
});
export type Message = z.infer<typeof Message>;

export interface Sender {
  /** `<scheme>:<user id>`; in the API, `owner`, or `token:<id>` for a token with fewer rights. */
  id: string;
  /** As the sender chose it, so it proves nothing. */
  name?: string;
}

/** A sender, and who they were when their message came. Without a role it is an owner, as all were in 0.1.0. */
export type KnownSender = Sender & Partial<Speaker>;

export const memberOf = (sender: KnownSender | null): string | undefined =>
  sender?.role === 'member' ? sender.person : undefined;

/** Only such a message has the owner's rights, steers a goal, or answers one. */
export const isOwnersWords = ({ sender, parts }: { sender: KnownSender | null; parts: Part[] }): boolean =>
  (sender?.role ?? 'owner') === 'owner' && !isForward(parts);

/** What somebody sent, in any channel. */
export interface Incoming {
  /** Unique in its chat, and the same when a channel hands the message over twice. */
  id: string;
  chat: Chat;
  sender: Sender;
  /** By the channel's clock, which can be long before it arrives. */
  sent_at: Instant;
  parts: Part[];
  /** Set by a channel in which one send can arrive as several messages. */
  split?: 'album' | 'maybe';
  /** The `id` of the message of which this is a new version. */
  edits?: string;
  /** What a channel with `replies` needs to answer it in place. */
  thread?: string;
}
