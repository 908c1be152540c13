import { type SessionInfo, WebSocketManager, WebSocketShardEvents } from '@discordjs/ws';
import type { APIMessage, GatewayDispatchPayload, GatewayReadyDispatchData } from 'discord-api-types/v10';
import type { Config } from '../../config/config';
import { excerpt } from '../../domain/text';
import { labelOf, proxyFor } from '../../lib/proxy';
import { type Host, type Inbox, type Receiver, SendError } from '../adapter';
import { type Connection, keptOr, onceEach, reconnecting } from '../lib/connection';
import { Hearing } from '../lib/hearing';
import { CHECK_TOKEN, type DiscordApi, explainFailure, failedTo, snowflakeAt } from './api';
import { directChat, userIn } from './channel';
import { Dispatcher } from './dispatch';
import { discordSender } from './send';

const RECEIVING = 'receive Discord messages';
/** GUILDS, GUILD_MESSAGES and DIRECT_MESSAGES. None of them is privileged. */
const INTENTS = (1 << 0) | (1 << 9) | (1 << 12);
const PAGE = 100;
const STRING_OPTION = 3;

export function discordReceiver(api: DiscordApi, host: Host, inbox: Inbox): Receiver {
  const hearing = new Hearing(inbox, discordSender(api));
  const once = onceEach();
  let hasCommands = false;

  async function connect(connection: Connection): Promise<void> {
    const { state, inOrder, atOnce } = connection;
    // What was written before Belfry was ever there is not meant for it.
    const since = await keptOr(state, 'since', snowflakeAt(Date.now()));
    const placeIn = async (channel: string): Promise<bigint> => BigInt((await state.get(`place/${channel}`)) ?? since);
    let dispatcher: Dispatcher;
    let username = '';

    async function take(message: APIMessage, isDirect: boolean): Promise<void> {
      const { id, channel_id } = message;
      await once(connection, id, () => dispatcher.onMessage(message, isDirect));
      if (BigInt(id) > (await placeIn(channel_id))) await state.set(`place/${channel_id}`, id);
    }

    async function catchUp(channel: string, isDirect: boolean): Promise<void> {
      for (let full = true; full && !connection.signal.aborted; ) {
        const query = new URLSearchParams({ after: `${await placeIn(channel)}`, limit: `${PAGE}` });
        const page = (await api.rest.get(`/channels/${channel}/messages`, { query }).catch(unlessClosed)) as
          | APIMessage[]
          | undefined;
        for (const message of page?.sort((a, b) => Number(BigInt(a.id) - BigInt(b.id))) ?? [])
          await take(message, isDirect);
        full = page?.length === PAGE;
      }
    }

    /** A new session is told nothing of what was missed. One that is resumed is. */
    function onReady({ user, application }: GatewayReadyDispatchData): void {
      dispatcher = new Dispatcher(api, inbox, hearing, user.id);
      ({ username } = user);
      // Discord lists no direct messages for a bot, so those of everyone whom Belfry knows are opened.
      for (const chat of directChats(host.config))
        inOrder(async () => {
          const channel = await api.channelOf(chat).catch(unlessClosed);
          if (channel) await catchUp(channel, true);
        });
      if (hasCommands) return;
      api.rest.put(`/applications/${application.id}/commands`, { body: menuOf(inbox.commands) }).then(
        () => (hasCommands = true),
        (error: Error) =>
          inbox.log.warn(
            { error: error.message },
            "Could not set the bot's command menu; the commands work without it",
          ),
      );
    }

    function onDispatch(event: GatewayDispatchPayload): void {
      if (event.t === 'READY') onReady(event.d);
      if (event.t === 'READY' || event.t === 'RESUMED') connection.ready(username);
      else if (event.t === 'MESSAGE_CREATE') inOrder(() => take(event.d, !event.d.guild_id));
      else if (event.t === 'INTERACTION_CREATE') atOnce(dispatcher.onInteraction(event.d));
      else if (event.t === 'MESSAGE_UPDATE' && event.d.edited_timestamp)
        inOrder(() => dispatcher.onMessage(event.d, !event.d.guild_id, true));
      else if (event.t === 'GUILD_CREATE') {
        const { channels = [], threads = [] } = event.d;
        for (const { id, last_message_id: last } of [...channels, ...threads] as {
          id: string;
          last_message_id?: string;
        }[])
          inOrder(async () => last && BigInt(last) > (await placeIn(id)) && catchUp(id, false));
      }
    }

    let session: SessionInfo | null = null;
    const gateway = new WebSocketManager({
      token: api.token,
      intents: INTENTS,
      rest: api.rest.setToken(api.token),
      shardCount: 1,
      // The library's own store is shared by all connections of a process. It also reconnects after `destroy`, if that
      // comes between two of its tries, and an answer that never comes is the one way to keep it from that.
      retrieveSessionInfo: () => (connection.signal.aborted ? new Promise(() => {}) : session),
      updateSessionInfo(_shard, info) {
        session = info;
      },
    });
    assertDirect(host.config, (await gateway.fetchGatewayInformation()).url);
    gateway.on(WebSocketShardEvents.Dispatch, onDispatch);
    // It connects again by itself, and resumes where it can.
    gateway.on(WebSocketShardEvents.SocketError, (error) => connection.falter(error));
    // These are the closes after which it must not.
    gateway.on(WebSocketShardEvents.Error, ({ message }) =>
      connection.end(
        new SendError(`Could not ${RECEIVING}: ${message}. ${CHECK_TOKEN}`, { final: false, needsOwner: true }),
      ),
    );
    gateway.connect().catch(connection.end);
    await connection.ended;
    void Promise.resolve(gateway.destroy()).catch(() => {});
  }

  return reconnecting({ label: 'Discord', host, inbox, explain: (error) => explainFailure(error, RECEIVING) }, connect);
}

/** A channel that is closed to the bot has nothing to catch up on. */
const unlessClosed = (error: unknown): Promise<undefined> =>
  failedTo(RECEIVING)(error).catch((failure: SendError) => (failure.retry.final ? undefined : Promise.reject(failure)));

function directChats({ settings }: Config): Set<string> {
  const people = Object.values(settings.people).flatMap(({ ids }) => ids.filter(userIn));
  return new Set([...settings.discord.allowed_users.map(directChat), ...people]);
}

/** The library's socket can use no proxy, and to go round one in silence could give away what it should hide. */
function assertDirect({ variables }: Config, socketUrl: string): void {
  const url = new URL(socketUrl.replace(/^ws/, 'http'));
  const proxy = proxyFor(variables, url);
  if (!proxy) return;
  const message = `Discord's Gateway cannot be reached through ${labelOf(proxy)}. Add ${url.hostname.replace(/^gateway\./, '')} to NO_PROXY.`;
  throw new SendError(message, { final: false, needsOwner: true });
}

const menuOf = (commands: Inbox['commands']): object[] =>
  commands.map(({ name, description }) => ({
    name,
    description: excerpt(description, 100),
    options: [{ type: STRING_OPTION, name: 'text', description: 'What follows the command' }],
  }));
