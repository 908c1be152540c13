const shared = {
  testEnvironment: 'node',
  transform: { '\\.ts$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2022' } }] },
  runtime: '<rootDir>/test/support/shared-packages.js',
  // Looking up a global is slow in a test's sandbox.
  sandboxInjectedGlobals: ['Array', 'Math', 'Number', 'Object', 'String', 'Symbol'],
  // Node wants `.js` in a dynamic import; the source beside it is `.ts`.
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
};

/** They wait on real timers, restart Belfry or drive a browser, and would take `npm test` far past five minutes. */
const LONG = `a2a agent-calls answers background-commands blueprints browser-recipe buttons channels cli clock cluster
  config costs crash goals heartbeats job-gates jobs limits mcp-server memory mishaps operations parking people plugins
  rights sandbox sloppy-answers stop-restart sub-agents temporal-version tls upgrades voice waits web web-chat
  web-phone web-plugins web-push web-setup web-voice web-work`.split(/\s+/);
const namesFiles = process.argv.slice(2).some((word) => !word.startsWith('-'));
const skipped = process.env.ALL_TESTS || namesFiles ? [] : LONG;
if (skipped.length > 0)
  console.error(`Skipping the long system tests (${skipped.join(', ')}). ALL_TESTS=1 runs them, as CI does.`);

if (!process.env.TEST_LLAMA_SERVER || !process.env.TEST_OLLAMA)
  console.error(
    'Skipping the tests on real llama.cpp and Ollama. scripts/with-model-servers.sh runs them, as CI does.',
  );

if (!process.env.TEST_NTFY || !process.env.TEST_DOVECOT)
  console.error('Skipping the tests on real ntfy and Dovecot. scripts/with-channel-servers.sh runs them, as CI does.');

if (require('node:child_process').spawnSync('pocketsphinx_continuous').error)
  console.error('Skipping the tests with real speech. They need espeak-ng, sox and pocketsphinx, which CI installs.');

module.exports = {
  // Only a guard against hangs. With six workers on two cores, a test takes four times as long as it does alone.
  testTimeout: 180_000,
  // Each long test runs a Temporal server and more, so four of them already keep two cores busy.
  maxWorkers: process.env.ALL_TESTS ? 4 : 6,
  projects: [
    { ...shared, displayName: 'unit', roots: ['<rootDir>/test/unit'] },
    {
      ...shared,
      displayName: 'system',
      roots: ['<rootDir>/test/system'],
      testPathIgnorePatterns: skipped.map((name) => `/test/system/${name}\\.test\\.ts$`),
      globalSetup: '<rootDir>/test/support/global-setup.ts',
      globalTeardown: '<rootDir>/test/support/global-teardown.ts',
    },
  ],
};
