import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Belfry } from '../../src/client';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { startCommand } from '../support/program';
import { until } from '../support/waiting';

let belfry: TestBelfry;
beforeAll(async () => {
  belfry = await startBelfry();
});
afterAll(() => belfry.close());

const cli = (...args: string[]) => belfry.cli(args);
const json = async (...args: string[]) => JSON.parse((await cli(...args, '--json')).stdout);
const scriptJob = (name: string, script: string, fields = {}) => {
  belfry.write(`scripts/${name}.sh`, script);
  return belfry.api.jobs.create({
    name,
    schedule: '0 0 29 2 *',
    script: `${name}.sh`,
    no_agent: true,
    deliver: ['none'],
    ...fields,
  });
};

describe('follow-ups and jobs', () => {
  test('a reminder is scheduled, moved, shown with its link, listed and cancelled', async () => {
    const { id } = await json('remind', 'in 2 hours', 'Stretch');
    const year = new Date().getFullYear() + 1;
    const due = new RegExp(`\\w{3} 1 Jul ${year}, 14:00 CEST`);
    expect((await cli('follow-up', 'move', id, `${year}-07-01T12:00:00Z`)).stdout).toMatch(due);
    expect((await cli('follow-up', 'show', id)).stdout).toContain(
      `${belfry.uiUrl}/namespaces/default/workflows/follow-up%2F${id}`,
    );
    expect((await cli('follow-up', 'list')).stdout).toMatch(
      new RegExp(`${id} +${due.source} +waiting +reminder +Stretch`),
    );
    expect((await cli('status')).stdout).toContain('1 follow-up,');
    expect((await cli('follow-up', 'cancel', id)).stdout).toContain(`Cancelled reminder ${id}`);
    expect((await json('follow-up', 'list')).items).toEqual([]);
  });

  test('a new job shows its schedule in words with its next times, and an edit changes only what it names', async () => {
    const created = await cli(
      'cron',
      'create',
      'news',
      'weekdays at 8:30',
      'Sum up',
      '--reasoning-effort',
      'high',
      '--tools',
      'none',
    );
    expect(created.stdout).toContain('At 08:30, Monday through Friday');
    expect(created.stdout.match(/, 08:30 CES?T/g)).toHaveLength(5);
    expect(await json('cron', 'edit', 'news', '--allow-silence')).toMatchObject({
      reasoning_effort: 'high',
      allow_silence: true,
    });
    expect(await json('cron', 'edit', 'news', '--reasoning-effort', 'inherit')).toMatchObject({
      reasoning_effort: null,
      tools: [],
    });
    expect(await cli('cron', 'edit', 'news', '--reasoning-effort', 'loud')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('minimal, low'),
    });
    expect((await cli('cron', 'remove', 'news')).code).toBe(0);
  });

  test('a waiting follow-up is reworded, and keeps its time and kind', async () => {
    const { id, due_at } = await belfry.api.followUps.create({ when: 'in 2 hours', reminder: 'Tea' });
    const patch = (body: object) => belfry.request('PATCH', `/follow-ups/${id}`, body);
    expect(await patch({ reminder: 'Coffee' })).toMatchObject({ status: 200, body: { reminder: 'Coffee', due_at } });
    expect([(await patch({ task: 'Brew' })).status, (await patch({})).status]).toEqual([400, 400]);
    await belfry.api.followUps.cancel(id);
  });

  test('a new job warns of a script, skill or tool that is not there', async () => {
    const flags = ['--script', 'typo.sh', '--skills', 'absent', '--tools', 'shell,webfetch'];
    const { stdout, stderr } = await cli('cron', 'create', 'typos', '0 0 29 2 *', 'Think', ...flags);
    expect(stdout + stderr).toMatch(/no tool webfetch,.*web_fetch.*typo.sh does not exist.*absent does not exist/s);
    await belfry.api.jobs.remove('typos');
  });

  test('the words of cron create fill whichever of name, schedule and prompt have no flag', async () => {
    const job = await json('cron', 'create', '0 0 29 2 *', 'Leap', '--name', 'leap', '--paused');
    expect(job).toMatchObject({ name: 'leap', schedule: '0 0 29 2 *', prompt: 'Leap' });
    await belfry.api.jobs.remove('leap');
  });

  test("cron run waits for the result, and prints none of a script's control sequences", async () => {
    await scriptJob('noisy', String.raw`printf 'a\033]52;c;aGk=\007b\033[2Jc\n'`);
    expect(await cli('cron', 'run', 'noisy')).toMatchObject({ code: 0, stdout: 'abc\n' });
    expect((await json('cron', 'output', 'noisy')).output).toBe('abc');
    // A model's answer can hold them still, and so can a run that 0.1.0 stored.
    belfry.sql("update runs set output = ? where job_name = 'noisy'", 'a\x1b]52;c;aGk=\x07b\x1b[2Jc');
    expect((await cli('cron', 'output', 'noisy')).stdout).toBe('abc\n');
    expect((await json('cron', 'output', 'noisy')).output).toContain('\x1b[2J');
    expect((await cli('cron', 'runs', 'noisy')).stdout).toMatch(/succeeded, manual.* abc\n/);
  });

  test.each([
    [['cron', 'create', 'lonely']],
    [['cron', 'create', 'one', '@daily', 'Think', '--name', 'two']],
    [['remind', 'in', '2', 'hours', 'tea']],
    [['chat', '--chat', OWNER_CHAT]],
  ])('wrong usage exits 2: %j', async (args) => expect(await cli(...args)).toMatchObject({ code: 2, stdout: '' }));

  test('cron list takes a limit, and says when there are more', async () => {
    await Promise.all(['first', 'second'].map((name) => scriptJob(name, 'true')));
    expect(JSON.parse((await cli('cron', 'list', '--json', '--limit', '1')).stdout).items).toHaveLength(1);
    expect((await cli('cron', 'list', '--limit', '1')).stderr).toContain('Raise --limit');
    await Promise.all(['first', 'second'].map((name) => belfry.api.jobs.remove(name)));
  });

  test('a listing loads no schema, date library, database or Temporal client', () => {
    const spy = belfry.write('spy.js', "process.on('exit', () => console.log(Object.keys(require.cache).join('\\n')))");
    const loaded = execFileSync(process.execPath, ['-r', spy, belfry.program, 'cron', 'list'], { env: belfry.env });
    const packages = new Set(String(loaded).match(/(?<=node_modules\/)[^/\n]+/g));
    expect([...packages].sort()).toEqual(['commander', 'dotenv']);
  });
});

