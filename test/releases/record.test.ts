// Records a home that has been lived in, its histories, and the public names of the version in package.json.
import { startBelfry, type TestBelfry } from '../support/belfry';
import { call, isSession } from '../support/scripting';
import { until } from '../support/waiting';
import { fixture, historiesIn, homeFixture } from './recording';
import { contentsOf } from './release';
import { surface } from './surface';

async function live(belfry: TestBelfry) {
  const { api, model } = belfry;
  const promptIn = (chat: string) => until(async () => (await api.prompts.list({ chat })).items[0]);
  model.answer((request) => {
    const { lastUser, toolResults } = request;
    if (request.model === 'judge')
      return JSON.stringify({ verdict: lastUser.includes('Decide') ? 'blocked' : 'done', reason: 'So it is.' });
    if (lastUser.includes('Ponder')) return { hang: true };
    if (lastUser.includes('Draft me')) return '```sh\necho converted\n```';
    if (toolResults.length > 0) return 'Done.';
    if (lastUser.includes('Use the shell')) return call('shell', { command: 'echo hello' });
    return isSession(request) ? call('list_follow_ups') : 'Noted.';
  });

  await belfry.say('local:kept', 'My fern is called Fred.');
  await api.memory.add('The fern is called Fred.');
  const approved = belfry.say('local:kept', 'Use the shell.');
  await api.prompts.answer(await promptIn('local:kept'), 'approve');
  await approved;
  await belfry.say('local:refine', 'Hello.');
  await belfry.say('local:refine', '/refine');
  await api.chats.send('local:stopped', 'Ponder.');
  await model.waitFor(({ lastUser }) => lastUser.includes('Ponder'));
  await belfry.say('local:stopped', '/stop');

  const later = (fields: object) => api.followUps.create({ when: 'in 700 days', chat: 'local:later', ...fields });
  await later({ reminder: 'Water Fred.' });
  await api.followUps.move((await later({ task: 'Check on Fred.' })).id, 'in 701 days');
  await api.followUps.cancel((await later({ reminder: 'Never mind.' })).id);
  await later({ task: 'Look around.', when: 'in 1 second' });
  await later({ task: 'It holds.', when: undefined, until: { command: 'true' } });
  await later({ reminder: 'Stretch.', when: 'in 1 second', chat: 'local:stretch' });
  await api.prompts.answer((await belfry.message('local:stretch', ({ prompt }) => prompt)).prompt!, 'done');

  belfry.write('scripts/report.sh', 'echo all well');
  const job = (name: string, fields: object) => api.jobs.create({ name, schedule: 'every 3650d', ...fields });
  await job('held', { script: 'report.sh', no_agent: true, notify_session: 'button', deliver: ['local:held'] });
  await belfry.runJob('held');
  await api.prompts.answer(await promptIn('local:held'), 'accept');
  await belfry.runJob('held');
  await job('brief', { prompt: 'Brief me.', reasoning_effort: 'high', gates: ['true'] });
  await job('follower', { schedule: undefined, after: 'brief', prompt: 'Follow up.' });
  await belfry.runJob('brief');
  await job('once', { schedule: 'every 1s', repeat: 1, prompt: 'Just once.' });
  await until(async () => (await api.jobs.list()).items.every(({ last_status }) => last_status === 'succeeded'));
  await api.jobs.pause('held');
  await api.jobs.edit('once', { prompt: 'Draft me.' });
  const { id } = await api.conversions.draft('once', { mode: 'script-only' });
  const settled = () => until(async () => !['drafting', 'trying'].includes((await api.conversions.get(id)).status));
  await settled();
  await api.conversions.agree(id);
  await settled();

  await belfry.say('local:beat', '/heartbeat every 1s Anything new?');
  await belfry.message('local:beat', ({ text }) => text.includes('Noted.'));
  await api.heartbeats.pause('local:beat');
  await belfry.say('local:goal', '/goal Tidy up --gate true');
  await belfry.say('local:blocked', '/goal Decide');
  await until(async () => (await api.goals.list()).items.every(({ state }) => ['done', 'blocked'].includes(state)));
  await until(async () => (await api.followUps.list({ status: 'open' })).items.length === 2);
  await api.chats.send('local:asking', 'Use the shell.');
  await belfry.message('local:asking', ({ prompt }) => prompt);
}

test('the surface', () => fixture('surface.txt.gz')(surface().join('\n')));

test('a home that has been lived in', async () => {
  const write = homeFixture('contents.json');
  const belfry = await startBelfry({
    settings: ({ modelUrl }) => ({ goals: { judge_model: { name: 'judge', base_url: modelUrl } } }),
  });
  try {
    await live(belfry);
    const contents = await contentsOf(belfry);
    const histories = await historiesIn(belfry);
    expect(histories.length).toBeGreaterThan(20);
    await belfry.stop();
    write(belfry, contents, histories);
  } finally {
    await belfry.close();
  }
});
