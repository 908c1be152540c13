import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { startBelfry, type TestBelfry } from '../support/belfry';
import { accessibilityFaults, browsing, buildWebApp, launchBrowser, PHONE, signedIn } from '../support/browser';
import { call } from '../support/scripting';
import { until } from '../support/waiting';

const root = join(__dirname, '..', '..');
const DAILY = {
  time: ['2027-01-04', '2027-01-05', '2027-01-06'],
  temperature_2m_min: [0, 2, -3],
  temperature_2m_max: [10, 7, 1],
  precipitation_probability_max: [20, 80, 0],
};
const MONDAY = '0 to 10 °C, 20% rain';

const forecasts = createServer(({ url = '' }, response) => {
  const results = url.includes('Atlantis') ? [] : [{ name: 'Lisbon', latitude: 39, longitude: -9 }];
  response.end(JSON.stringify(url.includes('search') ? { results } : { daily: DAILY }));
});

const SHOPPING_ROUTES = `routes: {
  'GET /items': { run: async (_, { storage }) => (await storage.get('items')) ?? [] },
  'POST /items': { async run({ body: { item } }, { storage }) {
    if (!item) throw new BelfryError('invalid', 'Name an item.');
    await storage.set('items', [...((await storage.get('items')) ?? []), item]);
  } },
},`;

/** Each has a fault of its own. */
const FAULTY = {
  syntax: 'export default (',
  hangs: 'await new Promise(() => {});',
  untitled: 'export default () => ({ page: { title: {}, view: () => null } });',
  throws: `const view = () => { throw new Error('Out of cheese'); };
    export default () => ({ page: { title: 'Cheese board', view }, card: { title: 'Cheese', view } });`,
};

let belfry: TestBelfry;
let browser: Browser;
let page: Page;
let faults: string[];
const { see, field, press, follow, card } = browsing(() => page);

function install(name: string, app: string, parts = '') {
  belfry.write(`plugins/${name}/app.js`, app);
  const plugin = `import { BelfryError } from 'belfry/plugin'; export default { ${parts} app: './app.js' };`;
  return belfry.write(`plugins/${name}/index.mjs`, plugin);
}

async function restartWith(plugins: unknown[]) {
  await belfry.stop();
  belfry.configure({ plugins });
  await belfry.start();
}

async function visit(options = {}) {
  await page?.context().close();
  ({ page, faults } = await signedIn(browser, belfry, options));
}

const weather = () => ({
  source: './plugins/weather',
  settings: { base_url: `http://127.0.0.1:${(forecasts.address() as AddressInfo).port}` },
});

beforeAll(async () => {
  await once(forecasts.listen(0, '127.0.0.1'), 'listening');
  [belfry, browser] = await Promise.all([startBelfry(), launchBrowser(), buildWebApp()]);
  for (const file of ['index.js', 'app.js', 'package.json'])
    belfry.write(`plugins/weather/${file}`, readFileSync(join(root, 'examples/plugins/weather', file)));
});
afterEach(() => expect(faults.splice(0)).toEqual([]));
afterAll(async () => {
  forecasts.close();
  await browser?.close();
  await belfry?.close();
});

test('with no plugins, the app only asks for their list', async () => {
  await belfry.say('local:main', 'Hello');
  await visit();
  await follow(/^Chat/);
  await see('Hello');
  const loaded = await page.evaluate<string[]>(`performance.getEntriesByType('resource').map(({ name }) => name)`);
  const forPlugins = loaded.filter((url) => /plugins|kit|tool-results/.test(url));
  expect(new Set(forPlugins)).toEqual(new Set([`${belfry.url}/api/v1/plugins`]));
});

test("the weather example has a card, a page, and a view of its tool's results in a chat, a task and a run", async () => {
  await restartWith([weather()]);
  await visit();
  await see('Ask Belfry about the weather', card('Weather'));

  const places = ['Atlantis', 'Lisbon'];
  belfry.model.answer(({ toolResults: { length } }) =>
    length < places.length ? call('weather', { place: places[length] }) : 'Take a coat.',
  );
  await follow(/^Chat/);
  await field('Message').fill('Weather?');
  await page.keyboard.press('Enter');
  await see('Take a coat.');
  await see(MONDAY);
  // The call that failed has no view.
  expect(await page.locator('.tool-view').count()).toBe(1);

  await follow('Weather');
  await see(MONDAY, card('Lisbon'));
  await press('Show in °F');
  await see('32 to 50 °F');
  expect(await page.locator('nav [aria-current=page]').allInnerTexts()).toEqual(['Weather']);
  await follow('Upcoming');
  await see(MONDAY, card('Weather'));

  const task = await belfry.api.followUps.create({ when: 'now', task: 'Weather?' });
  const run = await belfry.runJob(
    (await belfry.api.jobs.create({ name: 'w', schedule: 'daily at 9', prompt: 'Weather?' })).id,
  );
  await until(async () => (await belfry.api.followUps.get(task.id)).finished_at);
  for (const path of [`/follow-ups/${task.id}`, `/runs/${run.id}`]) {
    await page.goto(path);
    await see(MONDAY, page.locator('.tool-view'));
  }
});

