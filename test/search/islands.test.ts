import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src/common/random.ts';
import { Island } from '../../src/search/islands/island.ts';
import { islandsPlan } from '../../src/search/islands/islands.ts';
import { Search } from '../../src/search/search.ts';

const programOf = (id) => ({ text: `p${id}`, canonical: `p${id}`, skeleton: `s${id}`, size: 1 + (id % 7) });

const SETTINGS = {
  iterations: 60,
  strands: 1,
  islands: 2,
  islandSize: 5,
  features: [{ name: 'complexity', bins: 10 }],
  migrationInterval: 5,
  migrationRate: 0.1,
  exploration: 0.2,
  crossover: 0.3,
  topPrograms: 2,
  diversePrograms: 1,
  minGain: 0,
};

/** Answers a search at once. `scoreOf` is given the candidate, and whether it is scored again. */
function search(settings, scoreOf, stored = []) {
  const [bests, variations] = [[], []];
  const task = { roots: [programOf(0)], checkStart() {}, onBest: (best) => bests.push(best) };
  const running = new Search(islandsPlan({ ...SETTINGS, ...settings }, task, new Random(1), stored));
  let next = stored.length;
  const enter = (parents, place) => ({ id: next, parents, program: programOf(next++), ...place });
  const answer = ({ kind, ...request }) => {
    if (kind === 'adopt') return enter([]);
    if (kind === 'census') return undefined;
    if (kind === 'score')
      return { ...request.candidate, evaluation: { ok: true, score: scoreOf(request.candidate, request.again) } };
    variations.push({ kind, ...request });
    const parents = request.parents.map(({ id }) => id);
    return { ok: true, value: [enter(parents, request.place)] };
  };
  for (let question = running.ask(); question; question = running.ask())
    running.tell(question.id, answer(question.request));
  return { bests, variations, made: next };
}

test('an island stays within its capacity, in order, and never loses its best', () => {
  const entry = fc.tuple(fc.integer({ min: -5, max: 5 }), fc.double({ noNaN: true, noDefaultInfinity: true }));
  fc.assert(
    fc.property(fc.array(entry, { minLength: 1, maxLength: 60 }), (entries) => {
      const island = new Island([{ name: 'x', bins: 8 }], 4);
      for (const [id, [score, x]] of entries.entries())
        island.add({ candidate: { id, program: programOf(id), evaluation: { ok: true, score } }, point: [x] });
      const scores = island.elites.map(({ candidate }) => candidate.evaluation.score);
      expect(scores.length).toBeLessThanOrEqual(4);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      expect(scores[0]).toBe(Math.max(...entries.map(([score]) => score)));
    }),
  );
});

test('programs cross to another island only by migration, which makes no new candidate', () => {
  const crossings = ({ variations }) =>
    variations.filter(({ parents, place }) => parents.some(({ island = place.island }) => island !== place.island));
  const open = search({}, ({ id }) => id);
  expect(crossings(open).length).toBeGreaterThan(0);
  expect(open.made).toBe(61);
  expect(crossings(search({ migrationRate: 0 }, ({ id }) => id))).toEqual([]);
});

test('a crossover has two different parents, which are not among its examples', () => {
  const crossovers = search({ strands: 4 }, ({ id }) => id).variations.filter(({ kind }) => kind === 'crossover');
  expect(crossovers.length).toBeGreaterThan(5);
  for (const { parents, examples } of crossovers)
    expect(new Set([...parents, ...examples].map(({ id }) => id)).size).toBe(2 + examples.length);
});

test('one lucky score does not make a best', () => {
  const { bests } = search({ iterations: 5 }, ({ id }, again) => (id === 2 && !again ? 100 : Number(id === 4)));
  expect(bests.map(({ id }) => id)).toEqual([0, 4]);
});

test('goes on from stored candidates, scored or not', () => {
  const stored = [0, 1, 2].map((id) => ({
    id,
    parents: id > 0 ? [0] : [],
    program: programOf(id),
    evaluation: id < 2 ? { ok: true, score: id } : undefined,
  }));
  const { bests, variations } = search({ iterations: 5 }, ({ id }) => (id < 3 ? id : 0), stored);
  expect([bests.at(-1).id, variations.length]).toEqual([2, 3]);
});