describe('tokens and browsers', () => {
  test('a token is made, works in the commands as far as its scope goes, is listed and is revoked', async () => {
    const made = await cli('token', 'create', 'Calendar sync', '--scope', 'schedule');
    const token = made.stdout.trim();
    const [id] = /tok_\w{10}/.exec(made.stderr)!;
    const holder = (...args: string[]) => belfry.cli(args, '', { BELFRY_API_TOKEN: token });
    const reminder = JSON.parse((await holder('remind', 'in 3 hours', 'Water the fern', '--json')).stdout);
    await new Belfry({ url: belfry.url, token }).followUps.move(reminder.id, 'in 4 hours');
    const [listed, refused, tokens] = await Promise.all([
      holder('follow-up', 'list'),
      holder('cron', 'list'),
      cli('token', 'list'),
    ]);
    expect(listed.stdout).toContain('Water the fern');
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('needs the scope read') });
    expect(tokens.stdout).toMatch(new RegExp(`${id} +schedule .*CES?T .*CES?T +Calendar sync`));
    expect((await holder('follow-up', 'cancel', reminder.id)).stdout).toContain('Cancelled reminder');
    expect((await cli('token', 'revoke', id)).stdout).toContain(`Revoked ${id}, "Calendar sync"`);
    await expect(new Belfry({ url: belfry.url, token }).followUps.list()).rejects.toThrow('revoked');
    expect(belfry.log()).not.toContain(token);
  });

  test("a message names its token as the sender, unless that is an admin's, and its reply can be read", async () => {
    const senders = [];
    for (const scope of ['chat', 'admin'] as const) {
      const made = await belfry.api.tokens.create({ name: 'Kiosk', scopes: [scope] });
      const { chats } = new Belfry({ url: belfry.url, token: made.token });
      const { id } = await chats.send('local:kiosk', 'hello');
      await until(async () => (await chats.messages('local:kiosk')).items.some(({ reply_to }) => reply_to === id));
      senders.push(belfry.sql('select sender from messages where id = ?', id)[0].sender.replace(made.id, 'ID'));
    }
    expect(senders).toEqual(['{"id":"token:ID","name":"Kiosk","role":"program"}', '{"id":"owner","role":"owner"}']);
  });

  test('browsers are listed and ended, one or all', async () => {
    for (const userAgent of ['(X11; Linux x86_64) Firefox/128.0', 'curl/8']) {
      const body = JSON.stringify({ code: (await belfry.api.app.signInLink()).url.split('=')[1] });
      const headers = { Origin: belfry.url, 'User-Agent': userAgent };
      await fetch(`${belfry.url}/sign-in`, { method: 'POST', headers, body });
    }
    const [listed, unclear] = await Promise.all([cli('browser', 'list'), cli('browser', 'end')]);
    expect(unclear).toMatchObject({ code: 2, stderr: expect.stringContaining('or --all') });
    const [, id] = /(br_\w+) +Firefox on Linux .* 127\.0\.0\.1:\d+/.exec(listed.stdout)!;
    expect((await cli('browser', 'end', id)).stdout).toBe(`Signed out ${id}, Firefox on Linux.\n`);
    expect((await cli('browser', 'end', '--all')).stdout).toContain('Signed out 1 listed browser.');
    expect((await belfry.api.browsers.list()).items).toEqual([]);
  });
});

