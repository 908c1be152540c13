import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { chatting } from '../support/chatting';
import { delegating, doing, isSubAgent, newsIn, obeying, taskOf, withSlowTasks } from '../support/delegating';
import { call } from '../support/scripting';
import { until } from '../support/waiting';

const PARTNER = 5555;

let belfry: TestBelfry;
beforeAll(async () => {
  const people = { partner: { ids: [`telegram:${PARTNER}`], role: 'member' } };
  belfry = await startBelfry({ settings: { people, sub_agents: { max_at_once: 3, max_in_all: 4 } } });
});
afterAll(() => belfry.close());
beforeEach(() => {
  belfry.model.requests.length = 0;
  belfry.model.answer(obeying);
});

const { next, say, tap } = chatting(() => belfry);
const asked = (task: string) => belfry.model.waitFor((request) => isSubAgent(request) && taskOf(request) === task);
const timesAsked = (task: string) =>
  belfry.model.requests.filter((each) => isSubAgent(each) && taskOf(each) === task).length;
const agentsOf = async (source: string) => (await belfry.api.subAgents.list({ source })).items;
const statesOf = async (source: string) => (await agentsOf(source)).map(({ status }) => status).join();
const replyTo = (chat: string, id: string) => belfry.message(chat, ({ reply_to }) => reply_to === id);
const sentTo = async (chat: string) =>
  (await belfry.api.chats.messages(chat)).items.filter(({ role }) => role === 'assistant').map(({ text }) => text);

function loseTemporal() {
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(belfry.home, `temporal.db${suffix}`), { force: true });
}

function slowly() {
  const { answer, release } = withSlowTasks();
  belfry.model.answer(answer);
  return release;
}

test('they work side by side on fresh transcripts while the user chats, and the parent answers once', async () => {
  const release = slowly();
  const chat = 'local:side';
  await belfry.say(chat, 'my secret is tulip');
  const { id } = await belfry.api.chats.send(chat, delegating('slow one', 'slow two', 'three'));
  const requests = await Promise.all(['slow one', 'slow two', 'three'].map(asked));
  for (const { messages, raw } of requests) {
    expect(messages).toHaveLength(1);
    expect(raw).not.toContain('tulip');
  }

  await until(async () => (await statesOf(id)) === 'running,running,answered');
  expect(await belfry.say(chat, 'hello')).toBe('Did hello');
  expect(await belfry.api.chats.get(chat)).toMatchObject({ busy: false, sub_agents: 2 });
  const status = await belfry.say(chat, '/status');
  expect(status).toMatch(
    /- ag_\w+, at work, 0 tokens: slow one\n.*slow two\n- ag_\w+, done, [1-9][\d,]* tokens: three/,
  );
  expect((await belfry.cli(['sub-agents', 'nope'])).stderr).toContain('run');
  expect((await belfry.cli(['sub-agents'])).stdout).toContain('at work, 0 tokens: slow two');

  release();
  const { text } = await replyTo(chat, id);
  expect(text).toMatch(/Did slow one[\s\S]*Did slow two[\s\S]*Did three/);
  expect(await sentTo(chat)).toEqual([text, status, 'Did hello', 'Did my secret is tulip']);
  expect(belfry.model.requests.filter((request) => !isSubAgent(request))).toHaveLength(4);
  expect(await belfry.say(chat, 'thanks')).toBe('Did thanks');
});

test('with nothing in between, their answers are the result of the call, and Temporal shows each with its tokens', async () => {
  const { id } = await belfry.api.chats.send('local:plain', delegating('one'));
  await replyTo('local:plain', id);
  expect(belfry.model.requests.at(-1)?.toolResults[0]).toMatch(/<data from="sub-agent ag_\w+">\nDid one\n<\/data>/);
  const [agent] = await agentsOf(id);
  const handle = (await belfry.temporal()).workflow.getHandle(`sub-agent/${agent.id}`);
  expect(await handle.result()).toEqual({ status: 'answered', tokens: agent.usage.total_tokens });
  expect(agent.usage.total_tokens).toBeGreaterThan(0);
  expect((await handle.describe()).parentExecution?.workflowId).toBe('chat/local:plain');
});

