import { defineConfig } from 'tsdown';

// These are many small modules, which load far faster as one file.
const BUNDLED =
  /^(vega.*|zod|yaml|commander|diff|watr|mustache|papaparse|cli-progress|p-queue|pure-rand|simple-statistics|@ai-sdk\/.*)($|\/)/;

const shared = {
  fixedExtension: false,
  deps: {
    // The declarations go on naming the installed packages.
    alwaysBundle: (id: string, importer?: string) => BUNDLED.test(id) && !importer?.endsWith('.d.ts'),
    onlyBundle: false,
  },
  checks: { pluginTimings: false, ineffectiveDynamicImport: false },
} as const;

export default defineConfig([
  {
    ...shared,
    entry: { index: 'src/index.ts' },
    dts: true,
    // What every command loads is one file, and not fifty.
    outputOptions: { codeSplitting: { groups: [{ name: 'core', tags: ['$initial'], test: /(?<!\.d\.ts)$/ }] } },
  },
  {
    // Built apart from the library, so that `--help` reads one small file.
    ...shared,
    entry: { ramify: 'src/cli/main.ts' },
    dts: false,
    minify: true,
    plugins: [
      {
        name: 'library',
        resolveId: (id) => (/^(\.\.\/)+index\.ts$/.test(id) ? { id: './index.js', external: true } : null),
      },
    ],
  },
]);
