import type { Actor } from '../domain/agent/turn';
import { type Chat, can, isLocalChat, roomOf, sharedRoomOf } from '../domain/chats/chat-address';
import type { Incoming } from '../domain/chats/message';
import { isForward, mediaOf, type Part, quoteOf, withoutFiles, wordsOf } from '../domain/chats/parts';
import { areClose, delayedSince } from '../domain/chats/sends';
import type { Content } from '../domain/deliveries/delivery';
import { buttonNamed, CHOOSE, readButton } from '../domain/deliveries/question';
import { forbidden, isRefusal } from '../domain/errors';
import { readReminderReply } from '../domain/follow-ups/reminder-words';
import { clockFor, type Speaker, speakerOf } from '../domain/people/people';
import { SECOND } from '../domain/time/duration';
import { messageIdOf, recordMessage, sendMessage, tellChat } from '../services/chats/chats';
import type { Gateway } from '../services/core';
import { answerTap } from '../services/follow-ups/answers';
import { scheduledAs } from '../services/follow-ups/reminders';
import { runCommand } from './commands';
import type { CommandCall } from './commands/command';
import { LACKS_TEXT } from './commands/remind';

const COMMAND = /^\/(\w+)(?:\s+([\s\S]*))?$/;
const LONGEST_LABEL = 30;
const FORWARD_WAIT_MS = 2000;
const INTERRUPTED = 'Belfry was interrupted during this command, so it may have taken effect already.';

function identify({ config }: Gateway, sender: string): Speaker {
  const speaker = speakerOf(sender, config.settings);
  if (speaker) return speaker;
  throw forbidden(`${sender} may not use this bot. Ask its owner for an invitation.`);
}

/** A program has none: it only talks to the agent. */
function actorOf({ role, person }: Speaker, chat?: Chat, said_at?: number): Actor | undefined {
  if (role === 'owner') return { by: 'owner', chat, person, said_at };
  return role === 'member' && person ? { by: 'member', chat: chat ?? '', person, said_at } : undefined;
}

/** The one way in for what users write, in every channel. Gives the message's id once it is durable. */
export async function receiveMessage(gateway: Gateway, given: Incoming): Promise<string> {
  const speaker = identify(gateway, given.sender.id);
  const { chat, sender } = given;
  const parts = speaker.role === 'owner' ? given.parts : withoutFiles(given.parts);
  const incoming = { ...given, parts, sender: { id: sender.id, name: sender.name, ...speaker } };
  const original = incoming.edits && messageIdOf({ chat, id: incoming.edits });
  const versions = original ? await gateway.store.messages.versionsOf(original) : [];
  const edited = versions.findLast(({ id }) => id !== messageIdOf(incoming));
  // A channel also reports changes that nobody made, such as a link's preview.
  if (edited && ownText(edited.parts) === ownText(parts)) return edited.id;
  const asked = await commandIn(gateway, incoming, speaker);
  if (!asked) return sendMessage(gateway, incoming, edited);

  // Commands bypass the chat's inbox, so they answer while a turn runs.
  const id = await recordMessage(gateway, incoming, 'command');
  const earlier = await gateway.store.deliveries.find(`${id}.reply`);
  const actor = actorOf(speaker, chat, delayedSince(Date.parse(incoming.sent_at)));
  const [editedName, editedArgs = ''] = typedIn(edited?.parts ?? []);
  const edit = editedName === asked.name ? { keys: versions.map((each) => each.id), args: editedArgs } : undefined;
  const call = { chat, key: id, sender: sender.id, actor, edit, ...asked };
  const text = earlier?.content.text ?? (await replyTo(gateway, call));
  const content = { kind: 'command', text, plain: true, reply_to: id } as const;
  if (asked.completes && (await replaceHeldReply(gateway, asked.completes, content))) return id;
  const awaitsForward = incoming.split && text.startsWith(LACKS_TEXT);
  await tellChat(gateway, `${id}.reply`, chat, content, awaitsForward ? FORWARD_WAIT_MS : undefined);
  return id;
}

/** One send gets one answer, if the first has not begun to go out. */
async function replaceHeldReply({ store }: Gateway, command: string, content: Content): Promise<boolean> {
  const held = await store.deliveries.find(`${command}.reply`);
  if (held?.content.reply_to === content.reply_to) return true;
  const isHeld =
    held?.content.text.startsWith(LACKS_TEXT) && Date.now() - Date.parse(held.created_at) < FORWARD_WAIT_MS / 2;
  if (!held || !isHeld) return false;
  await store.deliveries.finalise(held.id, content, false);
  return true;
}

const ownText = (parts: Part[]): string => wordsOf(parts.filter(({ kind }) => kind === 'text'));

type Call = Omit<CommandCall, 'isRetry' | 'actor'> & { name: string; sender: string; actor?: Actor; isReply?: boolean };

/** A retried command may fail because its first try took effect, so its error says that it was interrupted. */
async function replyTo(gateway: Gateway, { name, sender, actor, isReply, ...call }: Call): Promise<string> {
  if (!actor) return "Chat commands need the owner's token, or one with the scope admin.";
  if (name === CHOOSE && (isReply || !can(call.chat, 'buttons')))
    return receiveTap(gateway, { ...call, sender, data: call.args });
  const isRetry = !(await gateway.store.attempts.isFirst(`${call.key}/command`));
  return runCommand(gateway, name, { ...call, actor, isRetry }).catch((error: unknown) =>
    isRetry ? `${INTERRUPTED}\n${asReply(error)}` : asReply(error),
  );
}

