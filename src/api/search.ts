import { z } from 'zod';
import { InputError } from '../common/errors.ts';
import { Random } from '../common/random.ts';
import { keyed, validate } from '../common/validate.ts';
import type { Candidate, Checked, Evaluation } from '../lineage/candidate.ts';
import { ok } from '../lineage/checked.ts';
import type { Ending } from '../lineage/run.ts';
import { classicalOperators } from '../operator/generational/classical.ts';
import type { Child, Desk } from '../operator/operator.ts';
import { betterOf, type Scored } from '../run/generational/notes.ts';
import { breedingShape } from '../run/generational/options.ts';
import type { Primitives } from '../run/generational/own-primitives.ts';
import { evaluationOf } from '../run/generational/own-problem.ts';
import { parametersOf } from '../run/generational/parameters.ts';
import { generationalPlan } from '../search/generational.ts';
import { type Question, Search } from '../search/search.ts';

const optionsSchema = keyed({ ...breedingShape, seed: z.int().default(1) });
export type SearchOptions = z.input<typeof optionsSchema>;

/** A program that waits for its score. */
export interface Trial<Run> {
  readonly program: string;
  readonly run: Run;
}

/** Classical operators never go to the desk. */
const NO_DESK = undefined as never as Desk;

/** Classical GP in memory, in which the caller scores the programs. None is handed out twice. */
export class AskTellSearch<Run> {
  readonly #primitives: Primitives<Run>;
  readonly #operators: ReturnType<typeof classicalOperators>;
  readonly #search: Search<Ending>;
  readonly #scores = new Map<string, Evaluation>();
  /** The requests that wait on each program's score. */
  readonly #waiting = new Map<string, { id: number; candidate: Candidate }[]>();
  #unasked: Trial<Run>[] = [];
  #best: Scored | undefined;
  #nextId = 0;

  constructor(primitives: Primitives<Run>, options: SearchOptions = {}) {
    const { seed, ...given } = validate(optionsSchema, options);
    const { language } = primitives;
    const parameters = parametersOf(given, { initialDepth: language.maxDepth, maxDepth: language.maxDepth }, false);
    this.#primitives = primitives;
    this.#operators = classicalOperators(language, parameters);
    this.#search = new Search(generationalPlan({ ...parameters, shots: 0 }, new Random(seed), []));
    this.#advance();
  }

  /** Set once the search is over. It fails where no program gets a score. */
  get ending(): Ending | undefined {
    return this.#search.ended?.result;
  }

  get best(): (Trial<Run> & { readonly score: number }) | undefined {
    return this.#best && { ...this.#trialOf(this.#best), score: this.#best.evaluation.score };
  }

  /** The programs that can be scored now, in any order. Empty while earlier ones wait, and at the end. */
  ask(): Trial<Run>[] {
    const trials = this.#unasked;
    this.#unasked = [];
    return trials;
  }

  /** Higher is better. NaN marks a failure. */
  tell({ program }: Pick<Trial<Run>, 'program'>, score: number): void {
    if (!this.#waiting.has(program) || this.#scores.has(program))
      throw new InputError(`${program} is not waiting for a score.`);
    this.#scores.set(program, evaluationOf(score));
    for (const { id, candidate } of this.#waiting.get(program)!) this.#settle(id, candidate);
    this.#waiting.delete(program);
    this.#advance();
  }

  #advance(): void {
    for (let question = this.#search.ask(); question; question = this.#search.ask()) this.#answer(question);
  }

  #answer({ id, request }: Question): void {
    if (request.kind === 'score') this.#score(id, request.candidate);
    else if ('pool' in request) this.#search.tell(id, this.#operators[request.kind](request, NO_DESK));
    else if ('parents' in request) {
      const children = this.#operators[request.kind](request, NO_DESK) as Checked<readonly Child[]>;
      const parents = request.parents.map((parent) => parent.id);
      const enter = (child: Child): Candidate => ({ ...child, id: this.#nextId++, parents });
      this.#search.tell(id, children.ok ? ok(children.value.map(enter)) : children);
    } else this.#search.tell(id, undefined);
  }

  #score(id: number, candidate: Candidate): void {
    const { text } = candidate.program;
    if (this.#scores.has(text)) this.#settle(id, candidate);
    else if (this.#waiting.has(text)) this.#waiting.get(text)!.push({ id, candidate });
    else {
      this.#waiting.set(text, [{ id, candidate }]);
      this.#unasked.push(this.#trialOf(candidate));
    }
  }

  #settle(id: number, candidate: Candidate): void {
    const scored = { ...candidate, evaluation: this.#scores.get(candidate.program.text) };
    this.#best = betterOf(this.#best, scored);
    this.#search.tell(id, scored);
  }

  #trialOf({ program }: Candidate): Trial<Run> {
    return { program: program.text, run: this.#primitives.compile(program) };
  }
}
