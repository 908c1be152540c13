// Either database is lost, put back or edited, and Belfry mends it by itself.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TASK_QUEUE } from '../../src/domain/workflows/ids';
import { firstCallKey } from '../../src/store/agent/turns';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { call } from '../support/scripting';
import { until } from '../support/waiting';

let belfry: TestBelfry;
beforeAll(async () => {
  belfry = await startBelfry({ settings: { cron: { max_concurrent_runs: 1 } } });
  belfry.write('scripts/say.sh', 'echo said');
  belfry.write('scripts/hang.sh', 'echo started > hanging; sleep 20');
});
afterAll(() => belfry.close());

/** For a Belfry that has stopped. Gives the function that puts the copy back. */
function keepCopy(database: string) {
  const files = ['', '-wal'].map((suffix) => join(belfry.home, database + suffix)).filter(existsSync);
  const contents = files.map((file) => readFileSync(file));
  return () => {
    lose(database);
    for (const [index, file] of files.entries()) writeFileSync(file, contents[index]);
  };
}
function lose(database: string) {
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(belfry.home, database + suffix), { force: true });
}

const later = (fields: object) => belfry.api.followUps.create({ when: 'in 1 day', ...fields });
const soon = (id: string, seconds = 1) => belfry.api.followUps.move(id, `in ${seconds} seconds`);
const reaches = (id: string, status: string) =>
  until(async () => (await belfry.api.followUps.get(id)).status === status);
const texts = async (chat: string) => (await belfry.api.chats.messages(chat)).items.map(({ text }) => text);
const terminate = async (id: string) => (await belfry.temporal()).workflow.getHandle(id).terminate();
const scriptJob = (name: string, fields: object = {}) =>
  belfry.api.jobs.create({
    name,
    schedule: 'every 1d',
    script: 'say.sh',
    no_agent: true,
    deliver: [`local:${name}`],
    ...fields,
  });

test('damaged rows fail by themselves and are reported, while lists, chats and reminders go on', async () => {
  const { api } = belfry;
  const chat = 'local:damaged';
  const damaged = await Promise.all(Array.from({ length: 9 }, (_, n) => later({ reminder: `Damaged ${n}`, chat })));
  const whole = await later({ reminder: 'Whole', chat });
  const job = await scriptJob('damaged');
  belfry.sql("update follow_ups set rights = '{oops' where text like 'Damaged%'");
  belfry.sql("update jobs set definition = 'null' where id = ?", job.id);

  expect((await api.followUps.list({ chat })).items.map(({ id }) => id)).toEqual([whole.id]);
  expect((await api.jobs.list()).items).toEqual([]);
  const { findings } = await api.doctor({});
  expect(findings.filter(({ level, message }) => level === 'fault' && message.includes('is damaged'))).toHaveLength(10);
  await api.jobs.remove(job.id);

  const { workflow } = await belfry.temporal();
  const due_at = new Date().toISOString();
  belfry.sql("update follow_ups set due_at = ? where text like 'Damaged%'", due_at);
  for (const { id } of damaged) await workflow.getHandle(`follow-up/${id}`).signal('refresh');
  await soon(whole.id);
  await belfry.message(chat, ({ text }) => text === 'Whole');
  expect(await belfry.say(chat, 'Still there?')).toBe('ok');
  for (const { id, reminder } of damaged) {
    await belfry.message(chat, ({ text }) => text.includes(`${id} failed`) && text.endsWith(reminder));
    expect(await api.followUps.get(id)).toMatchObject({ status: 'failed', error: expect.stringContaining('damaged') });
  }
});

test('a terminated task and job go on, a terminated run frees its permit, and Belfry says what it did', async () => {
  const { api, model } = belfry;
  model.answer(() => ({ hang: true }));
  const task = await later({ task: 'Ponder', when: 'in 1 second', chat: 'local:ended' });
  const [hanging, next] = [await scriptJob('hanging', { script: 'hang.sh' }), await scriptJob('next')];
  const run = await api.jobs.run(hanging.id);
  await until(() => existsSync(join(belfry.home, 'workspace', 'hanging')));
  const queued = await api.jobs.run(next.id);
  await model.waitFor(({ lastUser }) => lastUser.includes('Ponder'));
  model.answer(() => 'Pondered.');

  for (const id of [`follow-up/${task.id}`, `job/${next.id}`, `run/${hanging.id}/${run.id}`]) await terminate(id);
  expect(await belfry.finished(run.id)).toMatchObject({
    status: 'interrupted',
    error: expect.stringContaining('terminated'),
  });
  expect((await belfry.finished(queued.id)).status).toBe('succeeded');
  expect(belfry.log()).toMatch(new RegExp(`${run.id}.*A run failed`));
  await reaches(task.id, 'done');
  for (const what of [`task ${task.id} of local:ended goes on`, 'job "next" goes on', 'is closed as interrupted'])
    await belfry.message('local:main', ({ text }) => text.includes(what));
  expect((await api.doctor({})).findings).toContainEqual(
    expect.objectContaining({ level: 'warning', message: expect.stringContaining('Belfry has mended') }),
  );
  for (const { id } of [hanging, next]) await api.jobs.remove(id);
});