test.each([
  ['light', { colorScheme: 'light' }],
  ['dark', { colorScheme: 'dark' }],
  ['phone', PHONE],
])('its parts are accessible, and fit: %s', async (_look, options) => {
  await visit(options);
  for (const path of ['/', '/plugins/weather', '/chat']) {
    await page.goto(path);
    await see(MONDAY);
    expect(await accessibilityFaults(page)).toEqual([]);
  }
});

test('the example in the docs works beside plugins that fail, each of which says so in its own place', async () => {
  const documented = /```js\n(.*?)```/s.exec(readFileSync(join(root, 'docs/plugin-app.md'), 'utf8'))![1];
  const faulty = Object.entries(FAULTY).map(([name, app]) => install(name, app));
  await restartWith([...faulty, weather(), install('shopping', documented, SHOPPING_ROUTES)]);
  await visit(PHONE);
  await see(MONDAY, card('Weather'));
  await see('The plugin throws cannot be shown: Out of cheese', card('Cheese'));
  await see('The plugin syntax cannot be shown');
  await see('The plugin untitled cannot be shown: Its page needs a title');
  await see('The plugin hangs cannot be shown: Its module has not loaded');
  expect(await accessibilityFaults(page)).toEqual([]);

  await follow('Cheese board');
  await see('Out of cheese');
  await follow('Shopping');
  await press('Add');
  await see('Name an item.');
  await field('Item').fill('<b>Milk</b>');
  await press('Add');
  await see('<b>Milk</b>', card('To buy'));
  expect(await field('Item').inputValue()).toBe('');
  await page.goto('/plugins/missing');
  await see('No plugin of this name has a page');
});

test("an edit to the list of plugins keeps another one's settings", async () => {
  await restartWith([weather(), install('spare', 'export default () => ({});')]);
  await visit();
  await page.goto('/settings/all?open=plugins');
  const list = page.getByRole('textbox', { name: 'Plugins' });
  await list.fill((await list.inputValue()).split('\n')[0]);
  await press('Save');
  await until(async () => (await belfry.api.settings.get()).plugins.length === 1);
  expect((await belfry.api.settings.get()).plugins).toEqual([weather()]);
});

test('Settings says which plugins are loaded, and why another is not', async () => {
  await restartWith([weather(), './plugins/missing.js']);
  await visit();
  await page.goto('/settings/connections');
  await see('missing.js does not exist');
  const plugins = page.locator('details', { has: page.getByRole('textbox', { name: 'Plugins' }) });
  expect(await plugins.locator('.badge').allInnerTexts()).toEqual(['Loaded', 'Failed']);
  // The field to mend is on this page, so no link leads away from it.
  expect(await plugins.getByRole('link').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByRole('textbox', { name: 'Plugins' }).fill('');
  await plugins.getByRole('button', { name: 'Save' }).click();
  await see('The plugins of the last start are still in use.', plugins);
  expect((await belfry.cli(['plugin', 'list'])).stderr).toContain('after a restart: plugins');
});

test("doctor tells of a plugin's edit, and the list of how to find its syntax error", async () => {
  const file = install('edited', 'export default () => ({});');
  await restartWith([file]);
  belfry.write('plugins/edited/index.mjs', 'export default "');
  expect((await belfry.cli(['doctor'])).stdout).toContain('Its file has changed');
  await restartWith([file]);
  expect((await belfry.cli(['plugin', 'list'])).stderr).toContain(`node --check ${file}`);
});

test("Upcoming shows another agent's task and cancels it, and a chat shows the agent that it waits for", async () => {
  await restartWith([]);
  const agents = { self: { url: belfry.url, token_env: 'BELFRY_API_TOKEN' } };
  await belfry.applied(() => belfry.configure({ a2a: { enabled: true, agents } }));
  belfry.model.answer(({ lastUser, toolResults }) => {
    if (toolResults.length > 0 || lastUser.includes('work that you started')) return 'Noted.';
    return lastUser.endsWith('Ask')
      ? call('ask_agent', { agent: 'self', message: 'Watch the build' })
      : call('wait', { when: 'in 1 day' });
  });
  await visit();
  await belfry.say('local:main', 'Ask');
  await see('Watch the build', card('For other agents'));
  await page.goto('/chat');
  await see('Waiting for the agent self');
  await page.goto('/');
  await press('Cancel this task');
  await belfry.message('local:main', ({ text }) => text.includes('It was cancelled there.'));
});
