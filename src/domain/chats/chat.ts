import { z } from 'zod';
import { EFFORTS, Provider } from '../models/model';
import { Chat } from './chat-address';
import { Switches } from './switches';

export const ModelName = z.string().regex(/^[^\s\0]{1,200}$/, "expected a model's name, without spaces");

export const ChatSettings = z.object({
  model: ModelName.nullable().describe('Null follows the `model` setting'),
  provider: Provider.nullable(),
  reasoning_effort: z.enum(EFFORTS).nullable(),
  ...Switches.shape,
});
export type ChatSettings = z.infer<typeof ChatSettings>;

export const ChatPatch = ChatSettings.partial().strict();
export type ChatPatch = z.infer<typeof ChatPatch>;

export const ChatInfo = ChatSettings.extend({
  chat: Chat,
  busy: z.boolean().describe('Whether a turn is running'),
  unread: z.int(),
});
export type ChatInfo = z.infer<typeof ChatInfo>;
