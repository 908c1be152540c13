// What can be waited out is waited out: a channel, a key, a rate limit, a budget.
import { setTimeout as delay } from 'node:timers/promises';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { isSession } from '../support/scripting';
import { startSite } from '../support/site';
import { until } from '../support/waiting';

let belfry: TestBelfry;
let site: Awaited<ReturnType<typeof startSite>>;
beforeAll(async () => {
  site = await startSite();
  belfry = await startBelfry({
    settings: { cron: { max_concurrent_runs: 1 }, watchdog: { ping_url: `${site.url}/ping`, every: '1s' } },
  });
  belfry.write('scripts/say.sh', 'echo said');
});
afterAll(() => Promise.all([belfry.close(), site.close()]));

const now = (fields: object) => belfry.api.followUps.create({ when: 'in 1 second', ...fields });
const reaches = (id: string, status: string) =>
  until(async () => (await belfry.api.followUps.get(id)).status === status);
const heldUp = (id: string) => until(async () => (await belfry.api.followUps.get(id)).deliveries.at(-1)?.error);
const titled = (title: string) =>
  belfry.sql('select text from messages where title = ?', title).map(({ text }) => text);

test('a repeating reminder is cancelled or moved at once while Telegram is down, and is not sent later', async () => {
  const { api, telegram } = belfry;
  telegram.intercept((method) => (method === 'sendMessage' ? { status: 502 } : undefined));
  const made = [{ every: '1h' }, { every: '1h' }, undefined].map((repeat) =>
    now({ reminder: 'Nag', chat: OWNER_CHAT, repeat }),
  );
  const [cancelled, moved, single] = await Promise.all(made);
  await Promise.all([cancelled, moved, single].map(({ id }) => heldUp(id)));
  const withdrawn = {
    status: 'cancelled',
    deliveries: [{ error: expect.stringContaining('before it could be sent') }],
  };
  for (const { id } of [cancelled, single]) expect(await api.followUps.cancel(id)).toMatchObject(withdrawn);
  const { due_at } = await api.followUps.move(moved.id, 'in 3 days');

  telegram.intercept();
  const { workflow } = await belfry.temporal();
  for (const { id } of [cancelled, single]) await workflow.getHandle(`follow-up/${id}`).result();
  await belfry.idle(`follow-up/${moved.id}`);
  expect(await api.followUps.get(moved.id)).toMatchObject({ status: 'waiting', due_at });
  expect(telegram.sent).toEqual([]);
  expect((await api.chats.messages('local:main')).items).toEqual([]);
});

test.each([0, 1])(
  'a reminder whose answer is lost after %i refusals, and is then cancelled, is told as unconfirmed',
  async (refusals) => {
    const { telegram, model } = belfry;
    const [reminder, question] = [`Unanswered ${refusals}`, `Did number ${refusals} come?`];
    let tries = 0;
    telegram.intercept((method) => {
      if (method === 'sendMessage') return tries++ === refusals ? { drop: 'after' } : { status: 502 };
    });
    const { id } = await now({ reminder, chat: OWNER_CHAT });
    await until(() => tries > refusals + 1);
    expect((await belfry.cli(['follow-up', 'cancel', id])).stdout).toMatch(/Cancelled .*may have arrived/);
    await (await belfry.temporal()).workflow.getHandle(`follow-up/${id}`).result();
    telegram.intercept();

    await belfry.say(OWNER_CHAT, question);
    const { lastUser } = await model.waitFor((request) => request.lastUser.includes(question));
    expect(lastUser).toContain(reminder);
    expect(lastUser).toContain('may not have arrived');
    telegram.sent.length = 0;
  },
);

test('reminders wait out a wrong token and downtime, and then come late and in order; no note claims one before', async () => {
  const { api, telegram, model } = belfry;
  telegram.intercept(() => ({ status: 401 }));
  const firstMs = Date.now() + 8000;
  const order = [7, 3, 11, 0, 9, 5, 1, 10, 6, 2, 8, 4];
  const at = (n: number) => new Date(firstMs + n * 250).toISOString();
  const made = await Promise.all(order.map((n) => now({ reminder: `Number ${n}.`, when: at(n), chat: OWNER_CHAT })));
  expect(await heldUp(made[order.indexOf(0)].id)).toContain('TELEGRAM_BOT_TOKEN');
  await belfry.message('local:main', ({ text }) => text.includes('Messages are waiting'));
  await api.chats.send(OWNER_CHAT, 'Anything for me?');
  const { lastUser } = await model.waitFor((request) => request.lastUser.includes('Anything for me?'));
  expect(lastUser).not.toMatch(/reminder fu_\w+,/);

  await belfry.stop();
  await until(() => Date.now() > Date.parse(at(11)) + 1000);
  telegram.intercept();
  await belfry.start();
  for (const { id } of made) await reaches(id, 'done');
  const sent = telegram.sent.map(({ text }) => text).filter((text) => text.startsWith('Number'));
  expect(sent).toEqual(order.map((_, n) => expect.stringMatching(`^Number ${n}\\.\n\n\\(Late`)));
  expect(titled('Messages are waiting')).toHaveLength(1);
  expect(belfry.log()).toContain('A delivery is held up');
  expect(belfry.log()).not.toContain('"activityType":"send"');
});

