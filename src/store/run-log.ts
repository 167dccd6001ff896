import type { Call } from '../lineage/call.ts';
import type { Candidate } from '../lineage/candidate.ts';
import { evaluated } from '../lineage/candidate-of.ts';
import type { Baseline, Census, Fallback, Rejection, Run, RunHeader, Settings } from '../lineage/run.ts';
import { type Bodies, restoredCandidate, restoredScore, type StoredEvent } from './events.ts';

/** Folds one run's events into its records. */
export class RunLog {
  header: RunHeader;
  ending: Bodies['ending'] = { status: 'unfinished' };
  baseline: Baseline | undefined;
  readonly #candidates = new Map<number, Candidate>();
  readonly #rejections: Rejection[] = [];
  readonly #fallbacks: Fallback[] = [];
  readonly #calls: Call[] = [];
  readonly #censuses: Census[] = [];
  #evaluations = 0;
  #seconds = 0;
  #lastAt: number | undefined;
  #notes: Settings = {};

  constructor(header: RunHeader) {
    this.header = header;
  }

  add(event: StoredEvent): void {
    if (event.type !== 'begin' && this.#lastAt !== undefined) this.#seconds += event.at - this.#lastAt;
    this.#lastAt = event.type === 'begin' || this.#lastAt !== undefined ? event.at : undefined;
    switch (event.type) {
      case 'candidate':
        this.#candidates.set(event.key, restoredCandidate(event));
        break;
      case 'score':
        if (!event.body.isCached && event.body.source === undefined) this.#evaluations++;
        this.#candidates.set(event.key, evaluated(this.candidate(event.key), restoredScore(event.body)));
        break;
      case 'evaluation':
        this.#evaluations++;
        break;
      case 'estimate':
        this.#candidates.set(event.key, { ...this.candidate(event.key), estimate: event.body });
        break;
      case 'call':
        this.#calls.push(event.body);
        break;
      case 'rejection':
        this.#rejections.push(event.body);
        break;
      case 'fallback':
        this.#fallbacks.push(event.body);
        break;
      case 'census':
        this.#censuses.push({ ...event.body, seconds: this.#seconds });
        break;
      case 'extension': {
        const { settings, length } = event.body;
        this.header = { ...this.header, settings, plan: { ...this.header.plan, length } };
        this.ending = { status: 'unfinished' };
        break;
      }
      case 'begin':
        this.ending = { status: 'unfinished' };
        break;
      case 'ending':
        this.ending = event.body;
        this.#lastAt = undefined;
        break;
      case 'baseline':
        this.baseline = event.body;
        break;
      case 'notes':
        this.#notes = { ...this.#notes, ...event.body };
        break;
    }
  }

  /** With the score and the estimate that it has so far. */
  candidate(id: number): Candidate {
    return this.#candidates.get(id)!;
  }

  toRun(): Run {
    return {
      ...this.header,
      status: this.ending.status,
      reason: this.ending.reason,
      candidates: [...this.#candidates.values()],
      rejections: [...this.#rejections],
      fallbacks: [...this.#fallbacks],
      calls: [...this.#calls],
      censuses: [...this.#censuses],
      evaluations: this.#evaluations,
      seconds: this.#seconds,
      baseline: this.baseline,
      notes: this.#notes,
    };
  }
}
