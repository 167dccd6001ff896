import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chain } from '../../../src/api/chain.ts';
import { view } from '../../../src/api/view.ts';
import { InputError } from '../../../src/common/errors.ts';
import { claimFolder } from '../../../src/store/folder.ts';
import { readRuns } from '../../../src/store/reader.ts';
import { Store } from '../../../src/store/store.ts';
import { scratch } from '../../support/scratch.ts';

const MARKUP = '</pre><img src="x" onerror="window.ran=1"><script>window.ran=1</script><b id="bold">&amp;</b>';
const FLAGS = ['background-networking', 'component-update', 'sync', 'quic'].map((name) => `--disable-${name}`);
const SOON = { timeout: 30_000 };

async function served(folder) {
  const viewing = await view(folder);
  onTestFinished(viewing.close);
  return viewing;
}

/** Writes a search's events by hand. */
function newStore(folder = join(scratch(), 'run')) {
  const store = new Store(claimFolder(folder, 'evolve').folder, 'create');
  const begin = (id, settings = {}, plan = {}) => {
    const language = { family: 'source', name: 'python' };
    store.append(id, 'header', 0, { id, command: 'evolve', isChain: false, seed: id + 1, language, settings, plan });
  };
  const add = (run, id, parents, text, score) => {
    const program = { text, skeleton: 'shape', size: 3 };
    store.append(run, 'candidate', id, { parents, operator: id === 0 ? 'start' : 'llm', program });
    store.append(run, 'score', id, typeof score === 'number' ? { ok: true, score } : score);
  };
  return { folder, store, begin, add };
}

/** Candidate `id` descends from `id / 2` and scores `id`. Every tenth crashes. */
function search(count, folder?) {
  const made = newStore(folder);
  made.begin(0);
  for (let id = 0; id < count; id++) {
    const score = id % 10 === 9 ? { ok: false, kind: 'crash', reason: `Crash ${id}` } : id;
    made.add(0, id, id > 0 ? [id >> 1] : [], `def f():\n    return ${id}\n`, score);
  }
  made.store.commit();
  return made;
}

