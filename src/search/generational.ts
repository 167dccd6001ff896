import type { Random } from '../common/random.ts';
import type { Candidate } from '../lineage/candidate.ts';
import type { VariationRequest } from '../lineage/request.ts';
import type { Ending } from '../lineage/run.ts';
import { ask, type Plan, together } from './search.ts';

export interface Breeding {
  readonly population: number;
  /** The initial one counts. */
  readonly generations: number;
  readonly crossoverRate: number;
  readonly mutationRate: number;
  /** How many members of the population a prompt may show. */
  readonly shots: number;
  /** Each generation is made from nothing, with no parents. */
  readonly isSampling?: boolean;
  /** A model estimates each score. */
  readonly isEstimated?: boolean;
  /** Asked while no request is open, so that it sees the same on a replay. A reason ends the search. */
  reasonToGiveUp?(): string | undefined;
}

/** So many programs are asked for first: a model that can write none is found out before a large population is paid for. */
const FIRST_WAVE = 16;
/** A task on which this many programs fail, and none succeeds, is itself at fault. */
const MAX_UNSCORED = 200;

/** Algorithm 1 of "Evolving Code with a Large Language Model", with exactly `population` children a generation. */
export function* generationalPlan(breeding: Breeding, random: Random, stored: readonly Candidate[]): Plan<Ending> {
  const { population: size, generations, isSampling } = breeding;
  let generation = stored.at(-1)?.generation ?? 0;
  const first = new Generation(breeding, generation, []);
  let population = yield* stored.length > 0 ? first.revive(stored, random) : first.sample(random);
  let hasScore = false;
  for (;;) {
    if (population.length > 0) yield* census('population', generation, population);
    hasScore ||= population.some(({ evaluation }) => evaluation?.ok);
    const isLast = generation + 1 >= generations;
    const isHopeless = !hasScore && (isLast || population.length === 0 || (generation + 1) * size >= MAX_UNSCORED);
    const reason =
      (isLast && hasScore ? undefined : breeding.reasonToGiveUp?.()) ?? (isHopeless && whyNoScore(population));
    if (reason) return { status: 'failed', reason };
    if (isLast) break;

    const next = new Generation(breeding, ++generation, isSampling ? [] : population);
    const newcomers = yield* isSampling ? next.sample(random) : next.breed(random);
    const choice = { pool: population, newcomers, count: size, place: { generation }, random: random.fork() };
    population = yield* ask({ kind: 'replace', ...choice });
  }
  const picked = yield* ask({ kind: 'pick', pool: population, count: 1, place: { generation }, random: random.fork() });
  yield* census('pick', generation, picked);
  return { status: 'complete' };
}

function census(of: 'population' | 'pick', generation: number, members: readonly Candidate[]): Plan<undefined> {
  return ask({ kind: 'census', of, generation, members: members.map(({ id }) => id) });
}

function whyNoScore([member]: readonly Candidate[]): string {
  const failure = member?.evaluation;
  return `No program could be scored.${failure && !failure.ok ? ` For ${member.program.text}: ${failure.reason}` : ''}`;
}

/** The making of one generation. Each child goes its way to a score without waiting for the others. */
class Generation {
  readonly #breeding: Breeding;
  readonly #place: { readonly generation: number };
  readonly #elders: readonly Candidate[];
  /** One elder for each program, so that no example is shown twice. */
  readonly #shown: readonly Candidate[];

  constructor(breeding: Breeding, generation: number, elders: readonly Candidate[]) {
    this.#breeding = breeding;
    this.#place = { generation };
    this.#elders = elders;
    this.#shown = breeding.shots > 0 ? [...new Map(elders.map((one) => [one.program.canonical, one])).values()] : [];
  }

  /** Comes up short only where a model fails to fill a place twice, repairs included. */
  *sample(random: Random): Plan<readonly Candidate[]> {
    const { population } = this.#breeding;
    const wave = (count: number): Plan<Candidate[][]> =>
      together(Array.from({ length: count }, () => this.#fresh(random.fork())));
    const isFirst = this.#place.generation === 0;
    const made = (yield* wave(isFirst ? Math.min(population, FIRST_WAVE) : population)).flat();
    for (let waves = isFirst ? 2 : 1; waves > 0 && made.length > 0; waves--)
      for (const children of yield* wave(population - made.length)) made.push(...children);
    return made;
  }

  *breed(random: Random): Plan<readonly Candidate[]> {
    const { population } = this.#breeding;
    const count = population + (population % 2);
    const parents = yield* ask({
      kind: 'select',
      pool: this.#elders,
      count,
      place: this.#place,
      random: random.fork(),
    });
    const pairs = Array.from({ length: count / 2 }, (_, pair) =>
      this.#offspring(parents.slice(2 * pair, 2 * pair + 2), Math.min(2, population - 2 * pair), random.fork()),
    );
    const children: Candidate[] = [];
    for (const pair of yield* together(pairs)) children.push(...pair);
    return children;
  }

  /** A population from a run's stored candidates: the best, and the latest. */
  *revive(stored: readonly Candidate[], random: Random): Plan<readonly Candidate[]> {
    const scoreOf = ({ evaluation }: Candidate): number => (evaluation?.ok ? evaluation.score : -Infinity);
    const best = stored.reduce((one, other) => (scoreOf(other) > scoreOf(one) ? other : one));
    const members = [...new Set([best, ...stored.toReversed()])].slice(0, this.#breeding.population);
    return yield* together(members.map((member) => this.#assess(member, random.fork())));
  }

  *#fresh(random: Random): Plan<Candidate[]> {
    const [child] = yield* this.#vary('initialise', [], 1, random);
    return child ? [yield* this.#assess(child, random)] : [];
  }

  *#offspring(parents: readonly Candidate[], count: number, random: Random): Plan<Candidate[]> {
    const isCrossed = random.chance(this.#breeding.crossoverRate);
    const crossed = isCrossed ? yield* this.#vary('crossover', parents, count, random) : [];
    const children = parents.slice(0, count).map((parent, index) => crossed[index] ?? parent);
    return yield* together(children.map((child) => this.#mature(child, random.fork())));
  }

  *#mature(child: Candidate, random: Random): Plan<Candidate> {
    const [mutant] = random.chance(this.#breeding.mutationRate) ? yield* this.#vary('mutate', [child], 1, random) : [];
    return yield* this.#assess(mutant ?? child, random);
  }

  /** No children where the operator failed: the parents then pass on as they are. */
  *#vary(
    kind: VariationRequest['kind'],
    parents: readonly Candidate[],
    count: number,
    random: Random,
  ): Plan<readonly Candidate[]> {
    const examples = this.#examples(parents, random);
    const children = yield* ask({ kind, parents, count, examples, place: this.#place, random: random.fork() });
    return children.ok ? children.value : [];
  }

  *#assess(member: Candidate, random: Random): Plan<Candidate> {
    const candidate = member.evaluation ? member : yield* ask({ kind: 'score', candidate: member });
    if (!this.#breeding.isEstimated || candidate.estimate !== undefined) return candidate;
    const examples = this.#examples([candidate], random);
    return yield* ask({ kind: 'estimate', candidate, examples, place: this.#place, random: random.fork() });
  }

  #examples(besides: readonly Candidate[], random: Random): Candidate[] {
    if (this.#shown.length === 0) return [];
    const isOther = ({ program }: Candidate): boolean =>
      besides.every((one) => one.program.canonical !== program.canonical);
    return random.sample(this.#shown.filter(isOther), this.#breeding.shots);
  }
}
