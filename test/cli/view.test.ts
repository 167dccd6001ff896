import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { ramify } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';

test('view prints its address and serves until Ctrl-C', async () => {
  const cwd = scratch();
  await ramify(cwd, ['chain', '--operator', 'subtree', '--steps', 3, '--out', 'run']);
  const viewing = ramify(cwd, ['view', 'run']);
  onTestFinished(() => void viewing.process.kill());
  const url = String((await once(viewing.process.stdout, 'data'))[0]).trim();
  expect(await (await fetch(url)).text()).toContain('1–4 of 4');
  // The built script must stand alone, as the browser gets nothing else.
  expect(await (await fetch(`${url}view.js`)).text()).toMatch(/^\(async function keepFresh\(\)/);

  const { port } = new URL(url);
  const second = await ramify(cwd, ['view', 'run', '--port', port]);
  expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining(`--port: ${port} is in use`) });
  viewing.process.kill('SIGINT');
  expect((await viewing).code).toBe(130);
});