describe('in a browser', () => {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = process.env.CHROMIUM_PATH ?? execFileSync('which', ['chromium']).toString().trim();
    browser = await chromium.launch({ executablePath, args: [...FLAGS, '--no-first-run'] });
  });
  afterAll(() => browser?.close());

  async function open(url) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
    onTestFinished(() => page.close());
    const errors = [];
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(url);
    const shows = (selector) => expect.poll(() => page.locator(selector).allTextContents(), SOON);
    return { page, errors, shows };
  }
  const tile = (name) => `.tiles div:has(dt:text-is("${name}")) dd`;

  test("follows a chain in progress, keeps the reader's place, and shows a reply's markup as text", async () => {
    const out = join(scratch(), 'run');
    const gate = new EventTarget();
    let calls = 0;
    const main = async () => {
      if (++calls === 5) {
        gate.dispatchEvent(new Event('waiting'));
        await once(gate, 'go');
      }
      return calls === 2 ? MARKUP : ['TURN_RIGHT', 'TURN_LEFT'][calls % 2];
    };
    const running = chain({ model: 'custom:main', start: 'MOVE_FORWARD', steps: 40, out }, { models: { main } });
    await Promise.race([once(gate, 'waiting'), running]);
    const { url, close } = await served(out);
    const { page, errors, shows } = await open(url);
    await shows(tile('Steps')).toEqual(['3']);
    await shows('h1 .badge').toEqual(['unfinished']);

    await page.locator('#graph svg a').nth(2).click();
    await shows('aside h2').toEqual([expect.stringContaining('#4')]);
    await shows('.diff del').toEqual(['TURN_LEFT']);
    await shows('.diff ins').toEqual(['TURN_RIGHT']);
    await page.locator('#candidates tr:has(.failed)').click();
    await shows('.call h4:text-is("Reply") + pre').toEqual([MARKUP, 'TURN_LEFT']);
    await shows('.call .reason b').toEqual([expect.stringContaining('Rejected')]);
    await shows('.call h4:text-is("Prompt") + pre').toContainEqual(expect.stringContaining('TURN_LEFT'));

    await page.locator('.call h4:text-is("Reply") + pre').first().selectText();
    await page.locator('aside').evaluate((panel) => panel.scrollTo(0, 100));
    const place = async () => [
      Math.round((await page.locator('#list').boundingBox()).y),
      await page.locator('aside').evaluate((panel) => panel.scrollTop),
      await page.evaluate('String(getSelection())'),
    ];
    const before = await place();
    expect(before).toEqual([expect.toSatisfy((y) => y < 800), 100, MARKUP]);
    gate.dispatchEvent(new Event('go'));
    await running;
    await shows(tile('Steps')).toEqual(['40']);
    await shows(tile('Calls')).toEqual(['41']);
    await shows(tile('Unique programs')).toEqual(['3']);
    await shows('#unique-programs').toEqual([expect.stringContaining('Subtree baseline')]);
    expect(await place()).toEqual([expect.closeTo(before[0], -0.5), 100, MARKUP]);
    expect(await page.locator('#bold, img').count()).toBe(0);
    expect(await page.evaluate('window.ran')).toBeUndefined();
    expect(errors).toEqual([]);

    await close();
    await shows('#offline').toEqual([expect.stringContaining('has stopped')]);
  });

  test("pages and orders a search, and opens a node's diff and evaluator output", async () => {
    const { folder, store, add } = search(60);
    store.append(0, 'evaluation', 7, null, { ok: true, score: 99, artifacts: { stderr: MARKUP } });
    add(0, 60, [58], 'def f():\n    return 60\n', { ok: true, score: 99, source: 7 });
    store.commit();
    onTestFinished(() => store.close());
    const { page, errors, shows } = await open((await served(folder)).url);
    const firstIds = '#candidates tr:nth-child(-n+2) td:first-child';
    await shows(tile('Best score')).toEqual(['99']);
    await shows('#score').toEqual([expect.stringContaining('Best score')]);
    await shows('.evaluation pre').toEqual([MARKUP]);
    await shows(firstIds).toEqual(['#60', '#58']);

    await page.locator('#graph a[href="?candidate=19"]').click();
    await shows('.diff del, .diff ins').toEqual(['-    return 9', '+    return 19']);
    await shows('aside .reason pre').toEqual(['Crash 19']);
    await page.click('nav a:text-is("Newest")');
    await shows(firstIds).toEqual(['#60', '#59']);
    await page.click('nav a:text-is("Next")');
    await shows(firstIds).toEqual(['#35', '#34']);

    // The best scores worse the second time, and a new candidate does not move the page.
    store.append(0, 'score', 60, { ok: true, score: 1 });
    add(0, 61, [60], 'pass', 2);
    const call = { request: 8, attempt: 0, tokens: { input: 30, output: 4 }, cost: 0.25 };
    store.append(0, 'call', 8, call, { prompt: { text: '' }, reply: '' });
    store.commit();
    await shows(tile('Best score')).toEqual(['58']);
    await shows(tile('Cost')).toEqual(['$0.25']);
    await shows('#spend').toEqual([expect.stringContaining('US dollars')]);
    await shows(firstIds).toEqual(['#35', '#34']);
    await page.click('nav a:text-is("Failed")');
    await shows('.range').toEqual(['1–6 of 6']);
    await page.goBack();
    await shows(firstIds).toEqual(['#35', '#34']);
    expect(errors).toEqual([]);
  });

  test("a study's cell opens its runs", async () => {
    const { folder, store, begin, add } = newStore();
    for (const id of [0, 1, 2, 3]) {
      begin(id, { instruction: MARKUP }, { cell: { index: id % 2, label: ['plain', MARKUP][id % 2], varied: {} } });
      if (id !== 2) add(id, 0, [], 'pass', 10 * id);
    }
    store.commit();
    store.close();
    const { page, errors, shows } = await open((await served(folder)).url);
    await shows('#cells td:nth-child(3)').toEqual(['0', '20 (10–30)']);
    await page.locator('#cells a').last().click();
    await shows('#runs a').toEqual(['Run 1', 'Run 3']);
    await page.locator('#runs a').last().click();
    await shows(tile('Best score')).toEqual(['30']);
    await shows('header nav a').toEqual(['run', MARKUP]);
    expect(errors).toEqual([]);
  });
});

describe('the server', () => {
  const textAt = async (url) => (await fetch(url)).text();

  test('answers only to its own names, under a strict policy, and leaves the run as it was', async () => {
    const { folder, store } = search(5);
    store.close();
    const before = readRuns(folder);
    const { url } = await served(folder);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    const ask = async (host) => (await once(get(url, { headers: { host } }), 'response'))[0].resume();
    for (const host of ['example.test', 'localhost.example.test']) expect((await ask(host)).statusCode).toBe(403);
    const { statusCode, headers } = await ask('localhost:9000');
    expect(statusCode).toBe(200);
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
    expect((await fetch(`${url}runs/7`)).status).toBe(404);
    expect(await textAt(`${url}?candidate=x&order=constructor&from=-1&show=1`)).toContain('1–5 of 5');
    expect(readRuns(folder)).toEqual(before);
  });

  test('names a port in use and a folder with no run', async () => {
    const { folder, store } = search(1);
    store.close();
    const port = Number(new URL((await served(folder)).url).port);
    await expect(view(folder, { port })).rejects.toThrow(`${port} is in use`);
    await expect(view(folder, { port: 70_000 })).rejects.toThrow(InputError);
    await expect(view(scratch())).rejects.toThrow('holds no run');
  });

  test('sends a small page for a large run, and follows a run that takes its place', async () => {
    const { folder, store } = search(20_000);
    store.close();
    const { url } = await served(folder);
    const page = await textAt(url);
    expect(page).toContain('1–25 of 20,000');
    expect(page.length).toBeLessThan(300_000);
    rmSync(folder, { recursive: true });
    expect(await textAt(url)).toContain('holds no run');
    search(3, folder).store.close();
    expect(await textAt(url)).toContain('1–3 of 3');
  });
});