describe('doctor', () => {
  test('names each fault of a job with its fix, and is clear after a good run', async () => {
    const key = 'sk-live0123456789abcdefghijklm';
    const failing = await scriptJob('failing', `TOKEN=${key}\necho "disk on fire" >&2; exit 3`);
    await scriptJob('blocked', 'echo news', { deliver: [OWNER_CHAT] });
    await scriptJob('lost', 'true');
    rmSync(join(belfry.home, 'scripts', 'lost.sh'));
    await belfry.api.jobs.create({ name: 'odd', schedule: '0 0 29 2 *', prompt: 'Think' });
    belfry.sql(
      `update jobs set definition = json_set(definition, '$.reasoning_effort', 7) where definition ->> 'name' = 'odd'`,
    );
    belfry.telegram.say({ from: OWNER, text: '/help' });
    await belfry.telegram.waitForSent();
    belfry.telegram.intercept((method) =>
      method === 'sendMessage' ? { status: 403, description: 'Forbidden: bot was blocked by the user' } : undefined,
    );
    const runs = await Promise.all([cli('cron', 'run', 'failing'), cli('cron', 'run', 'blocked')]);
    expect(runs).toMatchObject([{ code: 1, stderr: expect.stringContaining('disk on fire') }, { code: 1 }]);
    expect(runs[0].stderr).toMatch(/^To \S+: alert /m);

    const { code, stdout } = await cli('doctor');
    expect(code).toBe(1);
    expect(stdout).toMatch(/Job "failing": Its last run failed.*disk on fire.*Fix: .*belfry cron run failing/s);
    expect(stdout).toMatch(/Line 1 of script failing.sh holds something like a key.\s+Fix: .*--secrets/);
    expect(stdout).toMatch(/Job "blocked": Its last delivery to telegram:1234 failed.*blocked/);
    expect(stdout).toMatch(/Script lost.sh is not in .*\s+Fix: .*belfry cron edit lost --script/);
    expect(stdout).toMatch(/reasoning_effort 7 is not a level.*\s+Fix: .*--reasoning-effort inherit/);
    expect(stdout).not.toContain(key);
    expect((await belfry.api.doctor()).findings).toContainEqual(
      expect.objectContaining({ level: 'fault', job_id: failing.id }),
    );

    belfry.telegram.intercept();
    for (const name of ['failing', 'lost']) belfry.write(`scripts/${name}.sh`, 'true');
    await belfry.api.jobs.edit('odd', { reasoning_effort: null });
    await Promise.all([belfry.runJob('failing'), belfry.runJob('blocked')]);
    expect(await cli('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('All is well.') });
  });

  test('tries the model only when asked to, and sees a broken skill and settings that the next start would refuse', async () => {
    belfry.model.answer(() => ({ status: 401 }));
    belfry.write('skills/broken/SKILL.md', 'no front matter');
    belfry.write('config.yaml', 'timezone: Mars/Olympus');
    const subjects = async (query = {}) => (await belfry.api.doctor(query)).findings.map(({ subject }) => subject);
    expect(await subjects()).toEqual(['Settings', 'Skills']);
    expect(await subjects({ ask_model: true })).toEqual(['Settings', 'Model', 'Skills']);
    rmSync(join(belfry.home, 'skills', 'broken'), { recursive: true });
    belfry.configure({});
  });
});

describe('chat', () => {
  beforeAll(() =>
    belfry.model.answer(({ lastUser, toolResults }) => {
      if (lastUser.endsWith('hang')) return { hang: true };
      if (lastUser.endsWith('fail')) return { status: 401 };
      const [question] = /Which (?:seat|meal)/.exec(lastUser) ?? [];
      if (question) return toolResults[0] ?? { calls: [{ name: 'ask_owner', args: { question } }] };
      if (!lastUser.endsWith('touch')) return 'Hello \x1b[31mthere';
      return toolResults.length > 0
        ? 'Over.'
        : { calls: [{ name: 'shell', args: { command: 'echo ran >> ran.txt' } }] };
    }),
  );

  test('-m prints the reply alone, and exits 1 if the turn failed', async () => {
    expect(await cli('chat', '--chat', 'local:once', '-m', 'hi')).toEqual({
      code: 0,
      stdout: 'Hello there\n',
      stderr: '',
    });
    expect(await cli('chat', '--chat', 'local:once', '-m', 'fail')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('refused the key'),
    });
  });

  test('opens with what arrived while it was closed, once, and offers a held notice', async () => {
    const chat = 'local:away';
    await scriptJob('held', 'echo "Disk at 91%"', { deliver: [chat], notify_session: 'button' });
    await belfry.runJob('held');
    await belfry.message(chat, ({ prompt }) => prompt);
    const { stdout } = await belfry.cli(['chat', '--chat', chat], '1\nwhat now?\n');
    expect(stdout).toMatch(
      /── held.*Disk at 91%.*\[1\] Add to context +\[2\] Dismiss\nAdded to context.\nHello there/s,
    );
    expect(belfry.model.requests.at(-1)?.lastUser).toContain('Disk at 91%');
    expect((await cli('chat', '--chat', chat)).stdout).toBe('');
  });

  test('an approval that a script leaves open is answered in a later chat', async () => {
    const left = await cli('chat', '--chat', 'local:gate', '-m', 'touch');
    expect(left).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/echo ran >> ran.txt\n\[1\] Approve.*waits for your approval/s),
    });
    const chat = startCommand(belfry, ['chat', '--chat', 'local:gate']);
    chat.type('y');
    await chat.shows(/Approved.\n· Running: echo ran >> ran.txt\nOver./);
    expect(await chat.end()).toBe(0);
    expect(readFileSync(join(belfry.home, 'workspace', 'ran.txt'), 'utf8')).toBe('ran\n');
  });

  test('/answer is confirmed once, and so is an answer from elsewhere', async () => {
    const { api } = belfry;
    const chat = startCommand(belfry, ['chat', '--chat', 'local:asked']);
    async function ask(task: string) {
      await api.followUps.create({ when: 'now', task, chat: 'local:asked', approvals: 'ask' });
      await chat.shows(new RegExp(`${task}.*/answer qu_\\w+ TEXT\\n\\[1\\] Skip`, 's'));
    }
    await ask('Which seat');
    chat.type('/answer Window');
    await Promise.all([/Answered\./, /The user answered: Window/].map(chat.shows));
    await ask('Which meal');
    await api.prompts.reply((await api.prompts.list({ chat: 'local:asked' })).items[0].id, 'Fish');
    await chat.shows(/The user answered: Fish/);
    await chat.shows(/Which meal.*Answered\./s);
    expect(chat.output().match(/Answered\./g)).toHaveLength(2);
    expect(await chat.end()).toBe(0);
  });

  test('Ctrl-C stops the turn', async () => {
    const chat = startCommand(belfry, ['chat', '--chat', 'local:stop', '-m', 'hang']);
    await belfry.model.waitFor(({ lastUser }) => lastUser?.endsWith('hang'));
    chat.interrupt();
    expect(await chat.end()).toBe(130);
    await until(async () => !(await belfry.api.chats.get('local:stop')).busy);
  });
});

