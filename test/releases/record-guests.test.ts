// Records the home of guests.ts, stopped while its work waits.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { a2aCaller } from '../support/a2a';
import { API_TOKEN, OWNER } from '../support/belfry';
import { until } from '../support/waiting';
import { type GuestWork, hostGuests, MEMBER } from './guests';
import { historiesIn, homeFixture } from './recording';

test('a home with guests', async () => {
  const write = homeFixture('guests/work.json');
  const belfry = await hostGuests();
  const { api, telegram } = belfry;
  const program = new Client({ name: 'test', version: '1' });
  const open = (kind: string) => until(async () => (await api.prompts.list()).items.find((each) => each.kind === kind));
  try {
    telegram.say({ from: MEMBER, text: 'I like tea.' });
    await telegram.waitForSent(({ chat_id }) => chat_id === MEMBER);
    const reminder = await api.followUps.create({ when: 'in 700 days', reminder: 'Tea.', to: ['a'] });
    await api.jobs.create({ name: 'pills', schedule: '@yearly', reminder: 'Pills.', deliver: ['local:main'] });
    telegram.say({ from: OWNER, text: 'Remember this.', extra: { forward_date: 1 } });
    const proposal = await open('approval');

    const requestInit = { headers: { Authorization: `Bearer ${API_TOKEN}` } };
    await program.connect(new StreamableHTTPClientTransport(new URL(`${belfry.url}/mcp`), { requestInit }));
    await program.callTool({ name: 'ask_owner', arguments: { question: 'Which region?', wait_seconds: 1 } });
    const caller = await a2aCaller(belfry, 'caller');
    const [asking, sleeping] = [await caller.start('Think'), await caller.start('Sleep')];
    await caller.reaches(asking.id, 'INPUT_REQUIRED');
    await until(async () => (await api.a2aTasks.list()).items.some(({ due_at }) => due_at));

    const work: GuestWork = {
      callerToken: caller.token,
      askingTask: asking.id,
      sleepingTask: sleeping.id,
      membersReminder: reminder.id,
      proposal: proposal.id,
      programQuestion: (await open('question')).id,
    };
    const histories = await historiesIn(belfry);
    await program.close();
    await belfry.stop();
    write(belfry, work, histories);
  } finally {
    await belfry.close();
  }
});
