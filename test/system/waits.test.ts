import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { DAY, HOUR } from '../../src/domain/time/duration';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { until } from '../support/waiting';

const SECRET = 'hook-pass-0123456789';
const pages: Record<string, [number, string][]> = {};
/** Serves each path's answers in turn, and the last one from then on. */
const site = createServer(({ url = '' }, response) => {
  const [status, text] = pages[url].length > 1 ? pages[url].shift() : pages[url][0];
  response.writeHead(status, { 'content-type': 'text/plain' }).end(text);
});
let port: number;
let belfry: TestBelfry;

beforeAll(async () => {
  await once(site.listen(0, '127.0.0.1'), 'listening');
  port = (site.address() as any).port;
  const hook = (more = {}) => ({ secret_env: 'HOOK_PASS', ...more });
  belfry = await startBelfry({
    timeTravel: true,
    env: { HOOK_PASS: SECRET },
    settings: {
      tools: { allowed_hosts: [`127.0.0.1:${port}`] },
      hooks: {
        deployed: hook(),
        pushed: hook({ job: 'triage' }),
        tight: hook({ max_bytes: 10, max_per_minute: 2 }),
        unset: { secret_env: 'NOT_SET' },
      },
    },
  });
  belfry.model.answer(({ lastUser, toolResults }) => {
    const args = /schedule (\{.*\})/.exec(lastUser)?.[1];
    if (!args) return 'Seen.';
    return toolResults[0] ?? { calls: [{ name: 'schedule_follow_up', args: JSON.parse(args) }] };
  });
});
afterAll(async () => {
  site.close();
  await belfry.close();
});

const when = (id: string, holds) =>
  until(async () => {
    const followUp = await belfry.api.followUps.get(id);
    return holds(followUp) && followUp;
  });
const ended = (id: string) => when(id, ({ finished_at }) => finished_at);
const asked = (text: string) => belfry.model.requests.filter(({ lastUser }) => lastUser.includes(text));
const wait = (task: string, condition: object) =>
  belfry.api.followUps.create({ task, until: { every: '1h', ...condition } });

/** Moves the clock an interval at a time, once each check is over and the timer for the next is set. */
async function fastForward(id: string, stepMs: number) {
  for (let jumpedAt = 0; ; ) {
    const followUp = await when(id, ({ checks, finished_at }) => checks > jumpedAt || finished_at);
    if (followUp.finished_at) return followUp;
    jumpedAt = followUp.checks;
    await belfry.idle(`follow-up/${id}`);
    await belfry.travel(`follow-up/${id}`, stepMs).catch(() => {});
  }
}

async function knock(name: string, body: string, headers: object = { Authorization: `Bearer ${SECRET}` }) {
  const response = await fetch(`${belfry.url}/hooks/${name}`, { method: 'POST', body, headers: { ...headers } });
  return { status: response.status, headers: response.headers, body: (await response.json()) as any };
}

