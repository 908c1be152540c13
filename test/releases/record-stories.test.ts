// Records histories that between them hold every activity, every carried state, and the ways in which work fails.
import { TASK_QUEUE } from '../../src/domain/workflows/ids';
import { OWNER, OWNER_CHAT } from '../support/belfry';
import { until } from '../support/waiting';
import { fixture, historiesIn } from './recording';
import { type Stage, setStage } from './stage';

function story(name: string, settings: Record<string, any>, play: (stage: Stage) => Promise<void>) {
  test.concurrent(name, async () => {
    const write = fixture(`stories/${name}.json.gz`);
    const stage = await setStage(settings);
    try {
      await play(stage);
      write(JSON.stringify(await historiesIn(stage)));
    } finally {
      await stage.close();
    }
  });
}

const script = (name: string) => ({ script: name, no_agent: true });
const beatThat = ({ api }: Stage, chat: string, holds: (heartbeat: any) => unknown) =>
  until(async () => holds(await api.heartbeats.get(chat)));

story('verbs', {}, async (stage) => {
  const { api, soon, job, over, sent } = stage;
  await stage.say('local:promise', 'Promise me.');
  await stage.say('local:long', 'Hello.');
  await stage.say('local:long', 'Overflow.');
  stage.telegram.say({ from: OWNER, text: 'Read this.', document: 'A line.' });
  await stage.message(OWNER_CHAT, ({ text }) => text === 'Noted.');
  await api.chats.send('local:moved-on', 'Use the shell.');
  await stage.promptIn('local:moved-on');
  await stage.say('local:moved-on', 'Never mind.');

  const nagging = await soon({ reminder: 'Nag.', chat: OWNER_CHAT, repeat: { every: '1s', times: 2 } });
  await sent(nagging, 2);
  await api.followUps.answer(nagging, 'snooze');
  await sent(nagging, 3);
  await api.followUps.answer(nagging, 'done');
  for (const end of ['cancel', 'done'] as const) {
    const id = await soon({ reminder: 'Daily.', repeat: { every: '1d' } });
    await sent(id, 1);
    await api.followUps.move(id, 'in 2 seconds');
    await sent(id, 2);
    await api.followUps.answer(id, 'snooze');
    await sent(id, 3);
    await (end === 'cancel' ? api.followUps.cancel(id) : api.followUps.answer(id, 'done'));
  }
  // As Belfry 0.1.0 asked for them.
  const far = await stage.handle(`follow-up/${await soon({ reminder: 'Far.', when: 'in 9 days' })}`);
  await far.executeUpdate('change', { args: [{ kind: 'move', due_at: new Date(Date.now() + 1e9).toISOString() }] });
  await far.executeUpdate('change', { args: [{ kind: 'cancel' }] });
  await job('pills', { reminder: 'Pills.', deliver: ['local:pills'] });
  await api.jobs.run('pills');
  await stage.message('local:pills', ({ text }) => text.startsWith('Pills.'));
  const hooked = await soon({ task: 'Deployed.', when: undefined, until: { hook: 'deployed' } });
  await stage.callHook();
  await over(hooked);
  await over(await soon({ reminder: 'Never.', until: { command: 'false', every: '1s', timeout: '2s' } }));
  const asking = await soon({ task: 'Use the shell.', approvals: 'ask', chat: 'local:task' });
  await stage.answerIn('local:task', 'deny');
  await over(asking);

  stage.write('scripts/report.sh', 'echo all well');
  await job('watching', { monitor: 'report.sh', script: 'report.sh', prompt: 'Sum up.' });
  await stage.runJob('watching');
  await stage.runJob('watching');
  await job('gated', { prompt: 'Try.', gates: ['false'], gate_tries: 2 });
  await stage.runJob('gated');
  await job('asking', { prompt: 'Use the shell.', approvals: 'ask', deliver: ['local:run'] });
  const run = await api.jobs.run('asking');
  const approval = await until(async () => (await api.prompts.list({ kind: 'approval' })).items[0]);
  await api.prompts.answer(approval, 'approve');
  await stage.finished(run.id);

  await stage.conversionIs(await stage.draft('undrafted', 'All say 401.'), 'failed');
  const id = await stage.draft('broken', 'Draft `exit 1`.');
  await stage.conversionIs(id, 'drafted');
  await api.conversions.agree(id);
  await stage.conversionIs(id, 'failed');

  await api.heartbeats.set('local:watch', { every: '1s', prompt: 'News?', monitor: 'report.sh' });
  await beatThat(stage, 'local:watch', ({ last_beat }) => last_beat?.outcome === 'skipped');
  await api.heartbeats.clear('local:watch');
  await api.chats.send('local:busy', 'Hold busy. Use a tool.');
  await stage.asked('Hold busy');
  await api.heartbeats.set('local:busy', { every: '1s', prompt: 'Progress?', wall_clock: true });
  await signalled(stage, 'chat/local:busy', 2);
  stage.release('busy');
  await stage.message('local:busy', ({ text }) => text.startsWith('Used it'));
  await api.heartbeats.clear('local:busy');

  await api.goals.set('local:blocked', { objective: 'Decide' });
  await stage.goalIs('local:blocked', 'blocked');
  await stage.say('local:blocked', 'The blue one.');
  await stage.goalIs('local:blocked', 'done');
});

