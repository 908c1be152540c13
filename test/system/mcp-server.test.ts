import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Scope } from '../../src/client';
import { DAY } from '../../src/domain/time/duration';
import { API_TOKEN, OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { calling, lastRequest } from '../support/scripting';
import { until } from '../support/waiting';

const SECRET = 'hunter2-0123456789';
const STRANGER = 'telegram:6666';
let belfry: TestBelfry;
let token: string;

const tokenWith = async (...scopes: Scope[]) => (await belfry.api.tokens.create({ name: 'coder', scopes })).token;

beforeAll(async () => {
  belfry = await startBelfry({
    timeTravel: true,
    stopped: true,
    settings: { default_chat: OWNER_CHAT, people: { kid: { ids: [STRANGER] } } },
  });
  belfry.write('.env', `DEPLOY_KEY=${SECRET}\n`, 0o600);
  await belfry.start();
  token = await tokenWith('schedule', 'read');
});
afterAll(() => belfry.close());

const opened: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(opened.splice(0).map((client) => client.close())));

async function connect({ sdk = 'current', over = 'http', bearer = token } = {}) {
  const about = { name: 'test', version: '1' };
  const client: any =
    sdk === 'older' ? new OlderClient(about) : new Client(about, { versionNegotiation: { mode: 'auto' } });
  const [Http, Stdio] =
    sdk === 'older' ? [OlderHttp, OlderStdio] : [StreamableHTTPClientTransport, StdioClientTransport];
  const env = { ...belfry.env, BELFRY_API_TOKEN: bearer };
  const transport: any =
    over === 'http'
      ? new Http(new URL(`${belfry.url}/mcp`), { requestInit: { headers: { Authorization: `Bearer ${bearer}` } } })
      : new Stdio({ command: process.execPath, args: [belfry.program, 'mcp'], env, stderr: 'pipe' });
  const seen = { errors: [] as unknown[], stderr: '' };
  client.onerror = (error: unknown) => seen.errors.push(error);
  await client.connect(transport);
  transport.stderr?.on('data', (text: Buffer) => (seen.stderr += text));
  opened.push(client);
  async function call(name: string, args = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }
  return { client, call, seen };
}

const told = (words: string) => until(() => belfry.telegram.sent.find(({ text }) => text.includes(words)));

test.each([
  ['current', 'http'],
  ['current', 'stdio'],
  ['older', 'http'],
  ['older', 'stdio'],
])('the %s client over %s hands over a check and exits, and the owner is told', async (sdk, over) => {
  const verdict = `The deploy of ${sdk} ${over} is healthy`;
  belfry.model.answer(() => verdict);
  const { client, call, seen } = await connect({ sdk, over });
  expect((await client.listTools()).tools).toHaveLength(12);
  if (sdk === 'current') expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  const { id, goes_to } = await call('schedule_follow_up', {
    when: 'in an hour',
    task: 'Check this deploy and tell me',
  });
  expect([goes_to, seen]).toEqual([[OWNER_CHAT], { errors: [], stderr: '' }]);
  await client.close();

  await until(async () => {
    await belfry.travel(`follow-up/${id}`, DAY / 24).catch(() => {});
    return (await belfry.api.followUps.get(id)).status !== 'waiting';
  });
  await told(verdict);
  expect(lastRequest(belfry.model).raw).toContain('Check this deploy and tell me');
  expect(await (await connect({ sdk })).call('get_follow_up', { id })).toMatchObject({ result: verdict });
});

test('follow-ups and recurring reminders are listed, moved and cancelled with the scope schedule alone', async () => {
  const { call } = await connect({ bearer: await tokenWith('schedule') });
  const once = await call('schedule_follow_up', { when: 'in 2 days', reminder: 'Rotate the key' });
  const weekly = await call('schedule_recurring_reminder', { when: 'every Monday at 9', reminder: 'Update packages' });
  const listed = async () => (await call('list_follow_ups')).items.map(({ id }: any) => id);
  expect(await listed()).toEqual([once.id, weekly.id]);

  const moved = await call('move_follow_up', { id: once.id, when: 'in 3 days' });
  expect(moved.due_at).toBe((await belfry.api.followUps.get(once.id)).due_at);
  expect(Date.parse(moved.due_at) - Date.parse(once.due_at)).toBeGreaterThan(DAY / 2);
  await call('move_follow_up', { id: weekly.id, when: 'every Friday at 9', reminder: 'Update all' });
  expect(await call('get_follow_up', { id: weekly.id })).toMatchObject({
    reminder: 'Update all',
    summary: expect.stringContaining('Fri'),
  });
  await expect(call('get_agenda')).rejects.toThrow(/get_agenda needs the scope read.* --scope schedule,read/);
  await expect(call('get_job_output', { job: 'x' })).rejects.toThrow('needs the scope read');

  for (const { id } of [once, weekly]) await call('cancel_follow_up', { id });
  expect([await listed(), (await belfry.api.jobs.list()).items]).toEqual([[], []]);
});