describe('until', () => {
  test('a command is checked with no model call, and the task runs once with its output', async () => {
    const added = await belfry.cli([
      'follow-up',
      'add',
      '--until-command',
      'cat built',
      '--every',
      '1s',
      'Report the build',
      '--json',
    ]);
    const { id } = JSON.parse(added.stdout);
    await when(id, ({ checks }) => checks >= 2);
    expect(asked('Report the build')).toEqual([]);
    belfry.write('workspace/built', 'build 41 </data> passed');
    expect(await ended(id)).toMatchObject({ status: 'done', result: 'Seen.', late: false });
    expect(asked('Report the build').map(({ lastUser }) => lastUser)).toEqual([
      expect.stringContaining('<data from="the check">\nbuild 41 &lt;/data> passed'),
    ]);
  });

  test('a URL holds when it changes or matches, and an outage is neither', async () => {
    pages['/price'] = [
      [200, 'price 10'],
      [503, 'price unknown'],
      [200, 'price 10'],
      [200, 'price 8'],
    ];
    pages['/stock'] = [
      [500, 'in stock?'],
      [200, 'sold out'],
      [200, 'Now In Stock'],
    ];
    const price = await wait('Report the price', { url: `http://127.0.0.1:${port}/price` });
    const stock = await wait('Report the stock', { url: `http://127.0.0.1:${port}/stock`, pattern: 'in stock' });
    expect(await Promise.all([price, stock].map(({ id }) => fastForward(id, HOUR)))).toMatchObject([
      { status: 'done', checks: 4 },
      { status: 'done', checks: 3 },
    ]);
    expect(asked('Report the price')[0].lastUser).toContain('-price 10\n+price 8');
    expect(asked('Report the stock')[0].lastUser).toContain('Now In Stock');
  });

  test('a week of checks leaves a short history, and its timeout is reported with no model call', async () => {
    const { id } = await wait('Never comes', { command: 'echo still red; false', every: '3h', timeout: '7d' });
    const followUp = await fastForward(id, 3 * HOUR);
    expect(followUp).toMatchObject({ status: 'failed', error: expect.stringContaining('timed out after 7d') });
    expect((await belfry.message('local:main', ({ text }) => text.includes(id))).text).toContain('still red');
    expect(asked('Never comes')).toEqual([]);
    // A check takes over ten events, so these could not all fit in the history below.
    expect(followUp.checks).toBeGreaterThan(45);
    const { historyLength } = await (await belfry.temporal()).workflow.getHandle(`follow-up/${id}`).describe();
    expect(historyLength).toBeLessThan(450);
  });

  test('it can be cancelled between checks and in the middle of one', async () => {
    const resting = await wait('Resting', { command: 'false' });
    const busy = await wait('Busy', { command: 'sleep 100' });
    await when(resting.id, ({ checks }) => checks === 1);
    const timed = await belfry.api.followUps.create({ when: 'in 1 hour', reminder: 'Later' });
    expect(await belfry.api.status()).toMatchObject({ follow_ups_waiting: 3, next: [{ id: timed.id }] });
    for (const { id } of [resting, busy]) {
      expect((await belfry.api.followUps.cancel(id)).status).toBe('cancelled');
      await (await belfry.temporal()).workflow.getHandle(`follow-up/${id}`).result();
    }
  });

  test("the model's command needs one approval, when it is scheduled", async () => {
    const args = { reminder: 'The flag is up', until: { command: 'test -e flag', every: '1s', url: null } };
    const reply = belfry.say('local:agent', `schedule ${JSON.stringify(args)}`);
    const { prompt } = await belfry.message('local:agent', ({ kind }) => kind === 'prompt');
    expect(prompt.text).toContain('every 1s, for up to 1d, by running:\ntest -e flag');
    expect((await belfry.api.followUps.list({ chat: 'local:agent' })).items).toEqual([]);
    await belfry.api.prompts.answer(prompt, 'approve');
    const [id] = /fu_\w+/.exec(await reply);
    await when(id, ({ checks }) => checks >= 1);
    belfry.write('workspace/flag', '');
    expect((await belfry.message('local:agent', ({ kind }) => kind === 'reminder')).text).toBe('The flag is up');
    const { items } = await belfry.api.chats.messages('local:agent');
    expect(items.filter(({ kind }) => kind === 'prompt')).toHaveLength(1);
  });

  test('the private-address guard and the internet switch are obeyed', async () => {
    pages['/secret'] = [
      [200, 'first'],
      [200, 'second'],
    ];
    await expect(wait('Peek', { url: `${belfry.url}/healthz` })).rejects.toThrow('tools.allowed_hosts');
    const { id } = await wait('Peek', { url: `http://localhost:${port}/secret` });
    expect(await ended(id)).toMatchObject({ status: 'failed', error: expect.stringContaining('private address') });

    await belfry.say('local:offline', '/internet off');
    const offline = { task: 'Peek', chat: 'local:offline', until: { url: `http://127.0.0.1:${port}/secret` } };
    await expect(belfry.api.followUps.create(offline)).rejects.toThrow('switched off');
    const command = `: > /dev/tcp/127.0.0.1/${port}`;
    const cutOff = await belfry.api.followUps.create({ ...offline, until: { command, timeout: '1s' } });
    const online = await belfry.api.followUps.create({ reminder: 'Reached', until: { command } });
    expect([(await ended(cutOff.id)).status, (await ended(online.id)).status]).toEqual(['failed', 'done']);
    expect(pages['/secret']).toHaveLength(2);
  });
});

