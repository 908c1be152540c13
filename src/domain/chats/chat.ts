import { z } from 'zod';
import { text } from '../fields';
import { EFFORTS, Provider } from '../models/model';
import { Search } from '../page';
import { Chat } from './chat-address';

export const Switches = z.object({
  internet: z.enum(['on', 'off']),
  /** `private` reads memory and writes none. */
  memory: z.enum(['on', 'private', 'off']),
});
export type Switches = z.infer<typeof Switches>;

export const ALL_ON: Switches = { internet: 'on', memory: 'on' };

/** What work inherits when it is made outside any chat: it follows the settings. */
export const NOTHING_INHERITED = { model: null, provider: null, switches: ALL_ON };

export const ModelName = z.string().regex(/^[^\s\0]{1,200}$/, "expected a model's name, without spaces");

export const ChatSettings = z.object({
  model: ModelName.nullable().describe('Null follows the `model` setting'),
  provider: Provider.nullable(),
  reasoning_effort: z.enum(EFFORTS).nullable(),
  ...Switches.shape,
  voice: z
    .enum(['on', 'always', 'off'])
    .describe('In a chat app: `on` answers voice with voice, and `always` speaks all replies and reminders'),
});
export type ChatSettings = z.infer<typeof ChatSettings>;

const ChatName = text(80)
  .trim()
  .regex(/^\P{Cc}+$/u, 'expected one line')
  .nullable();

export const ChatPatch = ChatSettings.extend({ name: ChatName }).partial().strict();
export type ChatPatch = z.infer<typeof ChatPatch>;

export const ChatInfo = ChatSettings.extend({
  chat: Chat,
  name: ChatName.describe('The one that the owner gave it'),
  person: z.string().nullable().describe('Of a private chat in a channel: the name of whom it is with'),
  busy: z.boolean().describe('Whether a turn is running'),
  sub_agents: z.int().describe('How many work for its own turns, which does not keep it busy'),
  agent_calls: z
    .array(z.object({ id: z.string(), agent: z.string(), trouble: z.string().nullable() }))
    .describe('The other agents that its turns wait for, and why one cannot be reached'),
  unread: z.int(),
});
export type ChatInfo = z.infer<typeof ChatInfo>;

export const ChatsQuery = z.object({
  search: Search.describe('Only those whose name or messages hold this text'),
  failed: z.stringbool().optional().describe('Only those whose last message is an alert'),
});
export type ChatsQuery = z.infer<typeof ChatsQuery>;

export const Streaming = z.object({
  turn: z.string().nullable().describe('Null if no reply is being written'),
  text: z.string().describe('What has been streamed of it'),
});
export type Streaming = z.infer<typeof Streaming>;

export const CommandInfo = z.object({
  name: z.string(),
  usage: z.string().nullable().describe('What may follow the name'),
  description: z.string(),
});
export type CommandInfo = z.infer<typeof CommandInfo>;
