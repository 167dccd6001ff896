import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { baselineOf } from '../../src/analysis/baseline.ts';
import { Distances } from '../../src/analysis/distance.ts';
import { measure } from '../../src/analysis/measures.ts';
import { traceOf, uniqueCurve } from '../../src/analysis/trace.ts';
import { usageOf } from '../../src/analysis/usage.ts';
import { candidateOf, chainOf, gridworld, letters, programOf, subtreeChain } from './lineages.ts';

const measureChain = (texts) => measure(chainOf(texts), letters);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function distance(one, other) {
  let row = [...Array(other.length + 1).keys()];
  for (const [index, letter] of [...one].entries()) {
    const next = [index + 1];
    for (let at = 0; at < other.length; at++) {
      next.push(Math.min(next[at] + 1, row[at + 1] + 1, row[at] + Number(letter !== other[at])));
    }
    row = next;
  }
  return row.at(-1) / Math.max(1, one.length, other.length);
}

test('a small chain has the values worked out on paper', () => {
  const measures = measureChain('aAabb');
  expect(measures).toMatchObject({
    steps: 4,
    uniquePrograms: 3,
    uniqueSkeletons: 2,
    meanStepDistance: 0.75,
    meanPairDistance: 0.8,
    graphs: {
      program: { nodes: 3, edges: 4, cycles: { count: 2, byLength: { 1: 1, 2: 1 }, exact: true } },
      skeleton: { nodes: 2, edges: 3, cycles: { count: 2, byLength: { 1: 2 } } },
    },
    novelty: {
      program: { revisitRate: 0.5, unchangedRate: 0.25, undoRate: 0.25, lastNewStep: 3, attractor: null },
      skeleton: { revisitRate: 0.75, unchangedRate: 0.75, undoRate: 0 },
    },
  });
  expect(measures.graphs.program.successorEntropy).toBeCloseTo(1 / 3, 12);
  expect(measures.graphs.program.degreeEntropy).toBeCloseTo((0.75 * Math.log2(8 / 3) + 0.5) / 3, 12);
  expect(measures.sampled).toBeUndefined();
});

test.each([
  ['no candidates', '', 0],
  ['only a start', 'a', 1],
])('%s gives zeros that survive JSON', (_, texts, unique) => {
  const measures = measureChain(texts);
  expect(JSON.parse(JSON.stringify(measures))).toEqual(measures);
  expect(measures).toMatchObject({ steps: 0, uniquePrograms: unique, meanStepDistance: 0, meanPairDistance: 0 });
});

test('edges run from the first parent, with several roots and gaps in the ids', () => {
  const candidates = [
    candidateOf(0, [], 'aa'),
    candidateOf(4, [0], 'ab'),
    candidateOf(5, [], 'cc'),
    candidateOf(7, [5, 0], 'ab'),
    candidateOf(9, [8], 'zz'),
  ];
  const measures = measure({ candidates, isChain: false }, letters);
  expect(measures).toMatchObject({ steps: 3, meanStepDistance: 0.75, graphs: { program: { nodes: 4, edges: 2 } } });
  expect(uniqueCurve(traceOf(candidates, 'program'))).toEqual([2, 3, 3, 4]);
});

test('a list that its owner has changed is measured as it is now', () => {
  const { candidates } = chainOf(['a', 'b', 'c']);
  const run = { candidates: candidates.slice(0, 2), isChain: true };
  expect(measure(run, letters).uniquePrograms).toBe(2);
  run.candidates.push(candidates[2]);
  expect(measure(run, letters).uniquePrograms).toBe(3);
  run.candidates[2] = { ...candidates[2], program: candidates[0].program };
  expect(measure(run, letters).uniquePrograms).toBe(2);
});

test('very long programs are told apart', () => {
  const candidates = chainOf(['a', 'b', 'a'].map((end) => 'x'.repeat(20_000) + end)).candidates;
  expect(traceOf(candidates, 'program').states).toEqual([0, 1, 0]);
});