test('one that fails does not fail the rest', async () => {
  belfry.model.answer((request) =>
    isSubAgent(request) && taskOf(request) === 'bad' ? { status: 400 } : obeying(request),
  );
  expect(await belfry.say('local:fail', delegating('bad', 'good'))).toMatch(/failed: [\s\S]*answered:\nDid good/);
});

test('a finished one is messaged with its transcript, but only from its own chat, and not while it works', async () => {
  const [agent] = /ag_\w+/.exec(await belfry.say('local:again', delegating('first'))) ?? [];
  const again = (message: string) => doing('delegate', { agent, message });
  expect(await belfry.say('local:other', again('steal'))).toContain(`There is no sub-agent ${agent} here`);
  const release = slowly();
  const { id } = await belfry.api.chats.send('local:again', again('slow second'));
  expect((await asked('slow second')).messages.map(({ content }) => content.split('\n').at(-1))).toEqual([
    'first',
    'Did first',
    'slow second',
  ]);
  expect(await belfry.say('local:again', again('third'))).toContain('is still at work');
  release();
  expect((await replyTo('local:again', id)).text).toContain(`Sub-agent ${agent} answered:\nDid slow second`);
});

test('they nest to the set depth, and the limits on their number are said to the model', async () => {
  const { id } = await belfry.api.chats.send('local:nest', delegating(delegating('leaf'), 'beside'));
  expect((await replyTo('local:nest', id)).text).toContain('Did leaf');
  expect((await agentsOf(id)).map(({ level }) => level)).toEqual([1, 2, 1]);
  expect((await asked('beside')).toolNames).toContain('delegate');
  expect((await asked('leaf')).toolNames).not.toContain('delegate');

  expect(await belfry.say('local:nest', delegating('a', 'b', 'c', 'd'))).toContain('sub_agents.max_at_once');
  expect(await belfry.say('local:nest', delegating(delegating('a', 'b', 'c'), 'd'))).toContain('sub_agents.max_in_all');
  expect(timesAsked('a')).toBe(0);
  expect(await belfry.say('local:nest', doing('delegate', {}))).toContain('Give tasks');
});

test('/stop stops the whole tree, says what it had changed, and a stopped one can be messaged', async () => {
  const release = slowly();
  const chat = 'local:stop';
  const remind = doing('schedule_follow_up', { when: 'in 1 hour', reminder: 'Tea' });
  const gated = doing('shell', { command: 'touch never' });
  const { id } = await belfry.api.chats.send(chat, delegating(delegating('slow leaf'), remind, gated));
  await asked('slow leaf');
  await belfry.message(chat, ({ prompt }) => prompt?.kind === 'approval');
  await until(async () => (await statesOf(id)) === 'running,running,answered,running');

  expect(await belfry.say(chat, '/stop')).toBe('Stopped.');
  await until(async () => (await statesOf(id)) === 'stopped,stopped,answered,stopped');
  await belfry.message(chat, ({ text }) => /had made changes:\nScheduled reminder .*Tea/.test(text));
  await belfry.message(chat, ({ prompt }) => prompt?.outcome === 'withdrawn');
  release();
  expect(await belfry.say(chat, 'hello')).toBe('Did hello');
  expect(belfry.model.requests.filter(newsIn)).toEqual([]);
  expect(await belfry.say(chat, '/stop')).toBe('Nothing is running.');
  const agent = (await agentsOf(id))[3].id;
  expect(await belfry.say(chat, doing('delegate', { agent, message: 'something else' }))).toContain(
    'Did something else',
  );
});

