import { z } from 'zod';
import type { Core } from '../../client/core';
import { invalid } from '../../domain/errors';
import { searchableGroup, searchWords } from '../../domain/memory/search';
import { asData, excerpt } from '../../domain/text';
import { localDay } from '../../domain/time/zone';
import { defineTool, type Tool } from '../../tools/tool';

const MAX_HITS = 10;
const PASSAGE_LENGTH = 500;

export function searchHistoryTool({ store, config }: Core): Tool {
  return defineTool({
    name: 'search_history',
    description: 'Search past chats and results by keywords.',
    args: z.object({ query: z.string() }),
    offered: ({ rights }) => rights.switches.memory !== 'off',
    portable: true,
    repeatable: () => true,
    async run({ query }, { turn }) {
      const words = searchWords(query);
      if (words.length === 0) throw invalid('query: expected at least one word.');
      const group = searchableGroup(turn.chat);
      const hits = await store.search.find({ words, group, except: turn.source, limit: MAX_HITS });
      if (hits.length === 0) return `Nothing was found${group ? " in this group's history" : ''}. Try other words.`;
      const lines = hits.map(({ created_at, chat, role, title, passage }) => {
        const day = localDay(Date.parse(created_at), config.settings.timezone);
        return `[${day}, ${chat}] ${role}${title ? ` (${title})` : ''}: ${excerpt(passage, PASSAGE_LENGTH)}`;
      });
      // An old result can quote a web page.
      return asData('history, best match first', lines.join('\n'));
    },
  });
}
