import license from 'rollup-plugin-license';
import { defineConfig } from 'tsdown';

// Libraries of many small modules load far faster as one file, so they are devDependencies, which are bundled.
const shared = {
  fixedExtension: false,
  deps: {
    // Zod is installed too, as the declarations name it.
    alwaysBundle: (id: string, importer?: string) => /^zod($|\/)/.test(id) && !importer?.endsWith('.d.ts'),
    onlyBundle: false,
  },
  checks: { pluginTimings: false, ineffectiveDynamicImport: false, legacyCjs: false },
} as const;

const licencesOf = (entry: string) => license({ thirdParty: { output: `dist/${entry}.licences.txt` } });

export default defineConfig([
  {
    ...shared,
    entry: { index: 'src/index.ts' },
    dts: true,
    // What every command loads is one file, and not fifty.
    outputOptions: { codeSplitting: { groups: [{ name: 'core', tags: ['$initial'], test: /(?<!\.d\.ts)$/ }] } },
    plugins: [licencesOf('index')],
  },
  {
    // Built apart from the library, so that `--help` reads one small file, and as CommonJS, which Node starts sooner.
    ...shared,
    entry: { ramify: 'src/cli/main.ts' },
    format: 'cjs',
    dts: false,
    minify: true,
    plugins: [
      licencesOf('ramify'),
      {
        name: 'library',
        resolveId: (id) => (/^(\.\.\/)+index\.ts$/.test(id) ? { id: './index.js', external: true } : null),
      },
    ],
  },
]);
