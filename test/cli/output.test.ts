import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ramify } from '../support/cli.ts';
import { startProvider } from '../support/provider.ts';
import { scratch } from '../support/scratch.ts';

test('a log names an unused flag, and has each line of progress once', async () => {
  const { stderr } = await ramify(scratch(), 'chain --operator subtree --model local --steps 0 --out run'.split(' '));
  expect(stderr).toBe('Not used, as this run calls no model: --model.\nSaving to run\n0/0 steps, skeletons 1\n');
});

test('Ctrl-C is answered at once', async () => {
  const server = await startProvider(() => running.process.kill('SIGINT') && { delay: 60_000 });
  onTestFinished(() => server.close());
  const running = ramify(scratch(), ['chain', '--model', 'compatible:m', '--base-url', server.url]);
  expect(await running).toMatchObject({ code: 130, stderr: expect.stringContaining('Press Ctrl-C again') });
});

test('settings that the server rejects from the start are bad input, and leave no run behind', async () => {
  const cwd = scratch();
  const server = await startProvider(() => ({ status: 400, text: 'max_tokens is too large' }));
  onTestFinished(() => server.close());
  const outcome = await ramify(cwd, ['chain', '--model', 'compatible:m', '--base-url', server.url]);
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining('max_tokens is too large') });
  expect(readdirSync(cwd)).toEqual([]);
});
