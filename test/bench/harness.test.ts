import { describe, expect, test } from 'vitest';
import { measure } from '../../bench/peers/measure.ts';
import { tableOf } from '../../bench/peers/table.ts';

describe.runIf(process.platform === 'linux')('measuring a command', () => {
  test('counts the time and memory of an orphan that outlives it', async () => {
    const script = [
      'import os, time',
      'if os.fork(): os._exit(0)',
      'held = b"x" * 80 * 2**20',
      'while time.process_time() < 0.3: pass',
    ];
    const { cpu, megabytes } = await measure(['python3', '-c', script.join('\n')]);
    expect(cpu).toBeGreaterThanOrEqual(0.3);
    expect(megabytes).toBeGreaterThan(80);
  });

  test('counts nothing of the launcher', async () => {
    expect((await measure(['true'])).cpu).toBeLessThan(0.03);
  });

  test('gives no figure for one that failed', async () => {
    await expect(measure(['sh', '-c', 'echo broken >&2; exit 3'])).rejects.toThrow(/ended with 3:\nbroken/);
  });
});

test("a ratio above 1 is in ramify's favour, whichever way the figure runs", () => {
  const table = tableOf([
    { job: 'CPU', unit: 'ms', ours: [1, 2, 4], against: 'A', theirs: [8, 8, 8], target: 5 },
    { job: 'Rate', unit: '/s', ours: [62], against: 'B', theirs: [64], isMoreBetter: true, target: 0.95 },
  ]);
  expect(table.split('\n').slice(2)).toEqual([
    '| CPU | 2 ms (1 to 4) | A | 8 ms (8 to 8) | 4x (2 to 8) | 5x: **missed** |',
    '| Rate | 62 /s | B | 64 /s | 0.969x | 0.95x: met |',
  ]);
});