async function signalled({ handle }: Stage, id: string, times: number) {
  await until(async () => {
    const { events } = await (await handle(id)).fetchHistory();
    return events!.filter((event) => event.workflowExecutionSignaledEventAttributes).length >= times;
  });
}

story('carried', { cron: { max_concurrent_runs: 1, keep_runs: '1s' } }, async (stage) => {
  const { api, job, handle } = stage;
  /** Repeats a step until the history is long, and then has `finish` take the workflow into its next run. */
  async function carry(id: string, step: (round: number) => Promise<unknown>, finish = async (): Promise<any> => {}) {
    const describe = async () => (await handle(id)).describe();
    const { runId } = await describe();
    for (let round = 0, now = await describe(); now.runId === runId && now.historyLength <= 400; now = await describe())
      await step(round++);
    await finish();
    await until(async () => (await describe()).runId !== runId);
  }

  const reminder = await stage.soon({ reminder: 'Again.', repeat: { every: '1d' } });
  await stage.sent(reminder, 1);
  const move = (when: string) => api.followUps.move(reminder, when);
  await carry(
    `follow-up/${reminder}`,
    () => move('in 2 days'),
    () => move('in 2 seconds'),
  );
  await stage.sent(reminder, 2);
  await api.followUps.answer(reminder, 'done');

  const chat = 'local:crowded';
  const { id: message } = await api.chats.send(chat, 'Hold chat.');
  await stage.asked('Hold chat');
  await api.goals.set(chat, { objective: 'Tidy up' });
  for (const text of ['Second.', 'Third.']) await api.chats.send(chat, text);
  await signalled(stage, `chat/${chat}`, 4);
  const sendAgain = async () => (await handle(`chat/${chat}`)).signal('message', { id: message });
  await carry(`chat/${chat}`, sendAgain, async () => stage.release('chat'));
  await stage.goalIs(chat, 'done');

  stage.write('scripts/report.sh', 'echo all well');
  const queue = await job('queue', { prompt: 'Hold job.', overlap: 'queue' });
  const runs = [await api.jobs.run('queue'), await api.jobs.run('queue')];
  await stage.asked('Hold job');
  const edit = (round: number) => api.jobs.edit('queue', { urgent: round % 2 === 0 });
  await carry(`job/${queue.id}`, edit, () => api.jobs.edit('queue', { schedule: 'in 2 seconds' }));
  await job('second', script('report.sh'));
  const freeAgain = async () => (await handle('run-limit')).signal('free-place', 'run_gone');
  await carry('run-limit', freeAgain, async () => runs.push(await api.jobs.run('second')));
  stage.release('job');
  for (const { id } of runs) await stage.finished(id);
  await api.jobs.remove('queue');

  const beat = (every: string) => api.heartbeats.set('local:beat', { every, prompt: 'News?' });
  await beat('1d');
  await carry(
    'heartbeat/local:beat',
    () => beat('1d'),
    () => beat('1s'),
  );
  await stage.message('local:beat', ({ text }) => text.includes('Noted.'));
  await api.heartbeats.clear('local:beat');

  await api.goals.set('local:goal', { objective: 'Decide' });
  await stage.goalIs('local:goal', 'blocked');
  const regate = (round: number) =>
    round % 2 ? api.goals.clearGates('local:goal') : api.goals.addGate('local:goal', 'true');
  await carry('goal/local:goal', regate, () => stage.say('local:goal', 'The blue one.'));
  await stage.goalIs('local:goal', 'done');

  // It has continued once already, a second after the start.
  const { runId } = await (await handle('pruning')).describe();
  await (await handle('pruning')).signal('prune-soon', 1);
  await until(async () => (await (await handle('pruning')).describe()).runId !== runId);
});

