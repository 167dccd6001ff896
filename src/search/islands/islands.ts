import type { Random } from '../../common/random.ts';
import type { Candidate, Program } from '../../lineage/candidate.ts';
import { ok } from '../../lineage/checked.ts';
import type { Ending } from '../../lineage/run.ts';
import { ask, type Plan, together } from '../search.ts';
import { type Feature, featureReader, isScored, type Scored } from './features.ts';
import { Island } from './island.ts';
import { Stopping, type StoppingRules } from './stopping.ts';

export interface IslandsSettings extends StoppingRules {
  readonly iterations: number;
  /** Iterations under way at once, and one more for each further place on a queue's workers. */
  readonly strands: number;
  readonly islands: number;
  /** The most programs that an island keeps. */
  readonly islandSize: number;
  readonly features: readonly Feature[];
  /** An island's iterations between migrations, and the share of its members that go. */
  readonly migrationInterval: number;
  readonly migrationRate: number;
  /** The chance that a parent is drawn with no regard to its score. */
  readonly exploration: number;
  readonly crossover: number;
  /** How many other programs a prompt shows. */
  readonly topPrograms: number;
  readonly diversePrograms: number;
}

export interface IslandsTask {
  /** The start, then any programs from an earlier search. */
  readonly roots: readonly Program[];
  /** Told of the scored start before anything else is asked. It throws if the search must not begin. */
  checkStart(start: Candidate): void;
  onBest(best: Scored): void;
}

/** A steady-state search on a ring of islands. Each best is recorded as a census of the kind `pick`. */
export function* islandsPlan(
  settings: IslandsSettings,
  task: IslandsTask,
  random: Random,
  stored: readonly Candidate[],
): Plan<Ending> {
  const islands = Array.from({ length: settings.islands }, () => new Island(settings.features, settings.islandSize));
  const pointOf = featureReader(settings.features, task.roots[0]!);
  const stopping = new Stopping(settings);
  /** The latest failed child, for each island that has not been shown it. */
  const failures = new Map<Island, Candidate>();
  const challengers = new Set<string>();
  const evaluated = new Set<string>();
  let best: Scored | undefined;
  let iteration = stored.filter(({ parents }) => parents.length > 0).length;
  let strands = 0;
  let places = 1;

  const isBetter = (candidate: Candidate): candidate is Scored =>
    isScored(candidate) && candidate.evaluation.score > (best?.evaluation.score ?? -Infinity);

  function* scored(candidate: Candidate): Plan<Candidate> {
    if (candidate.evaluation) return candidate;
    const result = yield* ask({ kind: 'score', candidate });
    // A repeat is given an old evaluation, whose count is out of date.
    if (evaluated.size < evaluated.add(candidate.program.canonical).size) places = result.evaluation?.places ?? 1;
    return result;
  }

  /** A would-be best is scored again, and only once: a copy of it gets no further try at a lucky score. */
  function* challenge(candidate: Candidate): Plan<Candidate> {
    if (!isBetter(candidate)) return candidate;
    const { canonical } = candidate.program;
    if (challengers.has(canonical)) return { ...candidate, evaluation: undefined };
    challengers.add(canonical);
    return yield* ask({ kind: 'score', candidate, again: true });
  }

  function* settle(candidate: Candidate): Plan<void> {
    if (!isScored(candidate)) return;
    const elite = { candidate, point: pointOf(candidate) };
    for (const island of candidate.island === undefined ? islands : [islands[candidate.island]!]) island.add(elite);
    if (!isBetter(candidate)) return;
    best = candidate;
    stopping.sawBest(candidate);
    yield* ask({ kind: 'census', of: 'pick', generation: candidate.generation ?? 0, members: [candidate.id] });
    task.onBest(best);
  }

  function migrate(from: number): void {
    const { elites } = islands[from]!;
    const migrants = elites.slice(0, Math.ceil(elites.length * settings.migrationRate));
    for (const migrant of migrants) islands[(from + 1) % islands.length]!.add(migrant);
  }

  function* iterate(index: number, start: Candidate): Plan<void> {
    const home = index % islands.length;
    const island = islands[home]!;
    const round = Math.floor(index / islands.length);
    if (round > 0 && round % settings.migrationInterval === 0) migrate(home);

    const first = island.parent(settings.exploration, random) ?? best ?? start;
    const second = random.chance(settings.crossover) ? island.parent(settings.exploration, random, first) : undefined;
    const parents = second ? [first, second] : [first];
    const examples = island.examples(parents, settings.topPrograms, settings.diversePrograms, random);
    if (failures.has(island)) examples.push(failures.get(island)!);
    failures.delete(island);

    const kind = second ? 'crossover' : 'mutate';
    const place = { island: home, generation: (first.generation ?? 0) + 1 };
    const children = yield* ask({ kind, parents, count: 1, examples, place, random: random.fork() });
    if (!children.ok) return stopping.sawIteration(children);
    const child = yield* challenge(yield* scored(children.value[0]!));
    if (child.evaluation?.ok === false) for (const each of islands) failures.set(each, child);
    yield* settle(child);
    stopping.sawIteration(ok(child));
  }

  /** Strands branch and end as workers come and go. */
  function* strand(start: Candidate): Plan<void> {
    while (iteration < settings.iterations && !stopping.ending) {
      const wanted = settings.strands + places - 1;
      if (strands > wanted) break;
      if (strands === wanted) yield* iterate(iteration++, start);
      else {
        const branches = Array.from({ length: wanted - strands + 1 }, () => strand(start));
        strands = wanted;
        yield* together(branches);
        return;
      }
    }
    strands--;
  }

  const start = yield* scored(stored[0] ?? (yield* ask({ kind: 'adopt', program: task.roots[0]! })));
  task.checkStart(start);
  yield* settle(start);
  stopping.sawCandidate(start);

  const earlier = stored.slice(1);
  for (const program of task.roots.slice(Math.max(1, stored.length)))
    earlier.push(yield* ask({ kind: 'adopt', program }));
  // The best first, so that few of them have to be scored again.
  const ranked = (yield* together(earlier.map(scored))).filter(isScored);
  for (const candidate of ranked.sort((a, b) => b.evaluation.score - a.evaluation.score)) {
    const confirmed = yield* challenge(candidate);
    yield* settle(confirmed);
    stopping.sawCandidate(confirmed);
  }

  strands = 1;
  yield* strand(start);
  return stopping.ending ?? { status: 'complete' };
}