test('a run that waited for a terminated limiter asks the next one, which another run has started', async () => {
  const { api } = belfry;
  // While one run works, another that waits is not late, so only the new limiter's arrival can move it.
  belfry.write('scripts/hold.sh', 'touch holding; while [ -e holding ]; do sleep 0.2; done');
  const holding = join(belfry.home, 'workspace', 'holding');
  const jobs = [await scriptJob('holds', { script: 'hold.sh' }), await scriptJob('waits'), await scriptJob('comes')];
  const holder = await api.jobs.run('holds');
  await until(() => existsSync(holding));
  const waiting = await api.jobs.run('waits');
  const { workflow } = await belfry.temporal();
  const history = () => workflow.getHandle(`run/${jobs[1].id}/${waiting.id}`).fetchHistory();
  await until(async () => (await history().catch(() => null))?.events.some((each) => each.timerStartedEventAttributes));

  await terminate('run-limit');
  const last = await api.jobs.run('comes');
  for (const { id } of [last, waiting]) expect((await belfry.finished(id)).status).toBe('succeeded');
  rmSync(holding);
  await belfry.finished(holder.id);
  for (const { id } of jobs) await api.jobs.remove(id);
});

test('a run whose workflow is deleted gives back its permit, so that it and the next can go on', async () => {
  const { api } = belfry;
  rmSync(join(belfry.home, 'workspace', 'hanging'), { force: true });
  const jobs = [await scriptJob('deleted', { script: 'hang.sh' }), await scriptJob('behind')];
  const deleted = await api.jobs.run('deleted');
  await until(() => existsSync(join(belfry.home, 'workspace', 'hanging')));
  const behind = await api.jobs.run('behind');

  await (await belfry.temporal()).workflowService.deleteWorkflowExecution({
    namespace: 'default',
    workflowExecution: { workflowId: `run/${jobs[0].id}/${deleted.id}` },
  });
  expect((await belfry.finished(behind.id)).status).toBe('succeeded');
  await belfry.finished(deleted.id);
  for (const { id } of jobs) await api.jobs.remove(id);
});

test('a session that is terminated goes on, and a task that was only refused fails', async () => {
  const { model } = belfry;
  model.answer(() => ({ hang: true }));
  const { id } = await later({ task: 'Tidy', when: 'in 1 second', chat: 'local:session' });
  await model.waitFor(({ lastUser }) => lastUser.includes('Tidy'));
  model.answer(({ toolResults }) => (toolResults.length ? 'I could not.' : call('shell', { command: 'rm -r old' })));
  await terminate(`session/${id}`);
  await reaches(id, 'failed');
  expect((await belfry.api.followUps.get(id)).error).toContain('rm -r old');
  expect(await (await belfry.temporal()).workflow.getHandle(`follow-up/${id}`).result()).toBe('failed');
});

test('a turn that the new workflow of its chat does not know of is answered before the next', async () => {
  const chat = 'local:unknown';
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  belfry.model.answer(({ lastUser }) => released.then(() => `Did ${lastUser.split('\n').at(-1)}`));
  await belfry.api.chats.send(chat, 'first');
  await belfry.model.waitFor(({ lastUser }) => lastUser.endsWith('first'));
  // As if the inbox had been read from the store just before a lost workflow went on with that turn.
  await (await belfry.temporal()).workflow.start('chat', {
    workflowId: `chat/${chat}`,
    workflowIdConflictPolicy: 'TERMINATE_EXISTING',
    taskQueue: TASK_QUEUE,
    args: [{ chat }],
  });
  release();
  await belfry.api.chats.send(chat, 'second');
  await belfry.message(chat, ({ text }) => text === 'Did second');
  expect((await texts(chat)).filter((text) => text.startsWith('Did'))).toEqual(['Did second', 'Did first']);
});