test("an approval goes to the parent's chat, and stays open while the user chats", async () => {
  const question = next(OWNER, /Allow shell/);
  belfry.telegram.say({ from: OWNER, text: delegating(doing('shell', { command: 'touch approved' })) });
  expect((await question).text).toMatch(/^For sub-agent ag_\w+ /);
  expect(await say(OWNER, 'hello')).toBe('Did hello');
  const [approval] = (await belfry.api.prompts.list({ chat: OWNER_CHAT })).items;
  // The terminal goes by this, to tell whether a message denies it.
  expect(approval.asked_by).toMatch(/^ag_/);
  expect(await say(OWNER, '/status')).toContain(`waiting for approval ${approval.id}`);
  const answer = next(OWNER, /^News/);
  await tap(OWNER, await question, 'Approve');
  expect((await answer).text).toContain('[exit 0]');
  expect(existsSync(join(belfry.home, 'workspace', 'approved'))).toBe(true);
});

test("they have their parent's model and switches, and never more rights", async () => {
  await belfry.api.chats.change('local:rights', { model: 'other', internet: 'off', memory: 'private' });
  const tasks = [
    doing('web_fetch', { url: 'http://127.0.0.1:1/' }),
    doing('memory', { action: 'add', text: 'x' }),
    'look',
  ];
  await belfry.say('local:rights', delegating(...tasks));
  const [parent] = belfry.model.requests;
  const child = await asked('look');
  expect(child.model).toBe('other');
  expect(child.system).toMatch(/The internet is switched off here[\s\S]*Memory is private/);
  expect(parent.toolNames).toEqual(expect.arrayContaining(child.toolNames));
  expect((await belfry.api.memory.list()).items).toEqual([]);

  const job = doing('cronjob', { action: 'create', name: 'j', schedule: 'every 1d', prompt: 'x' });
  await belfry.say('local:jobs', delegating(job));
  expect((await belfry.api.jobs.list()).items).toEqual([]);

  const answer = await say(PARTNER, delegating(doing('shell', { command: 'touch member' })));
  expect(answer).toContain('There is no tool "shell" here');
  expect(await say(PARTNER, '/status')).toContain('The last sub-agents:');
});

