// Which room may import which. Tests and their support may import anything.

const TEST_CODE = '\\.(test|fixtures)\\.ts$|^testing/|^vitest\\.config\\.ts$';
const PACKAGES = '(^|/)node_modules/';
const DATABASE =
  '^base/(database|postgres|queue)[/.]|(^|/)node_modules/(pg|pg-[^/]+|@types/pg|kysely|bullmq|ioredis)/';
const PURE_ROOMS = '^(base/money|markets|risk|strategies)/';

const belowDesk = ['base', 'markets', 'risk', 'strategies', 'connectors', 'core'];
const mayImport = {
  base: [],
  'base/money': [],
  markets: ['base/money'],
  risk: ['markets', 'base/money'],
  strategies: ['markets', 'base/money'],
  connectors: ['markets', 'base'],
  'connectors/simulators': [],
  core: ['base'],
  desk: belowDesk,
  workers: [...belowDesk, 'desk'],
  'apps/control': [...belowDesk, 'desk', 'workers'],
  'apps/desk-ui': [],
};

const roomRules = Object.entries(mayImport).map(([room, others]) => ({
  name: `${room}-imports-${others.join('-') || 'no-other-room'}`.replaceAll('/', '-'),
  from: { path: `^${room}/`, pathNot: TEST_CODE },
  to: {
    pathNot: [`^(${[room, ...others].join('|')})/`, PACKAGES, '^package\\.json$'],
    dependencyTypesNot: ['core'],
    couldNotResolve: false,
  },
}));

const otherRules = [
  {
    name: 'pure-rooms-use-no-node-builtin-but-assert',
    from: { path: PURE_ROOMS, pathNot: TEST_CODE },
    to: { dependencyTypes: ['core'], pathNot: '^(node:)?assert(/strict)?$' },
  },
  {
    name: 'no-database-even-indirectly',
    from: { path: [PURE_ROOMS, '^(connectors|desk/backtest)/'], pathNot: TEST_CODE },
    to: { path: DATABASE, reachable: true },
  },
  { name: 'source-imports-no-test-code', from: { pathNot: TEST_CODE }, to: { path: TEST_CODE } },
  {
    // A loop that only types close is gone before the code runs.
    name: 'no-cycles',
    from: { pathNot: TEST_CODE },
    to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
  },
  {
    // An import that cannot be followed would slip past every other rule. svelte-check covers the UI's.
    name: 'every-import-resolves',
    from: { pathNot: [TEST_CODE, '^apps/desk-ui/'] },
    to: { couldNotResolve: true },
  },
];

module.exports = {
  forbidden: [...roomRules, ...otherRules].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: PACKAGES },
    exclude: { path: '^(dist|apps/desk-ui/(build|\\.svelte-kit))/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default', 'types'],
    },
  },
};