test('a job or a heartbeat whose chat has blocked the bot pauses, and says so where it can', async () => {
  const { api, telegram, model } = belfry;
  const chat = `telegram:${OWNER + 1}`;
  telegram.block(OWNER + 1);
  model.answer(() => 'News.');
  await api.jobs.create({ name: 'unheard', schedule: 'every 2s', prompt: 'Unheard', deliver: [chat] });
  await api.heartbeats.set(chat, { every: '1s', prompt: 'Anything?' });

  await belfry.message(
    'local:main',
    ({ text }) => text.startsWith('Job "unheard" is paused') && text.includes('Unblock'),
  );
  expect(await api.jobs.get('unheard')).toMatchObject({
    state: 'paused',
    pause_reason: expect.stringContaining('blocked'),
  });
  await belfry.message('local:main', ({ text }) => text.includes('The heartbeat is paused'));
  expect(model.requests.filter(({ lastUser }) => lastUser.includes('Unheard')).length).toBeLessThanOrEqual(5);
  expect((await api.doctor({})).findings.map(({ fix }) => fix)).toContainEqual(
    expect.stringContaining('cron resume unheard'),
  );
  await api.jobs.remove('unheard');
});

test('tasks queue for their model, while a chat goes past them', async () => {
  let [calls, most] = [0, 0];
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  belfry.model.answer(async (request) => {
    if (!isSession(request)) return 'At once.';
    most = Math.max(most, ++calls);
    await opened.then(() => delay(50));
    calls--;
    return 'Done.';
  });
  const tasks = await Promise.all(Array.from({ length: 40 }, () => now({ task: 'Queue', chat: 'local:queue' })));
  // Some have found the line in the worker full, and wait in Temporal.
  await until(() => belfry.sql("select id from turns where waiting_for like '%queue%'").length > 0);
  expect(await belfry.say('local:ahead', 'Hello')).toBe('At once.');
  open();
  await until(
    async () =>
      (await belfry.api.followUps.list({ chat: 'local:queue', status: 'done' })).items.length === tasks.length,
  );
  expect(most).toBe(4);
});

test('tasks back off together from a model that takes fewer calls than they make', async () => {
  let [calls, refused] = [0, 0];
  belfry.model.answer(async () => {
    if (calls >= 1) return ++refused && { status: 429 };
    calls++;
    // However slowly the tasks come, the first call lasts until another has met it.
    await until(() => refused > 0);
    await delay(200);
    calls--;
    return 'Done.';
  });
  const tasks = await Promise.all(Array.from({ length: 8 }, () => now({ task: 'Limited', chat: 'local:limited' })));
  for (const { id } of tasks) await reaches(id, 'done');
  expect(refused).toBeGreaterThan(0);
  expect(titled('Model')).toEqual([]);
});

async function workOfEveryKind(name: string) {
  const { api } = belfry;
  const task = await now({ task: name, chat: `local:${name}` });
  const run = await api.jobs.run((await api.jobs.create({ name, schedule: 'every 1d', prompt: name })).id);
  await api.heartbeats.set(`local:${name}-beat`, { every: '1s', prompt: name });
  await api.goals.set(`local:${name}-goal`, { objective: name });
  await until(async () => (await api.status()).parked.length === 4);
  expect((await api.status()).follow_ups_running).toBe(1);
  expect((await api.runs.get(run.id)).parked).toMatch(/refused the key|budget is used up/);
  return async function expectToGoOn() {
    await reaches(task.id, 'done');
    expect((await belfry.finished(run.id)).status).toBe('succeeded');
    await belfry.message(`local:${name}-beat`, ({ title }) => title === 'Heartbeat');
    await api.heartbeats.clear(`local:${name}-beat`);
    await until(async () => (await api.goals.get(`local:${name}-goal`)).state === 'done');
    expect((await api.goals.get(`local:${name}-goal`)).turns_used).toBe(1);
  };
}
const working = ({ system }) => (system.includes('verdict') ? '{"verdict":"done","reason":"So."}' : 'Done.');

test('a wrong key parks work of every kind with one message; scripts and chats are not held up', async () => {
  const { api, model } = belfry;
  model.answer(() => ({ status: 401 }));
  const expectToGoOn = await workOfEveryKind('key');
  await api.jobs.create({ name: 'script', schedule: 'every 1d', script: 'say.sh', no_agent: true });
  expect((await belfry.runJob('script')).status).toBe('succeeded');
  expect(await belfry.say('local:key-beat', 'Hello')).toContain('refused the key');
  expect((await api.doctor({})).findings).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/^Waiting: .* and 1 more\. .*refused the key/) }),
  );
  model.answer(working);
  await expectToGoOn();
  expect(titled('Model')).toEqual([expect.stringContaining('refused the key')]);
});

test('a long Retry-After is kept, until a chat shows that the model is back', async () => {
  const { model } = belfry;
  model.answer(() => ({ status: 429, headers: { 'retry-after': '3600' } }));
  const before = model.requests.length;
  const first = await now({ task: 'Window', chat: 'local:window' });
  await belfry.message('local:window', ({ title }) => title === 'Model');
  const second = await now({ task: 'Window', chat: 'local:window' });
  await until(async () => (await belfry.api.status()).parked.length === 2);
  expect(model.requests.length - before).toBe(1);
  model.answer(working);
  await belfry.say('local:ahead', 'Hello');
  for (const { id } of [first, second]) await reaches(id, 'done');
});

test("the day's budget parks work of every kind with one message, until there is more", async () => {
  await belfry.applied(() => belfry.configure({ budget: { daily_tokens: 10 } }));
  const expectToGoOn = await workOfEveryKind('budget');
  expect((await belfry.api.doctor({})).findings).toContainEqual(
    expect.objectContaining({ fix: expect.stringContaining('wait until midnight') }),
  );
  belfry.configure({ budget: { daily_tokens: 1e9 } });
  await expectToGoOn();
  expect(titled('Budget')).toEqual([expect.stringContaining('go on by themselves')]);
});

test('the watchdog is pinged', () => until(() => site.visits.filter(({ path }) => path === '/ping').length > 1));
