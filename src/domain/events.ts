import { z } from 'zod';
import { Chat } from './chats/chat-address';
import { Message } from './chats/message';

const inTurn = { chat: Chat, turn: z.string().describe('In a chat, the id of the message being answered') };

/** Events are hints for whoever is watching now. What must not be missed is in the store. */
export const LiveEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }).describe('The stream is open; whatever came before it must be fetched'),
  z.object({ type: z.literal('message'), message: Message }).describe('A new message, or a rewritten one'),
  z.object({ type: z.literal('thinking'), ...inTurn }).describe('A model call starts; text streamed so far is void'),
  z.object({ type: z.literal('text'), ...inTurn, text: z.string(), at: z.int().describe('How much came before it') }),
  z.object({
    type: z.literal('tool'),
    ...inTurn,
    name: z.string(),
    detail: z.string(),
    label: z.string().optional().describe('To stand alone: "Reading a file"'),
    verb: z.string().optional().describe('To stand before the detail: "Reading"'),
  }),
  z.object({
    type: z.literal('turn_ended'),
    ...inTurn,
    replies: z.boolean().describe('Whether a reply follows'),
    waits: z.boolean().optional().describe('The turn goes on when its sub-agents or commands have ended'),
  }),
  z.object({ type: z.literal('notification'), id: z.string(), title: z.string(), text: z.string() }),
  z.object({
    type: z.literal('changed'),
    what: z.enum([
      'chat',
      'memory',
      'skill',
      'change',
      'follow_up',
      'job',
      'run',
      'heartbeat',
      'goal',
      'delivery',
      'prompt',
      'rule',
      'token',
      'browser',
      'background',
      'hidden',
      'settings',
      'speech',
      'a2a_task',
    ]),
    id: z.string(),
  }),
]);
export type LiveEvent = z.infer<typeof LiveEvent>;
export type Changeable = Extract<LiveEvent, { type: 'changed' }>['what'];
