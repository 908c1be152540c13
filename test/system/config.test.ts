import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startBelfry, type TestBelfry } from '../support/belfry';

let belfry: TestBelfry;
beforeAll(async () => {
  belfry = await startBelfry({ stopped: true });
});
afterAll(() => belfry.close());

const config = (...args: string[]) => belfry.cli(['config', ...args]);
const file = () => readFileSync(join(belfry.home, 'config.yaml'), 'utf8');

describe('while Belfry is down', () => {
  test('numbers, booleans, lists and text are set, shown and unset, and comments stay', async () => {
    belfry.write('config.yaml', '# Mine\nagent:\n  max_steps: lots # to be safe\n');
    expect(await config('get')).toMatchObject({ code: 1, stderr: expect.stringContaining('line 3: agent.max_steps') });
    expect(await config('set', 'agent.max_steps', '40')).toEqual({
      code: 0,
      stdout: 'agent.max_steps: 40\n',
      stderr: '',
    });
    await config('set', 'tools', '{trust_proxy: true, folders: [/a, /b]}');
    await config('set', 'tools.transcription_model', '4.10');
    expect((await config('get', 'tools.transcription_model')).stdout).toBe('4.10\n');
    expect((await config('get', 'tools.folders')).stdout).toBe('- /a\n- /b\n');
    expect((await config('get', 'tools.trust_proxy', '--json')).stdout).toBe('true\n');
    expect(await config('get', 'quiet_hours')).toEqual({ code: 0, stdout: '', stderr: 'quiet_hours is not set.\n' });
    expect((await config('unset', 'tools.trust_proxy')).stdout).toBe('tools.trust_proxy: false (the default)\n');
    await config('unset', 'tools');
    expect(file()).toBe('# Mine\nagent:\n  max_steps: 40 # to be safe\n');
  });

  test.each([
    [['get', 'agent.max_step'], 'did you mean max_steps?'],
    [['unset', 'max_steps'], 'did you mean agent.max_steps?'],
    [['set', 'http.port', 'high'], 'http.port: expected a number'],
    [['set', 'http.port', ''], 'run: belfry config unset http.port'],
    [['set', 'tools.folders', '/a'], 'expected a list, such as'],
    [['set', 'tools.folders', '[/a'], 'The value of tools.folders, line 1'],
  ])('%j is refused', async (args, cause) => {
    const before = file();
    expect(await config(...args)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
    expect(file()).toBe(before);
  });

  test("a change of provider names what is left of the old one's", async () => {
    belfry.write('config.yaml', 'model:\n  name: mine\n  base_url: http://127.0.0.1:1/v1\n');
    expect((await config('set', 'model.name', 'other')).stderr).toBe('');
    const { stderr } = await config('set', 'model', '{provider: openai, name: theirs}');
    expect(stderr).toMatch(/^model.base_url is still http:\/\/127.0.0.1:1\/v1\..* unset model.base_url\n$/);
  });

  test('a mistyped key that is in the file can be unset', async () => {
    belfry.write('config.yaml', 'agnet:\n  max_steps: 4\nagent.max_steps: 5\nagent:\n  max_step: 6\ntimezone: UTC\n');
    await config('unset', 'agnet.max_steps');
    await config('unset', 'agent.max_steps');
    expect(await config('unset', 'agent.max_step')).toMatchObject({ code: 0, stdout: 'agent.max_step is not set.\n' });
    expect(file()).toBe('timezone: UTC\n');
  });

  test('two bad values are corrected one at a time, and no new mistake is saved', async () => {
    belfry.write('config.yaml', 'timezone: Mars\nagent:\n  max_steps: lots\n');
    expect((await config('set', 'agent.max_steps', 'many')).stderr).not.toContain('Saved');
    expect(file()).toContain('lots');
    const first = await config('set', 'agent.max_steps', '40');
    expect(first).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Saved, but.*\n.*line 1: timezone.*\n$/) });
    expect((await config('unset', 'timezone')).code).toBe(0);
    expect(file()).toBe('agent:\n  max_steps: 40\n');
  });

  test("a change for the Belfry at BELFRY_URL never lands in this home's file", async () => {
    const before = file();
    const result = await belfry.cli(['config', 'set', 'timezone', 'UTC'], '', { BELFRY_URL: belfry.url });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('does not answer') });
    expect(file()).toBe(before);
  });
});

test('while Belfry runs, a change is in use at once, or is said to need a restart', async () => {
  belfry.configure({});
  await belfry.start();
  expect((await config('set', 'timezone', 'Asia/Tokyo')).stdout).toBe('timezone: Asia/Tokyo\n');
  expect((await belfry.api.status()).timezone).toBe('Asia/Tokyo');

  const note = 'in use only after a restart: http.port. Run: belfry restart';
  expect((await config('set', 'http.port', '8799')).stdout).toContain(note);
  expect(await config('get', 'http.port')).toMatchObject({ stdout: '8799\n', stderr: expect.stringContaining(note) });

  const { stdout } = await config('set', 'mcp_servers.db', '{command: "true", env: {PIN: hush}}');
  expect([stdout, (await config('get')).stdout].join()).not.toContain('hush');
  expect(file()).toContain('hush');
});

test('while Belfry runs, status says that the file is bad, until it is corrected step by step', async () => {
  belfry.configure({ timezone: 'Mars', agnet: 1 });
  expect((await belfry.cli(['status'])).stderr).toMatch(/saved settings are bad.*agnet/s);
  expect((await config('unset', 'agnet')).stdout).toMatch(/^Saved, but.*\n.*timezone.*\n$/);
  expect((await config('set', 'timezone', 'UTC')).code).toBe(0);
  expect((await belfry.cli(['status'])).stderr).toBe('');
});