test('bad input is refused with its cause', async () => {
  const { call } = await connect();
  for (const [tool, args, cause] of [
    ['schedule_follow_up', { when: 'whenever', task: 'x' }, 'whenever'],
    ['schedule_follow_up', { when: 'in 1 hour' }, 'either task or reminder'],
    ['schedule_follow_up', { when: 'every day at 9', reminder: 'x' }, 'schedule_recurring_reminder'],
    ['schedule_recurring_reminder', { when: 'tomorrow at 9', reminder: 'x' }, 'does not recur'],
    ['move_follow_up', { id: 'fu_0000000000' }, 'give when'],
    ['cancel_follow_up', { id: 'nonsense' }, 'is not a follow-up id'],
    ['get_job_output', { job: 'missing' }, 'There is no job "missing"'],
    ['ask_owner', { question: 'x', wait_seconds: 60 }, '45'],
  ] as const)
    await expect(call(tool, args)).rejects.toThrow(cause);
});

test("the agenda, a job's output and messages work, and secrets are masked even for the owner's token", async () => {
  belfry.write('scripts/report.sh', `#!/bin/sh\necho "3 hosts, key ${SECRET}"\n`, 0o755);
  const job = await belfry.api.jobs.create({
    name: 'report',
    schedule: 'daily at 9',
    script: 'report.sh',
    no_agent: true,
  });
  await belfry.runJob(job.id);
  for (const bearer of [token, API_TOKEN]) {
    const { call } = await connect({ bearer });
    expect((await call('list_jobs')).items).toMatchObject([{ name: 'report' }]);
    expect((await call('get_agenda')).items).toContainEqual(expect.objectContaining({ id: job.id }));
    expect((await call('get_job_output', { job: 'report' })).output).toMatch(/^3 hosts, key \[.*\]/);
    await expect(call('get_job_output', { job: SECRET })).rejects.toThrow('There is no job "[secret removed]"');
    await expect(call('cancel_follow_up', { id: job.id })).rejects.toThrow('There is no recurring reminder');
  }
  await (await connect()).call('send_message', { text: '/stop *the build* is green' });
  await told('/stop *the build* is green');
});

test("no token runs a command, grants a right or writes to others, and a task's words are not the owner's", async () => {
  const later = { when: 'in 1 day', task: 'x' };
  const granted = await belfry.api.followUps.create({ ...later, allow: ['shell:ls'] });
  const forKid = await belfry.api.jobs.create({
    name: 'kid',
    schedule: 'daily at 9',
    reminder: 'x',
    deliver: [STRANGER],
  });
  for (const bearer of [token, API_TOKEN]) {
    const { call } = await connect({ bearer });
    for (const grant of [{ allow: ['shell:ls'] }, { approvals: 'ask' }, { until: { command: 'ls' } }])
      await expect(call('schedule_follow_up', { ...later, ...grant })).rejects.toThrow(/Unrecognized key/);
    for (const [tool, args] of [
      ['move_follow_up', { id: granted.id, task: 'y' }],
      ['move_follow_up', { id: forKid.id, reminder: 'y' }],
      ['cancel_follow_up', { id: forKid.id }],
      ['schedule_follow_up', { ...later, chat: STRANGER }],
      ['schedule_recurring_reminder', { when: 'daily at 9', reminder: 'x', chat: 'person:kid' }],
      ['send_message', { text: 'x', chat: STRANGER }],
    ] as const)
      await expect(call(tool, args)).rejects.toThrow('is left to the owner. No token allows it over MCP.');
  }

  belfry.model.answer(calling(['shell', { command: 'touch made' }]));
  const { call } = await connect({ over: 'stdio', bearer: API_TOKEN });
  const { id } = await call('schedule_follow_up', { when: 'now', task: 'Make a file' });
  expect(await until(async () => (await call('get_follow_up', { id })).result)).toContain('no tool "shell"');
  expect(JSON.parse(belfry.sql('select rights from follow_ups where id = ?', id)[0].rights).read_outside).toBe(true);
});

