// What every registered channel must do, by what it declares. fixture.ts says what a new channel has to bring.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { retireQuestion, settleQuestion } from '../../../src/activities/deliveries/questions';
import { send } from '../../../src/activities/deliveries/send';
import { isSetUp, openAdapter } from '../../../src/channels/adapter';
import { secretNames } from '../../../src/channels/channel';
import { contractOf } from '../../../src/channels/contract';
import { CHANNELS, channelOf } from '../../../src/channels/registry';
import { loadConfig } from '../../../src/config/load-config';
import { Chat, roomOf } from '../../../src/domain/chats/chat-address';
import { pendingMedia } from '../../../src/domain/chats/parts';
import { Target } from '../../../src/domain/deliveries/delivery';
import { speakerOf } from '../../../src/domain/people/people';
import { SettingsFile } from '../../../src/domain/settings/settings';
import { readTapLink } from '../../../src/services/deliveries/tap-links';
import { whyUnreachable } from '../../../src/services/deliveries/targets';
import { until } from '../../support/waiting';
import { temporaryHome } from '../home/temporary-home';
import { type Rig, startRig } from './rig';

test('every registered channel has a fixture', () => {
  const files = CHANNELS.map(({ scheme }) => join(__dirname, 'fixtures', `${scheme}.ts`));
  expect(files.filter((file) => !existsSync(file))).toEqual([]);
});

const HERE = CHANNELS.filter(({ scheme }) => !require(`./fixtures/${scheme}`).isMissing);

