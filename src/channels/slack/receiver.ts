import { SocketModeClient } from '@slack/socket-mode';
import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { SECOND } from '../../domain/time/duration';
import { type Host, type Inbox, type Receiver, SendError } from '../adapter';
import { type Connection, keptOr, onceEach, reconnecting } from '../lib/connection';
import { Hearing } from '../lib/hearing';
import { clientOptions, explainFailure, failedTo, SILENT, tsOf } from './api';
import { Dispatcher, SlashCommand, Tap, threadKey } from './dispatch';
import { readChannel } from './history';
import { Message } from './message';
import { slackSender } from './send';

const RECEIVING = 'receive Slack messages';
/** Of each channel. Older threads are looked at only if their first message is among the channel's latest. */
const THREADS_CAUGHT_UP = 20;
const HELLO_MS = 30 * SECOND;

export const NO_APP_TOKEN = 'SLACK_APP_TOKEN is not set, so Belfry cannot hear Slack. Run: belfry init slack';

const Event = z.object({
  type: z.literal('message'),
  message: z.unknown().optional(),
  channel: z.string(),
  subtype: z.string().optional(),
});

interface Envelope {
  type: string;
  body: { event?: unknown };
  ack(response?: object): Promise<void>;
}

export function slackReceiver(api: WebClient, host: Host, inbox: Inbox): Receiver {
  const hearing = new Hearing(inbox, slackSender(api));
  const once = onceEach();

  async function connect(connection: Connection): Promise<void> {
    const { state, inOrder, atOnce } = connection;
    const appToken = host.config.variables.SLACK_APP_TOKEN;
    if (!appToken) throw new SendError(NO_APP_TOKEN, { final: false, needsOwner: true });
    // What was written before Belfry was ever there is not meant for it.
    const since = await keptOr(state, 'since', tsOf(Date.now()));
    const { user_id: bot = '', user: username = '' } = await api.auth.test();
    const dispatcher = new Dispatcher(api, inbox, hearing, state, bot);

    const placeIn = async (channel: string): Promise<string> => (await state.get(`place/${channel}`)) ?? since;
    async function take(channel: string, message: Message): Promise<void> {
      await once(connection, `${channel} ${message.ts}`, () => dispatcher.onMessage(channel, message));
      if (message.ts > (await placeIn(channel))) await state.set(`place/${channel}`, message.ts);
    }

    const caughtUp = new Set<string>();
    async function catchUp(): Promise<void> {
      for (const channel of await channelsOf(api).catch(failedTo(RECEIVING))) {
        if (caughtUp.has(channel) || connection.signal.aborted) continue;
        const threads = await state.keys(threadKey(channel), THREADS_CAUGHT_UP);
        const missed = await readChannel(api, channel, await placeIn(channel), threads)
          .catch(failedTo(RECEIVING))
          .catch((error: SendError) => (error.retry.final ? [] : Promise.reject(error)));
        for (const message of missed) await take(channel, message);
        caughtUp.add(channel);
      }
    }

    function onEvent(event: unknown): void {
      const { channel, subtype, message: changed } = Event.safeParse(event).data ?? {};
      const isEdit = subtype === 'message_changed';
      const message = Message.safeParse(isEdit ? changed : event).data;
      if (!channel || !message) return;
      if (!isEdit) inOrder(() => take(channel, message));
      else if (message.edited) inOrder(() => dispatcher.onMessage(channel, message, true));
    }

    /** A message is in Slack's history, and is confirmed at once. A tap or a command is not, and so only once it is safe. */
    function onEnvelope({ type, body, ack }: Envelope): void {
      const confirm = (response?: object): void => void ack(response).catch(() => {});
      const tap = type === 'interactive' && Tap.safeParse(body).data;
      const command = type === 'slash_commands' && SlashCommand.safeParse(body).data;
      if (type === 'events_api') onEvent(body.event);
      if (command) atOnce(async () => confirm({ text: await dispatcher.onCommand(command) }));
      else if (tap) atOnce(() => dispatcher.onTap(tap).then(() => confirm()));
      else confirm();
    }

    const socket = new SocketModeClient({
      appToken,
      autoReconnectEnabled: false,
      logger: SILENT,
      clientPingTimeout: 15 * SECOND,
      clientOptions: clientOptions(host.config),
    });
    socket.on('slack_event', onEnvelope);
    socket.on('connected', () => {
      clearTimeout(unanswered);
      connection.ready(username);
      inOrder(catchUp);
    });
    socket.on('error', connection.end);
    // Slack itself ends a connection every few hours.
    socket.on('disconnected', () => setImmediate(connection.end));
    const unanswered = setTimeout(() => connection.end(new Error('its socket sent no hello')), HELLO_MS);
    const starting = socket.start().catch((error: unknown) => connection.end(error ?? new Error('its socket closed')));
    await connection.ended;
    clearTimeout(unanswered);
    void socket.disconnect();
    // Its WebSocket may not have existed yet.
    void starting.then(() => socket.disconnect());
  }

  return reconnecting({ label: 'Slack', host, inbox, explain: (error) => explainFailure(error, RECEIVING) }, connect);
}

/** Those that the bot is in, direct messages included. */
async function channelsOf(api: WebClient): Promise<string[]> {
  const ids: string[] = [];
  let cursor: string | undefined;
  do {
    const types = 'im,mpim,public_channel,private_channel';
    const page = await api.users.conversations({ types, cursor, exclude_archived: true, limit: 200 });
    ids.push(...(page.channels ?? []).flatMap(({ id }) => id ?? []));
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return ids;
}
