// Installs the example plugins into a home as packages, as docs/plugins.md has it, and proves that they work.
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');
const { promisify } = require('node:util');

const run = promisify(execFile);
const EXAMPLES = ['weather', 'spool'];

/** It does not compile if the types of settings and arguments are missing, or are `any`. */
const TYPED_PLUGIN = `import { definePlugin, z } from 'belfry/plugin';
import { channelContract } from 'belfry/plugin/testing';

export const plugin = definePlugin({
  settings: z.object({ times: z.number() }),
  tools: {
    echo: {
      label: 'Echoing', description: 'Echo.', effects: [], args: z.object({ text: z.string() }),
      run: ({ text }, { settings }) => text.repeat(settings.times),
    },
    misuse: {
      label: 'Echoing', description: 'Echo.', effects: [], args: z.object({ count: z.number() }),
      // @ts-expect-error
      toApprove: ({ count }) => count.trim(),
      // @ts-expect-error
      run: (_, { settings }) => settings.times.trim(),
    },
  },
});
export const cases = () => channelContract(plugin, () => { throw new Error(); });
`;

const DAILY = {
  time: ['2027-01-04'],
  temperature_2m_min: [-2],
  temperature_2m_max: [7],
  precipitation_probability_max: [40],
};

const CALL = {
  index: 0,
  id: 'call_1',
  type: 'function',
  function: { name: 'weather', arguments: '{"place":"Ghent"}' },
};

/** Stands in for the weather service, and for a model that asks for the weather and repeats the result. */
async function startStandIn() {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const answer = (value) => response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
    if (request.url.startsWith('/v1/search'))
      return answer({ results: [{ name: 'Ghent', latitude: 51, longitude: 4 }] });
    if (request.url.startsWith('/v1/forecast')) return answer({ daily: DAILY });
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
    const { messages, stream } = JSON.parse(body);
    const { role, content } = messages.at(-1);
    const [message, finish_reason] =
      role === 'tool'
        ? [{ content: `Up to ${/"high":(\d+)/.exec(content)?.[1]} degrees.` }, 'stop']
        : [{ tool_calls: [CALL] }, 'tool_calls'];
    const reply = {
      choices: [{ index: 0, finish_reason, [stream ? 'delta' : 'message']: { role: 'assistant', ...message } }],
    };
    if (!stream) return answer(reply);
    response.setHeader('content-type', 'text/event-stream').end(`data: ${JSON.stringify(reply)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** From the installed package's own copy. Gives the settings that use them. */
async function installExamples(project, home, PATH) {
  const folders = EXAMPLES.map((name) => join(project, 'node_modules', 'belfry', 'examples', 'plugins', name));
  const flags = ['--install-links', '--offline', '--no-audit', '--no-fund'];
  await run('npm', ['install', '--prefix', home, ...flags, ...folders], { cwd: home, env: { ...process.env, PATH } });
  const url = await startStandIn();
  return {
    model: { name: 'stand-in', base_url: `${url}/v1` },
    people: { ada: { role: 'owner', ids: ['spool:ada'] } },
    plugins: [
      { source: 'belfry-plugin-weather', settings: { base_url: url } },
      { source: 'belfry-plugin-spool', settings: { folder: join(home, 'spool') } },
    ],
  };
}

/** `fresh` is what `belfry plugin new` has written. */
async function checkPlugins({ belfry, until, url, home, options }) {
  const { items } = JSON.parse(await belfry('plugin', 'list', '--json'));
  assert.deepEqual(
    items.map(({ name, status, problem }) => [name, status, problem]),
    [...EXAMPLES, 'fresh'].map((name) => [name, 'loaded', null]),
  );

  const [inbox, out] = ['in', 'out'].map((name) => join(home, 'spool', name));
  await until('the spool', () => existsSync(inbox));
  const question = { chat: 'ada', sender: 'ada', sent_at: new Date(), text: 'How warm is it in Ghent?' };
  writeFileSync(join(home, 'question'), JSON.stringify(question));
  renameSync(join(home, 'question'), join(inbox, '1.json'));
  const replies = () => (existsSync(out) ? readdirSync(out).filter((name) => name.endsWith('.json')) : []);
  await until('the reply', () => replies().length > 0);
  assert.equal(JSON.parse(readFileSync(join(out, replies()[0]), 'utf8')).text, 'Up to 7 degrees.');

  const [, token] = /BELFRY_API_TOKEN=["']?([\w-]+)/.exec(readFileSync(join(home, '.env'), 'utf8'));
  const get = (path) => fetch(url + path, { headers: { Authorization: `Bearer ${token}` } });
  assert.equal((await (await get('/api/v1/plugins/weather/forecast')).json()).place, 'Ghent');
  assert.match((await get(items[0].app_url)).headers.get('content-type'), /javascript/);

  // Where an author has it: beside an installed Belfry.
  const spool = join(options.cwd, 'spool');
  cpSync(join(home, 'node_modules', 'belfry-plugin-spool'), spool, { recursive: true });
  const { stdout } = await run('node', ['--test', '--test-reporter=tap', 'contract.js'], { ...options, cwd: spool });
  assert.match(stdout, /^# pass 10$/m);
}

module.exports = { checkPlugins, installExamples, TYPED_PLUGIN };
