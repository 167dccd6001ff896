import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'source', include: ['test/**/*.test.ts'], exclude: ['test/package/**'] } },
      // Packing may build anew, so it waits until no other test uses the build.
      {
        extends: true,
        test: { name: 'package', include: ['test/package/*.test.ts'], sequence: { groupOrder: 1 } },
      },
    ],
  },
});
