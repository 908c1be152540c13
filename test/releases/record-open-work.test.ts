// Records a home that was killed with work of every kind open. test/system/upgrades.test.ts goes on with it.
import { OWNER_CHAT } from '../support/belfry';
import { until } from '../support/waiting';
import { historiesIn, homeFixture } from './recording';
import { type Stage, setStage } from './stage';

const FILES = { 'scripts/report.sh': 'echo all well', 'scripts/outage.sh': 'echo Telegram says 500' };

/** Gives the ids of what it began. */
async function begin(stage: Stage) {
  const { api, soon, job } = stage;
  for (const [name, content] of Object.entries(FILES)) stage.write(name, content);
  const report = { script: 'report.sh', no_agent: true };
  const waitingFor = (condition: object) => ({ when: undefined, until: { timeout: '700d', ...condition } });

  const followUps = {
    reminder: await soon({ reminder: 'Water Fred.', when: 'in 700 days' }),
    repeating: await soon({ reminder: 'Take the pill.', repeat: { every: '700d' } }),
    untapped: await soon({ reminder: 'Stretch.' }),
    task: await soon({ task: 'Check on Fred.', when: 'in 700 days' }),
    cutOff: await soon({ task: 'Hold task.' }),
    asking: await soon({ task: 'Use the shell.', approvals: 'ask', chat: 'local:task' }),
    hook: await soon({ task: 'It is deployed.', ...waitingFor({ hook: 'deployed' }) }),
  };
  await stage.sent(followUps.repeating, 1);
  await stage.sent(followUps.untapped, 1);
  await stage.asked('Hold task');
  const taskApproval = await stage.promptIn('local:task');

  // A message that came after the question would withdraw it.
  await api.chats.send('local:asking', 'Hold chat. Use the shell.');
  await stage.asked('Hold chat');
  const waitingMessage = (await api.chats.send('local:asking', 'And then?')).id;
  stage.release('chat');
  const chatApproval = await stage.promptIn('local:asking');

  await job('held', { ...report, notify_session: 'button', deliver: ['local:held'] });
  await stage.runJob('held');
  const notice = await stage.promptIn('local:held');
  await job('scheduled', report);
  await job('paused', report);
  await api.jobs.pause('paused');
  const drafted = await stage.draft('drafted', 'Draft `echo converted`.');
  await stage.conversionIs(drafted, 'drafted');
  const drafting = await stage.draft('drafting', 'Hold draft. Draft `echo converted`.');
  await stage.asked('Hold draft');
  await api.goals.set('local:blocked', { objective: 'Decide' });
  await stage.goalIs('local:blocked', 'blocked');

  await job('retried', { script: 'outage.sh', no_agent: true, deliver: [OWNER_CHAT] });
  await job('busy', { prompt: 'Hold run.', overlap: 'queue' });
  await job('crowded', report);
  const run = async (name: string) => (await api.jobs.run(name)).id;
  const retried = await run('retried');
  await stage.refused('Telegram says 500');
  const underWay = await run('busy');
  await stage.asked('Hold run');
  const runs = { retried, underWay, queued: await run('busy'), withoutPermit: await run('crowded') };

  // These fall due soon after the recording, so that a test need not wait for them.
  await api.goals.set('local:waiting', { objective: 'Bide' });
  await stage.goalIs('local:waiting', 'waiting');
  await job('overdue', { ...report, schedule: 'every 20s', repeat: 1 });
  await api.heartbeats.set('local:beat', { every: '20s', prompt: 'Anything new?' });
  const command = await soon({ reminder: 'It is ready.', ...waitingFor({ command: 'test -f ready', every: '20s' }) });
  await until(async () => (await api.followUps.get(command)).checks > 0);

  const prompts = { taskApproval, chatApproval, notice };
  return { followUps: { ...followUps, command }, prompts, waitingMessage, runs, conversions: { drafted, drafting } };
}

export type OpenWork = Awaited<ReturnType<typeof begin>> & { files: Record<string, string>; recorded_at: string };

test('a home with work of every kind open', async () => {
  const write = homeFixture('open-work/work.json');
  const stage = await setStage({ approvals: { timeout: '3650d', unattended_timeout: '3650d' } });
  try {
    const work: OpenWork = { recorded_at: new Date().toISOString(), files: FILES, ...(await begin(stage)) };
    const histories = await historiesIn(stage);
    expect((await stage.api.goals.get('local:waiting')).state).toBe('waiting');
    expect((await stage.api.jobs.runs('overdue')).items).toEqual([]);
    await stage.kill();
    write(stage, work, histories);
  } finally {
    await stage.close();
  }
});
