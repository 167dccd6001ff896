import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readOpenEvolve, readPrintedScore, readShinka } from '../../../src/problem/code/contracts.ts';
import { ECHO, open } from './support.ts';

describe("OpenEvolve's contract", () => {
  test('gives a score or a failure for each kind of result', async () => {
    const run = await open({ 'evaluator.py': ECHO }, { featureDimensions: ['length'] });
    const cases = {
      '{"combined_score": -2.5, "other": 9}': { score: -2.5, metrics: { other: 9 } },
      '{"a": 1, "b": 2, "length": 90, "flag": True, "note": "x", "gap": float("nan")}': { score: 1.5 },
      '{"combined_score": 0.0, "error": 0.25}': { score: 0, metrics: { error: 0.25 } },
      '{"combined_score": 0.0, "error": None}': { score: 0 },
      '{"combined_score": 0.5, "error": "one trial failed"}': { score: 0.5 },
      '{"combined_score": 0.0, "error": "overlap"}': { kind: 'incorrect', reason: 'overlap' },
      '{"validity": 0.0, "seconds": 3, "error": "bad shape"}': { kind: 'incorrect' },
      '{"combined_score": 0.0, "error": "Timeout"}': { kind: 'timeout' },
      '{"combined_score": float("nan")}': { kind: 'non-finite', metrics: { combined_score: 'NaN' } },
      '{"combined_score": float("-inf")}': { kind: 'non-finite' },
      '{"combined_score": None, "a": 1}': { kind: 'no-score' },
      '{}': { kind: 'no-score' },
      None: { kind: 'no-score' },
      '1 / 0': { kind: 'crash', reason: expect.stringContaining('ZeroDivisionError') },
      'exit(0)': { kind: 'no-score' },
      '__import__("os").abort()': { kind: 'crash', reason: expect.stringContaining('SIGABRT') },
      'Result({"combined_score": 1}, {"log": b"bytes"})': { score: 1, artifacts: { log: 'bytes' } },
      'Result({"combined_score": 0}, {"error": "no solver"})': { kind: 'incorrect', reason: 'no solver' },
    };
    for (const [result, expected] of Object.entries(cases)) {
      const program = `from openevolve.evaluation_result import EvaluationResult as Result\nresult = ${result}`;
      expect(await run(program), result).toMatchObject(expected);
    }
  });

  test('runs each stage of a cascade whose threshold is met', async () => {
    const evaluator = `def evaluate(path): return {"combined_score": -1}
def evaluate_stage1(path): return {"combined_score": float(open(path).read()), "stage": 1, "first": 1}
def evaluate_stage2(path): return {"stage": 2 / (float(open(path).read()) != 0.7)}
def evaluate_stage3(path): return {"combined_score": 9, "stage": 3}`;
    const run = await open({ 'evaluator.py': evaluator });
    expect(await run('0.4')).toMatchObject({ score: 0.4, metrics: { stage: 1 } });
    expect(await run('0.5')).toMatchObject({ score: 0.5, metrics: { stage: 2, first: 1 } });
    expect(await run('0.7')).toMatchObject({ kind: 'crash' });
    expect(await run('0.75')).toMatchObject({ score: 9, metrics: { stage: 3 } });
    const direct = await open({ 'evaluator.py': evaluator }, { cascade: false });
    expect(await direct('1')).toMatchObject({ score: -1 });
  });

  test('lets an evaluator use pools and subprocesses, and a candidate have several files', async () => {
    const evaluator = `import multiprocessing, subprocess, sys
def double(n): return 2 * n
def evaluate(path):
    import helper
    total = int(subprocess.check_output([sys.executable, path])) + helper.n
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            total += sum(pool.map(double, [1, 2]))
    return {"combined_score": total}`;
    const run = await open({ 'evaluator.py': evaluator, 'helper.py': 'n = 0' });
    expect(await run({ 'main.py': 'import helper\nprint(helper.n)', 'helper.py': 'n = 100' })).toMatchObject({
      score: 212,
    });
    await expect(run({ '../main.py': '' })).rejects.toThrow('not a relative path');
  });

  test("a candidate's files stand in for the task's, however they are imported", async () => {
    const evaluator = `import os, runpy, sys
sys.path.insert(0, os.path.dirname(__file__))
import helper
from pkg import util
def evaluate(path): return {"combined_score": helper.n + util.n + runpy.run_path(path)["n"]}`;
    const task = { 'helper.py': 'n = 0', 'pkg/__init__.py': '', 'pkg/util.py': 'n = 0' };
    const run = await open({ 'evaluator.py': evaluator, ...task });
    for (const n of [1, 2])
      expect(await run({ 'main.py': `n = ${n}`, 'helper.py': `n = ${n}0`, 'pkg/util.py': `n = ${n}00` })).toMatchObject(
        {
          score: 111 * n,
        },
      );
  });

  test('one file is not mistaken for the start, and finds its neighbours', async () => {
    const evaluator = `import importlib, os, subprocess, sys
import program as start
async def evaluate(path):
    sys.path.append(os.path.dirname(path))
    child = importlib.import_module(os.path.basename(path)[:-3])
    subprocess.run([sys.executable, path], check=True)
    return {"combined_score": child.n - start.n}`;
    const run = await open({ 'evaluator.py': evaluator, 'program.py': 'n = 1', 'helper.py': 'n = 10', 'n.txt': '100' });
    const child = 'import helper, pathlib\nn = helper.n + int((pathlib.Path(__file__).parent / "n.txt").read_text())';
    expect(await run(child)).toMatchObject({ score: 109 });
    expect(await run('n = 3')).toMatchObject({ score: 2 });
  });

  test("an evaluator's results for a bad program do not pass for scores", async () => {
    const run = await open({
      'evaluator.py': `import traceback
def evaluate(path):
    try:
        loss = eval(open(path).read())
    except Exception:
        traceback.print_exc()
        return {"combined_score": 0.0}
    return {"valid": 0, "seconds": 8} if loss < 0 else {"combined_score": -loss}`,
    });
    expect(await Promise.all(['2', '0', '-1', '__import__("absent")'].map((text) => run(text)))).toMatchObject([
      { score: -2 },
      { score: 0 },
      { kind: 'no-score' },
      { kind: 'crash', reason: expect.stringContaining("No module named 'absent'") },
    ]);
  });

  test('says when the sandbox may be why a file is missing', async () => {
    const run = await open({ 'evaluator.py': ECHO, 'config.yaml': 'api_key: planted-123' });
    expect((await run('open("config.yaml")')).artifacts.sandbox).toMatch(/^config.yaml: kept out[^\n]*$/);
    expect((await run('open("../data.csv")')).artifacts.sandbox).toContain('nothing around it');
    expect((await run('open("misspelt.csv")')).artifacts.sandbox).toBeUndefined();
  });

  test('names the line of an evaluator that does not compile', async () => {
    const run = await open({ 'evaluator.py': 'def evaluate(path):\n    return (' });
    await expect(run('')).rejects.toThrow(/evaluator\.py.*line 2.*SyntaxError/s);
  });
});

