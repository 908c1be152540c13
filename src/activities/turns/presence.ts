import { telegramAddress } from '../../domain/chats/chat-address';
import type { Turn } from '../../domain/turns/turn';
import type { Deps } from '../deps';

/** Whether someone is waiting for this turn's answer. */
export const isWatched = ({ kind }: Turn): boolean => kind === 'chat' || kind === 'goal';

/** Returns the function that ends it. */
export function showTyping({ channels }: Deps, turn: Turn): () => void {
  const shown = isWatched(turn) && telegramAddress(turn.chat) && channels.telegram?.showTyping?.(turn.chat);
  return shown || (() => {});
}
