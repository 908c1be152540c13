import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { API_TOKEN, startBelfry } from '../support/belfry';
import { startSite } from '../support/site';
import { until } from '../support/waiting';

export const HEAP_MB = 256;
export const HOOK_SECRET = 'hook-secret-0123456789';
const headers = { Authorization: `Bearer ${API_TOKEN}` };

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** One Belfry with a capped heap and the default limits, and a site for it to fetch. */
export async function startRig() {
  const site = await startSite();
  const belfry = await startBelfry({
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}`, DOOR_SECRET: HOOK_SECRET },
    settings: {
      cron: { min_interval: undefined },
      a2a: { enabled: true },
      hooks: { door: { secret_env: 'DOOR_SECRET' } },
      tools: { allowed_hosts: [site.host] },
      approvals: { allow: ['exact:yes | head -c 5000000'] },
    },
  });
  const readers: Response[] = [];
  return {
    belfry,
    site,
    close: () => Promise.all([belfry.close(), site.close()]),

    /** Sends the first megabyte, and a byte, of a body that gives no length and never ends. */
    upload: (path: string, bytes = 1_000_001) =>
      new Promise<string>((resolve, reject) => {
        const sending = request(belfry.url + path, { method: 'POST', headers }, async (response) =>
          resolve(`${response.statusCode} ${await text(response)}`),
        );
        sending.on('error', reject).write(Buffer.alloc(bytes, ' '));
      }),

    async follow() {
      const response = await fetch(`${belfry.url}/api/v1/events`, { headers });
      if (response.ok) readers.push(response);
      return response;
    },
    unfollow: () => Promise.all(readers.splice(0).map(({ body }) => body.cancel())),

    /** Follows the events, and reads none until it is resumed. That fails unless they then come to an end. */
    async stalledReader() {
      const [response] = await once(request(`${belfry.url}/api/v1/events`, { headers }).end(), 'response');
      response.on('error', () => {});
      return { resume: () => until(() => response.resume().destroyed).then(() => 'dropped') };
    },

    /** Stores messages as the gateway does while no worker takes them. */
    fillInbox: (chat: string, count: number) =>
      belfry.sql(
        `with recursive n(i) as (select 1 union all select i + 1 from n where i < ?)
         insert into messages (id, chat, role, kind, text, format, files, file, read, private, created_at)
         select ? || i, ?, 'user', 'message', 'a', 'plain', '[]', 'null', 1, 0, ? from n`,
        count,
        chat,
        chat,
        new Date().toISOString(),
      ),
  };
}
