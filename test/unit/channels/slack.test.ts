import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { MANIFEST } from '../../../src/channels/slack/manifest';
import { pendingMedia, promptOf } from '../../../src/domain/chats/parts';
import { BOT, type startSlack } from '../../stand-ins/slack';
import { until } from '../../support/waiting';
import { OWNER } from './fixtures/slack';
import { type Rig, startRig } from './rig';

let rig: Rig;
let slack: Awaited<ReturnType<typeof startSlack>>;
beforeEach(async () => {
  rig = await startRig('slack');
  slack = rig.fixture.service;
});
afterEach(() => rig.close());

describe('sending', () => {
  test("a person's address is their direct message channel", async () => {
    await rig.deliver({}, `slack:${OWNER}`);
    expect(slack.sent()).toMatchObject([{ channel: 'D1', text: 'Hello' }]);
  });

  test.each([true, false])('no text pings anybody, in a message or its edit (plain: %s)', async (plain) => {
    const text = '<!channel> <!everyone> <@U1> @here';
    await rig.deliver({ text, plain });
    await (await rig.adapter()).edit!('slack:C1', slack.sent()[0].ts, text);
    expect([slack.pings, (await rig.arrived())[0].text]).toEqual([[], text]);
  });

  test('Markdown becomes styles, links and code', async () => {
    await rig.deliver({
      text: '**Tea** at [five](https://example.org/a), https://example.org/b.\n```\nx < 1\n```',
      plain: false,
    });
    expect(slack.sent()[0].blocks[0].elements).toEqual([
      {
        type: 'rich_text_section',
        elements: [
          { type: 'text', text: 'Tea', style: { bold: true } },
          { type: 'text', text: ' at ' },
          { type: 'link', text: 'five', url: 'https://example.org/a' },
          { type: 'text', text: ', ' },
          { type: 'link', url: 'https://example.org/b' },
          { type: 'text', text: '.' },
          { type: 'text', text: '\n\n' },
        ],
      },
      { type: 'rich_text_preformatted', elements: [{ type: 'text', text: 'x < 1' }] },
    ]);
  });

  test.each(['chat.postMessage', 'files.completeUploadExternal'])(
    'a lost answer to %s makes no double, in a thread either',
    async (method) => {
      rig.writeFile('a.txt', 'A');
      slack.fail(new RegExp(method), { drop: 'after' });
      const deliver = () => rig.deliver({ text: 'Here\nMEDIA:a.txt', media: true }, rig.fixture.thread);
      await expect(deliver()).rejects.toMatchObject({ type: 'send-unanswered' });
      await deliver();
      expect(await rig.arrived()).toMatchObject([{ text: 'Here' }, { files: ['a.txt'] }]);
    },
  );

  test('a first try reads no history', async () => {
    await rig.deliver();
    expect(slack.calls.map(({ url }) => url.pathname)).toEqual(['/api/chat.postMessage']);
  });

  test('new buttons leave the text as it is', async () => {
    await rig.deliver({ text: '**Tea**', plain: false }, rig.fixture.thread);
    await (await rig.adapter()).edit!(rig.fixture.thread!, slack.sent()[0].ts, '', [{ label: 'Done', data: 'x' }]);
    expect(await rig.arrived()).toMatchObject([{ text: 'Tea', buttons: ['Done'] }]);
  });

  test.each([
    [
      { status: 429, headers: { 'retry-after': '42' } },
      { nonRetryable: false, nextRetryDelay: 42_000 },
    ],
    [
      { body: { ok: false, error: 'not_in_channel' } },
      { nonRetryable: true, message: expect.stringContaining('/invite') },
    ],
    [{ body: { ok: false, error: 'internal_error' } }, { nonRetryable: false }],
    [{ body: '<html>Sign in to the hotel</html>' }, { nonRetryable: false }],
  ])('%j is obeyed', async (fault, failure) => {
    slack.fail(/postMessage/, fault);
    await expect(rig.deliver()).rejects.toMatchObject(failure);
    expect(slack.calls).toHaveLength(1);
  });
});

