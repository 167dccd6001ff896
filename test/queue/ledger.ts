import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { readStore } from '../../src/store/reader.ts';

/** What the provider and the evaluator really did for one store, against which the store is checked. */
export class Ledger {
  /** The text of each reply that was sent whole, by the version that it named. */
  readonly replies = new Map<string, string>();
  /** Requests that a provider may bill, answered or not, and their price. */
  readonly bill = { calls: 0, cost: 0 };
  recorded = { replies: 0, scores: 0 };
  readonly #out: string;
  readonly #evaluatorLog: string;
  #earlier: string[] = [];

  constructor(out: string, evaluatorLog: string) {
    this.#out = out;
    this.#evaluatorLog = evaluatorLog;
  }

  check(caps: { calls: number; cost: number }): void {
    const bill = { ...this.bill };
    const database = new DatabaseSync(join(this.#out, 'run.sqlite'));
    const health = database.prepare('PRAGMA integrity_check').get().integrity_check;
    const rows = database.prepare(`SELECT * FROM events WHERE type IN ('call', 'evaluation') ORDER BY seq`).all();
    database.close();
    assert.equal(health, 'ok', 'the store is damaged');
    const { runs, unanswered = { calls: 0, cost: 0 } } = readStore(this.#out);

    const texts = rows.map((row) => JSON.stringify(row));
    assert.deepEqual(texts.slice(0, this.#earlier.length), this.#earlier, 'a recorded reply or score was lost');
    this.#earlier = texts;
    const events = rows.map((row) => ({ ...row, body: JSON.parse(row.body), detail: JSON.parse(row.detail) }));
    const once = (keys: unknown[], what: string): void =>
      assert.equal(new Set(keys).size, keys.length, `${what} twice`);
    once(
      events.map(({ run, key, body }) => `${run} ${key} ${body?.attempt}`),
      'a request was paid for',
    );

    const calls = events.filter(({ type }) => type === 'call');
    once(
      calls.map(({ body }) => body.version),
      'a reply counts',
    );
    for (const { body, detail } of calls) assert.equal(detail.reply, this.replies.get(body.version));

    const log = existsSync(this.#evaluatorLog) ? readFileSync(this.#evaluatorLog, 'utf8') : '';
    const evaluated = new Set(log.split('\n'));
    const scores = events.filter(({ type }) => type === 'evaluation').map(({ detail }) => detail);
    for (const { ok, reason, metrics, score } of scores) {
      assert.ok(ok, `a fault was recorded as a candidate's failure: ${reason}`);
      assert.ok(evaluated.has(`${metrics.mark} ${metrics.value} ${score}`), 'a score is not one that was given');
    }
    once(
      scores.map(({ metrics }) => metrics.mark),
      'a score counts',
    );
    const children = runs.flatMap(({ candidates }) => candidates.slice(1));
    once(
      children.map(({ program }) => program.text),
      'a reply made a candidate',
    );
    for (const { program, evaluation } of children)
      if (evaluation) assert.equal(program.text.trim(), `value = ${evaluation.metrics?.value}`, 'scores were mixed up');

    const known = runs.flatMap((run) => run.calls);
    const charged = known.reduce((sum, { cost }) => sum + (cost ?? 0), unanswered.cost);
    assert.ok(bill.calls <= caps.calls, `${bill.calls} calls were made under a cap of ${caps.calls}`);
    assert.ok(bill.cost <= caps.cost, `$${bill.cost} was spent under a cap of $${caps.cost}`);
    assert.ok(bill.calls <= known.length + unanswered.calls, 'a call was made that the store does not count');
    assert.ok(bill.cost <= charged + 1e-9, 'money was spent that the store does not count');
    this.recorded = { replies: calls.length, scores: scores.length };
  }

  /** Of a run that has stopped in order: every recorded reply with a program has become a candidate. */
  checkAllIsUsed(): void {
    const { runs } = readStore(this.#out);
    const made = new Set(runs.flatMap(({ candidates }) => candidates.map(({ program }) => program.text.trim())));
    for (const { calls, candidates, isChain } of runs) {
      for (const { version } of calls) {
        const program = /value = \d+/.exec(this.replies.get(version)!)?.[0];
        assert.ok(!program || made.has(program), `${version} was paid for and not used`);
      }
      assert.ok(isChain || candidates.every(({ evaluation }) => evaluation), 'a candidate was left without a score');
    }
  }
}
