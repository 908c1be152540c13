// How much of a long chat's prompts real llama.cpp reads from its cache.
import { PROGRAMS, startModelServer } from '../test/support/model-servers';
import { until } from '../test/support/waiting';
import { type Setup, withBelfry } from './belfry';
import { repeat } from './stats';

export const CACHE_TURNS = 20;
const CHAT = 'local:main';

export interface Cache {
  input_tokens: number;
  cached_tokens: number;
}

/** Before every third turn a reminder is delivered, which makes a notice. Before every fourth a fact is added. */
export async function measureCache(setup: Setup, home: string): Promise<Cache> {
  if (!PROGRAMS.llamacpp)
    throw new Error('This needs llama.cpp: scripts/with-model-servers.sh npm run bench -- --cache');
  const server = await startModelServer('llamacpp', { window: 32_768 });
  // The review is a prompt of its own, and no part of the chat.
  const changes = { model: { provider: 'llamacpp', name: 'tiny', base_url: server.url }, memory: { review_every: 0 } };
  return withBelfry({ ...setup, changes }, home, async ({ service, api }) => {
    const arrived = (matches: (message: { text: string; reply_to: string | null }) => boolean): Promise<unknown> =>
      until(async () => (await api.chats.messages(CHAT)).items.some(matches), 600_000);
    await service.start();
    await repeat(CACHE_TURNS, async (turn) => {
      if (turn % 4 === 1) await api.memory.add(`The key to room ${turn} hangs by the door.`);
      if (turn % 3 === 1) {
        const { reminder } = await api.followUps.create({ when: 'in 1 second', reminder: `Water plant ${turn}` });
        await arrived(({ text }) => text === reminder);
      }
      const { id } = await api.chats.send(CHAT, `This is message ${turn}. What else is there to do today?`);
      await arrived(({ reply_to }) => reply_to === id);
    });
    const last = JSON.stringify(server.exchanges.at(-1)?.body);
    if (!last.includes('Water plant 19') || !last.includes('room 17'))
      throw new Error('The model missed a notice or a fact.');
    const { input_tokens, cached_tokens } = (await api.usage()).total;
    return { input_tokens, cached_tokens };
  }).finally(server.close);
}
