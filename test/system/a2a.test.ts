// Belfry as an A2A server, called by the official client.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { ListTasksRequest, StreamResponse, TaskPushNotificationConfig } from '@a2a-js/sdk';
import { startLoopback } from '../stand-ins/loopback';
import type { ModelRequest } from '../stand-ins/model';
import { startProxy } from '../stand-ins/proxy';
import { type A2aCaller, a2aCaller, messageOf, resultOf, stateOf, statusOf } from '../support/a2a';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { call, lastRequest } from '../support/scripting';
import { freePorts, until } from '../support/waiting';

const DAY = 86_400_000;

let belfry: TestBelfry;
let caller: A2aCaller;
let site: Awaited<ReturnType<typeof startLoopback>>;
let proxy: Awaited<ReturnType<typeof startProxy>>;
let page = 'Building';
let receiverPort: number;

/** A message of the form `tool {json}` makes that call. Whatever else it reads, the model says back. */
function obeying({ lastUser, toolResults }: ModelRequest) {
  const [, name, args] = /^(\w+) (\{.*\})$/m.exec(lastUser) ?? [];
  if (toolResults.length > 0) return toolResults.join();
  return name ? call(name, JSON.parse(args)) : `Read: ${lastUser.split('\n').slice(1).join('\n')}`;
}
const order = (tool: string, args: object) => `${tool} ${JSON.stringify(args)}`;
const waiting = async (when = 'in 3 days', by = caller, configuration = {}) =>
  by.reaches((await by.start(order('wait', { when }), {}, configuration)).id, 'You go on at');
const list = (by: A2aCaller, query = {}) => by.client.listTasks(ListTasksRequest.fromJSON(query));

beforeAll(async () => {
  [receiverPort] = await freePorts(1);
  const host = `127.0.0.1:${receiverPort}`;
  const a2a = { enabled: true, push_hosts: [host], requests_per_minute: 10_000 };
  site = await startLoopback(() => ({ body: page, headers: { 'content-type': 'text/plain' } }));
  // A caller reaches no private address, so its public site is behind a proxy.
  proxy = await startProxy({ 'builds.example': site.url });
  const settings = { a2a, tools: { allowed_hosts: [host], trust_proxy: true } };
  belfry = await startBelfry({ timeTravel: true, settings, env: { HTTP_PROXY: `http://${proxy.host}` } });
  caller = await a2aCaller(belfry, 'planner');
});
beforeEach(() => belfry.model.answer(obeying));
afterAll(() => Promise.all([belfry.close(), site.close(), proxy.close()]));

test('a message becomes a task with a result, once, and the next in its context knows of it', async () => {
  const before = belfry.model.requests.length;
  const [first, again] = await Promise.all([1, 2].map(() => caller.send('Hello', { messageId: 'same' })));
  expect([stateOf(first), resultOf(first), again.id]).toEqual(['COMPLETED', 'Read: Hello', first.id]);
  expect((await caller.send('Hello', { messageId: 'same' })).id).toBe(first.id);
  expect(belfry.model.requests).toHaveLength(before + 1);
  const next = await caller.send('', { contextId: first.contextId, parts: [{ data: { more: true } }] });
  expect(resultOf(next)).toMatch(/Asked: Hello\ncompleted: Read: Hello[\s\S]*\{"more":true\}$/);
});

test("a caller's text is no command, and it has nothing of the owner's", async () => {
  await belfry.api.memory.add('The safe code is 4711.');
  belfry.write('SOUL.md', 'Call the owner Captain.');
  expect(resultOf(await caller.send('/cron list'))).toBe('Read: /cron list');
  const { system, body } = lastRequest(belfry.model);
  expect(system).not.toMatch(/4711|Captain/);
  const tools = body.tools.map((tool: any) => tool.function.name).sort();
  expect(tools).toEqual(['ask_caller', 'ask_owner', 'tell_owner', 'wait', 'web_fetch']);
  expect(resultOf(await caller.send(order('shell', { command: 'id' })))).toContain('There is no tool "shell"');
  const url = `http://127.0.0.1:${receiverPort}/`;
  for (const text of [order('web_fetch', { url }), order('wait', { until: { url } })])
    expect(resultOf(await caller.send(text))).toContain('is a private address');
  const asCaller = { Authorization: `Bearer ${caller.token}` };
  expect((await belfry.request('GET', '/a2a-tasks', undefined, asCaller)).status).toBe(403);
});

