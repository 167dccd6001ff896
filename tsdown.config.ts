import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { index: 'src/index.ts', ramify: 'src/cli/main.ts' },
  fixedExtension: false,
  dts: true,
  checks: { pluginTimings: false },
});