test("ShinkaEvolve's contract gives the verdict, and never a private metric", async () => {
  const evaluator = `import argparse, sys
from shinka.core import run_shinka_eval
parser = argparse.ArgumentParser()
for flag in ("--program_path", "--results_dir", "--workers"): parser.add_argument(flag)
args = parser.parse_args()
metrics, correct, error = run_shinka_eval(args.program_path, args.results_dir, "solve", 2, run_workers=int(args.workers),
    validate_fn=lambda n: (not n < 0, "negative"),
    aggregate_metrics_fn=lambda runs: {"combined_score": sum(runs), "public": {"runs": len(runs)},
        "private": {"held": "un" + "seen"}, "text_feedback": "go on"})
print(metrics); print(metrics, file=sys.stderr)`;
  for (const workers of [1, 2]) {
    const run = await open({ 'evaluate.py': evaluator }, { args: { workers } });
    const results = await Promise.all(
      ['seed', '-seed', '1 / 0', 'float("nan")'].map((n) => run(`def solve(seed): return ${n}`)),
    );
    expect(results).toMatchObject([
      { score: 3, metrics: { runs: 2 }, artifacts: { text_feedback: 'go on' } },
      { kind: 'incorrect', reason: 'Validation failed: negative' },
      { kind: 'crash', artifacts: { traceback: expect.stringContaining('program.py", line 1') } },
      { kind: 'non-finite' },
    ]);
    expect(JSON.stringify(results)).not.toContain('unseen');
  }
});

test("a command runs among the task's files and the candidate's", async () => {
  const task = { 'lib/n.txt': '1', 'base.txt': '10', 'main.sh': '' };
  const run = await open(task, { command: 'sh "$RAMIFY_PROGRAM"', main: 'main.sh' });
  const main = 'echo working; echo "{\\"score\\": $(($(cat lib/n.txt) + $(cat base.txt))), \\"size\\": 2}"';
  expect(await run({ 'main.sh': main, 'lib/n.txt': '5' })).toMatchObject({ score: 15, metrics: { size: 2 } });
  expect(await run(main)).toMatchObject({ score: 11 });
  expect(await run('echo note > /dev/stderr && echo 2 > /dev/stdout')).toMatchObject({ score: 2 });
  expect(await run('echo 1; echo broken >&2; exit 3')).toMatchObject({
    kind: 'crash',
    artifacts: { output: '1\nbroken' },
  });
});

