import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package refers to itself by name, which resolves alike from the source, the build and an install.
const root = dirname(createRequire(import.meta.url).resolve('ramify/package.json'));

/** The path of a file that ships with ramify, under `assets/` or `examples/`. */
export function packagePath(...parts: readonly string[]): string {
  return join(root, ...parts);
}
