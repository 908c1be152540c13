import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Belfry } from '../../src/client/belfry';
import { homeAt } from '../../src/config/home';
import { lockHome } from '../../src/lib/lock';
import { API_TOKEN, startBelfry, type TestBelfry } from '../support/belfry';
import { startCommand } from '../support/program';
import { until } from '../support/waiting';

let belfry: TestBelfry;

/** Stands for `npm start`, whose script is the program that an upgrade changes. */
const upgradeTo = (name: string, first = '') =>
  belfry.write(
    'start.js',
    `${first}console.log('${name}'); process.argv.splice(1, 1, ${JSON.stringify(belfry.program)}, 'up'); require(process.argv[1]);`,
  );

beforeAll(async () => {
  belfry = await startBelfry({ stopped: true });
  Object.assign(belfry.env, { STARTER_OF_BELFRY: upgradeTo('First program'), BELFRY_API_TOKEN: undefined });
  belfry.write('.env', `BELFRY_API_TOKEN=${API_TOKEN}\n`);
  await belfry.start();
});
afterAll(() => belfry.close());

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('restart leaves Belfry alone if its settings are bad', async () => {
  belfry.configure({ timezone: 'Mars' });
  expect(await belfry.cli(['restart'])).toMatchObject({ code: 1, stderr: expect.stringContaining('timezone') });
  expect((await belfry.api.status()).timezone).toBe('Europe/Berlin');
});

test.each(['http.port', 'temporal.port', 'temporal.ui_port'])(
  'restart leaves Belfry alone if %s has changed to one that is taken',
  async (key) => {
    const taken = createServer().listen(0, '127.0.0.1');
    await once(taken, 'listening');
    belfry.configure({ timezone: 'Europe/Berlin' });
    const { up_since } = await belfry.api.status();
    await belfry.cli(['config', 'set', key, String((taken.address() as AddressInfo).port)]);
    const result = await belfry.cli(['restart']).finally(() => taken.close());
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(`set ${key} in config.yaml`) });
    expect((await belfry.api.status()).up_since).toBe(up_since);
  },
);

test('restart takes up new settings, variables and code in the same terminal, time after time, and stop ends all', async () => {
  const terminal = belfry.pid()!;
  const following = startCommand(belfry, ['logs', '--follow', '-n', '1']);
  const pids: number[] = [];
  for (const timezone of ['Asia/Tokyo', 'Europe/Paris']) {
    const token = `${API_TOKEN}-${pids.length}`;
    belfry.configure({ timezone });
    belfry.write('.env', `BELFRY_API_TOKEN=${token}\n`);
    upgradeTo(`Program of ${timezone}`);
    const { stdout } = await belfry.cli(['restart']);
    expect(stdout).toContain(`Belfry is up again, at ${belfry.url}`);
    expect((await new Belfry({ url: belfry.url, token }).status()).timezone).toBe(timezone);
    expect(belfry.output()).toContain(`Program of ${timezone}`);
    pids.push(Number(/pid (\d+)/.exec(stdout)![1]));
  }
  expect([terminal, ...pids].map(isAlive)).toEqual([true, false, true]);

  expect(await belfry.cli(['stop'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Belfry has stopped') });
  expect(existsSync(join(belfry.home, 'run', 'temporal.pid'))).toBe(false);
  await until(() => !isAlive(terminal));
  expect(await belfry.stop()).toBe(0);
  await following.shows(/INFO +Belfry is up.*Belfry is stopping/s);
  following.interrupt();
});

test('a restart that fails says so, and the log has the cause', async () => {
  await belfry.start();
  // The port is taken only once the old process has let it go.
  const takePort = `require('node:net').createServer().listen(${new URL(belfry.url).port}, '127.0.0.1').unref();`;
  upgradeTo('Blocked program', takePort);
  const result = await belfry.cli(['restart']);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('has not come up again') });
  expect((await belfry.cli(['logs', '--level', 'fatal'])).stdout).toMatch(/^.*FATAL.*is taken by another program.*\n$/);
});

test('only the process that holds the home is ever signalled', async () => {
  const idle = async (code = '') => {
    const child = spawn(process.execPath, ['-e', `${code}; console.log('up'); process.stdin.resume()`], {
      timeout: 60_000,
    });
    await once(child.stdout, 'data');
    return { child, ended: once(child, 'exit') };
  };
  const bystander = await idle();
  belfry.write('run/up.pid', String(bystander.child.pid));
  const notRunning = expect.stringContaining(`Belfry is not running on ${belfry.home}`);
  expect(await belfry.cli(['stop'])).toMatchObject({ code: 0, stdout: notRunning });
  expect(await belfry.cli(['restart'])).toMatchObject({ code: 1, stderr: notRunning });
  expect((await belfry.cli(['stop'], '', { TEMPORAL_ADDRESS: '127.0.0.1:1' })).stdout).toContain('worker or gateway');

  // As when Belfry runs in a container, where its process id means something else.
  const lock = lockHome(homeAt(belfry.home));
  belfry.write('run/up.pid', String(bystander.child.pid));
  const refused = await belfry.cli(['stop']).finally(lock.release);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Stop it where it runs') });
  bystander.child.kill('SIGKILL');
  expect(await bystander.ended).toEqual([null, 'SIGKILL']);

  // As 0.1.0, which holds the lock and takes no requests.
  const use = (name: string) => `require(${JSON.stringify(join(belfry.program, '..', '..', name))})`;
  const old = await idle(`${use('lib/lock')}.lockHome(${use('config/home')}.homeAt(${JSON.stringify(belfry.home)}))`);
  expect((await belfry.cli(['stop'])).code).toBe(0);
  expect(await old.ended).toEqual([null, 'SIGTERM']);
});

test('logs shows the last lines of both files, one for each entry and with no escapes, and follows a rotation', async () => {
  const line = (level: string, msg: string, more = {}) =>
    `${JSON.stringify({ level, time: '2026-01-02T03:04:05.678Z', pid: 7, msg, ...more })}\n`;
  const error = { message: 'Refused', stack: 'at there', cause: { message: 'No\u009b route' } };
  const nasty = line('error', '\x1b]0;title\x07Sent\x1b[2J\nINFO forged', { job: 'news', error });
  belfry.write('logs/belfry.log.1', line('info', 'Oldest') + line('warn', 'Older'));
  const current = `${line('debug', 'Quiet')}{"torn\n${nasty}`;
  belfry.write('logs/belfry.log', current);
  const logs = async (...args: string[]) => (await belfry.cli(['logs', ...args], '', { TZ: 'Asia/Tokyo' })).stdout;

  expect((await logs('--level', 'info', '-n', '3')).split('\n')).toEqual([
    '2026-01-02 12:04:05  WARN   Older',
    expect.stringMatching(/^ +\{"torn$/),
    '2026-01-02 12:04:05  ERROR  Sent INFO forged  job=news  error="Refused: No route"',
    '',
  ]);
  const json = await logs('--json', '-n', '1');
  expect([JSON.parse(json), /\p{Cc}/u.test(json.trim())]).toEqual([JSON.parse(nasty), false]);

  const following = startCommand(belfry, ['logs', '-f', '-n', '1']);
  await following.shows(/forged/);
  belfry.write('logs/belfry.log.1', current + line('info', 'Before'));
  belfry.write('logs/belfry.log', line('info', 'After'));
  await following.shows(/^.*forged.*\n.*Before\n.*After\n$/);
  following.interrupt();
});