/** A forward is no command, whatever it says. */
function typedIn(parts: Part[]): [name?: string, args?: string] {
  if (isForward(parts) || mediaOf(parts).length > 0) return [];
  const [, name, args] = COMMAND.exec(wordsOf(parts).trim()) ?? [];
  return [name?.toLowerCase(), args];
}

/** `completes` is the command that lacked this message. */
type Asked = Pick<Call, 'name' | 'args' | 'quoted' | 'isReply'> & { completes?: string };

/** Beside what is typed as one, a reply to a question or to a reminder stands for a command. */
async function commandIn(gateway: Gateway, incoming: Incoming, speaker: Speaker): Promise<Asked | undefined> {
  const { chat, parts } = incoming;
  if (isForward(parts)) return remindOfForward(gateway, incoming);
  const quote = quoteOf(parts);
  const [name, args = ''] = typedIn(parts);
  if (name) return { name, args, quoted: quote && wordsOf(quote.parts) };
  if (mediaOf(parts).length > 0) return undefined;
  const receipt = quote?.origin.receipt;
  if (!receipt) return quote ? undefined : buttonAbove(gateway, incoming);
  const text = wordsOf(parts);
  // A mail goes on with a greeting and a name.
  const [opening = ''] = can(chat, 'replies') ? text.trim().split('\n') : [text];
  // A reply can open a thread under a message of the room.
  const { deliveries } = gateway.store;
  const sent = (await deliveries.sentAs(chat, receipt)) ?? (await deliveries.sentAs(roomOf(chat), receipt));
  const { kind, prompt = '' } = sent?.content ?? {};
  const asked = kind === 'prompt' ? (await gateway.store.questions.find(prompt))?.question : undefined;
  const button = asked && buttonNamed(asked, opening, { takesYes: true });
  if (button) return { name: CHOOSE, args: button, isReply: true };
  const question = speaker.role === 'owner' && (await gateway.store.questions.sentAs(sent?.target ?? chat, receipt));
  if (question) return { name: 'answer', args: `${question} ${text}` };
  const clock = clockFor(gateway.config.settings, speaker.person, Date.now());
  const reply = kind === 'reminder' && readReminderReply(opening, clock);
  return reply ? { name: 'followups', args: `${reply.choice} ${prompt} ${reply.when ?? ''}` } : undefined;
}

/** In a private chat, a button's label right under an open question is a reply to it. The app has its buttons at hand. */
async function buttonAbove({ store }: Gateway, incoming: Incoming): Promise<Asked | undefined> {
  const { chat, parts, sent_at } = incoming;
  const text = wordsOf(parts);
  if (text.length > LONGEST_LABEL || isLocalChat(chat) || sharedRoomOf(chat) || incoming.edits) return undefined;
  const id = messageIdOf(incoming);
  // A channel's clock has whole seconds.
  const above = (await store.deliveries.newestTo(chat, 5)).find(
    ({ source, content, created_at }) =>
      source !== id && !content.replaces && !content.spoken && Date.parse(created_at) < Date.parse(sent_at) + SECOND,
  );
  const shown = above?.status === 'delivered' && above.content.prompt;
  const question = shown && (await store.questions.find(shown))?.question;
  const button = question && buttonNamed(question, text);
  if (!button) return undefined;
  // One that is handed over again has closed the question itself.
  const isTaken = (await store.messages.has(id)) && (await store.messages.get(id)).kind === 'command';
  return !question.outcome || isTaken ? { name: CHOOSE, args: button, isReply: true } : undefined;
}

/** "/remind tomorrow" as the comment on a forward has no text. The forward is that text, whether it comes with it or after it. */
async function remindOfForward(gateway: Gateway, incoming: Incoming): Promise<Asked | undefined> {
  const quoted = ownText(incoming.parts.flatMap((part): Part[] => (part.kind === 'forward' ? part.parts : [])));
  if (!quoted) return undefined;
  const [own, ownArgs = ''] = typedIn(incoming.parts.filter(({ kind }) => kind === 'text'));
  if (own === 'remind') return { name: own, args: ownArgs, quoted };
  const last = await gateway.store.messages.lastBefore(incoming, messageIdOf(incoming));
  const [name, args = ''] = typedIn(last && areClose(last, incoming) ? last.parts : []);
  if (!last || name !== 'remind' || (await scheduledAs(gateway, last.id))) return undefined;
  return { name, args, quoted, completes: last.id };
}

function asReply(error: unknown): string {
  if (isRefusal(error)) return error.message;
  throw error;
}

/** Gives the toast to show. */
export async function receiveTap(
  gateway: Gateway,
  given: { sender: string; chat?: Chat; data: string },
): Promise<string> {
  const actor = actorOf(identify(gateway, given.sender), given.chat);
  const tap = readButton(given.data);
  if (!tap || !actor) return 'That button is not one of mine.';
  return answerTap(gateway, tap, actor).then(({ message }) => message, asReply);
}