story('failures', {}, async (stage) => {
  const { api, soon, job, over, handle } = stage;
  const inTelegram = (fields: object) => soon({ chat: OWNER_CHAT, ...fields });

  for (const status of [401, 403]) {
    const words = `Telegram says ${status}`;
    stage.write(`scripts/${status}.sh`, `echo ${words}`);
    await job(`refused-${status}`, { ...script(`${status}.sh`), deliver: [OWNER_CHAT], notify_session: 'button' });
    const ids = [await inTelegram({ reminder: words }), await inTelegram({ reminder: words, repeat: { every: '1d' } })];
    const run = await api.jobs.run(`refused-${status}`);
    await stage.refused(words);
    // A refused token is waited out.
    if (status === 401) stage.mend(words);
    await stage.finished(run.id);
    for (const id of ids) await (status === 401 ? stage.sent(id, 1) : over(id));
  }
  // From here on nothing arrives: a task's result, a reply, and a question with buttons.
  stage.telegram.block(OWNER);
  await over(await inTelegram({ task: 'Report.' }));
  await over(await inTelegram({ task: 'Use the shell.', approvals: 'ask' }));
  stage.telegram.say({ from: OWNER, text: 'Hello?' });
  await stage.refused('Noted.');

  const group = -100;
  stage.telegram.addGroup(group);
  let groups = 0;
  /** Each in a group of its own, since reminders to one chat wait in line. */
  const inGroup = async (reminder: string, fields = {}) => {
    const own = group - ++groups;
    stage.telegram.addGroup(own);
    const id = await soon({ chat: `telegram:${own}`, reminder, ...fields });
    await stage.refused(reminder);
    return id;
  };
  await inGroup('Telegram says 500forever');
  stage.write('scripts/500.sh', 'echo Telegram says 500job');
  await job('retried', { ...script('500.sh'), deliver: [`telegram:${group}`] });
  await api.jobs.run('retried');
  await stage.refused('Telegram says 500job');
  // Each cancel waits for a send. One of them is served in the end, and the other still waits.
  const cancel = async (id: string) =>
    (await handle(`follow-up/${id}`)).startUpdate('change', { args: [{ kind: 'cancel' }], waitForStage: 'ACCEPTED' });
  await cancel(await inGroup('Telegram says 500waiting', { repeat: { every: '1d' } }));
  const served = await inGroup('Telegram says 500served', { repeat: { every: '1d' } });
  await cancel(served);
  stage.mend('Telegram says 500served');
  await over(served);

  const faults = ['All say 400', 'First says 401', 'First says 429', 'Once says 500'];
  await Promise.all(faults.map(async (task) => over(await soon({ task }))));
  for (const [index, fault] of ['All say 400', 'First says 400'].entries()) {
    await stage.say(`local:fault${index}`, fault);
    await job(`fault${index}`, { prompt: fault });
    await stage.runJob(`fault${index}`);
  }
  await api.heartbeats.set('local:beat', { every: '1s', prompt: 'All say 400' });
  await beatThat(stage, 'local:beat', ({ state }) => state === 'paused');
  for (const [index, objective] of ['All say 400', 'Baffle the judge', 'Fail the judge'].entries()) {
    await api.goals.set(`local:goal${index}`, { objective });
    await stage.goalIs(`local:goal${index}`, 'paused');
  }

  await (await handle('chat/local:fault1')).signal('message', { id: 'msg_unstored' });
  await stage.message('local:fault1', ({ text }) => text.includes('no record'));

  // Stopped by the owner in Belfry, and then from Temporal's side.
  const working = async (name: string) => {
    const id = await soon({ task: `Hold ${name}.` });
    await stage.asked(`Hold ${name}`);
    return id;
  };
  await api.followUps.cancel(await working('cancelled'));
  const running = async (name: string) => {
    const { id: jobId } = await job(name, { prompt: `Hold ${name}.` });
    const run = await api.jobs.run(name);
    await stage.asked(`Hold ${name}`);
    return { jobId, run };
  };
  const removed = await running('removed');
  await api.jobs.remove(removed.jobId);
  const { jobId, run } = await running('halted');
  const { events } = await (await handle(`job/${jobId}`)).fetchHistory();
  const child = events!.find((event) => event.startChildWorkflowExecutionInitiatedEventAttributes);
  await (await handle(child!.startChildWorkflowExecutionInitiatedEventAttributes!.workflowId!)).cancel();
  await stage.finished(run.id);
  const tapless = await soon({ reminder: 'No tap.' });
  await stage.sent(tapless, 1);
  await api.heartbeats.set('local:resting', { every: '1d', prompt: 'News?' });
  const followUps = [await soon({ reminder: 'Far.', when: 'in 9 days' }), await working('dropped'), tapless];
  followUps.push(await inGroup('Telegram says 500dropped'));
  for (const id of [
    ...followUps.map((each) => `follow-up/${each}`),
    `job/${jobId}`,
    'heartbeat/local:resting',
    'goal/local:goal0',
    'chat/local:fault0',
  ]) {
    await (await handle(id)).cancel();
    await stage.closed(id);
  }
});

