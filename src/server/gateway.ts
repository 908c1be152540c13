import { once, setMaxListeners } from 'node:events';
import type { Server } from 'node:http';
import { serve } from '@hono/node-server';
import { speakerOf } from '../domain/people/people';
import { moveChat } from '../services/chats/move-chat';
import type { Core, Gateway } from '../services/core';
import { join } from '../services/people/people';
import { checkHealth, pingWhileHealthy } from '../services/status/health';
import { createApp } from './app';
import { commandsOf } from './commands';
import { receiveMessage, receiveTap } from './inbound';
import { channelReceivers } from './receivers';

interface RunningGateway {
  url: string;
  stop(): Promise<void>;
}

/** All that faces the outside: the HTTP API, and the channels' messages. */
export async function startGateway(
  core: Core,
  workerHere?: () => boolean,
  port = core.config.settings.http.port,
): Promise<RunningGateway> {
  const { host } = core.config.settings.http;
  const channels = channelReceivers(core, {
    message: async (message) => void (await receiveMessage(gateway, message)),
    tap: (tap) => receiveTap(gateway, tap),
    knows: (sender) => speakerOf(sender, core.config.settings) !== undefined,
    join: (message) => join(core, message),
    moved: (from, to) => moveChat(core, from, to),
    commands: commandsOf(core),
  });
  const gateway: Gateway = {
    ...core,
    get upSinceMs(): number {
      return core.upSinceMs;
    },
    health: () => checkHealth(core, workerHere),
    channels,
  };

  const server = serve({
    // With Node's 5 s, a gateway that stalls for that long resets the requests that came meanwhile.
    serverOptions: { keepAliveTimeout: 65_000 },
    fetch: createApp(gateway).fetch,
    hostname: host,
    port,
  }) as Server;
  await once(server, 'listening');
  const stopping = new AbortController();
  // Each channel listens, and plugins add channels.
  setMaxListeners(0, stopping.signal);
  const receiving = channels.run(stopping.signal);
  const pinging = pingWhileHealthy(gateway, stopping.signal);
  return {
    url: `http://${reachable(host)}:${port}`,
    async stop(): Promise<void> {
      stopping.abort();
      server.close();
      server.closeAllConnections();
      await Promise.all([receiving, pinging]);
    },
  };
}

function reachable(host: string): string {
  if (host === '0.0.0.0' || host === '::') return '127.0.0.1';
  return host.includes(':') ? `[${host}]` : host;
}
