import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { COMPLETION_SCRIPTS } from '../../src/cli/completion';
import { DAY } from '../../src/domain/time/duration';
import { API_TOKEN, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { until } from '../support/waiting';

const run = promisify(execFile);
const root = join(__dirname, '..', '..');
let belfry: TestBelfry;
/** A package named belfry around this run's build, so that the examples import it as a user's program would. */
let folder: string;

beforeAll(async () => {
  belfry = await startBelfry({
    timeTravel: true,
    env: { BELFRY_LOG_LEVEL: 'debug' },
    settings: { cron: { keep_runs: '30d' } },
  });
  folder = mkdtempSync(join(tmpdir(), 'belfry-operations-'));
  cpSync(join(root, 'examples'), folder, { recursive: true });
  const entry = join(belfry.program, '..', '..', 'client', 'index.js');
  symlinkSync(entry, join(folder, 'client.js'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: 'belfry', exports: './client.js' }));
});
afterAll(async () => {
  rmSync(folder, { recursive: true, force: true });
  await belfry.close();
});

const metrics = async () =>
  (await fetch(`${belfry.url}/metrics`, { headers: { Authorization: `Bearer ${API_TOKEN}` } })).text();

async function scriptJob(name: string, fields = {}) {
  belfry.write(`scripts/${name}.sh`, `echo ${name}-output`);
  return belfry.api.jobs.create({
    name,
    schedule: '@yearly',
    script: `${name}.sh`,
    no_agent: true,
    deliver: [OWNER_CHAT],
    ...fields,
  });
}

async function heldNotice(name: string) {
  await scriptJob(name, { notify_session: 'button' });
  await belfry.runJob(name);
  await belfry.telegram.waitForSent(({ text, buttons }) => text.includes(name) && buttons.length > 0);
  return until(async () => (await belfry.api.prompts.list()).items.find(({ text }) => text.includes(name)));
}

test('the first example schedules a follow-up and sees it kept', async () => {
  const args = [join(folder, 'schedule-follow-up.mjs'), 'in 1 second', 'from the example'];
  expect((await run(process.execPath, args, { env: belfry.env })).stdout).toMatch(/fu_\w+ is done/);
  await belfry.message('local:main', ({ text }) => text === 'from the example');
});

test('the second example presses a button from a webhook of its own', async () => {
  const { id } = await heldNotice('paged');
  const env = { ...belfry.env, WEBHOOK_SECRET: 'open-sesame', PORT: '0' };
  const server = spawn(process.execPath, [join(folder, 'decision-webhook.mjs')], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [url] = /http\S+/.exec(String(await once(server.stdout, 'data')))!;
    const post = async (secret: string, choice: string) =>
      (
        await fetch(url, {
          method: 'POST',
          headers: { Authorization: `Bearer ${secret}` },
          body: JSON.stringify({ id, choice }),
        })
      ).status;
    expect([
      await post('wrong', 'dismiss'),
      await post('open-sesame', 'maybe'),
      await post('open-sesame', 'accept'),
    ]).toEqual([401, 400, 200]);
    expect((await belfry.api.prompts.notices({ state: 'ready' })).items).toContainEqual(
      expect.objectContaining({ id }),
    );
  } finally {
    server.kill();
  }
});

test('metrics need the token, and count lateness, runs, deliveries and tokens', async () => {
  expect((await fetch(`${belfry.url}/metrics`)).status).toBe(401);
  belfry.model.answer(() => 'Done.');
  await belfry.api.followUps.create({ when: 'in 1 second', reminder: 'counted', chat: 'local:counted' });
  await belfry.api.followUps.create({ when: 'in 1 second', task: 'count', chat: 'local:counted' });
  await scriptJob('counted', { schedule: 'in 1 second', deliver: ['local:counted'] });
  await until(async () => (await belfry.api.chats.messages('local:counted')).items.length === 3);
  const text = await metrics();
  for (const kind of ['reminder', 'task', 'run']) expect(text).toMatch(new RegExp(`_count{kind="${kind}"} [1-9]`));
  expect(text).toMatch(/^belfry_runs_total{status="succeeded"} [1-9]/m);
  expect(text).toMatch(/^belfry_deliveries_total{channel="local",status="delivered"} [3-9]/m);
  expect(text).toMatch(/^belfry_tokens_total{model="stand-in",type="input"} [1-9]/m);
});