describe('distances', () => {
  test('agree with the textbook algorithm across word boundaries', () => {
    const text = fc.string({ unit: fc.constantFrom(...'abc'), maxLength: 100, size: 'max' });
    fc.assert(
      fc.property(fc.array(text, { minLength: 1, maxLength: 6 }), (distinct) => {
        const texts = [...distinct, distinct[0]];
        const measures = measureChain(texts);
        const pairs = texts.flatMap((one, index) => texts.slice(0, index).map((other) => distance(one, other)));
        expect(measures.meanPairDistance).toBeCloseTo(mean(pairs), 12);
        expect(measures.meanStepDistance).toBeCloseTo(mean(texts.slice(1).map((t, i) => distance(texts[i], t))), 12);
        const { values } = new Distances(traceOf(chainOf(texts).candidates, 'program'), letters).matrix();
        expect(values).toEqual(new Float32Array(texts.flatMap((one) => texts.map((other) => distance(one, other)))));
      }),
    );
  });

  test('of many large programs are sampled, marked and read only in part', () => {
    // Each claims 3,000 tokens. Neighbours are 1 apart, and half of all pairs are.
    const programs = Array.from({ length: 20_000 }, (_, id) => ({
      ...programOf(String(id)),
      text: 'ab'[id % 2],
      size: 3000,
    }));
    let read = 0;
    const tokens = ({ text }) => {
      read++;
      return [text];
    };
    const { meanStepDistance, meanPairDistance, sampled } = measure(chainOf(programs), { tokens });
    expect(meanStepDistance).toBe(1);
    expect(sampled.meanStepDistance.pairs).toBeGreaterThan(100);
    expect(Math.abs(meanPairDistance - 0.5)).toBeLessThan(3 * sampled.meanPairDistance.standardError);
    expect(sampled.meanPairDistance.standardError).toBeLessThan(0.05);
    expect(read).toBeLessThan(1500);
  });

  test('a thinned matrix still shows a 2-cycle', () => {
    const matrix = new Distances(traceOf(chainOf('ab'.repeat(500)).candidates, 'program'), letters).matrix();
    expect(matrix.stride).toBe(3);
    expect([...matrix.values.slice(0, 4)]).toEqual([0, 1, 0, 1]);
  });
});

describe('attractors', () => {
  test.each([
    ['a fixed point', 'a'.repeat(21), { kind: 'fixed-point', period: 1, enteredAt: 0, leftAt: null, share: 1 }],
    ['a late 3-cycle', `vwxyz${'abc'.repeat(12)}`, { period: 3, states: [5, 6, 7], enteredAt: 5, share: 0.9 }],
    ['a 2-cycle that is passed early', `abuvwxyz${'ab'.repeat(20)}`, { period: 2, enteredAt: 8, leftAt: null }],
    ['a noisy 2-cycle', 'xyzababcbabbababdeabababfababaababg', { period: 2, enteredAt: 3, leftAt: null }],
    ['a noisy fixed point', 'xaaabaaaacaaaadaaaa', { period: 1, enteredAt: 1 }],
    ['a cycle that is left', `${'ab'.repeat(10)}cdefghijkl`, { period: 2, enteredAt: 0, leftAt: 20 }],
  ])('%s is found', (_, texts, attractor) => {
    expect(measureChain(texts).novelty.program.attractor).toMatchObject(attractor);
  });

  test('one shape can hold a chain whose programs keep changing', () => {
    const texts = Array.from({ length: 30 }, (_, step) => 'A'.repeat(step).padEnd(30, 'a'));
    const { program, skeleton } = measureChain(texts).novelty;
    expect([program.attractor, skeleton.attractor.kind]).toEqual([null, 'fixed-point']);
  });

  test('only chains have one', () => {
    expect(measure({ ...chainOf('a'.repeat(30)), isChain: false }, letters).novelty.program.attractor).toBeNull();
  });

  test.each([20, 40])('subtree chains of %i steps have none', (steps) => {
    for (let seed = 0; seed < 100; seed++) {
      const { program, skeleton } = measure(chainOf(subtreeChain('small', steps, seed)), gridworld).novelty;
      expect([program.attractor, skeleton.attractor]).toEqual([null, null]);
    }
  });
});

test('a baseline has the mean and the central 95% of its chains', () => {
  const chains = ['aaa', ...Array(38).fill('aAA'), 'abc'].map((texts) => [...texts].map(programOf));
  expect(baselineOf(chains)).toMatchObject({
    chains: 40,
    programs: { mean: [1, 79 / 40, 2], low: [1, 2, 2], high: [1, 2, 2] },
    skeletons: { high: [1, 1, 1] },
  });
});

test('usage adds up by operator, model and failure, and an unknown price is not zero', () => {
  const call = (operator, model, cost) => ({ operator, model, cost, seconds: 1, tokens: { input: 10, output: 2 } });
  const run = {
    calls: [call('mutate', 'a', 0.25), call('mutate', 'b', null), call('cross', 'a', 0.5)],
    rejections: [{ operator: 'mutate', model: 'b', kind: 'syntax' }],
    candidates: [{ operator: 'cross', evaluation: { ok: false, kind: 'timeout' } }],
    fallbacks: [],
  };
  expect(usageOf(run)).toMatchObject({
    calls: 3,
    tokens: { input: 30, output: 6 },
    cost: null,
    byModel: { a: { calls: 2, cost: 0.75, rejected: 0 }, b: { cost: null, rejected: 1 } },
    byOperator: { cross: { cost: 0.5 } },
    failures: { syntax: 1, timeout: 1 },
  });
  const imported = { operator: 'diff', model: 'a', origin: { id: 'x', cost: 2 } };
  expect(usageOf({ ...run, calls: [], candidates: [imported] })).toMatchObject({
    cost: 2,
    byModel: { a: { cost: 2 } },
  });
});
