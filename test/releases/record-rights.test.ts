// Records the workflows and steps that came with people: a held change to memory, and a reminder for several.
import { OWNER, OWNER_CHAT, startBelfry } from '../support/belfry';
import { calling } from '../support/scripting';
import { until } from '../support/waiting';
import { fixture, historiesIn } from './recording';

test('rights', async () => {
  const write = fixture('stories/rights.json.gz');
  const belfry = await startBelfry({
    settings: { people: { a: { ids: ['telegram:1'] }, b: { ids: ['telegram:2'] } } },
  });
  const { api, telegram } = belfry;
  try {
    belfry.model.answer(calling(['memory', { action: 'add', text: 'From a forward.' }]));
    telegram.say({ from: OWNER, text: 'Remember this.', extra: { forward_date: 1 } });
    await api.prompts.answer(await until(async () => (await api.prompts.list()).items[0]), 'approve');
    telegram.say({ from: 1, text: 'Hello.' });
    await api.followUps.create({ when: 'in 1 second', reminder: 'Both.', chat: OWNER_CHAT, to: ['a', 'b'] });
    const message = await telegram.waitForSent(({ chat_id, text }) => chat_id === 2 && text.startsWith('Both.'));
    telegram.tap({ from: 2, message, label: 'Done' });
    await belfry.message(OWNER_CHAT, ({ text }) => text.startsWith('Done by b'));
    write(JSON.stringify(await historiesIn(belfry)));
  } finally {
    await belfry.close();
  }
});
