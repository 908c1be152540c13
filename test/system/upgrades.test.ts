import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type GuestWork, hostGuests, MEMBER } from '../releases/guests';
import type { OpenWork } from '../releases/record-open-work.test';
import { addedHistories, contentsOf, DATABASES, historiesOf, RELEASES, unpack, versions } from '../releases/release';
import { type Stage, setStage } from '../releases/stage';
import { callerWith, resultOf } from '../support/a2a';
import { startBelfry, type TestBelfry } from '../support/belfry';
import { until } from '../support/waiting';

async function replayFailures(histories: any[]) {
  const bundle = join(process.env.BELFRY_TEST_BUILD!, 'workflow-bundle.js');
  const args = ['--require', './scripts/typescript.js', 'test/releases/replay.ts', bundle];
  const replaying = promisify(execFile)(process.execPath, args, { cwd: join(__dirname, '..', '..') });
  replaying.child.stdin!.end(JSON.stringify(histories));
  return JSON.parse((await replaying).stdout);
}

test('every type of workflow has a recorded history', () => {
  const index = readFileSync(join(__dirname, '..', '..', 'src', 'workflows', 'index.ts'), 'utf8');
  const types = [...index.matchAll(/export \{ (.+) \}/g)].flatMap(([, names]) => names.split(', '));
  const recorded = [...versions().flatMap(historiesOf), ...addedHistories()].map(({ type }) => type);
  expect([...new Set(recorded)].sort()).toEqual(types.sort());
});

test("the workflows' bundle has no zod, which each start would load twice over", () => {
  const bundle = readFileSync(join(process.env.BELFRY_TEST_BUILD!, 'workflow-bundle.js'), 'utf8');
  expect(['/zod/', '/@temporalio/workflow/'].map((name) => bundle.includes(`node_modules${name}`))).toEqual([
    false,
    true,
  ]);
});

test('the histories that were added since the last release replay', async () => {
  expect(await replayFailures(addedHistories())).toEqual([]);
});

describe.each(versions())('what %s left behind', (version) => {
  test('every history replays, and one that the code would not have written does not', async () => {
    const histories = historiesOf(version);
    const { history } = histories.find(({ type }) => type === 'session')!;
    const altered = {
      workflowId: 'altered',
      history: JSON.parse(JSON.stringify(history).replaceAll('"callModel"', '"askOracle"')),
    };
    expect(await replayFailures([...histories, altered])).toEqual([expect.stringMatching(/^altered: .*askOracle/)]);
  });

  test('its home opens whole, and its workflows go on', async () => {
    // Else what was recorded is removed at the start, once it is 90 days old.
    const belfry = await startBelfry({ stopped: true, settings: { cron: { keep_runs: 'forever' } } });
    try {
      for (const name of DATABASES) belfry.write(name, unpack(version, name));
      await belfry.start();
      const recorded = JSON.parse(readFileSync(join(RELEASES, version, 'contents.json'), 'utf8'));
      expect(await contentsOf(belfry)).toMatchObject(recorded);

      // None named a zone, and the follow-ups were set with a delay.
      if (version === '0.1.0') expect(belfry.sql('select distinct tie from jobs')).toEqual([{ tie: null }]);
      expect(belfry.sql("select tie from follow_ups where text = 'Water Fred.'")).toEqual([{ tie: 'instant' }]);

      const { id } = recorded.follow_ups.find(({ reminder }) => reminder === 'Water Fred.');
      // Years after the recording it is overdue, and goes out by itself.
      await belfry.api.followUps.move(id, 'in 1 second').catch((error) => expect(error.code).toBe('conflict'));
      await belfry.message('local:later', ({ text }) => text.startsWith('Water Fred.'));
      expect((await belfry.api.jobs.get('brief')).on_script_failure).toBe('alert');
      expect((await belfry.runJob('brief')).status).toBe('succeeded');
      await belfry.say('local:kept', 'What is my fern called?');
      expect(
        belfry.model.requests.find(({ lastUser }) => lastUser.includes('What is my fern'))?.messages[0].content,
      ).toContain('Fred');
    } finally {
      await belfry.close();
    }
  });
});

