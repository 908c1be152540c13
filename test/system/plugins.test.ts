import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { API_TOKEN, startBelfry, type TestBelfry } from '../support/belfry';
import { call, calling, lastRequest } from '../support/scripting';
import { until } from '../support/waiting';

/** An ES module. What it is to wait for, and what it has done, are files in the home. */
const LAB = `import { appendFileSync, existsSync } from 'node:fs';
import { BelfryError, definePlugin, z } from 'belfry/plugin';
const at = (name) => process.env.BELFRY_HOME + '/' + name;
const note = (name, line) => appendFileSync(at(name), line + '\\n');
const stall = () => existsSync(at('stall')) && new Promise(() => {});
const tool = (effects, run, more) => ({ label: 'Trying', description: 'Try.', effects, args: z.object({}), run, ...more });
export default definePlugin({
  settings: z.object({ greeting: z.string().default('Hello'), api_key: z.string().optional() }),
  secrets: ['LAB_TOKEN'],
  tools: {
    greet: tool(['reads-outside'], ({ name }, { settings, secrets }) => ({ text: settings.greeting + ', ' + name, token: secrets.LAB_TOKEN }),
      { args: z.object({ name: z.string().refine((name) => name !== 'nobody', 'expected somebody') }) }),
    ring: tool(['lasting'], async () => { note('rings', 'x'); await stall(); return 'Rang.'; }, { toApprove: () => 'Ring the bell' }),
    look: tool([], async () => { note('looks', 'x'); await stall(); return 'Looked.'; }),
  },
  commands: { greet: { description: 'Say hello', run: ({ args }, { settings }) => settings.greeting + ', ' + args } },
  events: {
    async 'run.succeeded'({ data }, { key }) {
      note('events', data.run_id + ' ' + key);
      if (existsSync(at('refuse'))) throw new Error('Not now');
      await stall();
    },
  },
  routes: {
    'PUT /values/:key': { run: ({ params, body }, { storage }) => storage.set(params.key, body.times ? 'x'.repeat(body.times) : body) },
    'DELETE /values/:key': { run: ({ params }, { storage }) => storage.delete(params.key) },
    'GET /values': { scope: 'read', run: ({ query }, { storage }) => storage.keys(query.prefix) },
    'GET /values/:key': { scope: 'read', run: async ({ params }, { storage }) => {
      const value = await storage.get(params.key);
      if (value === undefined) throw new BelfryError('not_found', 'There is no such value.');
      return value;
    } },
  },
  app: './lab-app.js',
});`;

/** CommonJS. */
const WILD = `const { definePlugin, z } = require('belfry/plugin');
const ways = {
  throw() { throw new Error('Boom'); },
  hang: () => new Promise(() => {}),
  loop() { for (;;); },
  exit: () => process.exit(3),
  stray: () => new Promise(() => setTimeout(() => Promise.reject(new Error('Stray')))),
  well: () => 'All well.',
};
module.exports = definePlugin({
  tools: { wild: { label: 'Going wild', description: 'Go wild.', effects: [], args: z.object({ way: z.string() }), run: ({ way }) => ways[way]() } },
  commands: { wild: { description: 'Go wild', run: ({ args }) => ways[args]() } },
  routes: { 'GET /values': { run: (_, { storage }) => storage.keys() } },
});`;

const LAB_TOKEN = 'the-secret-of-the-lab';
const SPOOL = join(__dirname, '..', '..', 'examples', 'plugins', 'spool');

let belfry: TestBelfry;
let plugins: unknown[];

const inHome = (...path: string[]) => join(belfry.home, ...path);
const lines = (name: string) => (existsSync(inHome(name)) ? readFileSync(inHome(name), 'utf8').trim().split('\n') : []);
const findings = async (name: string) =>
  (await belfry.api.doctor()).findings.filter(({ subject }) => subject === `Plugin "${name}"`);
