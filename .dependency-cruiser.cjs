// Calls run one way: cli → server → client → Temporal → workflows → activities → adapters.
const ADAPTERS = ['models/', 'tools/', 'channels/', 'store/', 'home/'];
const TEMPORAL = 'node_modules/@temporalio/';

const under = (...places) => `^src/(${places.join('|')})`;
const rule = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to });

/** A layer imports itself, `domain` and what is listed, and nothing else of src/. */
const layer = (name, own, others) =>
  rule(`${name}-imports`, under(...own), { path: '^src/', pathNot: under('domain/', ...own, ...others) });

const valuesOnly = { dependencyTypesNot: ['type-only', 'type-import'] };

module.exports = {
  forbidden: [
    layer(
      'cli',
      ['cli/'],
      ['server/', 'client/', 'workflows/ids\\.ts', 'worker\\.ts', 'embedded/', 'eval/', ...ADAPTERS],
    ),
    layer('server', ['server/'], ['client/', ...ADAPTERS]),
    layer('worker', ['(lean-)?worker\\.ts'], ['activities/', 'client/', 'workflows/ids\\.ts', ...ADAPTERS]),
    layer('eval', ['eval/'], ['activities/', 'client/core\\.ts', ...ADAPTERS]),
    layer('activities', ['activities/'], ['client/', 'workflows/', ...ADAPTERS]),
    layer('client', ['client/'], ['store/', 'home/', 'tools/skills/', 'workflows/']),
    layer('workflows', ['workflows/'], ['activities/']),
    layer('embedded', ['embedded/'], ['home/']),
    layer('adapters', ADAPTERS, []),
    layer('domain', ['domain/'], []),

    rule('only-types-and-names-of-workflows', under('client/', 'activities/'), {
      path: under('workflows/'),
      pathNot: under('workflows/(messages|ids)\\.ts'),
      ...valuesOnly,
    }),
    rule('workflows-take-types-of-activities', under('workflows/'), { path: under('activities/'), ...valuesOnly }),
    rule('no-temporal-below-activities', under(...ADAPTERS, 'embedded/', 'domain/'), { path: TEMPORAL }),
    rule('no-io-in-domain', under('domain/'), { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' }),
    rule('no-node-in-the-sandbox', under('workflows/'), { dependencyTypes: ['core'] }),
    rule('no-unresolved', '^src/', { couldNotResolve: true }),
    // Types are gone at run time, so a ring that passes through one is no cycle.
    rule('no-cycles', '^src/', { circular: true, viaOnly: valuesOnly }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['node', 'require', 'import', 'types', 'default'],
    },
  },
};
