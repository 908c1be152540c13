import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { chatting } from '../support/chatting';
import { calling, lastRequest } from '../support/scripting';
import { until } from '../support/waiting';

const KID = 6666;
const HOUR = 3_600_000;
let belfry: TestBelfry;

beforeAll(async () => {
  const hour = (ahead: number) => `${(new Date().getUTCHours() + ahead + 24) % 24}:00`;
  const people = { kid: { ids: [`telegram:${KID}`] } };
  const quiet = { timezone: 'UTC', quiet_hours: `${hour(-2)}-${hour(3)}` };
  belfry = await startBelfry({
    settings: { ...quiet, people, default_chat: OWNER_CHAT, cron: { max_concurrent_runs: 1 } },
  });
});
afterAll(() => belfry.close());

const { next, say, tap } = chatting(() => belfry);
const labels = ({ buttons }: any) => buttons.map(({ text }: any) => text);
const sentWith = (text: string) => belfry.telegram.sent.filter((sent) => sent.text.startsWith(text));
const jobIn = (text: string) => /job_\w+/.exec(text)![0];
const aheadMs = async (id: string) => Date.parse((await belfry.api.followUps.get(id)).due_at) - Date.now();

async function sent(reminder: string, more = {}) {
  const arrival = next(OWNER, new RegExp(`^${reminder}`));
  const { id } = await belfry.api.followUps.create({ when: 'now', reminder, ...more });
  return { id, message: await arrival };
}