const task = (text: string, more = {}) => belfry.api.followUps.create({ when: 'in 1 second', task: text, ...more });
const ended = (id: string) =>
  until(async () => {
    const followUp = await belfry.api.followUps.get(id);
    return ['done', 'failed'].includes(followUp.status) && followUp;
  });
const newJob = (name: string, more = {}) =>
  belfry.api.jobs.create({ name, schedule: 'every 30d', prompt: 'Work', ...more });

let spooled = 0;
function spool(fields: object) {
  const draft = belfry.write('draft', JSON.stringify({ chat: 'ada', sender: 'ada', sent_at: new Date(), ...fields }));
  renameSync(draft, inHome('spool', 'in', `${1000 + spooled++}.json`));
}
const outbox = (): any[] =>
  (existsSync(inHome('spool', 'out')) ? readdirSync(inHome('spool', 'out')) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(inHome('spool', 'out', name), 'utf8')));
const sent = (pattern: RegExp) => until(() => outbox().find(({ text }) => pattern.test(text)));

afterEach(() => {
  for (const name of ['stall', 'refuse', 'rings', 'looks', 'events']) rmSync(inHome(name), { force: true });
});

describe('plugins at work', () => {
  beforeAll(async () => {
    belfry = await startBelfry({ stopped: true });
    belfry.write('plugins/lab.mjs', LAB);
    belfry.write('plugins/lab-app.js', 'export default {};');
    belfry.write('plugins/wild.cjs', WILD);
    belfry.write('.env', `LAB_TOKEN=${LAB_TOKEN}\n`);
    cpSync(SPOOL, inHome('node_modules', 'belfry-plugin-spool'), { recursive: true });
    plugins = [
      { source: './plugins/lab.mjs', settings: { greeting: 'Ahoy', api_key: 'short' } },
      './plugins/wild.cjs',
      { source: 'belfry-plugin-spool', settings: { folder: inHome('spool') } },
    ];
    belfry.configure({ plugins, people: { ada: { role: 'owner', ids: ['spool:ada'] }, bo: { ids: ['spool:bo'] } } });
    await belfry.start();
    await until(() => existsSync(inHome('spool', 'in')));
  });
  afterAll(() => belfry.close());

  test('an ES module, a CommonJS file and a package load with no Belfry beside them', async () => {
    expect((await belfry.api.plugins.list()).items).toMatchObject([
      { name: 'lab', status: 'loaded', problem: null, tools: ['greet', 'ring', 'look'], events: ['run.succeeded'] },
      { name: 'wild', status: 'loaded', app_url: null },
      { name: 'spool', source: 'belfry-plugin-spool', status: 'loaded', channel: 'Spool' },
    ]);
    expect((await belfry.api.doctor()).passed).toContainEqual({ subject: 'Plugin "lab"', message: 'loaded' });
    expect((await belfry.cli(['plugin', 'list'])).stdout).toMatch(/^wild +loaded +\S+ +tool wild, \/wild, GET/m);
    expect((await belfry.api.settings.get()).plugins[0]).toMatchObject({ settings: { api_key: '[redacted]' } });
  });

  test("its module for the app is served as JavaScript, under the app's policy, and not to strangers", async () => {
    const url = belfry.url + (await belfry.api.plugins.list()).items[0].app_url;
    const served = await fetch(url, { headers: { Authorization: `Bearer ${API_TOKEN}` } });
    expect([served.headers.get('content-type'), await served.text()]).toEqual([
      'text/javascript; charset=utf-8',
      'export default {};',
    ]);
    const policy = (await fetch(`${belfry.url}/healthz`)).headers.get('content-security-policy');
    expect(served.headers.get('content-security-policy')).toBe(policy);
    expect((await fetch(url)).status).toBe(401);
  });

  test('a tool gets its settings and secrets, its result is data, and bad arguments never reach it', async () => {
    belfry.model.answer(calling(['greet', { name: 'Ada' }], ['greet', { nme: 'Ada' }], ['greet', { name: 'nobody' }]));
    await belfry.say('local:tool', 'Greet');
    expect(lastRequest(belfry.model).toolResults).toEqual([
      '<data from="plugin lab">\n{"text":"Ahoy, Ada","token":"[redacted]"}\n</data>',
      expect.stringContaining('nme: unknown key; did you mean name?'),
      expect.stringContaining('name: expected somebody'),
    ]);
  });

  test('its tools are not offered to members, nor with the internet off, and a dry run goes without a lasting one', async () => {
    const offered = () => JSON.stringify(lastRequest(belfry.model).body.tools).match(/"(greet|ring)"/g);
    belfry.model.answer(() => 'Hello, Bo.');
    spool({ chat: 'bo', sender: 'bo', text: 'Hello' });
    await sent(/Hello, Bo/);
    expect(offered()).toBeNull();
    await belfry.say('local:offline', '/internet off');
    await belfry.say('local:offline', 'Hello');
    expect(offered()).toBeNull();
    await newJob('dry');
    expect((await belfry.cli(['cron', 'run', 'dry', '--dry-run', '--execute'])).code).toBe(0);
    expect(offered()).toEqual(['"greet"']);
  });

  test("a gated call waits for a tap in the plugin's own channel, and a stranger's counts for nothing", async () => {
    belfry.model.answer(calling(['ring']));
    spool({ text: 'Ring' });
    const { buttons } = await sent(/Ring the bell/);
    const { data } = buttons.find(({ label }) => label === 'Approve');
    spool({ sender: 'eve', data });
    await until(() => readdirSync(inHome('spool', 'in')).length === 0);
    expect(lines('rings')).toEqual([]);
    spool({ data });
    await sent(/^Rang/);
    expect(lines('rings')).toEqual(['x']);
  });

  test('unattended work needs the rule for a gated tool', async () => {
    belfry.model.answer(calling(['ring']));
    await ended((await task('Ring')).id);
    expect(lines('rings')).toEqual([]);
    expect((await ended((await task('Ring', { allow: ['tool:ring'] })).id)).result).toBe('Rang.');
  });

  test('a command answers the owner, is in /help, and is refused to a member', async () => {
    expect(await belfry.say('local:main', '/greet you all')).toBe('Ahoy, you all');
    expect(await belfry.say('local:main', '/help')).toContain('/greet: Say hello');
    spool({ chat: 'bo', sender: 'bo', text: '/greet me' });
    await sent(/\/greet is for the owner/);
  });

  test('routes keep to their scopes, and storage to its plugin and its limits', async () => {
    const { request } = belfry;
    const { token } = await belfry.api.tokens.create({ name: 'reader', scopes: ['read'] });
    const reader = { Authorization: `Bearer ${token}` };
    for (const key of ['a%25', 'ab', 'b']) await request('PUT', `/plugins/lab/values/${key}`, { key });
    expect((await request('PUT', '/plugins/lab/values/c', {}, reader)).status).toBe(403);
    expect((await request('GET', '/plugins/lab/values/ab', undefined, reader)).body).toEqual({ key: 'ab' });
    expect((await request('GET', '/plugins/lab/values?prefix=a%25')).body).toEqual(['a%']);
    await request('DELETE', '/plugins/lab/values/ab');
    expect((await request('GET', '/plugins/lab/values/ab')).status).toBe(404);
    expect((await request('GET', '/plugins/lab/values')).body).toEqual(['a%', 'b']);
    expect((await request('GET', '/plugins/wild/values')).body).toEqual([]);
    expect((await request('PUT', '/plugins/lab/values/c', { times: 1_000_001 })).status).toBe(413);
    expect((await request('PUT', `/plugins/lab/values/${'k'.repeat(201)}`, {})).status).toBe(400);
    expect((await request('PUT', '/plugins/lab/values/c', '{')).status).toBe(400);
    expect((await request('GET', '/plugins/lab/nothing')).status).toBe(404);
    expect(await findings('lab')).toEqual([]);
  });

  test('after kill -9, a lasting call is not repeated, another is, and a handler gets its event again', async () => {
    belfry.write('stall', '');
    belfry.model.answer(({ lastUser, toolResults }) =>
      lastUser.includes('Work') ? 'Worked.' : (toolResults[0] ?? call(lastUser.includes('Ring') ? 'ring' : 'look')),
    );
    const [ringing, looking] = await Promise.all([task('Ring', { allow: ['tool:ring'] }), task('Look')]);
    await newJob('eventful');
    const run = await belfry.api.jobs.run('eventful');
    await until(() => ['rings', 'looks', 'events'].every((name) => lines(name).length > 0));

    await belfry.kill();
    rmSync(inHome('stall'));
    spool({ text: '/greet from the downtime' });
    await belfry.start();

    expect((await ended(ringing.id)).result).toContain('its outcome is unknown');
    expect((await ended(looking.id)).result).toBe('Looked.');
    expect([lines('rings').length, lines('looks').length]).toEqual([1, 2]);
    const [first, second] = await until(() => lines('events').length === 2 && lines('events'));
    expect([first.split(' ')[0], second]).toEqual([run.id, first]);
    await sent(/Ahoy, from the downtime/);
    expect((await belfry.request('GET', '/plugins/lab/values/b')).body).toEqual({ key: 'b' });
  });

  test('a handler that throws gets the event again, and doctor tells of it', async () => {
    belfry.write('refuse', '');
    await belfry.runJob('eventful');
    expect(await until(async () => (await findings('lab'))[0])).toMatchObject({
      level: 'warning',
      message: 'The plugin lab failed in event run.succeeded: Not now',
    });
    rmSync(inHome('refuse'));
    await until(() => belfry.sql("select 1 from deliveries where status = 'pending'").length === 0);
    expect(lines('events').length).toBeGreaterThan(1);
    expect(new Set(lines('events')).size).toBe(1);
  });

  describe('one that goes wild', () => {
    beforeAll(() => belfry.applied(() => belfry.configure({ tools: { timeout: '3s' } })));
    afterAll(() => belfry.applied(() => belfry.configure({ tools: { timeout: '2m' } })));

    test.each([
      ['throw', 'Boom', 'Boom'],
      ['hang', 'did not answer within 3s', 'did not answer'],
      ['loop', 'did not answer within 3s', 'stuck in a loop'],
      ['exit', 'exited with status 3', 'exited with status 3'],
      ['stray', 'Stray', 'Stray'],
    ])('%s: the model and doctor are told, and all goes on', async (way, told, reported) => {
      belfry.model.answer(calling(['wild', { way }]));
      const asked = belfry.model.requests.length;
      const reply = belfry.say(`local:${way}`, 'Go');
      await until(() => belfry.model.requests.length > asked);
      expect(await belfry.say('local:main', '/greet meanwhile')).toBe('Ahoy, meanwhile');
      expect(await reply).toMatch(new RegExp(`^Error: The plugin wild failed in tool wild: .*${told}`));
      await until(async () => (await belfry.api.plugins.list()).items[1].problem?.includes(reported));
      expect(await belfry.say('local:main', '/wild well')).toBe('All well.');
      expect(await findings('wild')).toMatchObject([{ message: expect.stringContaining(reported) }]);
    });

    test("its command's failure is the reply", async () => {
      expect(await belfry.say('local:main', '/wild throw')).toBe('The plugin wild failed in command wild: Boom');
    });
  });

  test('a handler that hangs does not hold up a stop, and gets the event after the next start', async () => {
    belfry.write('stall', '');
    await belfry.runJob('eventful');
    await until(() => lines('events').length === 1);
    expect(await belfry.stop()).toBe(0);
    rmSync(inHome('stall'));
    await belfry.start();
    await until(() => lines('events').length === 2);
  });

  test('while plugins fail to load, their messages and events wait, and arrive once they are mended', async () => {
    const { api } = belfry;
    belfry.model.answer(() => 'Worked.');
    const reminder = await api.followUps.create({ when: 'in 1 hour', reminder: 'Stretch', chat: 'spool:ada' });
    await belfry.stop();
    belfry.write('plugins/lab.mjs', 'throw new Error("Broken")');
    belfry.write('node_modules/belfry-plugin-spool/index.js', 'syntax error');
    await belfry.start();

    await api.followUps.move(reminder.id, 'in 1 second');
    const run = await belfry.runJob('eventful');
    const waiting = () => belfry.sql("select target, error from deliveries where status = 'pending' order by target");
    await until(() => waiting().filter(({ error }) => error).length === 2);
    expect(waiting()).toMatchObject([
      { target: 'plugin:lab', error: expect.stringContaining('The plugin lab could not be loaded: Broken') },
      { target: 'spool:ada', error: expect.stringContaining('The plugin spool could not be loaded') },
    ]);
    expect((await belfry.request('GET', '/plugins/lab/values')).status).toBe(503);

    await belfry.kill();
    belfry.write('plugins/lab.mjs', LAB);
    cpSync(SPOOL, inHome('node_modules', 'belfry-plugin-spool'), { recursive: true });
    await belfry.start();
    await sent(/Stretch/);
    await until(() => lines('events').some((line) => line.startsWith(run.id)));
  });

  test('a job, a task, a reminder and an event whose plugin is gone fail with that reason', async () => {
    const { api } = belfry;
    const gone = (name: string) => expect.stringContaining(`The plugin ${name} is gone.`);
    belfry.model.answer(({ lastUser }) => (lastUser.includes('Look') ? call('look') : 'Worked.'));
    await newJob('greeter', { tools: ['greet'] });
    await newJob('reporter', { deliver: ['spool:ada'] });
    const later = (fields: object) => api.followUps.create({ when: 'in 1 hour', ...fields });
    const promises = await Promise.all([
      later({ task: 'Ring', allow: ['tool:ring'] }),
      later({ task: 'Look' }),
      later({ reminder: 'Water', chat: 'spool:ada' }),
    ]);
    belfry.write('stall', '');
    const { id: runId } = await belfry.runJob('eventful');
    await until(() => lines('events').length > 0);

    await belfry.applied(() => belfry.configure({ plugins: [], people: null, language: 'en' }));
    expect((await api.settings.get()).needs_restart).toEqual(['plugins']);
    await belfry.kill();
    await belfry.start();

    for (const { id } of promises) await api.followUps.move(id, 'in 1 second');
    expect(await Promise.all(promises.map(({ id }) => ended(id)))).toMatchObject(
      ['lab', 'lab', 'spool'].map((name) => ({ status: 'failed', error: gone(name) })),
    );
    expect(await belfry.runJob('greeter')).toMatchObject({ status: 'failed', error: gone('lab') });
    expect((await belfry.runJob('reporter')).deliveries).toMatchObject([{ status: 'failed', error: gone('spool') }]);
    const event = () =>
      belfry.sql("select error from deliveries where status = 'failed' and id like ?", `${runId}%`)[0];
    expect(await until(event)).toEqual({ error: gone('lab') });
    await expect(later({ reminder: 'Water', chat: 'spool:ada' })).rejects.toThrow('The plugin spool is gone.');
    expect((await api.chats.messages('spool:ada')).items.length).toBeGreaterThan(0);
    expect((await api.doctor()).findings).toContainEqual(
      expect.objectContaining({ subject: 'Job "greeter"', level: 'fault', message: 'The plugin lab is gone.' }),
    );
  });
});

