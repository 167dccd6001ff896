import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { index: 'src/index.ts', ramify: 'src/cli/main.ts' },
  fixedExtension: false,
  dts: true,
  // Vega is hundreds of small modules, which load far faster as one file.
  deps: { alwaysBundle: [/^vega/], onlyBundle: false },
  checks: { pluginTimings: false },
});
