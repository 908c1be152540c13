import type { Chat } from '../domain/chats/chat-address';
import { NOTHING_INHERITED } from '../domain/chats/switches';
import type { Actor, Inheritance } from '../domain/turns/turn';
import type { Core } from './core';

export const OWNER: Actor = { by: 'owner' };

/** The chat that a request was made in, or else the default one. */
export function originOf({ config }: Core, actor: Actor): Chat {
  return actor.by === 'agent' ? actor.turn.chat : (actor.chat ?? config.settings.default_chat);
}

/** Work made outside any chat follows the settings. */
export async function inheritanceOf({ store }: Core, actor: Actor): Promise<Inheritance> {
  if (actor.by === 'agent') return actor.turn.rights;
  if (!actor.chat) return NOTHING_INHERITED;
  const { model, provider, internet, memory } = (await store.chats.get(actor.chat)).settings;
  return { model, provider, switches: { internet, memory } };
}