test('a task waits for days at no cost, survives kill -9, and is streamed to its end', async () => {
  const { id } = await waiting();
  const calls = belfry.model.requests.length;
  await belfry.kill();
  await belfry.start();
  const events = [];
  for await (const event of caller.client.resubscribeTask({ tenant: '', id })) {
    if (events.length === 0) await belfry.travel(`a2a-task/${id}`, 3 * DAY + 60_000);
    events.push(StreamResponse.toJSON(event));
  }
  expect(events).toMatchObject([
    { task: { id, status: { state: 'TASK_STATE_WORKING' } } },
    { artifactUpdate: { artifact: { parts: [{ text: expect.stringContaining('the time that you waited for') }] } } },
    { statusUpdate: { status: { state: 'TASK_STATE_COMPLETED' } } },
  ]);
  expect(belfry.model.requests).toHaveLength(calls + 1);
  await expect(caller.client.resubscribeTask({ tenant: '', id }).next()).rejects.toThrow('is over');
});

test('a task goes on after kill -9 in the midst of a model call, and after its workflow is terminated', async () => {
  belfry.model.answer(() => ({ hang: true }));
  const { id } = await caller.start(`Cut off\n${order('wait', { when: 'in 2 days' })}`);
  await belfry.model.waitFor(({ lastUser }) => lastUser.includes('Cut off'));
  await belfry.kill();
  belfry.model.answer(obeying);
  await belfry.start();
  await caller.reaches(id, 'You go on at');
  await (await belfry.temporal()).workflow.getHandle(`a2a-task/${id}`).terminate();
  await belfry.message('local:main', ({ text }) => text.includes(`task ${id} of another agent goes on`));
  expect(resultOf(await caller.send('Sooner', { taskId: id }))).toMatch(/cut your wait short[\s\S]*Sooner$/);
});

test('a task waits for a page with no model call, and hears when its wait times out', async () => {
  const watching = (more: object) => order('wait', { until: { url: 'http://builds.example/', every: '1s', ...more } });
  const { id } = await caller.start(watching({ pattern: 'green' }));
  await until(() => site.calls.length >= 1);
  const calls = belfry.model.requests.length;
  await until(() => site.calls.length >= 3);
  expect(belfry.model.requests).toHaveLength(calls);
  page = 'It is green';
  expect(resultOf(await caller.reaches(id, 'COMPLETED'))).toMatch(/has come true[\s\S]*<data .*\nIt is green/);
  expect(resultOf(await caller.send(watching({ timeout: '2s' })))).toContain('your wait has timed out');
});

test('a stream ends at a question, whose answer goes on in the same task', async () => {
  const events: any[] = [];
  for await (const event of caller.client.sendMessageStream(messageOf(order('ask_caller', { question: 'Which?' }))))
    events.push(StreamResponse.toJSON(event));
  const { id: taskId, contextId } = events[0].task;
  expect(events.at(-1).statusUpdate.status).toMatchObject({
    state: 'TASK_STATE_INPUT_REQUIRED',
    message: { parts: [{ text: 'Which?' }] },
  });
  await expect(caller.send('Red', { taskId, contextId: 'another' })).rejects.toThrow('another contextId');
  const done = await caller.send('Red', { taskId, contextId });
  expect([done.id, resultOf(done), done.history.length]).toEqual([taskId, 'Read: Red', 4]);
  await expect(caller.send('Blue', { taskId })).rejects.toThrow('is over');
});

