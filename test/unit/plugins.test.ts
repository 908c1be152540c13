import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { schemaOf } from '../../src/activities/agent/toolbox';
import { pluginName } from '../../src/domain/plugins/plugin';
import { quoted } from '../../src/domain/text';
import { entryOf } from '../../src/lib/plugin-files';
import { BelfryError, type Channel, definePlugin, z } from '../../src/plugin';
import { manifestOf } from '../../src/plugin/manifest';
import { channelContract } from '../../src/plugin/testing';
import { pluginTool } from '../../src/tools/plugin';
import { describeSandbox } from '../support/sandbox';
import { host, NONE, whichSucceed } from './sandbox/rig';
import { configWith, fileTools, put, temporaryFolder, using } from './tools/harness';

describe('the setting', () => {
  test.each([
    ['./plugins/weather.js', 'weather'],
    ['~/code/My Notes/index.mjs', 'my-notes'],
    ['./plugins/weather/', 'weather'],
    ['@ada/belfry-plugin-matrix', 'matrix'],
    ['some-npm-package', 'some-npm-package'],
  ])('%s is named %s', (source, name) => expect(pluginName(source)).toBe(name));

  test.each([
    [['./a/notes.js', 'belfry-plugin-notes'], 'two plugins are named notes'],
    [['./天気.js'], 'needs a Latin letter'],
    [[{ path: './a.js' }], 'source'],
    [Array.from({ length: 21 }, (_, index) => `p${index}`), 'at most 20'],
  ])('list %# is refused', (plugins, reason) => expect(() => configWith({ plugins })).toThrow(reason));

  test("a plugin's addresses are valid in the settings only while it is listed", () => {
    const settings = { default_chat: 'notes:ada', people: { ada: { ids: ['notes:ada'] } } };
    expect(configWith({ ...settings, plugins: ['./notes.js'] }).settings.default_chat).toBe('notes:ada');
    expect(() => configWith(settings)).toThrow('default_chat');
  });
});

describe('finding a plugin', () => {
  test.each([
    [{}, 'index.js'],
    [{ main: 'lib/main' }, 'lib/main.js'],
    [{ main: 'no.js', exports: './a.mjs' }, 'a.mjs'],
    [{ exports: { '.': { types: './a.d.ts', import: { default: './a.mjs' } } } }, 'a.mjs'],
  ])('a package with %j', (fields, file) => {
    const config = configWith();
    put(config.home.root, 'node_modules/@ada/notes/package.json', JSON.stringify(fields));
    const path = put(config.home.root, `node_modules/@ada/notes/${file}`, '');
    expect(entryOf(config, '@ada/notes')).toBe(path);
  });

  test.each(['plugins/notes.js', 'notes.js', 'https://example.org/notes.js'])(
    '%s is taken for no package',
    (source) => {
      const config = configWith();
      put(config.home.root, 'notes.js', '');
      expect(() => entryOf(config, source)).toThrow('Start a path with ./');
    },
  );
});

describe('the agent can neither write nor enable one', () => {
  const [listed, allowed, elsewhere] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  const outside = put(elsewhere, 'notes/index.js', 'mine');
  const packages = put(elsewhere, 'node_modules/dependency/index.js', 'mine');
  const settings = {
    plugins: [outside, './plugins/own.js'],
    tools: { folders: [listed] },
    approvals: { allow: [`folder:${allowed}`] },
  };
  // The home lies inside a listed folder, as it does when the owner lists `~`.
  const config = configWith(settings, '', join(listed, '.belfry'));
  const { home } = config;
  const own = put(home.plugins, 'own.js', 'mine');

  test('one is not loaded from where the agent may write, nor through a link that lies or leads there', () => {
    const planted = [home.workspace, home.skills, listed, allowed].map((folder) => put(folder, 'planted.js', ''));
    symlinkSync(planted[0], join(home.plugins, 'to-workspace.js'));
    symlinkSync(outside, join(home.workspace, 'to-outside.js'));
    put(home.plugins, 'package/package.json', '{ "main": "../../workspace/planted.js" }');
    for (const source of [...planted, './plugins/to-workspace.js', './workspace/to-outside.js', './plugins/package'])
      expect(() => entryOf(config, source)).toThrow('where the agent can write');
    expect([entryOf(config, './plugins/own.js'), entryOf(config, outside)]).toEqual([own, outside]);
  });

  test("file tools write no plugin's code and no setting, whatever is approved", async () => {
    const [, write] = fileTools(config).map((tool) => using(tool, { allow: [`folder:${elsewhere}`] }));
    const inHome = [own, join(home.plugins, 'new.js'), join(home.root, 'node_modules', 'a', 'index.js'), home.config];
    for (const path of [outside, join(elsewhere, 'notes', 'helper.js'), packages, ...inHome]) {
      await expect((async () => write.toApprove({ path, content: 'x' }))()).rejects.toThrow(/only the owner|own files/);
      await expect(write.run({ path, content: 'x' })).rejects.toThrow(/only the owner|own files/);
    }
    expect(await write.run({ path: join(elsewhere, 'other.txt'), content: 'x' })).toMatch(/^Wrote/);
  });

  describeSandbox('in the sandbox', () => {
    test("a plugin within a command's working folder is read-only, and the home's are out of sight", async () => {
      const project = temporaryFolder();
      const file = put(project, 'tools/notes/index.js', 'mine');
      const { sh, home } = host({ settings: { plugins: [file, './plugins/own.js'] } });
      const inHome = put(home.plugins, 'own.js', 'mine');
      const tries = [file, join(project, 'tools/notes/helper.js'), inHome].map((path) => `echo x > ${quoted(path)}`);
      expect(await sh(whichSucceed(...tries, 'mv tools other', 'mv tools/notes tools/old'), project)).toBe(NONE);
      expect(await sh('echo x > tools/readme && cat tools/readme', project)).toBe('x\n[exit 0]');
      // What a command makes at the place of the home ends with it.
      await sh(`echo 'plugins: [./mine.js]' > ${quoted(home.config)}`);
      expect(readFileSync(home.config, 'utf8')).not.toContain('mine.js');
      expect([file, inHome].map((path) => readFileSync(path, 'utf8'))).toEqual(['mine', 'mine']);
    });
  });
});

