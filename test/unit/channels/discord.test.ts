import { contentsOf } from '../../../src/channels/discord/send';
import { promptOf } from '../../../src/domain/chats/parts';
import { SettingsFile } from '../../../src/domain/settings/settings';
import { validate } from '../../../src/domain/validate';
import { BOT, type startDiscord } from '../../stand-ins/discord';
import { until } from '../../support/waiting';
import { OWNER } from './fixtures/discord';
import { type Rig, startRig } from './rig';

let rig: Rig;
let discord: Awaited<ReturnType<typeof startDiscord>>;
beforeEach(async () => {
  rig = await startRig('discord');
  discord = rig.fixture.service;
});
afterEach(() => rig.close());

describe('sending', () => {
  test('no text pings anybody, in a message or its edit', async () => {
    const text = '@everyone <@1> <@&2>';
    await rig.deliver({ text, plain: false }, `discord:@${OWNER}`);
    await (await rig.adapter()).edit!(`discord:@${OWNER}`, discord.sent()[0].id, text);
    expect([discord.pings, await rig.arrived()]).toMatchObject([[], [{ to: 'discord:@1', text }]]);
  });

  test.each([
    ['plain', '# a_b *c* https://example.org/a_b', '\\# a\\_b \\*c\\* https://example.org/a_b'],
    ['markdown', '**a** [b](https://example.org)\n\n> c\n> d', '**a** [b](<https://example.org>)\n\n> c\n> d'],
    ['markdown', '| a | b |\n|---|---|\n| 1 | 2 |', '```\na  b\n─  ─\n1  2\n```'],
  ] as const)('%s: %j', async (format, text, content) => expect(await contentsOf(text, format)).toEqual([content]));

  test('each piece of long code is a block of its own, and escapes count towards the limit', async () => {
    const pieces = await contentsOf(`\`\`\`js\n${'let a;\n'.repeat(500)}\`\`\``, 'markdown');
    expect(pieces.map((piece) => /^```js\n[^`]+```$/.test(piece))).toEqual([true, true, true]);
    await rig.deliver({ text: '*'.repeat(3000) });
    expect((await rig.arrived()).map(({ text }) => text).join('')).toBe('*'.repeat(3000));
  });

  test('a lost answer makes no double', async () => {
    discord.fail(/messages/, { drop: 'after' });
    await expect(rig.deliver()).rejects.toMatchObject({ type: 'send-unanswered' });
    await rig.deliver();
    expect((await rig.store.deliveries.get('d')).message_ids).toEqual(discord.sent().map(({ id }) => id));
    expect(discord.sent()).toHaveLength(1);
  });

  test('a long rate limit is left to the retry, and a short one is waited out', async () => {
    const limit = (seconds: string) =>
      discord.fail(/messages/, { status: 429, headers: { 'retry-after': seconds }, body: {} });
    limit('42');
    await expect(rig.deliver()).rejects.toMatchObject({ nonRetryable: false, nextRetryDelay: 42_050 });
    limit('0.2');
    await rig.deliver();
    const [, refused, taken] = discord.calls;
    expect([discord.calls.length, taken.at - refused.at >= 200]).toEqual([3, true]);
  });

  test('a person who takes no direct messages fails it for good, with the fix', async () => {
    discord.state.closedDms.add(OWNER);
    await expect(rig.deliver({}, `discord:@${OWNER}`)).rejects.toMatchObject({
      nonRetryable: true,
      message: expect.stringContaining('share a server'),
    });
  });
});

describe('receiving', () => {
  test('in a server it hears a mention and a reply, and nothing else', async () => {
    const { heard, words } = await rig.listen();
    await rig.deliver();
    discord.say({ user: OWNER, channel: '500', content: 'Among ourselves' });
    discord.say({ user: OWNER, channel: '500', content: `<@${BOT.id}> !today` });
    discord.say({ user: OWNER, channel: '500', content: `<@${BOT.id}> hook`, webhook_id: '3' });
    discord.say({ user: OWNER, channel: '500', content: 'done', type: 19, referenced_message: discord.sent()[0] });
    await until(() => heard.length === 2);
    expect(words()).toEqual(['/today', 'done']);
    expect(heard[1].parts[0]).toMatchObject({ kind: 'quote', origin: { receipt: discord.sent()[0].id } });
  });

  test('a forward is data, and an edit names its original', async () => {
    const { heard } = await rig.listen();
    discord.say({ user: OWNER, message_snapshots: [{ message: { content: '', embeds: [{ title: '/goal x' }] } }] });
    const said = discord.say({ user: OWNER, content: 'at 5' });
    // Or the catching up that follows a connection may find it edited already.
    await until(() => heard.length === 2);
    discord.edit(said, 'at 6');
    await until(() => heard.length === 3);
    expect(promptOf(heard[0].parts)).toMatch(/^<data from="a message that the user forwarded">\n\/goal x/);
    expect(heard[2]).toMatchObject({ chat: 'discord:@1', edits: said.id, parts: [{ text: 'at 6' }] });
  });

  test('its commands are in the menu, and one that is picked is answered in time', async () => {
    const { words } = await rig.listen();
    expect((await until(() => discord.state.commands[0])).name).toBe('today');
    const [own, strangers] = [discord.command(OWNER, 'today', 'tomorrow'), discord.command('9', 'today')];
    await until(() => own.followUps[0] && strangers.followUps[0]);
    expect([words(), own.answer.type, strangers.followUps[0].content]).toEqual([
      ['/today tomorrow'],
      5,
      'Your Discord user id is 9.',
    ]);
  });

  test('a tap that Belfry cannot take at first is kept, and its outcome is shown', async () => {
    let failures = 2;
    await rig.listen({ tap: async () => (failures-- > 0 ? Promise.reject(new Error('Down')) : 'Denied.') });
    await rig.ask();
    const tap = discord.tap(OWNER, discord.sent()[0], 'Deny');
    expect(await until(() => tap.followUps[0])).toMatchObject({ content: 'Denied.', flags: 64 });
  });

  test.each([
    ['is resumed', false, { sessions: 1, resumes: 1 }],
    ['that Discord has forgotten is made up for from the history', true, { sessions: 2, resumes: 0 }],
  ])('a session %s', async (_, forget, counts) => {
    const { words } = await rig.listen();
    discord.say({ user: OWNER, content: 'one' });
    await until(() => words()[0]);
    discord.cut(forget);
    discord.say({ user: OWNER, content: 'two' });
    await until(() => discord.sessions.at(-1)!.socket);
    discord.say({ user: OWNER, content: 'three' });
    await until(() => words().includes('three'));
    expect([words(), { sessions: discord.sessions.length, resumes: discord.state.resumes }]).toEqual([
      ['one', 'two', 'three'],
      counts,
    ]);
  });

  test('after a stop it reads more than a page of direct messages, in order', async () => {
    await (await rig.listen()).stop();
    const texts = Array.from({ length: 130 }, (_, index) => `${index}`);
    for (const content of texts) discord.say({ user: OWNER, content });
    const { words } = await rig.listen();
    await until(() => words().length >= texts.length);
    expect(words()).toEqual(texts);
  });

  test('a receiver that is stopped amid a page of history leaves the rest to the next', async () => {
    await (await rig.listen()).stop();
    for (const content of ['one', 'two', 'three']) discord.say({ user: OWNER, content });
    let [taken, release] = [0, () => {}];
    const held = new Promise<void>((resolve) => (release = resolve));
    const first = await rig.listen({ message: () => (++taken === 1 ? held : Promise.resolve()) });
    await until(() => taken);
    await first.stop();
    release();
    const { words } = await rig.listen();
    discord.say({ user: OWNER, content: 'four' });
    await until(() => words().includes('four'));
    expect([taken, words()]).toEqual([1, ['two', 'three', 'four']]);
  });

  test('a refused token shows in the status, and is not tried again at once', async () => {
    rig.config.variables.DISCORD_BOT_TOKEN = 'wrong';
    expect((await rig.listen()).status()).toMatchObject({
      state: 'failing',
      error: expect.stringContaining('DISCORD_BOT_TOKEN'),
    });
    expect(discord.calls).toHaveLength(1);
  });

  test('it does not go round a proxy in silence', async () => {
    rig.config.variables.HTTPS_PROXY = discord.url;
    discord.fail(/gateway/, { body: { url: 'wss://gateway.discord.invalid', shards: 1, session_start_limit: {} } });
    expect((await rig.listen()).status().error).toContain('Add discord.invalid to NO_PROXY');
  });
});

test('an id without quotes, which YAML would round, is refused', () => {
  expect(() => validate(SettingsFile, { discord: { allowed_users: [1e18] } })).toThrow('expected a user id in quotes');
  expect(() => validate(SettingsFile, { people: { a: { ids: ['discord:5'] } } })).toThrow('discord:@<user id>');
});

test('init writes to the owner before it saves anything', async () => {
  expect(await rig.setUp('wrong')).toMatchObject({ outcome: expect.stringContaining('Unauthorized') });
  const { secrets, settings } = await rig.setUp(discord.variables.DISCORD_BOT_TOKEN, '2');
  expect([secrets, settings.default_chat]).toEqual([discord.variables, 'discord:@2']);
  expect(await rig.arrived()).toMatchObject([{ to: 'discord:@2' }]);
});
