// What each folder of src/ may import, beside itself and the BASE that all may use.
// A channel's declaration is as pure as domain/, which reads it. Its adapter is not.
const DECLARATIONS = 'channels/(registry|channel|plugin-addresses|[^/]+/channel)\\.ts';
const BASE = ['domain/', 'config/', 'lib/', DECLARATIONS];
const LAYERS = {
  'cli/': [
    ...['api/', 'client/', 'server/', 'worker\\.ts', 'activities/', 'services/'],
    ...['channels/', 'tools/', 'models/', 'store/', 'temporal/'],
  ],
  'server/': ['api/', 'services/', 'channels/', 'store/(errors|roles)'],
  'worker\\.ts': ['activities/', 'services/', 'channels/', 'tools/', 'store/', 'temporal/'],
  'activities/': ['services/', 'channels/', 'tools/', 'models/', 'store/', 'temporal/'],
  'tools/': ['services/', 'store/'],
  'services/': ['channels/', 'models/', 'store/', 'temporal/'],
  'channels/': [],
  'client/': ['api/'],
  'plugin/': ['channels/'],
  'workflows/': ['activities/'],
  'api/': [],
  'models/': [],
  'store/': [],
  'temporal/': [],
  'config/': [],
  'lib/': [],
};

const under = (...places) => `^src/(${places.join('|')})`;
const rule = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to });
const valuesOnly = { dependencyTypesNot: ['type-only', 'type-import'] };

module.exports = {
  forbidden: [
    ...Object.entries(LAYERS).map(([layer, others]) =>
      rule('layers', under(layer), { path: '^src/', pathNot: under(layer, ...BASE, ...others) }),
    ),
    rule('domain-stands-alone', under('domain/', DECLARATIONS), {
      path: '^src/',
      pathNot: under('domain/', DECLARATIONS, 'lib/memoized'),
    }),
    rule('declarations-are-light', under(DECLARATIONS), { path: 'node_modules/', pathNot: 'node_modules/zod/' }),
    rule('adapters-load-through-the-registry', '^src/(?!channels/)', {
      path: '^src/channels/[^/]+/',
      pathNot: under(DECLARATIONS),
    }),
    rule('workflows-take-types-of-activities', under('workflows/'), { path: under('activities/'), ...valuesOnly }),
    rule('no-temporal-in-adapters', under('models/', 'tools/', 'channels/', 'store/', 'domain/(?!workflows/)'), {
      path: 'node_modules/@temporalio/',
    }),
    rule('sql-stays-in-the-store', '^src/(?!store/)', { path: 'node_modules/kysely/' }),
    // The client loads the contracts, and must load no schema.
    rule('contracts-are-plain-data', under('api/(?!schemas)'), { pathNot: under('api/(?!schemas)'), ...valuesOnly }),
    rule('no-io-in-domain', under('domain/', DECLARATIONS), { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' }),
    rule('no-node-in-the-sandbox', under('workflows/'), { dependencyTypes: ['core'] }),
    rule('no-unresolved', '^src/', { couldNotResolve: true }),
    // Types count too.
    rule('no-cycles', '^src/', { circular: true }),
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
