import { defineConfig } from 'tsdown';

// These are many small modules, which load far faster as one file.
const BUNDLED = /^(vega.*|zod|yaml|commander|diff|p-queue|pure-rand|simple-statistics|@ai-sdk\/.*)($|\/)/;

export default defineConfig({
  entry: { index: 'src/index.ts', ramify: 'src/cli/main.ts' },
  fixedExtension: false,
  dts: true,
  // The declarations go on naming the installed packages.
  deps: { alwaysBundle: (id, importer) => BUNDLED.test(id) && !importer?.endsWith('.d.ts'), onlyBundle: false },
  checks: { pluginTimings: false },
});