describe('unattended work', () => {
  const create = (name: string, prompt: string, more = {}) =>
    belfry.api.jobs.create({ name, prompt, schedule: 'every 1d', deliver: ['local:results'], ...more });

  test('a run shows its tree, counts their tokens, and reports what they were refused', async () => {
    const job = await create('tree', delegating(delegating('leaf'), doing('shell', { command: 'touch refused' })));
    const run = await belfry.runJob(job.id);
    expect(run).toMatchObject({ status: 'succeeded', refusals: [{ rule: 'exact:touch refused' }] });
    expect(run.output).toContain('Did leaf');
    expect(run.deliveries.filter(({ id }) => id.includes('.result.'))).toHaveLength(1);
    expect(run.sub_agents.map(({ level, status }) => `${level} ${status}`)).toEqual([
      '1 answered',
      '2 answered',
      '1 answered',
    ]);
    const own = run.steps.reduce((sum, step) => sum + (step.input_tokens ?? 0) + (step.output_tokens ?? 0), 0);
    expect(run.usage.total_tokens).toBe(run.sub_agents.reduce((sum, { usage }) => sum + usage.total_tokens, own));
  });

  test("they spend the run's budget, and have only the job's tools", async () => {
    const poor = await belfry.runJob((await create('poor', delegating('costly'), { budget: { run_tokens: 10 } })).id);
    expect(poor.sub_agents).toMatchObject([{ status: 'failed', error: expect.stringContaining('budget for one run') }]);
    expect(timesAsked('costly')).toBe(0);
    await belfry.runJob((await create('few', delegating('few'), { tools: ['delegate', 'read_file'] })).id);
    expect((await asked('few')).toolNames).toEqual(['read_file', 'delegate']);
  });

  test('cancelling a task stops them all', async () => {
    const release = slowly();
    const { id } = await belfry.api.followUps.create({
      when: 'now',
      task: delegating(delegating('slow deep'), 'slow flat'),
    });
    await Promise.all([asked('slow deep'), asked('slow flat')]);
    await belfry.api.followUps.cancel(id);
    await until(async () => (await statesOf(id)) === 'stopped,stopped,stopped');
    release();
    const { workflow } = await belfry.temporal();
    for (const agent of await agentsOf(id))
      expect(await workflow.getHandle(`sub-agent/${agent.id}`).result()).toMatchObject({ status: 'stopped' });
    expect(belfry.model.requests.filter(newsIn)).toEqual([]);
  });

  test('one whose answer comes between its stop and the cancelling of its workflow stays stopped', async () => {
    const release = slowly();
    const { id } = await belfry.api.followUps.create({ when: 'now', task: delegating('slow overtaken') });
    await asked('slow overtaken');
    const [agent] = await agentsOf(id);
    belfry.sql("update background set status = 'stopped' where id = ?", agent.id);
    release();
    const handle = (await belfry.temporal()).workflow.getHandle(`sub-agent/${agent.id}`);
    expect(await handle.result()).toMatchObject({ status: 'stopped' });
    expect(await agentsOf(id)).toMatchObject([{ status: 'stopped', answer: null }]);
    await until(async () => (await belfry.api.followUps.get(id)).status === 'done');
  });

  test("a goal's turn waits for them, at no cost in turns, before it is judged", async () => {
    const { answer, release } = withSlowTasks((request) => {
      if (request.toolNames.length === 0) return '{"verdict":"done","reason":"It is."}';
      return request.lastUser.includes('Survey') && !newsIn(request)
        ? call('delegate', { tasks: ['slow part'] })
        : obeying(request);
    });
    belfry.model.answer(answer);
    await belfry.api.goals.set('local:goal', { objective: 'Survey it' });
    await asked('slow part');
    expect(await belfry.say('local:goal', 'hello')).toBe('Did hello');
    expect(belfry.model.requests.filter(({ toolNames }) => toolNames.length === 0)).toEqual([]);
    release();
    await belfry.message('local:goal', ({ text }) => text.startsWith('Goal done after 1 turn.'));
    expect(belfry.model.requests.at(-1)?.lastUser).toContain('Did slow part');
  });
});

describe.each([
  ['kill -9', () => belfry.kill()],
  ['a lost temporal.db', () => belfry.kill().then(() => loseTemporal())],
])('after %s', (name, fault) => {
  test('finished ones are not run again, the others go on from their step, and each parent answers once', async () => {
    const file = name.replace(/\W/g, '');
    const write = (whose: string) => doing('write_file', { path: `${file}-${whose}`, content: 'x' });
    const isLastStep = (request) => isSubAgent(request) && request.toolResults.length > 0;
    belfry.model.answer((request) => (isLastStep(request) ? { hang: true } : obeying(request)));
    const before = (await sentTo(OWNER_CHAT)).length;
    const { id } = await belfry.api.chats.send(OWNER_CHAT, delegating('quick chat', write('chat')));
    const task = await belfry.api.followUps.create({
      when: 'now',
      task: delegating('quick task', write('task')),
      chat: OWNER_CHAT,
    });
    await until(() => belfry.model.requests.filter(isLastStep).length === 2);
    for (const source of [id, task.id]) await until(async () => (await statesOf(source)) === 'answered,running');

    await fault();
    belfry.model.answer(obeying);
    await belfry.start();
    expect((await replyTo(OWNER_CHAT, id)).text).toMatch(/Did quick chat[\s\S]*Result: Wrote/);
    await until(async () => (await belfry.api.followUps.get(task.id)).status === 'done');
    expect([timesAsked('quick chat'), timesAsked('quick task')]).toEqual([1, 1]);
    expect(belfry.model.requests.filter((each) => isSubAgent(each) && each.messages.length === 1)).toHaveLength(4);
    expect(await sentTo(OWNER_CHAT)).toHaveLength(before + 2);
  });
});
