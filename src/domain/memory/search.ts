import { type Chat, telegramAddress } from '../chats/chat-address';

const MAX_WORDS = 20;

/** Only letters and digits reach the database, so nothing in a query is ever read as an operator. */
export function searchWords(query: string): string[] {
  return [...new Set(query.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu))].slice(0, MAX_WORDS);
}

/** Other people read a group, so from there only that group's history is found. Elsewhere, all of it is. */
export function searchableGroup(chat: Chat): Chat | undefined {
  const chatId = telegramAddress(chat)?.chatId ?? 0;
  return chatId < 0 ? `telegram:${chatId}` : undefined;
}
