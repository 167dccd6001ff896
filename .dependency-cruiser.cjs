// What each folder of src/ may import, besides itself, common/ and lineage/.
const core = ['language', 'model', 'problem', 'search', 'operator', 'analysis', 'store'];
const allowedImports = {
  common: [],
  lineage: [],
  language: [],
  model: [],
  problem: ['language'],
  search: [],
  operator: ['language', 'model'],
  analysis: ['language'],
  store: ['language'],
  report: ['language', 'analysis', 'store'],
  run: core,
  api: [...core, 'run', 'report'],
};

module.exports = {
  forbidden: [
    ...Object.entries(allowedImports).map(([folder, allowed]) => ({
      name: `imports-of-${folder}`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^src/', pathNot: `^src/(${[folder, 'common', 'lineage', ...allowed].join('|')})(/|$)` },
    })),
    {
      name: 'cli-uses-the-public-api',
      severity: 'error',
      from: { path: '^src/cli/' },
      to: { path: '^src/', pathNot: '^src/(cli/|index\\.ts$)' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { includeOnly: '^src/', tsPreCompilationDeps: true },
};
