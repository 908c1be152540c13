import { inherit, NO_MODEL, type Turn } from '../../domain/agent/turn';
import { NOTHING_INHERITED } from '../../domain/chats/chat';
import { type Chat, isChat } from '../../domain/chats/chat-address';
import {
  type Announcement,
  type Incoming,
  isOwnersWords,
  type KnownSender,
  MAX_WAITING_MESSAGES,
} from '../../domain/chats/message';
import { mediaOf, type Part, pendingMedia } from '../../domain/chats/parts';
import { areOneSend, mayGoOn } from '../../domain/chats/sends';
import { type Content, type Delivery, NOWHERE, takesEvents } from '../../domain/deliveries/delivery';
import { BelfryError, invalid } from '../../domain/errors';
import { deriveId, digest } from '../../domain/ids';
import { modelsFor } from '../../domain/models/model-choice';
import { resolveTarget } from '../../domain/people/people';
import { HOUR } from '../../domain/time/duration';
import { PRIORITY, workflowId } from '../../domain/workflows/ids';
import { type InboxItem, type MessageItem, messageSignal, stopUpdate } from '../../domain/workflows/messages';
import type { StoredMessage } from '../../store/chats/messages';
import { presentDelivery } from '../../store/deliveries/deliveries';
import { signalWithStart, startOnce, update } from '../../temporal/calls';
import type { Core } from '../core';
import { deliveryStart, tellOnce } from '../deliveries/deliveries';
import { assertReachable } from '../deliveries/targets';

export const messageIdOf = ({ chat, id }: Pick<Incoming, 'chat' | 'id'>): string =>
  deriveId('message', `${chat}/${id}`);

/** Stores what the user wrote, and gives its id. */
export async function recordMessage(
  { store }: Pick<Core, 'store'>,
  incoming: Incoming,
  kind: 'message' | 'command',
  follows?: string | null,
): Promise<string> {
  const id = messageIdOf(incoming);
  const { settings } = await store.chats.get(incoming.chat);
  const edits = incoming.edits && messageIdOf({ ...incoming, id: incoming.edits });
  await store.messages.addIncoming({ ...incoming, id }, kind, settings.memory !== 'on', { follows, edits });
  return id;
}

/**
 * Returns once the chat's workflow has the message. One that is handed over twice is answered once. `edited` is the
 * version before it.
 */
export async function sendMessage(core: Core, incoming: Incoming, edited?: StoredMessage): Promise<string> {
  await assertInboxHasRoom(core, incoming);
  const id = messageIdOf(incoming);
  const last = incoming.split && (await core.store.messages.lastBefore(incoming, id));
  const earlier = edited ?? (last && areOneSend(last, incoming) ? last : undefined);
  const replaces = earlier && (await takeOver(core, incoming, earlier)) ? earlier.id : undefined;
  if (!replaces) await recordMessage(core, edited ? withoutFilesOf(edited, incoming) : incoming, 'message');
  if (await core.store.turns.find(id)) return id;
  const parts = earlier ? (await core.store.messages.sendOf(id)).flatMap((each) => each.parts) : incoming.parts;
  const item = itemOf(core, { ...incoming, id, awaitsFile: pendingMedia(parts).length > 0 });
  await enqueue(core, incoming.chat, { ...item, replaces, goes_on: mayGoOn(incoming) || undefined });
  return id;
}

/** Unless the model has acted on the earlier message, its turn ends without a trace, and the later one answers for it. */
function takeOver({ store }: Core, later: Incoming, earlier: StoredMessage): Promise<boolean> {
  const { id, chat, kind, follows } = earlier;
  return store.atomically([id], async (inside) => {
    const { turns, transcripts, messages } = inside;
    const turn = await turns.find(id);
    const isUntouched = turn
      ? turn.status === 'running' && (await transcripts.ofTurn(id)).length <= 1
      : (await messages.get(id)).unanswered;
    if (kind !== 'message' || !isUntouched || (await messages.has(messageIdOf(later)))) return false;
    const { transcript } = await inside.chats.get(chat);
    await turns.add({
      id,
      kind: 'chat',
      transcript,
      chat,
      source: id,
      job_id: null,
      rights: inherit(NOTHING_INHERITED),
    });
    await turns.end(id, 'stopped');
    await transcripts.forget(id);
    await recordMessage({ store: inside }, later, 'message', later.edits ? follows : id);
    return true;
  });
}

/** An edit of a caption comes with its file again, which the agent has had. */
function withoutFilesOf(edited: StoredMessage, incoming: Incoming): Incoming {
  const known = mediaOf(edited.parts).map(({ name }) => name);
  const parts = incoming.parts.filter((part) => !('name' in part && known.includes(part.name)));
  return parts.length > 0 ? { ...incoming, parts } : incoming;
}

function itemOf(
  core: Core,
  message: { id: string; sender: KnownSender | null; parts: Part[]; awaitsFile: boolean },
): MessageItem {
  const { id, awaitsFile } = message;
  return { id, guest: !isOwnersWords(message) || undefined, file_queue: awaitsFile ? core.hostQueue : undefined };
}