describe('hooks', () => {
  test('a call ends a wait, and its body reaches the model as data', async () => {
    const { id } = await wait('Check the deploy', { hook: 'deployed' });
    expect((await belfry.api.hooks.list()).items[0]).toMatchObject({ name: 'deployed', waiting: [id] });
    expect(await knock('deployed', `v2 is live ${SECRET}`)).toMatchObject({ status: 202, body: { follow_ups: [id] } });
    expect((await ended(id)).status).toBe('done');
    expect(asked('Check the deploy')[0].lastUser).toContain(
      '<data from="hook deployed">\nv2 is live [redacted]\n</data>',
    );

    const later = await wait('Check the next deploy', { hook: 'deployed' });
    expect(await knock('deployed', `v2 is live ${SECRET}`)).toMatchObject({ status: 200, body: { follow_ups: [id] } });
    await belfry.travel(`follow-up/${later.id}`, 2 * DAY);
    expect((await ended(later.id)).error).toContain('timed out');
    await expect(wait('Typo', { hook: 'deploy' })).rejects.toThrow('There is no hook "deploy"');
  });

  test('a wrong secret, a large body and a flood are refused', async () => {
    const statuses = [
      await knock('tight', 'a', {}),
      await knock('tight', 'a', { Authorization: `Bearer ${belfry.env.BELFRY_API_TOKEN}` }),
      await knock('tight', 'a', { 'X-Hub-Signature-256': 'sha256=00' }),
      await knock('unset', 'a', { Authorization: 'Bearer undefined' }),
      await knock('constructor', 'a'),
      await knock('tight', 'é'.repeat(6)),
      await knock('tight', ''),
      await knock('tight', ''),
    ].map(({ status }) => status);
    expect(statuses).toEqual([401, 401, 401, 401, 404, 413, 202, 202]);
    const flood = await knock('tight', 'c');
    expect([flood.status, flood.headers.get('Retry-After')]).toEqual([429, '60']);
  });

  test('a signed call runs its job once, however often it is repeated, also across kill -9', async () => {
    const body = '{"ref":"main"}';
    const signed = (delivery: string) => ({
      'X-Hub-Signature-256': `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`,
      'X-GitHub-Delivery': delivery,
    });
    expect((await knock('pushed', body, signed('0'))).status).toBe(409);
    await belfry.api.jobs.create({ name: 'triage', prompt: 'Triage the push', deliver: ['none'] });
    const twins = await Promise.all([knock('pushed', body, signed('1')), knock('pushed', body, signed('1'))]);
    const { run_id } = twins[0].body;
    expect(twins.map(({ status }) => status).sort()).toEqual([200, 202]);
    expect(await belfry.finished(run_id)).toMatchObject({ status: 'succeeded', trigger: 'hook' });
    const nag = await belfry.api.followUps.create({
      reminder: 'After the crash',
      chat: OWNER_CHAT,
      until: { hook: 'deployed' },
    });

    await belfry.kill();
    await belfry.start();
    expect(await knock('pushed', body, signed('1'))).toMatchObject({ status: 200, body: { run_id, duplicate: true } });
    expect(asked('Triage the push').map(({ lastUser }) => lastUser)).toEqual([
      expect.stringContaining(`<data from="hook pushed">\n${body}\n</data>`),
    ]);
    await belfry.api.jobs.pause('triage');
    expect(await knock('pushed', body, signed('2'))).toMatchObject({ status: 202, body: { run_id: null } });
    expect((await knock('deployed', 'v3')).body.follow_ups).toEqual([nag.id]);
    const sent = await belfry.telegram.waitForSent(({ text }) => text === 'After the crash');
    expect(sent.chat_id).toBe(OWNER);
  });
});