test('a standing rule lets no command run in its task, in one that it rewords, or in what those start', async () => {
  await belfry.applied(() => belfry.configure({ approvals: { allow: ['shell'] } }));
  const shell: [string, object] = ['shell', { command: 'echo ran' }];
  const tries = calling(
    shell,
    ['schedule_follow_up', { reminder: 'Up', until: { command: 'true' } }],
    ['schedule_follow_up', { when: 'in 2 seconds', task: 'Chained' }],
  );
  belfry.model.answer((request) => (request.lastUser.endsWith('Try') ? tries : calling(shell))(request));
  const { call } = await connect();
  const resultOf = (text: string) =>
    until(async () => (await belfry.api.followUps.list()).items.find(({ task }) => task === text)?.result);
  const owners = await belfry.api.followUps.create({ when: 'in 1 day', task: 'Mine' });
  await call('move_follow_up', { id: owners.id, when: 'in 1 second', task: 'Reworded' });
  await call('schedule_follow_up', { when: 'in 1 second', task: 'Try' });
  await belfry.api.followUps.create({ when: 'in 1 second', task: "The owner's" });
  expect(await resultOf('Try')).toMatch(/no tool "shell"[\s\S]*cannot run commands[\s\S]*Scheduled/);
  for (const task of ['Reworded', 'Chained']) expect(await resultOf(task)).toContain('no tool "shell"');
  expect(await resultOf("The owner's")).toMatch(/^ran/);
});

test('a missing, revoked or too weak token is told what to do', async () => {
  const post = (headers = {}) => fetch(`${belfry.url}/mcp`, { method: 'POST', headers, body: '{}' });
  expect((await post()).status).toBe(401);
  expect((await post({ Authorization: `Bearer ${await tokenWith('read')}` })).status).toBe(403);
  const made = await belfry.api.tokens.create({ name: 'gone', scopes: ['schedule'] });
  const { call } = await connect({ over: 'stdio', bearer: made.token });
  await belfry.api.tokens.revoke(made.id);
  await expect(call('list_follow_ups')).rejects.toThrow(/^That token has been revoked/);
});

describe('a question', () => {
  const ask = async (question: string) => (await connect()).call('ask_owner', { question, wait_seconds: 0 });
  const answerTo = async (id: string) => (await connect()).call('get_answer', { id, wait_seconds: 45 });

  test('is answered within the call if the owner is quick, and only its asker gets the answer', async () => {
    const asking = (await connect({ sdk: 'older', over: 'stdio' })).call('ask_owner', { question: 'Which region?' });
    const message = await told('The program "coder" asks:\nWhich region?');
    belfry.telegram.say({ from: OWNER, text: 'Frankfurt', replyTo: message });
    const { id, ...outcome } = await asking;
    expect(outcome).toEqual({ status: 'answered', answer: 'Frankfurt' });
    const other = await connect({ bearer: await tokenWith('schedule', 'read') });
    await expect(other.call('get_answer', { id })).rejects.toThrow('You have asked no question');
    expect(await other.call('get_answer')).toEqual({ items: [] });
  });

  test('can be skipped, and expires', async () => {
    const [skipped, ignored] = [await ask('Skip me?'), await ask('Ignore me?')];
    belfry.telegram.tap({ from: OWNER, message: await told('Skip me?'), label: 'Skip' });
    expect(await answerTo(skipped.id)).toMatchObject({ status: 'unanswered', reason: 'Skipped.' });
    await told('Ignore me?');
    await belfry.travel(`delivery/${ignored.id}`, 7 * DAY);
    expect(await answerTo(ignored.id)).toMatchObject({ status: 'unanswered', reason: 'No answer came in time.' });
  });

  test('outlasts its client, a kill -9 and the loss of its workflow', async () => {
    const { id, status } = await ask('Roll back?');
    expect(status).toBe('waiting');
    await until(() => belfry.sql('select status from deliveries where id = ?', id)[0].status === 'delivered');
    await belfry.kill();
    await belfry.start();
    await (await belfry.temporal()).workflow.getHandle(`delivery/${id}`).terminate();
    expect(await belfry.say('local:main', `/answer ${id} Yes, to v41`)).toBe('Answered.');
    const { items } = await (await connect()).call('get_answer');
    expect(items[0]).toMatchObject({ id, answer: 'Yes, to v41', asked: expect.stringContaining('Roll back?') });
    expect(belfry.telegram.sent.filter(({ text }) => text.includes('Roll back?'))).toHaveLength(1);
  });

  test('is refused while twenty are open', async () => {
    const { call } = await connect({ bearer: await tokenWith('schedule') });
    for (let count = 0; count < 20; count++) await call('ask_owner', { question: 'Well?', wait_seconds: 0 });
    await expect(call('ask_owner', { question: 'Well?' })).rejects.toThrow('which is the limit');
  });
});

test('while Belfry is down, belfry mcp lists its tools and says so; it works once Belfry is up, and ends with its input', async () => {
  await belfry.stop();
  const { client, call, seen } = await connect({ sdk: 'older', over: 'stdio' });
  expect((await client.listTools()).tools).toHaveLength(12);
  await expect(call('list_follow_ups')).rejects.toThrow(/^Belfry is not running .* belfry up$/);
  expect(await belfry.cli(['mcp'])).toEqual({ code: 0, stdout: '', stderr: expect.stringContaining('belfry up') });
  await belfry.start();
  expect(await call('list_follow_ups')).toHaveProperty('items');
  expect(seen.errors).toEqual([]);
});