test.each([
  ['log\r\n{\r\n  "score": 2,\r\n  "metrics": {\r\n    "a": 1\r\n  }\r\n}\r\n', { score: 2, metrics: { a: 1 } }],
  ['{"score": 99}\n{"combined_score": 1}', { score: 1 }],
  ['-1e-3\n', { score: -0.001 }],
  ['{"score": NaN}', { kind: 'non-finite' }],
  ['{"score": "high"}', { kind: 'no-score' }],
  ['{"score": 5, "correct": false}', { kind: 'incorrect' }],
  ['{"error": "too heavy"}', { kind: 'incorrect', reason: 'too heavy' }],
  ['{"score": 99}\ndone', { kind: 'no-score' }],
  ['', { kind: 'no-score' }],
])('the output %j is read', (stdout, expected) => {
  expect(readPrintedScore(stdout)).toMatchObject(expected);
});

test('any result gives a finite score or a failure', () => {
  const key = fc.constantFrom(
    'score',
    'combined_score',
    'error',
    'metrics',
    'artifacts',
    'public',
    'correct',
    'toString',
  );
  fc.assert(
    fc.property(fc.dictionary(key, fc.anything({ key, maxDepth: 2 })), (value) => {
      const text = JSON.stringify(value);
      for (const evaluation of [
        readPrintedScore(text),
        readOpenEvolve({ 'stages.json': `[{"metrics": ${text}}]` }, { featureDimensions: [], hasCombinedScore: false }),
        readShinka({ 'metrics.json': text, 'correct.json': text }),
      ])
        expect(evaluation.ok ? Number.isFinite(evaluation.score) : evaluation.reason !== '').toBe(true);
    }),
  );
});

test('a JavaScript candidate is contained, and the next one is scored', async () => {
  const task = {
    'evaluator.js': `import data from './data.json';\nexport async function evaluate({ f }) { return { score: await f(data.n), n: data.n }; }`,
    'data.json': '{"n": 3}',
  };
  const run = await open(task, { main: 'program.js', limits: { timeout: 1.5, memory: 32, output: 0.1 } });
  const cases = {
    'console.log("started"); for (;;);': { kind: 'timeout', artifacts: { output: expect.stringContaining('started') } },
    'const all = []; for (;;) all.push(new Uint8Array(1e6));': { kind: 'memory' },
    'for (;;) console.log("x".repeat(1000));': { kind: 'output-limit' },
    'return f(n) + 1;': { kind: 'crash', reason: expect.stringContaining('stack overflow') },
    'return import("node:fs");': { kind: 'crash', reason: expect.stringContaining('Cannot import node:fs') },
    'return [typeof process, typeof require, typeof fetch].filter((t) => t !== "undefined").length;': { score: 0 },
    'return new Promise(() => {});': { kind: 'no-score' },
    'return 0 / 0;': { kind: 'non-finite' },
    'return (globalThis.left = 1);': { score: 1 },
    '(': { kind: 'crash', reason: expect.stringContaining('SyntaxError') },
  };
  for (const [body, expected] of Object.entries(cases)) {
    expect(await run(`export function f(n) { ${body} }`), body).toMatchObject(expected);
    expect(await run('export const f = (n) => n + (globalThis.left ?? 0);')).toMatchObject({
      score: 3,
      metrics: { n: 3 },
    });
  }
  const several = { 'src/main.js': 'export { f } from "./f.js";', 'src/f.js': 'export const f = () => 7;' };
  expect(await run(several)).toMatchObject({ score: 7 });
  await expect(run('for (;;);', AbortSignal.timeout(50))).rejects.toMatchObject({ name: 'TimeoutError' });
});

test("a JavaScript evaluator imports a candidate's several files, but the start of one", async () => {
  const evaluator = 'import { n } from "./part.js";\nexport const evaluate = () => n;';
  const run = await open({ 'evaluator.js': evaluator, 'part.js': 'export const n = 1;' });
  const part = { 'part.js': 'export const n = 2;' };
  expect([await run({ 'main.js': '', ...part }), await run(part)]).toMatchObject([{ score: 2 }, { score: 1 }]);
});
