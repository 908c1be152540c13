// Makes channels like any other of what plugins offer: their own channels, and their handlers of events.
import { z } from 'zod';
import type { Incoming } from '../domain/chats/message';
import { type Part, textPart } from '../domain/chats/parts';
import { isRefusal, messageOf } from '../domain/errors';
import { text } from '../domain/fields';
import { digest } from '../domain/ids';
import type { CallPlugin } from '../domain/plugins/calls';
import type { Manifest } from '../domain/plugins/plugin';
import { check, listProblems } from '../domain/validate';
import { type Adapter, type Inbox, type OpenChannel, type Outgoing, SendError } from './adapter';
import { Hearing } from './lib/hearing';
import { NOTHING_TO_SEND, readAttachment } from './lib/sending';
import { toPlain } from './lib/spans';
import { spansOf, split } from './lib/split';
import { addressesOf } from './plugin-addresses';
import { webhook } from './webhook/channel';

type Declared = NonNullable<Manifest['channel']>;

const Id = text(200);
const Heard = z.strictObject({
  id: Id,
  chat: Id,
  sender: Id,
  sent_at: z.iso.datetime({ offset: true }),
  text: z.string().optional(),
  files: z.array(z.strictObject({ id: text(2000), name: text(255), media_type: Id.optional() })).default([]),
});
const Tap = z.strictObject({ sender: Id, chat: Id.optional(), data: Id });

function failed(error: unknown): never {
  throw new SendError(messageOf(error), { final: isRefusal(error) });
}

/** A plugin's mistake is no refusal to tell the chat of. */
function read<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const checked = check(schema, given);
  if (checked.ok) return checked.value;
  throw new Error(`inbox: ${listProblems(checked.problems.map((problem) => problem.text))}`);
}

export function pluginChannel(name: string, declared: Declared, call: CallPlugin): OpenChannel {
  const { label, abilities, limits, edits, receives } = declared;
  const privateIds = declared.private && new RegExp(declared.private.source, declared.private.flags);
  const idIn = (address: string): string => address.slice(name.length + 1);

  const sender: Pick<Adapter, 'send'> = {
    async send(message, progress) {
      const { id, target, title, buttons } = message;
      const format = abilities.includes('markdown') ? message.format : 'plain';
      const texts = await textsOf(message, declared);
      for (const [index, text] of texts.entries()) {
        if (index < progress.receipts.length) continue;
        const isLast = index === texts.length - 1;
        const files = isLast ? await Promise.all(message.files.map((path) => readAttachment(path, channel))) : [];
        const input = { chat: idIn(target), title, text, format, files, buttons: isLast ? buttons : [] };
        const key = digest(`${id}/${index}`).slice(0, 32);
        await progress.record(String(await call({ to: 'send', input, key }).catch(failed)));
      }
    },
  };

  const edit: Adapter['edit'] = async (target, id, text, buttons = []) =>
    void (await call({ to: 'edit', input: { chat: idIn(target), id, text, buttons } }).catch(failed));

  const receive: Adapter['receive'] = (inbox) => ({
    async run(signal) {
      await call({ to: 'receive' }, { signal, lend: inboxFor(name, inbox, sender) }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    },
  });

  const download: Adapter['download'] = async (input, signal) =>
    (await call({ to: 'download', input }, { signal })) as Uint8Array;

  const channel: OpenChannel = {
    scheme: name,
    label,
    kind: receives ? 'chat' : 'notification',
    address: addressesOf(name),
    abilities: [...abilities.filter((ability) => ability !== 'markdown'), ...(edits ? (['edits'] as const) : [])],
    limits,
    settings: {},
    // `search` keeps no place in a pattern that has the flag g.
    audience: (address) => (privateIds && idIn(address).search(privateIds) >= 0 ? 'private' : 'shared'),
    open: () => ({
      ...sender,
      ...(edits && { edit }),
      ...(receives && { receive }),
      ...(receives && abilities.includes('files') && { download }),
    }),
  };
  return channel;
}

/** The same message always gives the same texts, so a retry can skip those that are out. */
async function textsOf({ text, format, files }: Outgoing, declared: Declared): Promise<string[]> {
  const spans = await spansOf(text, declared.abilities.includes('markdown') ? 'plain' : format);
  const length = declared.limits?.textLength ?? Number.MAX_SAFE_INTEGER;
  const texts = split(spans, length, () => true).map(toPlain);
  if (texts.length > 0) return declared.receives ? texts : texts.slice(0, 1);
  if (files.length > 0) return [''];
  throw new SendError(NOTHING_TO_SEND, { final: true });
}

/** Adds the scheme to the plugin's ids, so that it can speak only for its own chats and users. */
function inboxFor(
  name: string,
  inbox: Inbox,
  sender: Pick<Adapter, 'send'>,
): Record<string, (given: unknown) => unknown> {
  const hearing = new Hearing(inbox, sender);
  const own = (id: string): string => `${name}:${id}`;
  return {
    message(given) {
      const { id, text, files, ...from } = read(Heard, given);
      const parts: Part[] = [
        ...(text?.trim() ? [textPart(text)] : []),
        ...files.map(({ id: remote_id, ...file }): Part => ({ kind: 'file', remote_id, ...file })),
      ];
      const [chat, user] = [own(from.chat), own(from.sender)];
      const sent_at = new Date(from.sent_at).toISOString();
      const incoming: Incoming = { id, chat, sender: { id: user }, sent_at, parts };
      return hearing.from({ sender: user, chat }, parts.length > 0 ? incoming : undefined);
    },
    tap(given) {
      const { sender: user, chat, data } = read(Tap, given);
      return hearing.tap({ sender: own(user), chat: chat && own(chat), data });
    },
  };
}

export interface Listener {
  name: string;
  events: string[];
  /** Absent while it is not loaded. */
  call?: CallPlugin;
  /** Why it is not loaded. */
  problem?: string;
  isGone?: boolean;
}

/** An event for a plugin is a delivery to `plugin:<name>`, and so is stored and tried again as a webhook's is. */
export function eventChannel(listeners: Listener[]): OpenChannel {
  const addressOf = ({ name }: Listener): string => `plugin:${name}`;
  const at = (address: string): Listener | undefined => listeners.find((each) => addressOf(each) === address);
  return {
    scheme: 'plugin',
    label: 'Plugins',
    kind: 'event',
    address: { pattern: new RegExp(`^(${listeners.map(addressOf).join('|')})$`), forms: ['plugin:<name>'] },
    abilities: ['files'],
    settings: {},
    whyUnreachable: (address) => at(address)?.problem,
    isGone: (address) => at(address)?.isGone ?? false,
    subscribers: (type) => listeners.filter(({ events, isGone }) => !isGone && events.includes(type)).map(addressOf),
    retryDelaysMs: webhook.retryDelaysMs,
    open: () => ({
      async send({ id, target, event }, progress) {
        if (progress.receipts.length > 0) return;
        const { type } = event as { type: string };
        const { events = [], call } = at(target) ?? {};
        if (!call || !events.includes(type))
          throw new SendError(`${target} has no handler for ${type}.`, { final: true });
        const key = digest(id).slice(0, 32);
        await call({ to: 'event', name: type, input: event, key }).catch((error: unknown) => {
          throw new SendError(messageOf(error), { final: false });
        });
        await progress.record(key);
      },
    }),
  };
}