describe.each(HERE.map((channel) => [channel.scheme, channel] as const))('%s', (scheme, channel) => {
  const has = (ability: (typeof channel.abilities)[number]) => channel.abilities.includes(ability);
  const testIf = (condition: unknown, name: string, body: () => unknown) => condition && test(name, body as any);
  const isChat = channel.kind === 'chat';
  let rig: Rig;
  beforeEach(async () => {
    rig = await startRig(scheme);
  });
  afterEach(() => rig.close());
  const adapter = () => rig.adapter();

  describe('its declaration', () => {
    test('makes its addresses valid, and no others', () => {
      const { target } = rig.fixture;
      expect([target.split(':')[0], channelOf(target)]).toEqual([scheme, channel]);
      expect([Target.safeParse(target).success, Chat.safeParse(target).success]).toEqual([true, isChat]);
      for (const wrong of [`x${target}`, `${target}\n`, `${target}\0`, `${scheme}:`, target + '1'.repeat(500)])
        expect([wrong, Target.safeParse(wrong).success]).toEqual([wrong, false]);
    });

    test('adds settings that have defaults, under keys of their own', () => {
      expect(z.object(channel.settings).safeParse({}).error).toBeUndefined();
      for (const [key, schema] of Object.entries(channel.settings)) expect(SettingsFile.shape[key]).toBe(schema);
    });

    test('names its secrets, which are then masked', () => {
      const variables = Object.entries(rig.fixture.variables ?? {});
      expect(secretNames(channel, rig.config.settings)).toEqual(expect.arrayContaining(variables.map(([key]) => key)));
      for (const [, value] of variables) expect(rig.deps.redact(`It is ${value}`)).toBe('It is [redacted]');
    });

    test('says whether an address can be reached', () => {
      expect(whyUnreachable(rig.config, rig.fixture.target)).toBeUndefined();
      const bare = { ...loadConfig(temporaryHome()), variables: {} };
      if (channel.isSetUp) expect(isSetUp(channel, bare)).toBe(false);
      if (channel.isSetUp || rig.fixture.variables) expect(whyUnreachable(bare, rig.fixture.target)).toBeDefined();
    });

    testIf(channel.webhook, 'has a receiver for its webhook', async () => {
      const inbox: any = { log: rig.deps.log };
      expect((await adapter()).receive?.(inbox)?.handleWebhook).toBeDefined();
    });

    test('lets init open its adapter before it is set up', async () => {
      const config = { ...loadConfig(temporaryHome()), variables: {} };
      expect(await openAdapter(channel, { config })).toHaveProperty('send');
    });

    test('matches its adapter', async () => {
      const { edit, download, receive, setup } = await adapter();
      expect(Boolean(setup)).toBe(Boolean(channel.setup));
      expect(Boolean(edit)).toBe(has('edits'));
      expect(Boolean(download)).toBe(Boolean(receive) && (has('files') || has('voice')));
      if (isChat && !channel.inApp) expect(receive).toBeDefined();
    });
  });

  test('doctor finds nothing wrong once it is set up', async () => {
    const verdict = (await (await adapter()).check?.()) ?? [];
    expect(typeof verdict === 'string' ? [] : verdict).toEqual([]);
  });

  describe('sending', () => {
    test('a send of a lost workflow, and that of its successor, make one message', async () => {
      const event = { type: 'job.result', timestamp: new Date().toISOString(), data: {} };
      const content = { kind: 'result', text: 'Hello', plain: true, event } as const;
      await rig.store.deliveries.add({ id: 'd', source: 'run', target: rig.fixture.target, content });
      await Promise.all(['lost', 'revived'].map((activityId) => rig.run(send, { id: 'd' }, { activityId })));
      expect(await rig.arrived()).toHaveLength(1);
    });

    const again = async (receipts: string[]) => {
      const { target } = rig.fixture;
      const event = { data: { text: 'Hello', files: [] } };
      const message = {
        id: 'd',
        target,
        title: '',
        text: 'Hello',
        files: [],
        buttons: [],
        event,
        created_at: new Date().toISOString(),
      };
      await (await adapter()).send(
        { ...message, format: 'plain' },
        { receipts, record: async () => {}, wasTried: async () => true },
      );
    };

    test('plain text arrives word for word, and its receipt is stored', async () => {
      const text = 'Tea *now*, _or_ `never` 🫖';
      await rig.deliver({ text });
      expect(await rig.arrived()).toMatchObject([{ to: rig.fixture.target, text }]);
      expect(await rig.store.deliveries.get('d')).toMatchObject({
        status: 'delivered',
        message_ids: [expect.any(String)],
      });
    });

    test('a part that has its receipt is not sent again', async () => {
      await rig.deliver();
      await again((await rig.store.deliveries.get('d')).message_ids);
      expect(await rig.arrived()).toHaveLength(1);
    });

    testIf(has('idempotent'), 'nor does it count twice if its receipt was lost', async () => {
      await rig.deliver();
      await again([]);
      expect(await rig.arrived()).toHaveLength(1);
    });

    testIf(!channel.inApp, 'a failure is stored with its cause, and is not taken for an arrival', async () => {
      const mend = rig.fixture.breakDown!();
      await expect(rig.deliver()).rejects.toMatchObject({ type: 'send' });
      const failed = await rig.store.deliveries.get('d');
      expect(failed).toMatchObject({ status: 'pending', message_ids: [], error: expect.stringMatching(/\w/) });
      mend();
      await rig.deliver();
      expect(await rig.arrived()).toMatchObject([{ text: 'Hello' }]);
    });

    test('a long text keeps to the limit, and only a notification is cut', async () => {
      const limit = channel.limits?.textLength;
      const words = Array.from({ length: limit ?? 5000 }, (_, index) => `w${index}`);
      await rig.deliver({ text: words.join(' ') });
      const texts = (await rig.arrived()).map(({ text }) => text);
      expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(limit ?? Infinity);
      if (channel.kind === 'notification') expect(texts[0]).toMatch(/^w0 w1 /);
      else expect(texts.join('').replace(/\s/g, '')).toBe(words.join(''));
    });

    testIf(has('voice'), 'a voice note goes out by itself', async () => {
      rig.config.settings.voice.speak = { command: 'printf OggS; cat' };
      await rig.deliver({ kind: 'message', spoken: true }).finally(() => delete rig.config.settings.voice.speak);
      expect(await rig.arrived()).toMatchObject([{ text: '', files: ['voice.ogg'] }]);
    });

    test(has('files') ? 'a file is attached' : 'a file is left out, and a chat is told so', async () => {
      rig.writeFile('report.txt', 'All well');
      await rig.deliver({ text: 'Here\nMEDIA:report.txt', media: true });
      const arrived = await rig.arrived();
      expect(arrived.flatMap(({ files = [] }) => files)).toEqual(has('files') ? ['report.txt'] : []);
      expect(arrived[0].text.includes('Not attached: report.txt')).toBe(isChat && !has('files'));
    });

    testIf(has('links'), 'a question has a signed link for each choice, which stands for its reader', async () => {
      await rig.ask();
      const [{ text, buttons, links = [] }] = await rig.arrived();
      expect([text, buttons]).toEqual(['May I?', ['Approve', 'Deny']]);
      expect(links.map((path) => readTapLink(rig.config, path.replace('/tap/', '')))).toEqual(
        ['approve', 'deny'].map((choice) => ({ data: `approval:${choice}:ap_1`, reader: rig.fixture.target })),
      );
    });

    testIf(
      isChat && !has('links'),
      has('buttons') ? 'a question has buttons' : 'a question lists what to type',
      async () => {
        await rig.ask();
        const [{ text, buttons = [] }] = await rig.arrived();
        expect(buttons).toEqual(has('buttons') ? ['Approve', 'Deny'] : []);
        expect(text.includes('Deny: /choose approval:deny:ap_1')).toBe(!has('buttons'));
      },
    );

    testIf(isChat, `a question that is settled is ${has('edits') ? '' : 'not '}edited`, async () => {
      await rig.ask();
      await rig.store.questions.settle('ap_1', 'deny');
      const edit = await rig.run(retireQuestion, { id: 'ap_1' });
      if (!has('edits')) return expect(edit).toBeNull();
      await rig.run(send, edit);
      expect(await rig.arrived()).toMatchObject([{ text: 'May I?\n\nDenied.', buttons: [] }]);
    });

    testIf(has('edits'), 'that edit is stored with the outcome, in case its workflow is lost', async () => {
      await rig.ask();
      await rig.run(settleQuestion, { id: 'ap_1', outcome: 'deny' });
      expect(await rig.store.deliveries.pending()).toMatchObject([{ content: { replaces: 'ap_1' } }]);
    });

    testIf(has('threads'), 'a message for a thread arrives there, and the thread belongs to its room', async () => {
      const { thread, target } = rig.fixture;
      await rig.deliver({}, thread);
      expect(await rig.arrived()).toMatchObject([{ to: thread }]);
      expect([roomOf(thread!), channel.audience?.(thread!)]).toEqual([target, channel.audience?.(target)]);
    });
  });

  describe('the suite that plugins run too', () => {
    const subject = async () => ({
      ...rig.fixture,
      breakDown: rig.fixture.breakDown!,
      arrived: rig.arrived,
      adapter: await adapter(),
      knows: (sender: string) => speakerOf(sender, rig.config.settings) !== undefined,
      close() {},
    });
    for (const { name, run } of contractOf(channel, subject)) test(name, run);
  });

  if (!isChat || channel.inApp) return;

  describe('receiving, beyond what a plugin can do', () => {
    testIf(has('threads'), 'a thread is a chat of its own', async () => {
      const { heard } = await rig.listen();
      await rig.fixture.say!({ text: 'Hello', to: rig.fixture.thread });
      expect((await until(() => heard[0])).chat).toBe(rig.fixture.thread);
    });

    testIf(has('voice'), 'a voice note is audio that can be downloaded', async () => {
      const { heard } = await rig.listen();
      await rig.fixture.say!({ voice: 'Sounds' });
      const [part] = pendingMedia((await until(() => heard[0])).parts);
      const bytes = await (await adapter()).download!(part.remote_id!, new AbortController().signal);
      expect([part.kind, part.voice, Buffer.from(bytes).toString()]).toEqual(['audio', true, 'Sounds']);
    });
  });
});
