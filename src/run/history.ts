import type { StoredEvent } from '../store/events.ts';

/** Events that the loop makes again, in the same order, whenever it is given the same answers. */
export type Derived = StoredEvent<'answer' | 'candidate' | 'score' | 'estimate' | 'census'>;

/** What a journal needs of a run's stored events: those since its last restart. */
export class History {
  derived: Derived[] = [];
  readonly calls = new Map<string, StoredEvent<'call'>>();
  readonly evaluations = new Map<number, StoredEvent<'evaluation'>>();
  /** Rejections and fallbacks, by `remarkKey`. */
  readonly remarks = new Set<string>();
  restarts = 0;
  firstRequest = 0;
  nextRequest = 0;
  nextCandidate = 0;
  /** Candidates with a smaller id were made before the last restart. */
  firstCandidate = 0;

  add(event: StoredEvent): void {
    switch (event.type) {
      case 'restart':
        this.restart(event.body.firstRequest);
        return;
      case 'candidate':
        this.nextCandidate = Math.max(this.nextCandidate, event.key + 1);
        this.derived.push(event);
        return;
      case 'score':
      case 'estimate':
      case 'census':
        this.derived.push(event);
        return;
      case 'answer':
        this.derived.push(event);
        break;
      case 'call':
        this.calls.set(`${event.key}.${event.body.attempt}`, event);
        break;
      case 'evaluation':
        this.evaluations.set(event.key, event);
        break;
      case 'rejection':
        this.nextCandidate = Math.max(this.nextCandidate, (event.body.child?.id ?? -1) + 1);
        this.remarks.add(remarkKey(event.key, event.body.attempt));
        break;
      case 'fallback':
        this.remarks.add(remarkKey(event.key, event.body.operator));
        break;
      default:
        return;
    }
    this.nextRequest = Math.max(this.nextRequest, event.key + 1);
  }

  /** Sets the journal aside. The candidates stay, and the search begins anew from them. */
  restart(firstRequest: number): void {
    this.derived = [];
    this.restarts++;
    this.firstRequest = firstRequest;
    this.firstCandidate = this.nextCandidate;
  }
}

/** A rejection belongs to an attempt of a request, a fallback to an operator's work on it. */
export function remarkKey(request: number, attemptOrOperator: number | string): string {
  return `${request}.${attemptOrOperator}`;
}
