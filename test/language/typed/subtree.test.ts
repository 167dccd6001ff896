import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/common/random.ts';
import { treeGenerator } from '../../../src/language/typed/generate.ts';
import { rampedHalfAndHalf, subtreeCrossover, subtreeMutation } from '../../../src/language/typed/subtree.ts';
import { depthOf } from '../../../src/language/typed/tree.ts';
import { gridworld, languages, programOf } from './languages.ts';

const depthIn = (language, program) => depthOf(language.treeOf(program));

describe.each(languages)('%s', (_, language) => {
  const [draw, mutate, cross] = [rampedHalfAndHalf, subtreeMutation, subtreeCrossover].map((make) => make(language));
  const forSeeds = (check) =>
    fc.assert(
      fc.property(fc.integer(), (seed) => check(new Random(seed))),
      { numRuns: 40 },
    );
  const expectSound = (program) => {
    expect({ ...programOf(program.text, language) }).toEqual({ ...program });
    expect(depthIn(language, program)).toBeLessThanOrEqual(language.maxDepth);
    expect(program.size).toBeLessThanOrEqual(1000);
  };

  test('random programs and their mutants are well typed and within the limits', () => {
    forSeeds((random) => {
      let program = draw(random);
      expectSound(program);
      for (let step = 0; step < 20; step++) program = mutate(program, random);
      expectSound(program);
    });
  });

  test('crossover gives two new, sound children that share out the tokens of their parents', () => {
    let crossed = 0;
    const tokens = (programs) => programs.flatMap((program) => language.tokens(program)).sort();
    forSeeds((random) => {
      const parents = [draw(random), draw(random)];
      const children = cross(...parents, random);
      if (!children.ok) return;
      crossed++;
      for (const child of children.value) {
        expectSound(child);
        expect(parents.map(({ text }) => text)).not.toContain(child.text);
      }
      expect(tokens(children.value)).toEqual(tokens(parents));
    });
    expect(crossed).toBeGreaterThan(30);
  });
});

test('a crossing that can only give back the parents fails', () => {
  const crossing = subtreeCrossover(gridworld)(programOf('TURN_LEFT'), programOf('MOVE_FORWARD'), new Random(1));
  expect(crossing).toMatchObject({ ok: false, kind: 'constraint' });
});

test('a parent over the depth limit has no deeper child', () => {
  const parent = programOf(gridworld.starts.large);
  const [mutate, random] = [subtreeMutation(gridworld, 2), new Random(1)];
  for (let count = 0; count < 200; count++) expect(depthIn(gridworld, mutate(parent, random))).toBeLessThanOrEqual(4);
});

test('random programs come in every depth, and none is a bare leaf', () => {
  const [draw, random] = [rampedHalfAndHalf(gridworld), new Random(1)];
  const depths = Array.from({ length: 200 }, () => depthIn(gridworld, draw(random)));
  expect(new Set(depths)).toEqual(new Set([1, 2, 3, 4]));
});

test('random numbers vary within a narrow range', () => {
  const [generate, random] = [treeGenerator(languages[3][1].primitives), new Random(1)];
  const values = Array.from({ length: 100 }, () => generate('Amount', 0, random).value);
  expect(values.every((value) => value >= 1000.1 && value <= 1000.2)).toBe(true);
  expect(new Set(values).size).toBeGreaterThan(50);
});

test("150 subtree chains of 300 steps match the paper's 270 programs and 143 skeletons", () => {
  const mutate = subtreeMutation(gridworld);
  const chains = Object.values(gridworld.starts).flatMap((start, stream) =>
    Array.from({ length: 50 }, (_, seed) => {
      const [chain, random] = [[programOf(start)], new Random(seed, stream)];
      while (chain.length <= 300) chain.push(mutate(chain.at(-1), random));
      return chain;
    }),
  );
  const mean = (key) => chains.reduce((sum, chain) => sum + new Set(chain.map((one) => one[key])).size, 0) / 150;
  expect(Math.abs(mean('canonical') / 270 - 1)).toBeLessThan(0.05);
  expect(Math.abs(mean('skeleton') / 143 - 1)).toBeLessThan(0.1);
});