test('a task that begins late counts as begun only once its request has had time to go out', async () => {
  belfry.sql(`create trigger late after insert on turns begin
    update turns set started_at = strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-1 minute') where id = new.id; end`);
  const isNoted = ({ id }) => belfry.sql('select key from attempts where key = ?', firstCallKey(id)).length > 0;
  belfry.model.answer(({ lastUser }) => (lastUser.includes('Slow') ? { hang: true } : 'Done.'));
  const [prompt, slow] = [await later({ task: 'Prompt', when: 'now' }), await later({ task: 'Slow', when: 'now' })];
  await reaches(prompt.id, 'done');
  await until(() => isNoted(slow));
  belfry.sql('drop trigger late');
  await belfry.api.followUps.cancel(slow.id);
  expect(isNoted(prompt)).toBe(false);
});

test('a tap that finds its workflow terminated still counts', async () => {
  const { id } = await later({ reminder: 'Tap me', when: 'in 1 second', chat: 'local:tap' });
  await reaches(id, 'done');
  await terminate(`follow-up/${id}`);
  await until(async () => {
    const listed = (await belfry.temporal()).workflow.list({ query: `WorkflowId = 'follow-up/${id}'` });
    for await (const { status } of listed) if (status.name === 'TERMINATED') return true;
  });
  expect((await belfry.api.followUps.answer(id, 'snooze')).applied).toBe(true);
  await reaches(id, 'waiting');
  await belfry.api.followUps.cancel(id);
});

test('an answer that only the store has reaches the task that waits for it', async () => {
  belfry.model.answer(({ toolResults }) => toolResults[0] ?? call('shell', { command: 'echo approved' }));
  const { id } = await later({ task: 'Ask', when: 'in 1 second', chat: 'local:unheard', approvals: 'ask' });
  const approval = await until(async () => (await belfry.api.prompts.list({ chat: 'local:unheard' })).items[0]);
  await belfry.message('local:unheard', ({ text }) => text.includes('Allow shell?'));
  belfry.sql("update prompts set outcome = 'approve' where id = ?", approval.id);
  await reaches(id, 'done');
  expect((await belfry.api.followUps.get(id)).result).toContain('approved');
});

test('when temporal.db is lost, work of every kind goes on from where it was, and nothing is done twice', async () => {
  const { api, model, telegram } = belfry;
  let isLost = false;
  model.answer(({ lastUser, toolResults }) => {
    if (lastUser.includes('Beat')) return 'Beaten.';
    const command = lastUser.includes('Count') ? 'echo x >> counts' : lastUser.includes('Approve') && 'echo approved';
    if (command && toolResults.length === 0) return call('shell', { command });
    return isLost ? `Went on. ${toolResults.join('')}` : { hang: true };
  });
  telegram.intercept((method) => (method === 'sendMessage' && !isLost ? { status: 502 } : undefined));
  const waiting = await later({ reminder: 'Waiting', chat: 'local:lost' });
  const task = await later({ task: 'Count', when: 'in 1 second', chat: 'local:lost', allow: ['shell'] });
  const asking = await later({ task: 'Approve', when: 'in 1 second', chat: 'local:asks', approvals: 'ask' });
  await later({ reminder: 'Being sent', when: 'in 1 second', chat: OWNER_CHAT });
  await belfry.runJob((await scriptJob('held', { notify_session: 'button' })).id);
  const sending = await api.jobs.run((await scriptJob('sending', { deliver: [OWNER_CHAT] })).id);
  await until(async () => (await api.runs.get(sending.id)).finished_at);
  const run = await api.jobs.run((await api.jobs.create({ name: 'agent', schedule: 'every 1d', prompt: 'Think' })).id);
  const messages = [await api.chats.send('local:talk', 'First'), await api.chats.send('local:talk', 'Second')];
  for (const word of ['Think', 'First']) await model.waitFor(({ lastUser }) => lastUser.includes(word));
  await model.waitFor(({ lastUser, toolResults }) => lastUser.includes('Count') && toolResults.length > 0);
  const [approval, notice] = await Promise.all(
    ['local:asks', 'local:held'].map((chat) => until(async () => (await api.prompts.list({ chat })).items[0])),
  );
  await api.heartbeats.set('local:beat', { every: '3s', prompt: 'Beat' });

  await belfry.kill();
  lose('temporal.db');
  isLost = true;
  await belfry.start();

  for (const { id } of messages) await belfry.message('local:talk', ({ reply_to }) => reply_to === id);
  await belfry.message('local:beat', ({ text }) => text === 'Beaten.');
  await api.heartbeats.clear('local:beat');
  await reaches(task.id, 'done');
  expect(readFileSync(join(belfry.home, 'workspace', 'counts'), 'utf8')).toBe('x\n');
  expect((await belfry.finished(run.id)).status).toBe('succeeded');
  expect((await api.prompts.answer(notice, 'accept')).applied).toBe(true);
  expect((await api.prompts.answer(approval, 'approve')).applied).toBe(true);
  await reaches(asking.id, 'done');
  expect((await api.followUps.get(asking.id)).result).toContain('approved');
  await soon(waiting.id);
  await belfry.message('local:lost', ({ text }) => text === 'Waiting');
  await belfry.finished(sending.id);
  expect(telegram.sent.map(({ text }) => text.split('\n')[0]).sort()).toEqual(['Being sent', 'said']);
  expect(await api.revive()).toEqual({ revived: [], mended: [] });
});