/** Only the last hour counts, so that messages which a terminated workflow lost cannot close a chat for good. */
async function assertInboxHasRoom({ store: { messages } }: Core, incoming: Incoming): Promise<void> {
  const since = new Date(Date.now() - HOUR).toISOString();
  const isFull = await messages.areWaiting(incoming.chat, MAX_WAITING_MESSAGES, since);
  if (!isFull || (await messages.has(messageIdOf(incoming)))) return;
  throw new BelfryError(
    'rate_limited',
    `${MAX_WAITING_MESSAGES} messages are already waiting in this chat, so this one was not taken. Send it again later.`,
  );
}

/** Puts an item in the chat's inbox. A workflow that has to be started first takes up what an earlier one left open. */
export async function enqueue(core: Core, chat: Chat, item: InboxItem): Promise<void> {
  const start = {
    type: 'chat' as const,
    workflowId: workflowId.chat(chat),
    staticSummary: `Chat ${chat}`,
    priority: PRIORITY.first,
  };
  const waiting = (await openInboxes(core, chat)).get(chat) ?? [];
  const inbox = { waiting, recent: waiting.filter((each) => !('asked' in each)).map(({ id }) => id) };
  await signalWithStart(core, { ...start, args: [{ chat, inbox }] }, messageSignal, item);
}

export const itemOfTurn = ({ id, kind }: Pick<Turn, 'id' | 'kind'>): InboxItem =>
  kind === 'chat' ? { id } : { id, asked: { by: kind === 'beat' ? 'heartbeat' : 'goal' } };

/** Rebuilds each chat's inbox from the store: its running turn, then its unanswered messages. */
export async function openInboxes(core: Core, only?: Chat): Promise<Map<Chat, InboxItem[]>> {
  const { store } = core;
  const inboxes = new Map<Chat, Map<string, InboxItem>>();
  const add = (chat: Chat, item: InboxItem): unknown =>
    inboxes.set(chat, (inboxes.get(chat) ?? new Map()).set(item.id, item));
  for (const turn of await store.turns.runningInChats(only)) add(turn.chat, itemOfTurn(turn));
  for (const message of await store.messages.unanswered(only)) add(message.chat, itemOf(core, message));
  return new Map([...inboxes].map(([chat, items]) => [chat, [...items.values()]]));
}

/** Refuses work for a chat that is unreachable or has no model now, since a later failure might go unseen. */
export async function assertCanWork({ config, store }: Core, chat: Chat): Promise<void> {
  assertReachable(config, [chat]);
  if (modelsFor(config.settings, (await store.chats.get(chat)).settings).length === 0) throw invalid(NO_MODEL);
}

/** Says something in a chat, durably, without a turn. The same id says it once. */
export async function tellChat(
  core: Core,
  id: string,
  chat: Chat,
  content: Content,
  startDelay?: number,
): Promise<void> {
  await core.store.deliveries.add({ id, source: content.reply_to ?? id, target: chat, content });
  await startOnce(core, { ...deliveryStart({ id, target: chat }), startDelay });
}

/** Sends a text now, durably. The same key sends it once. */
export async function announce(core: Core, { text, chat }: Announcement, key: string): Promise<Delivery> {
  const { settings } = core.config;
  const target = resolveTarget(chat ?? settings.default_chat, settings);
  if (target === NOWHERE || takesEvents(target)) throw invalid('chat: expected a chat, person:<name> or desktop.');
  assertReachable(core.config, [target]);
  const id = deriveId('message', `sent/${key}`);
  const notice = isChat(target) ? { about: 'a message sent through the API', text } : undefined;
  await tellOnce(core, {
    id,
    source: id,
    target,
    content: { kind: 'result', title: 'Message', text, plain: true, notice },
  });
  return presentDelivery(await core.store.deliveries.get(id));
}

/**
 * Stops the running turn, and those that wait for an agent: of one member, or all. A turn that has answered, and only
 * waits for a command, is left alone. Returns whether there was any.
 */
export async function stopTurn(core: Core, chat: Chat, member?: string): Promise<boolean> {
  const wasRunning = (await update(core, workflowId.chat(chat), stopUpdate))?.result ?? false;
  const agents = await core.store.background.running('sub_agent', 'agent_call');
  const waiting = (await core.store.turns.setAside()).filter(
    ({ id, kind, chat: its, rights }) =>
      its === chat &&
      (!member || rights.member === member) &&
      (kind !== 'chat' || agents.some(({ turn }) => turn === id)),
  );
  for (const turn of waiting) await enqueue(core, chat, { ...itemOfTurn(turn), waited: 'stop' });
  return wasRunning || waiting.length > 0;
}

/** Stops one message's turn, and no other work: a turn that waits for sub-agents is not in the way. */
export async function interrupt(core: Core, chat: Chat, message: string): Promise<void> {
  const [next] = (await openInboxes(core, chat)).get(chat) ?? [];
  if (next?.id === message) await update(core, workflowId.chat(chat), stopUpdate);
}

/** Gives the chat an empty transcript. Its settings, follow-ups and untold notices stay. */
export async function resetChat(core: Core, chat: Chat, key: string): Promise<void> {
  await stopTurn(core, chat);
  await core.store.chats.change(chat, {}, `chat/${chat}/${digest(key).slice(0, 10)}`);
}
