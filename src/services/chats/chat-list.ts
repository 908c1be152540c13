// Chats as records: listed, shown, changed and deleted. What is said in them goes through chats.ts.

import { setTimeout as delay } from 'node:timers/promises';
import type { ChatInfo, ChatPatch, ChatsQuery, Streaming } from '../../domain/chats/chat';
import { type Chat, isLocalChat, MAIN_CHAT, sharedRoomOf } from '../../domain/chats/chat-address';
import { conflict, invalid } from '../../domain/errors';
import { isId } from '../../domain/ids';
import { modelsFor } from '../../domain/models/model-choice';
import { eraseChat } from '../../store/chats/erase-chat';
import { type Core, presentEach } from '../core';
import { changeGoal } from '../goals/goals';
import { changeHeartbeat } from '../heartbeats/heartbeats';
import { openInboxes, stopTurn } from './chats';

const SENDERS_SEARCHED = 20;
const [STOP_TRIES, STOP_PAUSE_MS] = [25, 200];

export async function getChat(core: Core, chat: Chat): Promise<ChatInfo> {
  const { store } = core;
  const { settings, name } = await store.chats.get(chat);
  const [running, unread] = await Promise.all([store.turns.runningInChats(chat), store.messages.countUnread(chat)]);
  const waiting = (await store.turns.setAside()).filter((turn) => turn.chat === chat).map(({ id }) => id);
  const all = waiting.length > 0 ? await store.background.running('sub_agent', 'agent_call') : [];
  const work = all.filter(({ root }) => waiting.includes(root));
  const agent_calls = work
    .filter(({ kind }) => kind === 'agent_call')
    .map(({ id, agent, remote }) => ({ id, agent: agent ?? '', trouble: remote?.trouble ?? null }));
  const activity = { busy: running.length > 0, sub_agents: work.length - agent_calls.length, agent_calls };
  return { chat, name, person: await personOf(core, chat), ...settings, ...activity, unread };
}

async function personOf({ store, config }: Core, chat: Chat): Promise<string | null> {
  if (isLocalChat(chat) || sharedRoomOf(chat)) return null;
  const [listed] = Object.entries(config.settings.people).find(([, { ids }]) => ids.includes(chat)) ?? [];
  if (listed) return listed;
  return (await store.messages.latest(chat, SENDERS_SEARCHED)).find(({ sender }) => sender?.name)?.sender?.name ?? null;
}

export async function listChats(core: Core, { search, failed }: ChatsQuery = {}): Promise<ChatInfo[]> {
  const { messages, chats } = core.store;
  const all = new Set([
    MAIN_CHAT,
    core.config.settings.default_chat,
    ...(await messages.chats()),
    ...(await chats.named()),
  ]);
  const mentioning = new Set(search ? await messages.chats(search) : all);
  const found: ChatInfo[] = [];
  for (const info of await presentEach(core, [...all], (chat) => getChat(core, chat))) {
    const isNamed = [info.chat, info.name, info.person].some((each) =>
      each?.toLowerCase().includes(search?.toLowerCase() ?? ''),
    );
    if (!isNamed && !mentioning.has(info.chat)) continue;
    if (!failed || (await messages.latest(info.chat, 1))[0]?.kind === 'alert') found.push(info);
  }
  return found;
}

export async function changeChat(core: Core, chat: Chat, patch: ChatPatch): Promise<ChatInfo> {
  const { settings } = core.config;
  const choice = { ...(await core.store.chats.get(chat)).settings, ...patch };
  if (patch.model && modelsFor(settings, choice)[0]?.name !== patch.model) {
    throw invalid(
      `No provider is set up for ${patch.model}. Run belfry init, or add it to fallback_models in config.yaml.`,
    );
  }
  await core.store.chats.change(chat, patch);
  return getChat(core, chat);
}

export async function streamingIn({ store }: Core, chat: Chat): Promise<Streaming> {
  const [running] = await store.turns.runningInChats(chat);
  const text = running && (await store.turns.find(running.id))?.streamed;
  return running && text ? { turn: running.id, text } : { turn: null, text: '' };
}

/** Ends its turn, heartbeat and goal, and forgets all that was said. What is promised for it still comes there. */
export async function removeChat(core: Core, chat: Chat): Promise<ChatInfo> {
  const { store } = core;
  const info = await getChat(core, chat);
  const own = (await store.background.running('command')).find(
    (work) => work.chat === chat && isId('message', work.root),
  );
  if (own) throw conflict(`A command of this chat is still running. Stop it first: /commands stop ${own.id}`);
  if (await store.heartbeats.findReadable(chat)) await changeHeartbeat(core, chat, 'clear');
  if (await store.goals.findReadable(chat)) await changeGoal(core, chat, { kind: 'clear' });
  for (let tries = 0; await isAtWork(core, chat); tries++) {
    if (tries === STOP_TRIES)
      throw conflict('This chat is still at work, so its messages were kept. Try again in a moment.');
    await stopTurn(core, chat);
    await delay(STOP_PAUSE_MS);
  }
  await store.atomically([chat], (inside) => eraseChat(inside, chat));
  return info;
}

async function isAtWork(core: Core, chat: Chat): Promise<boolean> {
  const { turns, deliveries } = core.store;
  const isReplying = (await deliveries.pending()).some(
    ({ id, target, error }) => target === chat && id.endsWith('.reply') && !error,
  );
  return (
    isReplying ||
    (await openInboxes(core, chat)).has(chat) ||
    (await turns.setAside()).some((turn) => turn.chat === chat)
  );
}