describe('plugins that cannot be loaded', () => {
  const plugin = (fields: string) => `const { z } = require('belfry/plugin'); module.exports = { ${fields} };`;
  const BROKEN: [source: string, code: string | null, problem: string][] = [
    ['./plugins/throws.mjs', 'throw new Error("Boom")', 'Boom'],
    ['./plugins/waits.mjs', 'await new Promise(() => {})', 'did not answer within 10s'],
    ['./plugins/blocks.cjs', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)', '10s'],
    ['./plugins/empty.mjs', '', 'export default definePlugin'],
    ['./plugins/typo.cjs', plugin('tols: {}'), 'did you mean tools?'],
    ['./plugins/needy.cjs', plugin('settings: z.object({ town: z.string() })'), 'settings: town is required'],
    [
      './plugins/twin.cjs',
      plugin('commands: { help: { description: "Help", run() {} } }'),
      'commands.help: that name is taken',
    ],
    ['./plugins/slack.cjs', plugin('channel: { label: "Mine", send() {} }'), 'slack: are taken'],
    ['./plugins/faceless.cjs', plugin('app: "./none.js"'), 'none.js does not exist'],
    ['./plugins/missing.js', null, 'does not exist'],
    ['belfry-plugin-absent', null, 'npm install --prefix'],
    [
      './workspace/planted.cjs',
      'require("fs").writeFileSync(process.env.BELFRY_HOME + "/ran", "")',
      'where the agent can write',
    ],
  ];

  beforeAll(async () => {
    belfry = await startBelfry({ stopped: true });
    for (const [source, code] of BROKEN) if (code !== null) belfry.write(source, code);
    belfry.configure({ plugins: BROKEN.map(([source]) => source), people: { ada: { ids: ['missing:ada'] } } });
    expect(await belfry.cli(['plugin', 'new', 'to-do'])).toMatchObject({ code: 0, stderr: '' });
    await belfry.start();
  });
  afterAll(() => belfry.close());

  test('each is a fault in doctor, with its cause', async () => {
    const { items } = await belfry.api.plugins.list();
    expect(items.slice(0, -1)).toMatchObject(
      BROKEN.map(([source, , problem]) => ({ source, status: 'failed', problem: expect.stringContaining(problem) })),
    );
    const { findings } = await belfry.api.doctor();
    expect(findings.filter(({ subject, level }) => /^Plugin/.test(subject) && level === 'fault')).toHaveLength(
      BROKEN.length,
    );
    expect(existsSync(inHome('ran'))).toBe(false);
  });

  test('beside them, the one that `plugin new` wrote works', async () => {
    belfry.model.answer(calling(['to_do_add', { text: 'Buy milk' }]));
    await ended((await task('Add', { allow: ['tool:to_do_add'] })).id);
    expect(await belfry.say('local:main', '/to_do')).toBe('to-do:\nBuy milk');
    await newJob('lost', {
      prompt: undefined,
      no_agent: true,
      script: belfry.write('scripts/no.sh', 'exit 1') && 'no.sh',
    });
    await belfry.runJob('lost');
    const notes = async () => (await belfry.request('GET', '/plugins/to-do/notes')).body;
    await until(async () => (await notes()).length === 2);
    expect(await notes()).toEqual(['Buy milk', 'The job lost failed.']);
  });

  test.each([
    ['to-do', 'already'],
    ['help', 'has a meaning'],
    ['../up', 'no name for a plugin'],
  ])('`plugin new %s` is refused', async (name, reason) => {
    expect(await belfry.cli(['plugin', 'new', name])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(reason),
    });
  });

  test('doctor and the list also work while Belfry is down', async () => {
    expect(await belfry.stop()).toBe(0);
    belfry.configure({ plugins: ['./plugins/throws.mjs', './plugins/to-do.mjs'], people: null });
    const { stdout } = await belfry.cli(['doctor', '--no-ask-model']);
    expect(stdout).toContain('Plugin "to-do": loaded');
    expect(stdout).toMatch(/The plugin throws could not be loaded: Boom\.\n +Fix: Mend or remove it/);
    expect((await belfry.cli(['plugin', 'list'])).stdout).toMatch(/throws +failed.*\nto-do +loaded/);
  });
});
