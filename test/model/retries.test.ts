import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { retryAfter } from '../../src/model/hosted/diagnose.ts';
import { open, openServed, serve } from './support.ts';

const price: [number, number] = [0, 1000];
const WORST = 1.024;

/** Scales the jitter down so that backing off takes no time. */
function skipBackoff() {
  const random = vi.spyOn(Math, 'random').mockReturnValue(-1);
  onTestFinished(() => random.mockRestore());
}

describe('a failed try', () => {
  it.each([
    ['a 429', { status: 429 }, 0],
    ['a 500', { status: 500 }, 0],
    ["Anthropic's 529", { status: 529 }, 0],
    ["a gateway's timeout", { status: 504, body: '<html>Timeout</html>' }, 1],
    ['a dropped connection', { drop: true }, 1],
    ['a body that is cut off', { drop: 'body' }, 1],
    ['half of a JSON body', { body: '{"choices":[' }, 1],
    ['an error under status 200', { body: { choices: [{ error: { code: 502, message: 'Upstream' } }] } }, 1],
    ['a server that hangs', { delay: 60_000 }, 1],
  ] as const)('is repeated after %s, and charged only if it may be billed', async (_name, failure, billed) => {
    skipBackoff();
    const callTimeout = 'delay' in failure ? 0.5 : undefined;
    const { ask, spent, notices } = await openServed((_p, _r, index) => (index ? 'four' : failure), {
      price,
      callTimeout,
    });
    expect((await ask()).text).toBe('four');
    expect(spent).toEqual({ calls: 1 + billed, cost: expect.closeTo(0.001 + billed * WORST) });
    expect(notices).toEqual([expect.stringMatching(/^compatible:m: .* Trying again/)]);
  });

  it('is given up in the end', async () => {
    skipBackoff();
    const { ask, requests } = await openServed(() => ({ status: 503, text: 'Overloaded' }));
    await expect(ask()).rejects.toMatchObject({
      fault: 'unavailable',
      message: expect.stringMatching(/Overloaded.*9 tries/),
    });
    expect(requests).toHaveLength(9);
  });

  it('is not given up for a rate limit while other calls get through', async () => {
    skipBackoff();
    const { ask } = await openServed((prompt, _r, index) =>
      prompt === 'unlucky' && index < 60 ? { status: 429 } : 'ok',
    );
    const unlucky = ask('unlucky');
    for (let call = 0; call < 60; call++) await ask();
    expect((await unlucky).text).toBe('ok');
  });

  it('ends the run soon if the server was never there', async () => {
    const { ask, server, spent, notices } = await openServed(() => '', { price });
    await server.close();
    await expect(ask()).rejects.toMatchObject({ fault: 'unavailable', message: expect.stringContaining(server.url) });
    expect(notices).toHaveLength(1);
    expect(spent).toEqual({ calls: 0, cost: 0 });
  });

  it("ends the run at once if the server speaks another provider's format", async () => {
    const { ask } = await openServed(() => 'ok', { model: 'anthropic:claude-haiku-4-5' });
    await expect(ask()).rejects.toMatchObject({ fault: 'rejected', message: expect.stringContaining('format') });
  });
});

describe('Retry-After', () => {
  it.each([
    [{ 'retry-after': '120' }, '', 120_000],
    [{ 'retry-after': '1', 'retry-after-ms': '250' }, '', 250],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:30 GMT', date: 'Wed, 21 Oct 2015 07:28:00 GMT' }, '', 30_000],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:30 GMT' }, '', 0],
    [{}, '{"retryDelay": "37.5s"}', 37_500],
    [{ 'retry-after': 'soon' }, '', undefined],
  ])('is read from %j %s', (headers, body, wait) => expect(retryAfter(headers, body)).toBe(wait));

  it('pauses its endpoint and no other, until the run is stopped', async () => {
    const limited = await serve(() => ({ status: 429, headers: { 'retry-after': '120' } }));
    const other = await serve(() => 'ok');
    const models = [limited, other].map(({ url }) => ({ model: 'compatible:m', baseUrl: url }));
    const { ask, run, notices } = await open(models, { concurrency: 1 });
    const paused = Promise.allSettled([ask(), ask()]);
    expect((await ask('other', {}, 1)).text).toBe('ok');
    expect(notices).toEqual([expect.stringContaining('Trying again in 120 s')]);
    const reason = new Error('Time is up.');
    run.abort(reason);
    expect(await paused).toEqual(Array(2).fill({ status: 'rejected', reason }));
    expect(limited.requests).toHaveLength(1);
  });

  it('is not sat out if it is a matter of hours', async () => {
    const { ask } = await openServed(() => ({ status: 429, headers: { 'retry-after': '7200' } }));
    await expect(ask()).rejects.toThrow('120 minutes');
  });
});

describe('the queue', () => {
  it('serves all models in order of arrival, within the concurrency', async () => {
    const started: string[] = [];
    let inFlight = 0;
    let peak = 0;
    const model = async ({ text }: { text: string }) => {
      started.push(text);
      peak = Math.max(peak, ++inFlight);
      await sleep(0);
      inFlight--;
      return text;
    };
    const { ask } = await open([{ model: 'custom:a' }, { model: 'custom:b' }], {
      concurrency: 3,
      custom: { a: model, b: model },
    });
    const texts = Array.from({ length: 200 }, (_, index) => String(index));
    await Promise.all(texts.map((text, index) => ask(text, {}, index % 5 ? 0 : 1)));
    expect(started).toEqual(texts);
    expect(peak).toBe(3);
  });

  it('spaces requests by requestsPerMinute', async () => {
    const echo = vi.fn(async () => 'ok');
    const { ask } = await open([{ model: 'custom:echo', requestsPerMinute: 6 }], { custom: { echo } });
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const calls = Promise.all([ask(), ask(), ask()]);
    await vi.advanceTimersByTimeAsync(19_000);
    expect(echo).toHaveBeenCalledTimes(2);
    await vi.advanceTimersByTimeAsync(1000);
    expect(await calls).toHaveLength(3);
  });

  it('keeps a reply in flight when another call fails for good', async () => {
    const { ask } = await openServed((prompt) => (prompt === 'slow' ? { text: 'paid', delay: 50 } : { status: 402 }));
    expect(await Promise.allSettled([ask('slow'), ask()])).toMatchObject([
      { value: { text: 'paid' } },
      { reason: { fault: 'no-quota' } },
    ]);
  });
});
