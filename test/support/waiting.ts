import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

/** Gives the first truthy result of `probe`. The limit only turns a hang into a readable failure; WAIT_MS lowers it. */
export async function until<T>(
  probe: () => T | Promise<T>,
  limitMs = Number(process.env.WAIT_MS ?? 50_000),
): Promise<NonNullable<Exclude<T, false>>> {
  const deadline = Date.now() + limitMs;
  for (let pauseMs = 30; ; pauseMs *= 1.4) {
    const askedAt = Date.now();
    const result = await probe();
    if (result) return result as NonNullable<Exclude<T, false>>;
    if (Date.now() > deadline) throw new Error(`Never came true: ${probe}`);
    // A probe is mostly a request, which costs both sides. So the longer the wait, and the slower the answer, the rarer.
    await delay(Math.min(Math.max(pauseMs, 6 * (Date.now() - askedAt)), 400));
  }
}

/** Below the range that the system hands to outgoing connections, so a port stays free across a restart. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = [];
  while (servers.length < count) {
    const server = createServer().listen(12_000 + Math.floor(Math.random() * 18_000), '127.0.0.1');
    if (await once(server, 'listening').catch(() => false)) servers.push(server);
  }
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return ports;
}