test("the model sees a plugin's arguments as they were declared", () => {
  const args = z.object({ place: z.string().describe('A town'), unit: z.enum(['c', 'f']).optional() });
  const weather = { label: 'Looking', description: 'Look.', effects: [], args, run: () => '' };
  const [declared] = manifestOf(definePlugin({ tools: { weather } })).tools;
  expect(schemaOf(pluginTool({} as any, declared), configWith()).parameters).toEqual({
    type: 'object',
    properties: { place: { type: 'string', description: 'A town' }, unit: { type: 'string', enum: ['c', 'f'] } },
    required: ['place'],
  });
});

describe("the contract, on a plugin's channel", () => {
  let service: { sent: any[]; waiting: any[]; isDown: boolean };

  const channel: Channel = {
    label: 'Memory',
    abilities: ['buttons', 'files', 'idempotent'],
    limits: { textLength: 300 },
    send({ chat, text, buttons, files }, { key }) {
      if (service.isDown) throw new Error('Down');
      if (!service.sent.some(({ id }) => id === key)) service.sent.push({ id: key, chat, text, buttons, files });
      return key;
    },
    edit: ({ id, ...change }) =>
      Object.assign(
        service.sent.find((each) => each.id === id),
        change,
      ),
    async receive(inbox) {
      for (; service.waiting.length > 0; service.waiting.shift()) {
        const [next] = service.waiting;
        await (next.data ? inbox.tap(next) : inbox.message(next));
      }
    },
    download: (id) => Buffer.from(id),
  };

  function start() {
    service = { sent: [], waiting: [], isDown: false };
    let count = 0;
    return {
      target: 'room',
      owner: 'ada',
      arrived: () =>
        service.sent.map(({ chat, text, buttons, files }) => ({
          to: chat,
          text,
          buttons: buttons.map(({ label }) => label),
          files: files.map(({ name }) => name),
        })),
      say: ({ text, file, at = new Date(), stranger }: any) =>
        service.waiting.push({
          id: `${++count}`,
          chat: 'room',
          sender: stranger ? 'eve' : 'ada',
          sent_at: at.toISOString(),
          text,
          files: file && [{ id: file, name: 'a.txt' }],
        }),
      tap: (label: string) =>
        service.waiting.push({
          sender: 'ada',
          data: service.sent.at(-1).buttons.find((each) => each.label === label).data,
        }),
      breakDown() {
        service.isDown = true;
        return () => Object.assign(service, { isDown: false });
      },
      close() {},
    };
  }

  for (const { name, run } of channelContract({ channel }, start)) test(name, run);

  const send = channel.send;
  test.each<[string, Channel['send']]>([
    ['word for word', (message, context) => send({ ...message, text: message.text.replaceAll('*', '') }, context)],
    ['count twice', (message, context) => send(message, { ...context, key: `${service.sent.length}` })],
    ['a failure is thrown', (message, context) => (service.isDown ? 'lost' : send(message, context))],
    ['is not final', () => Promise.reject(new BelfryError('invalid', 'Down'))],
    ['a file is attached', (message, context) => send({ ...message, files: [] }, context)],
  ])('a channel that is at fault fails "%s"', async (words, faulty) => {
    const found = channelContract({ channel: { ...channel, send: faulty } }, start).find(({ name }) =>
      name.includes(words),
    );
    await expect(found!.run()).rejects.toMatchObject({ code: 'ERR_ASSERTION' });
  });
});
