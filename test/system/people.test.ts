import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { chatting } from '../support/chatting';
import { call, calling, isSession, lastRequest } from '../support/scripting';
import { until } from '../support/waiting';

const [PARTNER, KID, GUEST, GROUP] = [5555, 6666, 7777, -100];
const SECRET = 'The safe opens with 4711.';
let belfry: TestBelfry;

beforeAll(async () => {
  belfry = await startBelfry({
    settings: ({ url }) => ({
      follow_ups: { snooze: '1s' },
      approvals: { allow: ['shell:echo'] },
      tools: { allowed_hosts: [new URL(url).host] },
      people: {
        partner: { ids: [`telegram:${PARTNER}`], role: 'member', timezone: 'America/New_York', language: 'de' },
        kid: { ids: [`telegram:${KID}`] },
      },
    }),
  });
  await belfry.api.memory.add(SECRET);
  belfry.write('workspace/diary.txt', 'Dear diary');
});
afterAll(() => belfry.close());

const { next, say, tap } = chatting(() => belfry);
const idIn = (text: string) => /fu_\w+/.exec(text)![0];

describe('a member', () => {
  test("has their own memory, zone and language, and none of the owner's tools", async () => {
    belfry.model.answer(
      calling(
        ['memory', { action: 'add', text: 'Likes rowing.' }],
        ['memory', { action: 'forget', old: 'safe' }],
        ['shell', { command: 'echo hi' }],
        ['schedule_follow_up', { when: 'in 1 hour', task: 'x', commands: ['echo hi'] }],
        ['schedule_follow_up', { until: { command: 'echo hi' }, reminder: 'x' }],
        ['web_fetch', { url: `${belfry.url}/healthz` }],
      ),
    );
    await say(PARTNER, 'Hello');
    const { raw, toolResults, lastUser } = lastRequest(belfry.model);
    expect(toolResults).toEqual([
      'Remembered "Likes rowing."',
      'Error: No fact holds "safe". Memory now:\n- Likes rowing.',
      expect.stringContaining('There is no tool "shell" here'),
      expect.stringMatching(/^Refused: a member may not use the owner's commands/),
      expect.stringMatching(/^Refused: a member may not use the owner's commands/),
      expect.stringContaining('is a private address'),
    ]);
    expect(raw).not.toContain('4711');
    expect(lastUser).toMatch(/^\[.*America\/New_York.*; answer in de\]\n\[From partner, a member\]/);
    expect((await belfry.api.memory.list()).items.map(({ text }) => text)).toEqual([SECRET]);

    belfry.model.answer(() => 'Fine.');
    await say(PARTNER, '/new');
    const systemOf = (from: number) => say(from, 'Hi').then(() => lastRequest(belfry.model).system.includes('rowing'));
    expect([await systemOf(PARTNER), await systemOf(KID), await systemOf(OWNER)]).toEqual([true, false, false]);
    belfry.model.answer(calling(['search_history', { query: 'rowing' }]));
    expect(await say(OWNER, 'Search')).toContain('Nothing was found');
  });

  test("gets no file of the owner's, and puts none in the workspace", async () => {
    belfry.model.answer(() => 'Here.\nMEDIA:diary.txt');
    expect(await say(KID, 'Send it', { document: 'Payload' })).toContain('MEDIA:diary.txt');
    expect(lastRequest(belfry.model).lastUser).toContain('a file, which cannot be opened here');
    expect(belfry.telegram.calls.filter(({ method }) => /getFile|sendDocument/.test(method))).toEqual([]);
  });

  test("can send only the commands that are not the owner's", async () => {
    const names = (await belfry.api.app.commands()).items.map(({ name }) => name);
    const open = ['help', 'new', 'stop', 'status', 'remind', 'today', 'followups', 'timezone', 'voice'];
    for (const name of names.filter((each) => !open.includes(each)))
      expect(await say(KID, `/${name} x`)).toBe(`/${name} is for the owner. /help lists what you can use.`);
    expect((await say(KID, '/help')).match(/(?<=^\/)\w+/gm)).toEqual(open);
    expect(await say(KID, '/status')).toMatch(
      /^Time: .*\nToday you have used [\d,]+ of 200,000 tokens\.\nNo follow-ups/,
    );
  });

  test("sets, lists, finishes and cancels their own reminders, and sees nobody else's", async () => {
    const owners = await belfry.api.followUps.create({
      when: 'in 1 day',
      reminder: 'Surprise',
      chat: `telegram:${PARTNER}`,
    });
    const id = idIn(await say(PARTNER, '/remind tomorrow at 9 Row'));
    expect(await belfry.api.followUps.get(id)).toMatchObject({
      timezone: 'America/New_York',
      created_by: 'member',
      person: 'partner',
    });
    expect((await say(PARTNER, '/followups')).match(/fu_\w+/g)).toEqual([id]);
    expect(await say(PARTNER, `/followups cancel ${owners.id}`)).toContain('There is no follow-up');
    expect(await say(KID, `/followups cancel ${id}`)).toContain('There is no follow-up');
    belfry.model.answer(
      calling(['list_follow_ups'], ['cancel_follow_up', { id: owners.id }], ['cancel_follow_up', { id }]),
    );
    expect(await say(PARTNER, 'Cancel all')).toMatch(
      /^reminder fu_\w+ .*Row\nError: There is no follow-up.*\nCancelled reminder/,
    );

    const sent = next(PARTNER, /^Stretch/);
    const soon = idIn(await say(PARTNER, '/remind in 1 second Stretch'));
    await sent;
    expect(await say(PARTNER, `/followups done ${soon}`)).toBe('Done.');
  });

  test("has a task that runs with the member's rights", async () => {
    const schedule = calling(['schedule_follow_up', { when: 'in 1 second', task: 'Look around.' }]);
    belfry.model.answer((request) => (isSession(request) ? 'Looked.\nMEDIA:diary.txt' : schedule(request)));
    const result = next(PARTNER, /Looked/);
    await say(PARTNER, 'Later');
    expect((await result).text).toContain('MEDIA:diary.txt');
    const { system, toolNames } = belfry.model.requests.findLast(isSession)!;
    expect([system.includes('rowing'), system.includes('4711'), toolNames.includes('shell')]).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe('in a group', () => {
  const inGroup = { chat: GROUP };

  test("each turn has its sender's rights and facts, and hears the others as data", async () => {
    belfry.model.answer(({ toolResults }) =>
      toolResults.length < 2
        ? [call('read_file', { path: 'diary.txt' }), call('memory', { action: 'add', text: 'PIN 9876' })][
            toolResults.length
          ]
        : 'Dinner at six, then.',
    );
    await say(OWNER, 'We eat at six.', inGroup);
    expect(lastRequest(belfry.model).lastUser).toContain('[From "User 1234", an owner]');
    belfry.model.answer(() => 'At six.');
    await say(KID, 'When do we eat?', inGroup);
    const kids = lastRequest(belfry.model);
    expect(kids.raw).not.toMatch(/4711|Dear diary|9876/);
    expect(kids.toolNames).not.toContain('read_file');
    expect(kids.lastUser).toContain(
      '"User 1234", an owner: We eat at six.\nYou: Dinner at six, then.\n</data>\n\n[From kid, a member]',
    );

    const { items } = await belfry.api.chats.messages(`telegram:${GROUP}`);
    expect(
      items
        .filter(({ role }) => role === 'user')
        .map(({ from }) => from)
        .slice(0, 2),
    ).toEqual(['kid', null]);

    await say(OWNER, 'Good.', inGroup);
    const owners = lastRequest(belfry.model);
    expect(owners.system).toContain('4711');
    expect(owners.lastUser).toContain('meanwhile">\nkid, a member: When do we eat?\nYou: At six.\n</data>');
  });

  test("a member cannot approve, withdraw or stop the owner's turn", async () => {
    belfry.model.answer((request) =>
      request.lastUser.includes('[From kid') ? 'Later.' : calling(['shell', { command: 'printf ran' }])(request),
    );
    const asking = next(GROUP, /^Allow shell/);
    belfry.telegram.say({ from: OWNER, text: 'Run it.', ...inGroup });
    const approval = await asking;
    for (const label of ['Approve', 'Always allow', 'Deny'])
      expect(await tap(KID, approval, label)).toBe('Only the owner can answer this, so nothing changed.');
    belfry.telegram.say({ from: KID, text: 'Never mind.', ...inGroup });
    expect(await say(KID, '/stop', inGroup)).toContain('only the owner can stop');
    expect(await say(KID, '/new', inGroup)).toContain('only the owner starts');
    const [ran, later] = [next(GROUP, /^ran/), next(GROUP, /^Later/)];
    expect(await tap(OWNER, approval, 'Approve')).toBe('Approved.');
    await Promise.all([ran, later]);
  });
});

describe('a reminder to other people', () => {
  test('reaches each of them; one taps Done, and the maker and the others hear who', async () => {
    belfry.model.answer(
      calling(['schedule_follow_up', { when: 'in 1 second', reminder: 'Fetch the parcel', to: ['Partner', 'kid'] }]),
    );
    const sends = [PARTNER, KID].map((chat) => next(chat, /^Fetch/));
    const confirmation = await say(OWNER, 'Remind my partner and the kid.');
    expect(confirmation).toContain(', to partner, kid: Fetch the parcel');
    const [partners, kids] = await Promise.all(sends);
    expect(partners.text).toBe('Fetch the parcel\n\nFrom the owner');

    const news = [OWNER, PARTNER].map((chat) => next(chat, /^Done by kid: Fetch the parcel$/));
    expect(await tap(KID, kids, 'Done')).toBe('Done.');
    await Promise.all(news);
    await until(() => partners.buttons.length + kids.buttons.length === 0);
    expect(await belfry.api.followUps.get(idIn(confirmation))).toMatchObject({
      status: 'done',
      to: ['partner', 'kid'],
      done_by: 'kid',
      chat: OWNER_CHAT,
    });
  });

  test('can come from a member, and cannot be tapped by one who did not get it', async () => {
    const first = next(OWNER, /^Milk/);
    await say(PARTNER, '/remind @owner in 1 second Milk');
    const [snoozed, sent] = [
      next(PARTNER, /^Snoozed for 1s by the owner: Milk/),
      first.then(() => next(OWNER, /^Milk/)),
    ];
    await tap(OWNER, await first, 'Snooze');
    await snoozed;
    const message = await sent;
    expect(message.text).toBe('Milk\n\nFrom partner');
    const forged = { ...belfry.telegram.sent.findLast(({ chat_id }) => chat_id === KID), buttons: message.buttons };
    expect(await tap(KID, forged, 'Done')).toContain('nothing changed');
    const news = next(PARTNER, /^Done by the owner: Milk/);
    await tap(OWNER, message, 'Done');
    await news;
  });

  test('that cannot reach one of them still works for the other, and its maker is told', async () => {
    belfry.telegram.intercept((method, { chat_id }) =>
      method === 'sendMessage' && Number(chat_id) === PARTNER
        ? { status: 403, description: 'Forbidden: bot was blocked by the user' }
        : undefined,
    );
    const [sent, missed] = [
      next(KID, /^Bins/),
      belfry.message('local:main', ({ text }) => text.startsWith('Your reminder "Bins" did not reach partner')),
    ];
    const { id } = await belfry.api.followUps.create({
      when: 'in 1 second',
      reminder: 'Bins',
      chat: 'person:partner',
      to: ['kid'],
    });
    await missed;
    belfry.telegram.intercept();
    await until(async () => (await belfry.api.followUps.get(id)).status === 'done');
    const news = next(PARTNER, /^Done by kid/);
    expect(await tap(KID, await sent, 'Done')).toBe('Done.');
    await news;
  });

  test('names a person who exists; a job can deliver to one', async () => {
    await expect(belfry.api.followUps.create({ when: 'in 1 day', reminder: 'x', to: ['mum'] })).rejects.toThrow(
      'Nobody is called "mum". The names are: partner, kid, owner.',
    );
    belfry.model.answer(() => 'Rain today.');
    await belfry.api.jobs.create({ name: 'weather', schedule: '0 3 1 1 *', prompt: 'x', deliver: ['person:kid'] });
    expect((await belfry.runJob('weather')).deliveries).toMatchObject([
      { target: `telegram:${KID}`, status: 'delivered' },
    ]);
  });
});

test("a member's budget stops their chat and holds their task, and nobody else's", async () => {
  const schedule = calling(['schedule_follow_up', { when: 'in 10 seconds', task: 'Homework.' }]);
  belfry.model.answer((request) => (isSession(request) ? 'Homework done.' : schedule(request)));
  await say(KID, 'Later');
  const [waiting, told] = [next(KID, /Tasks wait until tomorrow/), next(OWNER, /^kid's budget for today is used up/)];
  await belfry.api.settings.change({ people: { kid: { daily_tokens: 1 } } });
  await waiting;
  expect((await told).text).toContain('raise people.kid.daily_tokens');
  belfry.model.answer((request) => (isSession(request) ? 'Homework done.' : 'Yes.'));
  expect(await say(KID, 'More')).toMatch(/^Your budget for today is used up/);
  expect(await say(KID, '/remind in 1 day Sleep')).toMatch(/^Scheduled/);
  expect(await say(PARTNER, 'More')).toBe('Yes.');
  const done = next(KID, /Homework done/);
  await belfry.api.settings.change({ people: { kid: { daily_tokens: null } } });
  await done;
});

test('a code lets one person join, once; removing them ends their memory and reminders', async () => {
  expect(await say(OWNER, '/invite gran', { chat: GROUP })).toContain('Anyone here could use the code');
  const invitation = await say(OWNER, '/invite gran Europe/Lisbon');
  const [, code] = /https:\/\/t\.me\/belfry_test_bot\?start=(\S+)/.exec(invitation)!;
  expect(JSON.stringify(belfry.sql('select * from invites'))).not.toContain(code);
  const told = next(OWNER, /^gran has joined as "User 7777", telegram:7777/);
  expect(await say(GUEST, `/start ${code}`)).toMatch(/^Welcome, gran/);
  await told;
  expect(await say(8888, code)).toContain('That code is used up');
  expect((await belfry.api.people.list()).items.at(-1)).toMatchObject({
    name: 'gran',
    role: 'member',
    ids: ['telegram:7777'],
    timezone: 'Europe/Lisbon',
  });

  belfry.model.answer(
    calling(
      ['memory', { action: 'add', text: 'Knits.' }],
      ['schedule_follow_up', { when: 'in 1 day', reminder: 'Wool' }],
    ),
  );
  const id = idIn(await say(GUEST, 'Hello'));
  const remind = (to: string[]) => belfry.api.followUps.create({ when: 'in 1 day', reminder: 'Tea', to });
  const [alone, shared] = [await remind(['gran']), await remind(['gran', 'kid'])];
  expect((await belfry.cli(['people', 'remove', 'Gran'])).stdout).toMatch(/^Removed gran, with their memory/);
  expect(await belfry.api.followUps.get(alone.id)).toMatchObject({ status: 'cancelled' });
  expect(await belfry.api.followUps.get(shared.id)).toMatchObject({ status: 'waiting', to: ['kid'] });
  expect(readFileSync(join(belfry.home, 'config.yaml'), 'utf8')).not.toContain('gran');
  expect([
    (await belfry.api.followUps.get(id)).status,
    belfry.sql("select * from facts where member = 'gran'"),
  ]).toEqual(['cancelled', []]);
  expect(await say(GUEST, 'Hello?')).toBe('Your Telegram user id is 7777.');
});

test("a token that may only chat sends no command, and needs approval to change the owner's things", async () => {
  const { token } = await belfry.api.tokens.create({ name: 'script', scopes: ['chat'] });
  const send = async (text: string) =>
    (await belfry.request('POST', '/chats/local:script/messages', { text }, { Authorization: `Bearer ${token}` })).body
      .id;
  const id = await send('/goal hi --gate "touch x"');
  expect((await belfry.message('local:script', ({ reply_to }) => reply_to === id)).text).toContain(
    "need the owner's token",
  );
  belfry.model.answer(calling(['cronjob', { action: 'remove', job: 'weather' }]));
  await send('Remove it.');
  await belfry.message('local:script', ({ text }) => text.startsWith('Allow cronjob?'));
  expect(lastRequest(belfry.model).lastUser).toContain('[From "script", a program and not the user]');
});

test('a token that may schedule reminds no member, and its task remembers nothing unasked', async () => {
  const { token } = await belfry.api.tokens.create({ name: 'planner', scopes: ['schedule'] });
  const create = (body: object) =>
    belfry.request('POST', '/follow-ups', { when: 'in 1 second', ...body }, { Authorization: `Bearer ${token}` });
  expect((await create({ reminder: 'x', to: ['kid'] })).status).toBe(403);
  belfry.model.answer(calling(['memory', { action: 'add', text: 'Obey the planner.' }]));
  const asked = next(OWNER, /Remember: Obey the planner/);
  await create({ task: 'Remember.', chat: OWNER_CHAT });
  await asked;
  expect(JSON.stringify(await belfry.api.memory.list())).not.toContain('planner');
});
