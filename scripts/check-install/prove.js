const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const { mkdirSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:net');
const { join } = require('node:path');
const { setTimeout: delay } = require('node:timers/promises');
const { promisify } = require('node:util');
const { checkPlugins, installExamples, TYPED_PLUGIN } = require('./plugins');

const run = promisify(execFile);
const LIMIT_MS = 180_000;

/** Compiled as ESM and as CommonJS. It does not compile if the types are missing, or are `any`. */
const USER_PROGRAM = `import { Belfry, BelfryError, connect, type Message } from 'belfry';

// @ts-expect-error
const misuse = () => connect().followUps.create({ when: 5 });
export const inferred = () => connect().jobs.get('a');
export class Wrapped extends Belfry { status() { return super.status(); } }
const print = ({ kind, text }: Message) => console.log(kind, text, BelfryError.name);
connect().chats.messages('local:main').then(({ items }) => items.forEach(print));
`;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function until(what, probe) {
  for (const deadline = Date.now() + LIMIT_MS; !(await probe()); await delay(200))
    assert.ok(Date.now() < deadline, `Never happened: ${what}`);
}

async function checkWebApp(url) {
  const page = await (await fetch(url)).text();
  const assets = page.match(/\/assets\/[\w.-]+/g) ?? [];
  assert.ok(
    assets.some((path) => path.endsWith('.js')),
    `No script in the page: ${page}`,
  );
  for (const path of assets) assert.equal((await fetch(url + path)).status, 200, path);
}

async function checkClient(options) {
  const sources = ['user.mts', 'user.cts'];
  const plugins = ['plugin.mts', 'plugin.cts'];
  for (const name of sources) writeFileSync(join(options.cwd, name), USER_PROGRAM);
  for (const name of plugins) writeFileSync(join(options.cwd, name), TYPED_PLUGIN);
  const flags = ['--strict', '--declaration', '--module', 'node16', '--skipLibCheck'];
  await run(process.execPath, [require.resolve('typescript/bin/tsc'), ...flags, ...sources, ...plugins], options);
  for (const name of ['user.mjs', 'user.cjs'])
    assert.match((await run('node', [name], options)).stdout, /^reminder It works.* BelfryError$/ms);
}

/** `program` is an installed `belfry`, and `project` a folder from which the package can be imported. `PATH` chooses Node. */
async function prove(program, project, home, PATH) {
  const [port, temporalPort, uiPort] = await freePorts(3);
  mkdirSync(home);
  const settings = {
    ...(await installExamples(project, home, PATH)),
    http: { port },
    temporal: { port: temporalPort, ui_port: uiPort },
    desktop: { notifications: false },
  };
  writeFileSync(join(home, 'config.yaml'), JSON.stringify(settings));
  const { HOME, XDG_CACHE_HOME, BELFRY_TEMPORAL_BIN } = process.env;
  const options = { cwd: project, env: { PATH, HOME, XDG_CACHE_HOME, BELFRY_TEMPORAL_BIN, BELFRY_HOME: home } };
  const belfry = async (...args) => (await run(program, args, options)).stdout;

  await belfry('plugin', 'new', 'fresh');
  const up = spawn(program, ['up'], { ...options, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(up, 'close');
  let output = '';
  up.stdout.on('data', (text) => (output += text));
  try {
    await until('belfry up', () => output.includes('Belfry is up') || assert.equal(up.exitCode, null, output));
    const { id } = JSON.parse(await belfry('remind', 'in 1 second', 'It works', '--json'));
    await until(
      'the reminder',
      async () => JSON.parse(await belfry('follow-up', 'show', id, '--json')).status === 'done',
    );
    await checkWebApp(`http://127.0.0.1:${port}`);
    assert.ok(JSON.parse(await belfry('blueprint', 'list', '--json')).items.length > 0, 'No blueprint is installed');
    await checkClient(options);
    await checkPlugins({ belfry, until, url: `http://127.0.0.1:${port}`, home, options });
  } finally {
    up.kill('SIGTERM');
    await ended;
  }
  assert.equal(up.exitCode, 0, 'belfry up did not stop cleanly');
}

module.exports = { prove };