describe('a recurring reminder', () => {
  test('comes word for word through quiet hours and past a busy run, again until Done, and its history says when', async () => {
    belfry.write('scripts/slow.sh', 'sleep 600');
    await belfry.api.jobs.create({ name: 'slow', schedule: '@yearly', script: 'slow.sh', no_agent: true });
    const slow = await belfry.api.jobs.run('slow');
    await until(async () => (await belfry.api.runs.get(slow.id)).status === 'running');

    const start = new Date(Date.now() + 8000).toISOString().replace(/[-:]|\.\d+/g, '');
    const schedule = `DTSTART:${start}\nRRULE:FREQ=DAILY;INTERVAL=2`;
    await belfry.api.jobs.create({ name: 'pills', schedule, reminder: '*Pills*', until_done: { every: '2s' } });
    await until(() => sentWith('*Pills*').length >= 2);
    const [first] = sentWith('*Pills*');
    const [{ reminder }] = (await belfry.api.jobs.runs('pills')).items;
    expect(reminder).toMatchObject({ state: 'waiting', done_at: null });

    await belfry.api.jobs.edit('pills', { reminder: 'Drops' });
    await next(OWNER, /^Drops/);
    // An app that is out of date still shows the first message's button.
    const { id: prompt } = (await belfry.message(OWNER_CHAT, ({ text }) => text.startsWith('*Pills*'))).prompt!;
    belfry.telegram.tap({ from: OWNER, message: first, data: `reminder:done:${prompt}` });
    await until(async () => (await belfry.api.followUps.get(reminder!.id)).done_at);
    expect((await belfry.cli(['cron', 'runs', 'pills'])).stdout).toMatch(/done on \w{3} \d+ \w{3} \d{4}, \d\d:\d\d/);
    expect(belfry.model.requests).toEqual([]);
    await belfry.api.jobs.remove('slow');
  });

  test('stops coming again at its next slot, and that slot shows as unanswered', async () => {
    const job = { name: 'water', schedule: 'every 4s', repeat: 2, reminder: 'Water', until_done: { every: '3s' } };
    await belfry.api.jobs.create(job);
    const states = async () => (await belfry.api.jobs.runs('water')).items.map(({ reminder }) => reminder?.state);
    await until(async () => (await states()).length > 1 && (await states()).at(-1) === 'unanswered');
    const [oldest] = (await belfry.api.jobs.runs('water')).items.reverse();
    expect((await belfry.api.followUps.get(oldest.reminder!.id)).sends).toBeLessThanOrEqual(2);
  });

  test('leaves out the one slot that is skipped, and the history says so', async () => {
    await belfry.api.jobs.create({ name: 'bins', schedule: 'every 8s', repeat: 1, reminder: 'Bins' });
    const { skips, next_run_at } = await belfry.api.jobs.skip('bins');
    expect(Date.parse(next_run_at!) - Date.parse(skips[0])).toBe(8000);
    await next(OWNER, /^Bins/);
    expect((await belfry.api.jobs.runs('bins')).items).toMatchObject([
      { slot: next_run_at },
      { slot: skips[0], status: 'skipped', reason: 'skipped on request' },
    ]);
  });

  test('an edit that takes a skipped slot away says so', async () => {
    await belfry.api.jobs.create({ name: 'rent', schedule: '0 8 1 * *', reminder: 'Rent' });
    await belfry.api.jobs.skip('rent');
    const edit = async (...flags: string[]) => (await belfry.cli(['cron', 'edit', 'rent', ...flags])).stdout;
    expect(await edit('--schedule', '0 8 1,15 * *')).not.toContain('Warning');
    expect(await edit('--schedule', '0 9 1 * *')).toMatch(/08:00.* was to be skipped, but is no slot now/);
    const { id } = await belfry.api.jobs.skip('rent');
    expect(await belfry.say('local:main', '/cron edit rent | schedule | 0 10 1 * *')).toMatch(/09:00.* was to be skip/);
    await belfry.api.jobs.skip('rent');
    expect(await belfry.say('local:main', `/followups move ${id} daily at 11`)).toMatch(/10:00.* was to be skipped/);
    expect((await belfry.api.jobs.get(id)).warnings).toEqual([]);
    await belfry.api.jobs.remove('rent');
  });

  test('is made by /remind, the command line and the agent when the time recurs', async () => {
    const typed = await say(OWNER, '/remind daily at 8 and 20, every 15m until done: my pills', { expect: /^Sch/ });
    const shell = await belfry.cli(['remind', 'daily at 8 and 20', 'my pills', '--repeat', '15m', '--json']);
    const inWords = await belfry.cli(['remind', 'daily at 8 and 20, every 15m until done', 'my pills']);
    belfry.model.answer(
      calling(['schedule_follow_up', { when: 'daily at 8 and 20', reminder: 'my pills', nag_every: '15m' }]),
    );
    const asked = await say(OWNER, 'My pills at 8 and 20, until I tap Done', { expect: /^Sch/ });
    for (const id of [typed, shell.stdout, inWords.stdout, asked].map(jobIn)) {
      const made = { reminder: 'my pills', until_done: { every: '15m' }, deliver: [OWNER_CHAT] };
      expect(await belfry.api.jobs.get(id)).toMatchObject({
        ...made,
        description: 'At 08:00 and 20:00, every day (UTC)',
      });
    }

    const id = jobIn(typed);
    expect(await say(OWNER, `/followups skip ${id} in 3 days`, { expect: /slots/ })).toMatch(/these: .*08:00.*20:00/);
    expect(await say(OWNER, `/followups skip ${id} in 3 days at 20:00`, { expect: /skips/ })).toMatch(
      /skips .*20:00 UTC\. Next/,
    );
    belfry.model.answer(
      calling(
        ['schedule_follow_up', { replaces: id, reminder: 'my drops' }],
        ['cancel_follow_up', { id, skip: 'next' }],
      ),
    );
    await say(OWNER, 'Drops, and not the next', { expect: /skips/ });
    expect(await belfry.api.jobs.get(id)).toMatchObject({
      name: 'my drops',
      reminder: 'my drops',
      skips: { length: 2 },
    });
    for (const each of [typed, shell.stdout, inWords.stdout, asked].map(jobIn))
      await say(OWNER, `/followups cancel ${each}`, { expect: /^Cancelled/ });
  });

  test("a member has their own, cannot touch the owner's, and loses them on being removed", async () => {
    const own = jobIn(await say(KID, '/remind weekdays at 7 school bag'));
    expect(await say(KID, '/followups')).toMatch(/^recurring reminder "school bag"[^\n]*$/);
    const { id } = await belfry.api.jobs.get('pills');
    expect(await say(KID, `/followups cancel ${id}`)).toContain('There is no recurring reminder');
    expect((await belfry.cli(['export'])).stdout).not.toContain('school bag');
    const arrival = next(KID, /^school bag$/);
    await belfry.api.jobs.run(own);
    expect(await tap(KID, await arrival, 'Done')).toBe('Done.');
    await belfry.api.people.remove('kid');
    await expect(belfry.api.jobs.get(own)).rejects.toThrow('There is no job');
  });
});