// Each test holds on the day of the recording, and years later, when timers have fired and buttons have expired.
describe.each(versions())('the work that %s left open', (version) => {
  const work: OpenWork = JSON.parse(readFileSync(join(RELEASES, version, 'open-work', 'work.json'), 'utf8'));
  const { followUps, prompts, runs, conversions } = work;
  /** With an hour to spare, in which either outcome is right. */
  const mayHaveExpired = (days: number) => Date.now() > Date.parse(work.recorded_at) + (days * 24 - 1) * 3_600_000;
  let stage: Stage;

  beforeAll(async () => {
    // Else the runs would be old enough to be removed as soon as they end.
    stage = await setStage({ cron: { max_concurrent_runs: 1, keep_runs: 'forever' } }, { stopped: true });
    for (const name of DATABASES) stage.write(name, unpack(version, `open-work/${name}`));
    for (const [name, content] of Object.entries(work.files)) stage.write(name, content);
    stage.write('workspace/ready', '');
    stage.release('task', 'chat', 'draft', 'run');
    stage.mend('Telegram says 500');
    await stage.start();
  });
  afterAll(() => stage.close());

  async function bringForward(id: string) {
    await stage.api.followUps.move(id, 'in 2 seconds').catch((error) => {
      if (error.code !== 'conflict' || !mayHaveExpired(700)) throw error;
    });
  }

  async function tap(prompt: OpenWork['prompts']['notice'], choice: 'approve' | 'accept', days: number) {
    await stage.api.prompts.answer(prompt, choice);
    const [{ outcome }] = await until(() => {
      const rows = stage.sql('select outcome from prompts where id = ? and outcome is not null', prompt.id);
      return rows.length > 0 && rows;
    });
    expect(mayHaveExpired(days) ? [choice, 'expired'] : [choice]).toContain(outcome);
    return outcome === choice;
  }

  test('a waiting reminder is sent, and a waiting task is done', async () => {
    await Promise.all([followUps.reminder, followUps.task].map(bringForward));
    await stage.message('local:main', ({ text }) => text.startsWith('Water Fred.'));
    expect(await stage.over(followUps.task)).toMatchObject({ status: 'done', result: 'Noted.' });
  });

  test('a repeating reminder comes again, and ends at Done', async () => {
    const id = followUps.repeating;
    if (Date.parse((await stage.api.followUps.get(id)).due_at) > Date.now()) await bringForward(id);
    const { sends } = await stage.followUpThat(
      id,
      ({ sends, due_at }) => sends > 1 && Date.parse(due_at) > Date.now() + 60_000,
    );
    await stage.api.followUps.answer(id, 'done');
    expect(await stage.over(id)).toMatchObject({ status: 'done', sends });
  });

  test('a reminder that waits for a tap takes it, or lets its buttons expire', async () => {
    const id = followUps.untapped;
    await stage.api.followUps.answer(id, 'done');
    await stage.closed(`follow-up/${id}`);
    const { prompt } = await stage.api.followUps.answer(id, 'done');
    expect(mayHaveExpired(7) ? ['done', 'expired'] : ['done']).toContain(prompt.outcome);
  });

  test('a task that was cut off in a model call is done', async () => {
    expect(await stage.over(followUps.cutOff)).toMatchObject({ status: 'done', result: 'Noted.' });
  });

  test('a task and a chat take their approvals, and the message behind is answered', async () => {
    const used = async (prompt: OpenWork['prompts']['notice']) =>
      (await tap(prompt, 'approve', 3650)) ? 'from the shell' : 'Used it';
    const [byTask, byChat] = [await used(prompts.taskApproval), await used(prompts.chatApproval)];
    expect((await stage.over(followUps.asking)).result).toContain(byTask);
    await stage.message('local:asking', ({ text }) => text.startsWith('Used it') && text.includes(byChat));
    await stage.message('local:asking', ({ reply_to, text }) => reply_to === work.waitingMessage && text === 'Noted.');
  });

  test('a wait for a hook ends at its call, or at its timeout', async () => {
    await stage.callHook();
    const { result, error } = await stage.over(followUps.hook);
    expect(error ?? result).toMatch(mayHaveExpired(700) ? /^Noted\.$|It timed out after 700d/ : /^Noted\.$/);
  });

  test('a held notice is released, or expires', async () => {
    const days = (Date.parse(prompts.notice.expires_at) - Date.parse(work.recorded_at)) / 86_400_000;
    const state = (await tap(prompts.notice, 'accept', days)) ? 'ready' : 'expired';
    expect((await stage.api.prompts.notices({ chat: 'local:held' })).items).toMatchObject([{ state }]);
  });

  test('the runs under way, queued and without a permit end, and the delivery that was being tried arrives', async () => {
    for (const id of Object.values(runs))
      expect(await stage.finished(id)).toMatchObject({ status: 'succeeded', deliveries: [{ status: 'delivered' }] });
    expect(stage.telegram.sent.map(({ text }) => text)).toEqual([expect.stringContaining('Telegram says 500')]);
  });

  test('an overdue job runs, a scheduled one takes an edit, and a paused one stays so until it is resumed', async () => {
    const { jobs } = stage.api;
    expect((await jobs.get('paused')).state).toBe('paused');
    await jobs.resume('paused');
    for (const name of ['paused', 'scheduled']) await jobs.edit(name, { schedule: 'in 2 seconds' });
    for (const name of ['overdue', 'paused', 'scheduled'])
      await until(async () => (await jobs.get(name)).last_status === 'succeeded');
  });

  test('a draft is finished, and another is tried and taken', async () => {
    await stage.conversionIs(conversions.drafting, 'drafted');
    await stage.api.conversions.agree(conversions.drafted);
    await stage.conversionIs(conversions.drafted, 'converted');
  });

  test('a blocked goal and a waiting one are done, the heartbeat beats, and a command is checked again', async () => {
    await stage.say('local:blocked', 'The blue one.');
    for (const chat of ['local:blocked', 'local:waiting']) await stage.goalIs(chat, 'done');
    await stage.message('local:beat', ({ text }) => text.includes('Noted.'));
    await stage.message('local:main', ({ text }) => text.startsWith('It is ready.'));
  });
});

