import { z } from 'zod';

const TELEGRAM = /^telegram:(-?[1-9]\d{0,15})(?::([1-9]\d{0,9}))?$/;
const LOCAL = /^local:[\w.-]{1,64}$/;
const CHAT_FORMS = 'telegram:<chat id>, telegram:<chat id>:<topic id> or local:<name>';

export const MAIN_CHAT = 'local:main';

export const isChat = (text: string): boolean => LOCAL.test(text) || TELEGRAM.test(text);
export const isLocalChat = (text: string): boolean => LOCAL.test(text);

/** One string names a conversation everywhere, so a topic can never be parted from its group. */
export const Chat = z.string().refine(isChat, `expected ${CHAT_FORMS}`);
export type Chat = z.infer<typeof Chat>;

export interface TelegramAddress {
  chatId: number;
  topicId?: number;
}

export function telegramAddress(chat: Chat): TelegramAddress | undefined {
  const [, chatId, topicId] = TELEGRAM.exec(chat) ?? [];
  if (!chatId) return undefined;
  return { chatId: Number(chatId), topicId: topicId ? Number(topicId) : undefined };
}

export function telegramChat({ chatId, topicId }: TelegramAddress): Chat {
  return topicId ? `telegram:${chatId}:${topicId}` : `telegram:${chatId}`;
}