test('one that runs out of repeats says so, shows as unanswered, and can still be marked Done', async () => {
  const last = next(OWNER, /^Stretch\n\n\(This is the last reminder/);
  const { id, message } = await sent('Stretch', { repeat: { every: '1s', times: 2 } });
  expect(message.text).toBe('Stretch');
  await until(async () => (await belfry.api.followUps.get(id)).status === 'unanswered');
  expect(await tap(OWNER, await last, 'Done')).toBe('Done.');
  expect(await belfry.api.followUps.get(id)).toMatchObject({ status: 'done', done_at: expect.any(String) });
});

test('Snooze offers an hour and tomorrow, and a snoozed one can be marked Done', async () => {
  const { id, message } = await sent('Call back');
  await tap(OWNER, message, 'Snooze');
  await until(() => labels(message).join() === 'Done,In an hour,Tomorrow');
  expect(await tap(OWNER, message, 'In an hour')).toMatch(/^Snoozed until /);
  expect(Math.round((await aheadMs(id)) / HOUR)).toBe(1);
  await tap(OWNER, message, 'Tomorrow');
  expect(Math.round((await aheadMs(id)) / HOUR)).toBe(24);
  expect(await tap(OWNER, message, 'Done')).toBe('Done.');
  await until(() => labels(message).length === 0);
  expect((await belfry.api.followUps.get(id)).status).toBe('done');
  await (await belfry.temporal()).workflow.getHandle(`follow-up/${id}`).result();
});

test('a reply that is a time moves it, with no model, and its old buttons go when it comes again', async () => {
  const calls = belfry.model.requests.length;
  const { id, message } = await sent('Oven');
  expect(await say(OWNER, 'in 2 hours', { replyTo: message, expect: /^Snoozed/ })).toMatch(/^Snoozed until /);
  expect(Math.round((await aheadMs(id)) / HOUR)).toBe(2);
  const again = next(OWNER, /^Bread$/);
  await belfry.cli(['follow-up', 'edit', id, 'Bread', '--when', 'now']);
  await until(async () => labels(await again).length === 2 && labels(message).length === 0);
  expect(await say(OWNER, 'done', { replyTo: await again, expect: /^Done/ })).toBe('Done.');
  expect(belfry.model.requests.length).toBe(calls);
});

test('belfry send delivers at once, word for word and through quiet hours, from its words or a pipe', async () => {
  await belfry.cli(['send', 'Built', '*it*']);
  await belfry.cli(['send'], 'From a pipe\n');
  const twice = () => belfry.api.messages.send({ text: 'Only once' }, { idempotencyKey: 'k' });
  expect((await twice()).id).toBe((await twice()).id);
  await until(() => ['Built *it*', 'From a pipe', 'Only once'].every((text) => sentWith(text).length === 1));
});

test('unattended work cannot make a reminder recur, not even by moving one', async () => {
  await belfry.api.jobs.create({ name: 'mover', schedule: '@yearly', prompt: 'Remind me', deliver: ['none'] });
  // What it has to tell waits for the end of the quiet hours.
  const run = () =>
    belfry.api.jobs.run('mover').then(({ id }) => until(async () => (await belfry.api.runs.get(id)).finished_at));
  belfry.model.answer(calling(['schedule_follow_up', { when: 'in 1 day', reminder: 'Once only' }]));
  await run();
  const id = /fu_\w+/.exec(lastRequest(belfry.model).body.messages.at(-1).content)![0];
  belfry.model.answer(calling(['schedule_follow_up', { replaces: id, when: 'daily at 8' }]));
  await run();
  expect(lastRequest(belfry.model).body.messages.at(-1).content).toContain('change recurring reminders');
  expect((await belfry.api.followUps.get(id)).status).toBe('waiting');
});
