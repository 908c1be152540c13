const { createRequire } = require('node:module');
const Runtime = require('jest-runtime').default;

/** Slow to load, changed by no test, and at ease with objects from a test's sandbox. */
const SHARED =
  /^(@a2a-js|@temporalio|@photostructure|@modelcontextprotocol|playwright-core|kysely|pg|openai|grammy|undici)(\/|$)/;

/** Jest loads every module again for each test file. With this, each of its workers loads the large ones once. */
module.exports = class SharedPackages extends Runtime {
  requireModuleOrMock(from, name) {
    return SHARED.test(name) ? createRequire(from)(name) : super.requireModuleOrMock(from, name);
  }
};