test('a task tells the owner, and waits for their answer', async () => {
  const { telegram } = belfry;
  await caller.send(order('tell_owner', { text: '*Deployed*' }));
  await telegram.waitForSent(({ text }) => text.endsWith('From the agent "planner":\n*Deployed*'));
  const { id } = await caller.start(order('ask_owner', { question: 'Release?' }));
  const replyTo = await telegram.waitForSent(({ text }) => text.includes('The agent "planner" asks:\nRelease?'));
  await caller.reaches(id, "Waiting for the owner's answer");
  expect((await belfry.cli(['a2a', 'list'])).stdout).toMatch(new RegExp(`${id} .*Waiting for the owner's answer`));
  telegram.say({ from: OWNER, text: 'On Monday', replyTo });
  expect(resultOf(await caller.reaches(id, 'COMPLETED'))).toBe('The user answered: On Monday');
  await belfry.say(OWNER_CHAT, 'Anything new?');
  expect(lastRequest(belfry.model).lastUser).not.toContain('Deployed');
});

test('cancelling stops a model call and a wait. A task that is over cannot be cancelled', async () => {
  const sleeper = await waiting();
  const { stdout } = await belfry.cli(['a2a', 'list']);
  expect(stdout).toMatch(new RegExp(`${sleeper.id} +planner +working`));
  expect((await belfry.cli(['agenda'])).stdout).toContain(`(task, for the agent planner, ${sleeper.id})`);
  await belfry.cli(['a2a', 'cancel', sleeper.id]);
  expect(statusOf(await caller.get(sleeper.id))).toBe("Belfry's owner cancelled it.");
  const done = await caller.send('Quick');
  await expect(caller.cancel(done.id)).rejects.toMatchObject({ name: 'TaskNotCancelableError' });

  belfry.model.answer(() => ({ hang: true }));
  const { id } = await caller.start('Slow');
  await belfry.model.waitFor(({ lastUser }) => lastUser.endsWith('Slow'));
  expect([stateOf(await caller.cancel(id)), stateOf(await caller.cancel(id))]).toEqual(['CANCELED', 'CANCELED']);
  for (const each of [id, sleeper.id])
    expect(await (await belfry.temporal()).workflow.getHandle(`a2a-task/${each}`).result()).toBe('canceled');
  expect(belfry.sql('select status from turns where source = ?', id)).toEqual([{ status: 'stopped' }]);
});

test('a caller sees only its own tasks, in pages, and they end with its token', async () => {
  const other = await a2aCaller(belfry, 'other');
  const tasks = [
    await other.send('One', { messageId: 'same' }),
    await other.send('Two'),
    await waiting('in 1 day', other),
  ];
  const ids = tasks.map(({ id }) => id);
  for (const refused of [caller.get, caller.cancel, (taskId: string) => caller.send('Mine', { taskId })])
    await expect(refused(ids[2])).rejects.toMatchObject({ name: 'TaskNotFoundError' });
  const page = await list(other, { pageSize: 2 });
  const rest = await list(other, { pageSize: 2, pageToken: page.nextPageToken, includeArtifacts: true });
  expect([...page.tasks, ...rest.tasks].map(({ id }) => id)).toEqual(ids.toReversed());
  expect([page.totalSize, rest.nextPageToken, resultOf(page.tasks[1]), resultOf(rest.tasks[0])]).toEqual([
    3,
    '',
    undefined,
    'Read: One',
  ]);
  expect((await list(other, { status: 'TASK_STATE_WORKING' })).totalSize).toBe(1);
  await belfry.api.tokens.revoke(other.id);
  await until(async () => (await belfry.api.a2aTasks.list()).items[0].answer === 'Its token was revoked.');
});