test('the daily workflow prunes an old run, and leaves the latest', async () => {
  await scriptJob('pruned', { notify_session: 'off' });
  const [old, latest] = [await belfry.runJob('pruned'), await belfry.runJob('pruned')];
  belfry.sql("update runs set finished_at = '2020-01-01T00:00:00.000Z' where job_name = 'pruned'");
  const ids = () => belfry.sql("select id from runs where job_name = 'pruned'").map(({ id }) => id);
  const passes = () => belfry.log().split('Pruned old runs').length;
  // The first pass is the one that follows a start; any other comes from the daily timer.

  await until(() => belfry.travel('pruning', DAY).then(() => passes() > 2 && ids().length === 1));
  expect(ids()).toEqual([latest.id]);
  expect(belfry.sql('select id from deliveries where source = ?', old.id)).toEqual([]);
});

test('the log is JSON without secrets, and a refusal leaves no stack in it', async () => {
  await scriptJob('twice');
  await expect(scriptJob('twice')).rejects.toThrow('already a job');
  belfry.telegram.block(999);
  const { id } = await belfry.api.followUps.create({ when: 'in 1 second', reminder: 'x', chat: 'telegram:999' });
  await until(async () => (await belfry.api.followUps.get(id)).status === 'failed');
  const log = belfry.log() + readFileSync(join(belfry.home, 'logs', 'temporal.log'), 'utf8');
  for (const secret of [API_TOKEN, belfry.telegram.token]) expect(log + belfry.output()).not.toContain(secret);
  const lines = belfry.log().trim().split('\n');
  for (const line of lines)
    expect(JSON.parse(line)).toMatchObject({
      level: expect.any(String),
      time: expect.any(String),
      msg: expect.any(String),
    });
  expect(lines.filter((line) => line.includes('already a job'))).not.toEqual([]);
  expect(lines.filter((line) => /\\n\s+at /.test(line))).toEqual([]);
});

const ASK = {
  bash: 'COMP_WORDS=(belfry service un); COMP_CWORD=2; _belfry; echo "$COMPREPLY"',
  zsh: '_describe() { print -l $offers }; words=(belfry service un); CURRENT=3; _belfry',
  fish: 'complete -C "belfry service un"',
};
for (const [shell, ask] of Object.entries(ASK)) {
  (spawnSync(shell, ['--version']).error ? test.skip : test)(`${shell} completes a subcommand`, async () => {
    belfry.write('bin/belfry', `#!/bin/sh\nexec "${process.execPath}" "${belfry.program}" "$@"\n`, 0o755);
    const script = `${shell === 'zsh' ? 'compdef() {}' : ''}\n${COMPLETION_SCRIPTS[shell]}\n${ask}`;
    expect((await run(shell, ['-c', script], { env: belfry.env })).stdout).toMatch(/^uninstall([:\t]Stop.*)?\n$/);
  });
}

test('a backup of a busy Belfry brings back every follow-up, job and held notice', async () => {
  const notice = await heldNotice('held');
  const job = await scriptJob('later');
  const waiting = await belfry.api.followUps.create({ when: 'in 2 days', reminder: 'after the restore' });
  const archive = join(folder, 'backup.tar.gz');
  const attachment = belfry.write(`workspace/${'é'.repeat(110)} %.txt`, 'kept');
  let busy = true;
  const backingUp = belfry.cli(['backup', archive]).finally(() => (busy = false));
  const reminder = { when: 'in 1 second', reminder: 'busy', chat: 'local:busy' };
  let lastDueMs = 0;
  while (busy) lastDueMs = Date.parse((await belfry.api.followUps.create(reminder)).due_at);
  expect(await backingUp).toMatchObject({ code: 0, stderr: '' });
  await belfry.kill();
  rmSync(belfry.home, { recursive: true });
  // A restore warns only of what has fallen due.
  await until(() => Date.now() > lastDueMs);

  const { stdout } = await belfry.cli(['restore', archive]);
  expect(stdout).toMatch(/Back: \d+ waiting follow-ups?, \d+ jobs, 1 held notice/);
  expect(stdout).toMatch(/may repeat[\s\S]*to local:busy/);
  expect(readFileSync(attachment, 'utf8')).toBe('kept');
  await belfry.start();
  await belfry.travel(`follow-up/${waiting.id}`, 2 * DAY);
  await belfry.message('local:main', ({ text }) => text === 'after the restore');
  expect(await belfry.api.prompts.answer(notice, 'accept')).toMatchObject({ applied: true });
  expect(await belfry.runJob(job.id)).toMatchObject({ status: 'succeeded' });
  // No row waits for a workflow that is missing, and no workflow has lost its row.
  await until(
    () => belfry.sql("select id from follow_ups where chat = 'local:busy' and status != 'done'").length === 0,
  );
  const rows = belfry.sql("select id from follow_ups where chat = 'local:busy'");
  expect(belfry.sql("select id from messages where chat = 'local:busy'")).toHaveLength(rows.length);
});
