import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { buildsFor } from '../../src/model/embedded/library.ts';
import { startRuntime } from '../../src/model/embedded/runtime.ts';
import { scratch } from '../support/scratch.ts';

afterEach(() => vi.unstubAllEnvs());

const published = JSON.parse(readFileSync('node_modules/node-llama-cpp/package.json', 'utf8')).optionalDependencies;

test.each([
  ['linux', 'x64', [false], ['linux-x64']],
  ['linux', 'x64', ['cuda', 'vulkan'], ['linux-x64', 'linux-x64-cuda', 'linux-x64-cuda-ext', 'linux-x64-vulkan']],
  ['linux', 'arm64', ['cuda', false], ['linux-arm64']],
  ['linux', 'arm', [false], ['linux-armv7l']],
  ['darwin', 'arm64', ['metal'], ['mac-arm64-metal']],
  ['darwin', 'x64', ['vulkan', false], ['mac-x64']],
  ['win32', 'x64', ['vulkan', false], ['win-x64', 'win-x64-vulkan']],
])('%s on %s with the GPUs %j gets %j', (platform, arch, gpus, names) => {
  const builds = buildsFor({ platform, arch }, gpus);
  expect(builds).toEqual(names.map((name) => `@node-llama-cpp/${name}`));
  expect(Object.keys(published)).toEqual(expect.arrayContaining(builds));
});

test('a failed install names its cause and other ways to run, and is tried again', async () => {
  const folder = scratch({ npm: '#!/bin/sh\necho "no network" >&2\nexit 1\n' });
  chmodSync(join(folder, 'npm'), 0o755);
  vi.stubEnv('PATH', folder);
  vi.stubEnv('RAMIFY_CACHE', folder);
  const waiting = { signal: new AbortController().signal, onNotice() {} };
  for (let tries = 0; tries < 2; tries++)
    await expect(startRuntime(waiting)).rejects.toThrow(/no network.*Other ways/s);
});
