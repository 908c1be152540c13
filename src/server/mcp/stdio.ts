import { Client, type FetchLike, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { BelfryError, messageOf } from '../../domain/errors';
import { version } from '../../lib/version';
import { createServer, failure } from './tools';

/** Throws if no Belfry is known to run. */
type Locate = () => { url: string; token?: string };

/**
 * Passes each call on to the `/mcp` of the running Belfry, which alone decides what is allowed. That is looked for anew
 * each time, since a client starts this once and keeps it through Belfry's stops and starts.
 */
export function relayStdio(locate: Locate): void {
  serveStdio(() =>
    createServer(async (name, args, signal) => {
      const client = new Client({ name: 'belfry mcp', version: version() });
      try {
        const { url, token } = locate();
        const requestInit = { headers: token ? { Authorization: `Bearer ${token}` } : undefined };
        const address = new URL(`${url.replace(/\/+$/, '')}/mcp`);
        await client.connect(new StreamableHTTPClientTransport(address, { requestInit, fetch: fetchFrom(url) }));
        const { content, isError } = await client.callTool({ name, arguments: args }, { signal });
        return { content, isError };
      } catch (error) {
        return failure(messageOf(error));
      } finally {
        await client.close();
      }
    }),
  );
}

/** Fails in Belfry's words, which name the fix, where the SDK would give a status or look for OAuth. */
const fetchFrom =
  (url: string): FetchLike =>
  async (address, init) => {
    const response = await fetch(address, init).catch((error: Error) => {
      const cause = messageOf(error.cause ?? error);
      throw new BelfryError('unavailable', `Belfry does not answer at ${url} (${cause}). Start it with: belfry up`);
    });
    if (response.ok || init?.method !== 'POST') return response;
    const body = (await response.json().catch(() => null)) as { error?: { message?: string } } | null;
    throw new Error(body?.error?.message ?? `${url} answered ${response.status}, and is not Belfry.`);
  };