story('parked', {}, async (stage) => {
  const { api, soon, job, over } = stage;
  /** One of each kind of work that is parked, and goes on once `mend` has been called. */
  async function parkAll(name: string, prompt: string, mend: () => Promise<unknown>) {
    const [task, cancelled] = [await soon({ task: prompt }), await soon({ task: prompt })];
    await job(name, { prompt });
    const run = await api.jobs.run(name);
    await api.heartbeats.set(`local:${name}-beat`, { every: '1s', prompt });
    await api.goals.set(`local:${name}-goal`, { objective: prompt });
    await until(async () => (await api.status()).parked.length >= 3);
    await api.followUps.cancel(cancelled);
    await mend();
    expect(await over(task)).toMatchObject({ status: 'done' });
    await stage.finished(run.id);
    await stage.goalIs(`local:${name}-goal`, 'done');
    await api.heartbeats.clear(`local:${name}-beat`);
  }

  await parkAll('key', 'All say 401', async () => {
    stage.mend('All say 401');
    await stage.say('local:main', 'Hello.');
  });
  await api.settings.change({ budget: { daily_tokens: 1 } });
  await parkAll('budget', 'Spend.', () => api.settings.change({ budget: { daily_tokens: 1e6 } }));
});

story('held-up', { fallback_models: [] }, async (stage) => {
  const { api, model } = stage;
  // A turn waits behind one that its chat's new workflow does not know of.
  const chat = 'local:behind';
  await api.chats.send(chat, 'Hold first.');
  await stage.asked('Hold first');
  await (await stage.temporal()).workflow.start('chat', {
    workflowId: `chat/${chat}`,
    workflowIdConflictPolicy: 'TERMINATE_EXISTING',
    taskQueue: TASK_QUEUE,
    args: [{ chat }],
  });
  stage.release('first');
  await stage.say(chat, 'Second.');

  // A task is parked by a rate limit, until a chat shows that the model is back.
  model.answer(() => ({ status: 429, headers: { 'retry-after': '3600' } }));
  const task = await stage.soon({ task: 'Report.' });
  await until(async () => (await api.status()).parked.length === 1);
  model.answer(() => 'Noted.');
  await stage.say('local:main', 'Hello.');
  expect(await stage.over(task)).toMatchObject({ status: 'done' });
});

story('quiet', { timezone: 'UTC' }, async (stage) => {
  const { api, job } = stage;
  const clock = (ms: number) => new Date(ms).toISOString().slice(11, 16);
  const quietFor = async (beginsMs: number, minutes: number) => {
    await stage.stop();
    stage.configure({ quiet_hours: `${clock(beginsMs)}-${clock(beginsMs + minutes * 60_000)}` });
    await stage.start();
  };
  const held = (run: string) => until(async () => (await api.runs.get(run)).deliveries[0]?.held_until, 120_000);
  stage.write('scripts/report.sh', 'echo all well');
  stage.write('scripts/500.sh', 'echo Telegram says 500');
  await job('report', { ...script('report.sh'), deliver: [OWNER_CHAT] });
  await job('retried', { ...script('500.sh'), deliver: [OWNER_CHAT] });

  // One is sent before the quiet, and one is tried until it begins, and arrives after it.
  await quietFor(Date.now() + 90_000, 1);
  await stage.runJob('report');
  const { id } = await api.jobs.run('retried');
  await held(id);
  stage.mend('Telegram says 500');
  await until(async () => (await api.runs.get(id)).deliveries[0].status === 'delivered', 120_000);

  await quietFor(Date.now(), 120);
  await held((await api.jobs.run('report')).id);
});