test('what the owner decided stands when either database is put back', async () => {
  const { api, model } = belfry;
  const chat = 'local:older';
  model.answer(() => 'Done.');
  const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
  const earlier = await later({ reminder: 'Moved earlier', chat });
  const resumed = await scriptJob('resumed', { schedule: 'every 1s', repeat: 1, paused: true });
  // After both restarts below, also on a busy machine.
  const when = inSeconds(45);
  const cancelled = await later({ task: 'Cancelled', when, chat });
  const postponed = await later({ reminder: 'Postponed', when, chat });
  const marker = await later({ reminder: 'Marker', when, chat: 'local:marker' });
  const paused = await scriptJob('paused', { schedule: when });
  await belfry.stop();
  const [olderTemporal, olderStore] = [keepCopy('temporal.db'), keepCopy('belfry.db')];

  await belfry.start();
  await api.followUps.cancel(cancelled.id);
  const { due_at } = await api.followUps.move(postponed.id, 'in 2 days');
  await api.jobs.pause(paused.id);
  // None of these may come due before the stop, also on a busy machine.
  const unknown = await Promise.all(
    Array.from({ length: 10 }, (_, n) =>
      later({ reminder: `Unknown ${n}`, when: 'in 35 seconds', chat: 'local:unknown' }),
    ),
  );
  await api.jobs.edit(resumed.id, { schedule: inSeconds(25) });
  await api.jobs.resume(resumed.id);
  await soon(earlier.id, 25);
  // Temporal's copy must hold it all. A workflow that had yet to store its reminder would store it in the older store.
  for (const { id } of [cancelled, postponed, earlier, ...unknown]) await belfry.idle(`follow-up/${id}`);
  for (const { id } of [paused, resumed]) await belfry.idle(`job/${id}`);
  await belfry.stop();
  const newerTemporal = keepCopy('temporal.db');

  async function expectDecisionsToStand() {
    await reaches(marker.id, 'done');
    await until(async () => (await api.followUps.get(postponed.id)).due_at === due_at);
    await reaches(cancelled.id, 'cancelled');
    await until(async () => (await api.jobs.get(paused.id)).state === 'paused');
    await belfry.message(chat, ({ text }) => text.startsWith('Moved earlier'));
    await belfry.message('local:resumed', ({ text }) => text.startsWith('said'));
    expect(await texts(chat)).toHaveLength(1);
    expect(await texts('local:paused')).toEqual([]);
    expect(model.requests.filter(({ lastUser }) => lastUser.includes('Cancelled'))).toEqual([]);
  }

  olderTemporal();
  await belfry.start();
  await expectDecisionsToStand();

  await belfry.stop();
  newerTemporal();
  olderStore();
  await belfry.start();
  await expectDecisionsToStand();
  for (const { id, reminder } of unknown) {
    await belfry.message('local:unknown', ({ text }) => text.includes('older store') && text.endsWith(reminder));
    expect((await api.followUps.get(id)).status).toBe('failed');
  }
  belfry.telegram.say({ from: OWNER, text: 'Still there?' });
  await belfry.telegram.waitForSent(({ text }) => text === 'Done.');
});