test('while Belfry is down, when and doctor still work, and an open chat waits for its return', async () => {
  belfry.model.answer(() => 'Hello there');
  const chat = startCommand(belfry, ['chat', '--chat', 'local:restart']);
  const script = startCommand(belfry, ['chat', '--chat', 'local:script', '--patience', '1']);
  for (const each of [chat, script]) each.type('/status');
  await chat.shows(/is idle/);
  await scriptJob('stuck', 'true');
  await script.shows(/is idle/);
  await belfry.kill();
  script.type('hello?');
  await chat.shows(/Belfry is down/);
  chat.type('anyone there?');

  belfry.sql(`update jobs set next_run_at = '2020-01-01T00:00:00.000Z' where definition ->> 'name' = 'stuck'`);
  belfry.configure({ mcp_servers: { gone: { command: join(belfry.home, 'no-such-server') } } });
  const [when, status, doctor] = await Promise.all([
    json('when', 'tomorrow at 9', '--now', '2026-03-28T12:00:00Z'),
    cli('status'),
    cli('doctor'),
  ]);
  expect(when.times).toEqual(['2026-03-29T07:00:00.000Z']);
  expect(status).toMatchObject({ code: 1, stderr: expect.stringContaining('belfry up') });
  expect(status.stderr).not.toContain('npx');
  expect((await belfry.cli(['status'], '', { npm_lifecycle_event: 'npx' })).stderr).toMatch(/belfry up.*`npx belfry`/s);
  expect(doctor.code).toBe(1);
  expect(doctor.stdout).toMatch(
    /ok +Model: stand-in answered.*fault +Belfry: .*belfry up.*"gone" failed.*"stuck": It is overdue/s,
  );

  await script.shows(/Gave up waiting.*belfry up/s);
  expect(await script.end()).toBe(1);

  await belfry.start();
  await chat.shows(/Belfry is back.\nHello there/);
  await belfry.api.followUps.create({ when: 'in 1 second', reminder: 'Tea', chat: 'local:restart' });
  await chat.shows(/── Reminder.*\nTea/);
  expect(await chat.end()).toBe(0);
});