const withGuests = versions().filter((version) => existsSync(join(RELEASES, version, 'guests')));

describe.each(withGuests)('the work that guests of %s left open', (version) => {
  const work: GuestWork = JSON.parse(readFileSync(join(RELEASES, version, 'guests', 'work.json'), 'utf8'));
  let belfry: TestBelfry;

  beforeAll(async () => {
    belfry = await hostGuests({ stopped: true });
    for (const name of DATABASES) belfry.write(name, unpack(version, `guests/${name}`));
    await belfry.start();
  });
  afterAll(() => belfry.close());
  // After 700 days they have gone on by themselves.
  const unlessOver = (request: Promise<unknown>) =>
    request.catch((error) => expect(error.message).toMatch(/is over|late|complete/i));

  test("a caller's token still works, and its tasks go on", async () => {
    const caller = await callerWith(belfry, work.callerToken);
    await unlessOver(caller.start('Now.', { taskId: work.sleepingTask }));
    await caller.start('Because.', { taskId: work.askingTask });
    for (const id of [work.askingTask, work.sleepingTask])
      expect(resultOf(await caller.reaches(id, 'COMPLETED'))).toBe('Noted.');
  });

  test('a member gets their reminder, and is still known to like tea', async () => {
    await unlessOver(belfry.api.followUps.move(work.membersReminder, 'in 1 second'));
    await belfry.telegram.waitForSent(({ chat_id, text }) => chat_id === MEMBER && text.startsWith('Tea.'));
    expect(belfry.sql('select member from facts where text = ?', 'Likes tea.')).toEqual([{ member: 'a' }]);
  });

  test("a held fact and a program's question take their answers, and a recurring reminder comes", async () => {
    const { prompts, memory, jobs } = belfry.api;
    await prompts.answer({ kind: 'approval', id: work.proposal }, 'approve');
    await until(async () => JSON.stringify(await memory.list()).includes('From a forward.'));
    expect((await prompts.reply(work.programQuestion, 'Frankfurt')).applied).toBe(true);
    await jobs.run('pills');
    await belfry.message('local:main', ({ text }) => text.startsWith('Pills.'));
  });
});