describe('receiving', () => {
  test('in a channel it hears a mention and then its thread, and nothing else', async () => {
    const { heard, words } = await rig.listen();
    const { ts } = slack.say({ user: OWNER, channel: 'C1', text: 'The build is red' });
    slack.say({ user: OWNER, channel: 'C1', thread_ts: ts, text: 'Among ourselves' });
    slack.say({ user: OWNER, channel: 'C1', thread_ts: ts, text: `<@${BOT}> why?` });
    slack.say({ user: OWNER, channel: 'C1', thread_ts: ts, text: 'And now?' });
    slack.say({ user: OWNER, bot_id: 'B2', text: 'An app, in my name' });
    slack.say({ user: OWNER, text: 'a &lt;b&gt; <https://example.org|here> <mailto:a@b.org|a@b.org>' });
    await until(() => heard.length === 3);
    expect(words()).toEqual(['why?', 'And now?', 'a <b> here (https://example.org) a@b.org']);
    expect(heard.map(({ chat }) => chat)).toEqual([`slack:C1:${ts}`, `slack:C1:${ts}`, `slack:${OWNER}`]);
    expect(promptOf(heard[0].parts)).toMatch(/<data [^>]+>\nThe build is red/);
  });

  test('a shared message is a forward, and a preview is nothing', async () => {
    const { heard } = await rig.listen();
    const attachments = [{ is_share: true, author_name: 'Ops', text: '!today' }, { text: 'A page' }];
    slack.say({ user: OWNER, text: 'See', attachments });
    expect((await until(() => heard[0])).parts).toMatchObject([
      { kind: 'text', text: 'See' },
      { kind: 'forward', origin: { author: 'Ops' }, parts: [{ text: '!today' }] },
    ]);
  });

  test('commands come through /belfry, or with "!", and an edit names its original', async () => {
    const { heard, words } = await rig.listen();
    const envelope = slack.command(OWNER, 'today');
    expect(await until(() => slack.acks.get(envelope))).toEqual({ text: '/today' });
    slack.say({ user: OWNER, text: '!today' });
    const said = slack.say({ user: OWNER, text: '!nice' });
    // Or the catching up that follows a connection may find it edited already.
    await until(() => heard.length === 3);
    slack.edit(said, 'nicer');
    await until(() => heard.length === 4);
    expect([words(), heard[3].edits]).toEqual([['/today', '/today', '!nice', 'nicer'], said.ts]);
  });

  test('a stranger is told their id, and their tap changes nothing', async () => {
    const { taps } = await rig.listen();
    await rig.ask();
    slack.tap('U9', slack.sent()[0], 'Approve');
    slack.say({ user: 'U9', text: 'Hello' });
    await until(() => slack.ephemeral[0] && slack.sent()[1]);
    expect([taps, slack.ephemeral[0].text, slack.sent()[1].text]).toEqual([
      [],
      expect.stringContaining('not allowed'),
      'Your Slack member id is U9.',
    ]);
  });

  test('after a stop it reads on in every channel and thread, through pages and a rate limit', async () => {
    slack.say({ user: OWNER, text: 'From before Belfry', ts: '1600000000.000000' });
    await rig.deliver({}, `slack:${OWNER}`);
    await (await rig.listen()).stop();
    slack.say({ user: OWNER, text: 'one' });
    slack.say({ user: OWNER, text: 'under its message', thread_ts: slack.sent()[0].ts });
    for (let count = 0; count < 210; count++) slack.say({ user: 'U9', channel: 'C1', text: 'Chatter' });
    slack.say({ user: OWNER, channel: 'C1', text: `<@${BOT}> early` });
    for (let count = 0; count < 210; count++) slack.say({ user: 'U9', channel: 'C1', text: 'Chatter' });
    slack.say({ user: OWNER, text: 'two' });
    slack.fail(/history/, { status: 429, headers: { 'retry-after': '1' } });
    const { words, stop } = await rig.listen();
    await until(() => words().length === 4);
    expect(words()).toEqual(['early', 'one', 'under its message', 'two']);

    slack.say({ user: 'U9', text: 'Anybody?' });
    await until(() => slack.sent()[1]);
    await stop();
    const again = await rig.listen();
    slack.say({ user: OWNER, text: 'new' });
    expect(await until(() => again.words()[0])).toBe('new');
  });

  test('when Slack ends the connection, another is made and nothing is lost', async () => {
    const { words } = await rig.listen();
    slack.refresh();
    await until(() => slack.connections() === 0);
    slack.say({ user: OWNER, text: 'Between two' });
    expect(await until(() => words()[0])).toBe('Between two');
  });

  test('a refused token shows in the status, with its fix', async () => {
    rig.config.variables.SLACK_APP_TOKEN = 'xapp-wrong';
    expect((await rig.listen()).status()).toMatchObject({
      state: 'failing',
      error: expect.stringMatching(/invalid_auth.*SLACK_APP_TOKEN/),
    });
  });

  test('the token is not sent to the address of an external file', async () => {
    const { heard } = await rig.listen();
    slack.say({ user: OWNER, file: { name: 'Plan', bytes: 'x', is_external: true } });
    const [{ remote_id }] = pendingMedia((await until(() => heard[0])).parts);
    await expect((await rig.adapter()).download!(remote_id!, new AbortController().signal)).rejects.toThrow(
      'only a link',
    );
    expect(slack.calls.filter(({ url }) => url.pathname.includes('download'))).toEqual([]);
  });
});

test('doctor names a scope that the app lacks', async () => {
  slack.state.scopes = slack.state.scopes.filter((scope) => scope !== 'files:write');
  expect(await (await rig.adapter()).check!()).toMatchObject([{ message: 'The Slack app lacks files:write.' }]);
});

test('init tests both tokens and writes to the owner before it saves anything', async () => {
  const { SLACK_BOT_TOKEN: bot, SLACK_APP_TOKEN: app } = slack.variables;
  expect(await rig.setUp(app)).toMatchObject({ outcome: expect.stringContaining('xoxb-'), secrets: {} });
  const refused = await rig.setUp(bot, app, 'U404');
  expect([refused.outcome, refused.secrets]).toEqual([expect.stringContaining('user_not_found'), {}]);
  const { secrets, settings } = await rig.setUp(bot, app, 'U2');
  expect([secrets, settings.default_chat, settings.slack.allowed_users]).toEqual([slack.variables, 'slack:U2', ['U2']]);
  expect(await rig.arrived()).toMatchObject([{ to: 'slack:U2' }]);
});

test('the manual has the manifest that init shows', () => {
  const page = readFileSync(join(__dirname, '../../../docs/slack.md'), 'utf8');
  expect(parse(/```yaml\n(display_information.*?)```/s.exec(page)![1])).toEqual(MANIFEST);
});
