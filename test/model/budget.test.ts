import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { Stopped } from '../../src/common/errors.ts';
import { Budget } from '../../src/model/budget.ts';
import { open, openServed } from './support.ts';

const { signal } = new AbortController();
/** A dollar for 1000 output tokens, so that the worst case is $1. */
const dollarACall = { price: [0, 1000] as [number, number], maxTokens: 1000 };
const burst = async (ask: () => Promise<unknown>, count: number) => {
  const outcomes = await Promise.allSettled(Array.from({ length: count }, () => ask()));
  return outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
};

it('never records more than the caps, and stops only when a try cannot fit', async () => {
  const tries = fc.array(fc.record({ worst: fc.nat(10), share: fc.nat(4) }), { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), tries, fc.nat(20), fc.nat(50), async (order, all, maxCalls, maxCost) => {
      const spent = { calls: 0, cost: 0 };
      const budget = new Budget({ maxCalls, maxCost }, spent, (change) => {
        spent.calls += change.calls;
        spent.cost += change.cost;
        expect(spent.calls).toBeLessThanOrEqual(maxCalls);
        expect(spent.cost).toBeLessThanOrEqual(maxCost);
      });
      const outcomes = await order.waitFor(
        Promise.allSettled(
          all.map(async ({ worst, share }) => {
            const settle = await budget.reserve(worst, signal);
            await order.schedule(Promise.resolve());
            settle({ calls: Math.sign(share), cost: (worst * share) / 4 });
          }),
        ),
      );
      for (const [index, outcome] of outcomes.entries()) {
        if (outcome.status === 'fulfilled') continue;
        expect(outcome.reason).toBeInstanceOf(Stopped);
        expect(spent.calls === maxCalls || spent.cost + (all[index]?.worst ?? 0) > maxCost).toBe(true);
      }
    }),
  );
});

it('counts what an earlier part of the run spent', async () => {
  const budget = new Budget({ maxCost: 5 }, { calls: 9, cost: 4.5 }, vi.fn());
  await expect(budget.reserve(1, signal)).rejects.toThrow(/cap of \$5.*\$4.50 is spent.*--max-cost/);
});

it('sends exactly as many calls as the cap allows', async () => {
  const { ask, requests } = await openServed(() => 'ok', {}, { caps: { maxCalls: 7 }, concurrency: 20 });
  expect(await burst(ask, 30)).toEqual(
    Array(23).fill(expect.objectContaining({ name: 'Stopped', message: expect.stringContaining('--max-calls') })),
  );
  expect(requests).toHaveLength(7);
});

it('uses the room that cheap replies leave under the default cap', async () => {
  const { ask, spent } = await openServed(() => 'four'.repeat(250), dollarACall, { concurrency: 50 });
  expect(await burst(ask, 50)).toHaveLength(33);
  expect(spent).toEqual({ calls: 17, cost: 4.25 });
});

it('charges the worst case for a reply with no usage', async () => {
  const body = { choices: [{ message: { content: 'ok' } }] };
  const { ask, requests, notices } = await openServed(() => ({ body }), dollarACall);
  await burst(ask, 20);
  expect(requests).toHaveLength(5);
  expect(notices).toEqual([expect.stringContaining('worst case')]);
});

it('reserves more once a server has passed the token limit', async () => {
  const { ask, spent } = await openServed(() => 'four'.repeat(2000), dollarACall, { concurrency: 1 });
  await burst(ask, 5);
  expect(spent.cost).toBe(4);
});

it('records a call before it is sent, and keeps the charge if it is aborted', async () => {
  const reason = new Stopped('Time is up.');
  const { ask, spent, run } = await openServed(
    () => {
      expect(spent).toEqual({ calls: 1, cost: 1 });
      run.abort(reason);
      return { delay: 60_000 };
    },
    dollarACall,
    { caps: { maxCost: 1.5 } },
  );
  expect(await burst(ask, 9)).toEqual(Array(9).fill(reason));
  expect(spent).toEqual({ calls: 1, cost: 1 });
});

it("completes and prices the reply of a user's function", async () => {
  const mine = async () => ({ text: 'ok', tokens: { input: 5, output: 500 } });
  const { ask } = await open([{ model: 'custom:mine', ...dollarACall }], { custom: { mine } });
  expect(await ask()).toMatchObject({ text: 'ok', finish: 'stop', version: 'mine', cost: 0.5 });
});

it("is not undone by a user's function that reports no number or never returns", async () => {
  const custom = {
    nan: async () => ({ text: '', cost: Number.NaN }),
    hung: () => new Promise<string>(() => setImmediate(() => run.abort('stop'))),
  };
  const { ask, run } = await open([{ model: 'custom:nan' }, { model: 'custom:hung' }], { custom });
  await expect(ask()).rejects.toThrow('NaN dollars');
  await expect(ask('', {}, 1)).rejects.toBe('stop');
});
