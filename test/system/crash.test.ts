import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { until } from '../support/waiting';

let belfry: TestBelfry;
beforeAll(async () => {
  belfry = await startBelfry({ settings: { desktop: { notifications: true } } });
  for (const notifier of ['notify-send', 'osascript'])
    belfry.write(`bin/${notifier}`, '#!/bin/sh\necho "$@" >> "$HOME/desktop.txt"\n', 0o755);
});
afterAll(() => belfry.close());

const isRun = (request) => request.system.includes('scheduled work');

test('a follow-up asked for in Telegram survives kill -9, reaches chat and desktop, and is known in the next turn', async () => {
  const { model, telegram, api } = belfry;
  model.answer((request) => {
    if (isRun(request)) return 'The build is green.';
    if (request.toolResults.length > 0 || !request.lastUser.includes('check the build')) return 'Will do.';
    return request.lastUser.includes('System note')
      ? 'It was green.'
      : { calls: [{ name: 'schedule_follow_up', args: { when: 'in 2 hours', task: 'Check the build.' } }] };
  });
  telegram.say({ from: OWNER, text: 'check the build in 2 hours' });
  const confirmation = await telegram.waitForSent(({ text }) => text.startsWith('Will do.'));
  const [followUp] = (await api.followUps.list()).items;
  expect(confirmation.text).toContain(`Scheduled task ${followUp.id} for `);
  await belfry.message(OWNER_CHAT, ({ kind }) => kind === 'reply');
  const reminder = await api.followUps.create({
    when: 'in 1 hour',
    reminder: '*Stretch* <now>',
    chat: OWNER_CHAT,
    timezone: 'UTC',
  });

  const moved = await Promise.all([followUp, reminder].map(({ id }) => api.followUps.move(id, 'in 8 seconds')));
  await belfry.kill();
  await until(() => moved.every(({ due_at }) => Date.now() > Date.parse(due_at) + 1000));
  await belfry.start();

  const result = await telegram.waitForSent(({ text }) => text.includes('The build is green.'));
  expect(result.text).toContain('(Late: this was due');
  expect((await telegram.waitForSent(({ text }) => text.includes('Stretch'))).text).toMatch(
    /^\*Stretch\* <now>\n\n\(Late: .* UTC\.\)$/,
  );
  await until(async () => (await api.followUps.list({ status: 'done' })).items.length === 2);
  expect(await api.followUps.get(followUp.id)).toMatchObject({ late: true, result: 'The build is green.' });
  expect(readFileSync(join(belfry.home, 'desktop.txt'), 'utf8')).toContain('The build is green.');
  const { workflow } = await belfry.temporal();
  await until(async () => (await workflow.count(`BelfryKind = 'reminder' AND BelfryChat = '${OWNER_CHAT}'`)).count);

  const [run, ...repeats] = model.requests.filter(isRun);
  expect(repeats).toEqual([]);
  expect(run.messages).toHaveLength(1);
  expect(run.system).toContain('Nobody can answer questions');

  telegram.say({ from: OWNER, text: 'how did it go?' });
  const next = await model.waitFor(({ lastUser }) => lastUser.includes('how did it go?'));
  expect(next.lastUser).toMatch(/^\[System note:/);
  expect(next.lastUser).toContain('The build is green.');
  expect(next.lastUser).toContain(reminder.id);
  expect(telegram.sent.filter(({ text }) => text.includes('The build is green.'))).toHaveLength(1);
});

test('after kill -9 in a model call, a task goes on from that step, and a cut-off command is not run again', async () => {
  const { model, api } = belfry;
  let crashed = false;
  model.answer(({ lastUser, toolResults }) => {
    if (lastUser.includes('Deploy'))
      return toolResults[0] ?? { calls: [{ name: 'shell', args: { command: 'echo x >> deploys; sleep 60' } }] };
    if (toolResults.length === 0) return { calls: [{ name: 'shell', args: { command: 'echo x >> counts' } }] };
    return crashed ? 'Counted.' : { hang: true };
  });
  const task = (text) =>
    api.followUps.create({ when: 'in 1 second', task: text, chat: 'local:crash', allow: ['shell'] });
  const [counting, deploying] = await Promise.all([task('Count'), task('Deploy')]);
  await model.waitFor(({ lastUser, toolResults }) => lastUser.includes('Count') && toolResults.length === 1);
  const lines = (name) => readFileSync(join(belfry.home, 'workspace', name), { encoding: 'utf8', flag: 'a+' });
  await until(() => lines('deploys'));

  await belfry.kill();
  crashed = true;
  await belfry.start();

  await until(async () => (await api.followUps.list({ status: 'done', chat: 'local:crash' })).items.length === 2);
  expect((await api.followUps.get(counting.id)).result).toBe('Counted.');
  expect((await api.followUps.get(deploying.id)).result).toContain('its outcome is unknown');
  expect([lines('counts'), lines('deploys')]).toEqual(['x\n', 'x\n']);
  expect(
    model.requests.filter(({ lastUser, toolResults }) => lastUser.includes('Count') && toolResults.length === 0),
  ).toHaveLength(1);
});

test('a server left behind by a killed up is taken over, a second up is refused, and Ctrl-C stops everything', async () => {
  await belfry.stop('SIGKILL');
  await belfry.start();
  expect(belfry.output()).toContain(belfry.url);
  expect(belfry.output()).toContain(belfry.uiUrl);
  expect((await fetch(`${belfry.url}/healthz`)).status).toBe(200);

  expect(await belfry.cli(['up'])).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });

  expect(await belfry.stop()).toBe(0);
  await expect(fetch(belfry.uiUrl)).rejects.toThrow();
});
