import { scoreOf } from '../../analysis/best.ts';
import { keyOf, LEVELS, type Level } from '../../analysis/trace.ts';
import type { Candidate, Failure, Place } from '../../lineage/candidate.ts';
import type { Rejection } from '../../lineage/run.ts';
import type { StoredEvent } from '../../store/events.ts';
import { RunLog } from '../../store/run-log.ts';

/** A valid candidate, or a reply that was meant to be one. */
export interface Entry extends Place, Pick<Candidate, 'id' | 'parents' | 'operator' | 'model' | 'request'> {
  readonly text: string | null;
  /** The first candidate with the same program and with the same skeleton, which may be this one. */
  readonly first?: Record<Level, number>;
  candidate?: Candidate;
  score?: number;
  /** The fitted or simplified program that earned the score. */
  refined?: string;
  failure?: Pick<Failure, 'kind' | 'reason'>;
  /** The request that ran its evaluator. */
  source?: number;
}

/** A run's log, with the indexes and running totals that the view shows. Each event costs the same, however long the run is. */
export class FollowedRun extends RunLog {
  /** The `seq` of its last event. */
  version = 0;
  steps = 0;
  failures = 0;
  best?: Entry;
  /** In the order of their arrival. */
  readonly entries: Entry[] = [];
  readonly byId = new Map<number | undefined, Entry>();
  /** By request. */
  readonly calls = new Map<number | undefined, StoredEvent<'call'>[]>();
  readonly rejections = new Map<number | undefined, Rejection[]>();
  readonly evaluations = new Map<number | undefined, StoredEvent<'evaluation'>>();
  readonly spent = { calls: 0, tokens: 0, cost: 0, isPriced: true };
  /** Totals by step; index 0 is the start. */
  readonly curves: Record<Level | 'tokens' | 'cost', number[]> = {
    program: [0],
    skeleton: [0],
    tokens: [0],
    cost: [0],
  };
  readonly #firsts = { program: new Map<string, number>(), skeleton: new Map<string, number>() };
  readonly #ranked: Entry[] = [];
  #rankedAt = 0;

  override add(event: StoredEvent): void {
    super.add(event);
    this.version = event.seq;
    switch (event.type) {
      case 'candidate':
        this.#accept(this.candidate(event.key));
        break;
      case 'score':
        this.#score(this.candidate(event.key), event.body.source);
        break;
      case 'estimate':
        this.byId.get(event.key)!.candidate = this.candidate(event.key);
        break;
      case 'rejection':
        this.#reject(event.body);
        break;
      case 'call':
        append(this.calls, event.key, event);
        this.spent.calls++;
        this.spent.isPriced &&= event.body.cost !== null;
        this.#pay(event.body.cost, event.body.tokens.input + event.body.tokens.output);
        break;
      case 'evaluation':
        this.evaluations.set(event.key, event);
        break;
    }
  }

  unique(level: Level): number {
    return this.#firsts[level].size;
  }

  /** The best first. The list stays sorted between calls, so only what is new has far to move. */
  ranked(): readonly Entry[] {
    if (this.#rankedAt === this.version) return this.#ranked;
    this.#rankedAt = this.version;
    for (const entry of this.entries.slice(this.#ranked.length)) this.#ranked.push(entry);
    return this.#ranked.sort((a, b) => (b.score ?? -Infinity) - (a.score ?? -Infinity) || a.id - b.id);
  }

  #accept(candidate: Candidate): void {
    const { id, parents, operator, model, request, generation, island, program, origin } = candidate;
    if (operator !== 'start') this.steps++;
    const first = { program: id, skeleton: id };
    for (const level of LEVELS) {
      const key = keyOf(level === 'program' ? program.canonical : program.skeleton);
      first[level] = this.#firsts[level].get(key) ?? id;
      if (first[level] === id) this.#firsts[level].set(key, id);
      this.curves[level][this.steps] = this.unique(level);
    }
    this.#enter({ id, parents, operator, model, request, generation, island, text: program.text, first, candidate });
    this.#pay(origin?.cost);
    for (const unit of ['cost', 'tokens'] as const) this.curves[unit][this.steps] = this.spent[unit];
  }

  #score(candidate: Candidate, source?: number): void {
    const entry = this.byId.get(candidate.id)!;
    const evaluation = candidate.evaluation!;
    this.failures += Number(!evaluation.ok) - Number(entry.failure !== undefined);
    entry.candidate = candidate;
    entry.score = scoreOf(candidate);
    entry.failure = evaluation.ok ? undefined : evaluation;
    entry.refined = evaluation.ok ? evaluation.refined?.text : undefined;
    entry.source = source;
    // A second evaluation can cost the best its place.
    const rivals = entry === this.best ? this.entries : [entry];
    if (entry === this.best) this.best = undefined;
    for (const rival of rivals) if ((rival.score ?? -Infinity) > (this.best?.score ?? -Infinity)) this.best = rival;
  }

  #reject(rejection: Rejection): void {
    const { child, operator, model, request, generation, island, cost } = rejection;
    append(this.rejections, request, rejection);
    this.#pay(cost);
    if (!child) return;
    this.failures++;
    this.#enter({ ...child, operator, model, request, generation, island, failure: rejection });
  }

  #enter(entry: Entry): void {
    this.entries.push(entry);
    this.byId.set(entry.id, entry);
  }

  #pay(cost: number | null | undefined, tokens = 0): void {
    this.spent.cost += cost ?? 0;
    this.spent.tokens += tokens;
  }
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}