test('a push notification is tried again through an outage and a crash, and goes to no private address', async () => {
  const heard: any[] = [];
  const receiver = createServer(async (request, response) => {
    heard.push({ ...request.headers, ...((await json(request)) as object) });
    response.writeHead(heard.length === 1 ? 503 : 204).end();
  });
  const authentication = { scheme: 'Bearer', credentials: 'secret' };
  const config = { url: `http://127.0.0.1:${receiverPort}/`, token: 'mark', authentication };
  const { id } = await caller.start('Pushed', {}, { taskPushNotificationConfig: config });
  await caller.reaches(id, 'COMPLETED');
  await belfry.kill();
  await once(receiver.listen(receiverPort, '127.0.0.1'), 'listening');
  try {
    await belfry.start();
    await until(() => belfry.sql('select id from a2a_pushes where owed is not null').length === 0);
    const notification = {
      authorization: 'Bearer secret',
      'x-a2a-notification-token': 'mark',
      task: { id, status: { state: 'TASK_STATE_COMPLETED' } },
    };
    expect(heard).toMatchObject([notification, notification]);

    const { id: taskId } = await waiting();
    const create = (more: object) =>
      caller.client.createTaskPushNotificationConfig(TaskPushNotificationConfig.fromJSON({ taskId, ...more }));
    await expect(create({ url: belfry.url })).rejects.toThrow('a2a.push_hosts');
    await expect(create({ ...config, token: 'a\r\nb: c' })).rejects.toThrow('printable ASCII');
    const ref = { tenant: '', taskId, id: (await create(config)).id };
    expect((await caller.client.getTaskPushNotificationConfig(ref)).url).toBe(config.url);
    await caller.client.deleteTaskPushNotificationConfig(ref);
    // A name is judged by the address that it has at each try.
    await create({ url: `http://localhost:${receiverPort}/` });
    await caller.cancel(taskId);
    await until(() => /localhost is a private address.*a2a\.push_hosts/.test(belfry.log()));
    expect(heard).toHaveLength(2);
  } finally {
    receiver.close();
  }
});

test("what is malformed gets A2A's own codes", async () => {
  const send = (message: object) => ({
    method: 'SendMessage',
    params: { message: { messageId: 'm', role: 'ROLE_USER', ...message } },
  });
  const answers = await Promise.all([
    caller.rpc('{'),
    caller.rpc({ jsonrpc: '1' }),
    caller.rpc({ method: 'Dance' }),
    caller.rpc(send({ parts: [] })),
    caller.rpc(send({ parts: [{ text: 'x'.repeat(20_001) }] })),
    caller.rpc({ method: 'ListTasks', params: { pageToken: '!' } }),
    caller.rpc({ method: 'SubscribeToTask', params: { id: '\0' } }),
    caller.rpc(send({ parts: [{ url: 'https://example.org/a.pdf' }] })),
    caller.rpc({ method: 'ListTasks' }, { 'A2A-Version': '0.3' }),
  ]);
  expect(answers.map(({ error }) => error.code)).toEqual([
    -32700, -32600, -32601, -32602, -32602, -32602, -32001, -32005, -32009,
  ]);
  const stranger = await fetch(`${belfry.url}/a2a`, { method: 'POST' });
  expect([stranger.status, await stranger.text()]).toEqual([401, expect.stringContaining('belfry token create')]);
});

test('a caller has a budget, a number of open tasks and a rate. Switched off, nothing answers', async () => {
  await belfry.applied(() => belfry.configure({ a2a: { daily_tokens: 1, max_open_tasks: 1 } }));
  const greedy = await a2aCaller(belfry, 'greedy');
  await greedy.send('Within');
  const { id } = await greedy.start('Beyond');
  await greedy.reaches(id, 'Your budget for today is used up');
  await belfry.telegram.waitForSent(({ text }) => /greedy's budget[\s\S]*a2a\.daily_tokens/.test(text));
  await expect(greedy.start('Another')).rejects.toThrow('a2a.max_open_tasks');
  await belfry.applied(() => belfry.configure({ a2a: { daily_tokens: 1_000_000 } }));
  expect(resultOf(await greedy.reaches(id, 'COMPLETED'))).toBe('Read: Beyond');

  await belfry.applied(() => belfry.configure({ a2a: { requests_per_minute: 2 } }));
  const hasty = await a2aCaller(belfry, 'hasty');
  const answers = await Promise.all([1, 2, 3].map(() => hasty.rpc({ method: 'ListTasks' })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 429]);

  await belfry.applied(() => belfry.configure({ a2a: { enabled: false } }));
  expect((await fetch(`${belfry.url}/.well-known/agent-card.json`)).status).toBe(404);
  expect((await caller.rpc({ method: 'ListTasks' })).status).toBe(404);
});
