import type { Candidate } from '../lineage/candidate.ts';
import { ok } from '../lineage/checked.ts';
import type { ChoiceRequest, EstimateRequest, VariationRequest } from '../lineage/request.ts';
import type { Model } from '../model/model.ts';
import type { ModelSettings } from '../model/settings.ts';
import type { Sibling } from '../operator/explore/explore.ts';
import type { Desk } from '../operator/operator.ts';
import type { Question } from '../search/search.ts';
import type { Job } from './job.ts';
import type { Journal } from './journal.ts';
import { type Response, whenReady } from './response.ts';
import { scorer } from './scorer.ts';
import type { Tally } from './tally.ts';

export interface Means {
  readonly job: Job;
  readonly journal: Journal;
  readonly stored: readonly Candidate[];
  readonly tally: Tally;
  readonly signal: AbortSignal;
  modelFor(settings: ModelSettings): Model;
}

const idOf = ({ id }: Candidate): number => id;

/** Hands each request to the operator or the problem that answers it, and records what comes back. */
export function responder(means: Means): (question: Question) => Response {
  const { job, journal, stored, tally, signal } = means;
  const score = job.problem && scorer(job.problem, journal, stored, signal);
  const requestAt = new WeakMap<Desk, number>();
  job.memory?.resetTo(stored);

  function saw(candidate: Candidate): Candidate {
    job.memory?.saw(candidate);
    tally.entered(candidate);
    return candidate;
  }

  function vary(request: VariationRequest, id: number): Response {
    const desk = deskFor(request, id, means);
    const work = job.operators[request.kind]!(request, desk);
    const source = work instanceof Promise ? id : undefined;
    if (source !== undefined) requestAt.set(desk, id);
    return whenReady(work, (children) => {
      tally.advance('steps');
      if (!children.ok) return children;
      const parents = request.parents.map(idOf);
      // The second child of a crossover grows from the second parent.
      const parentsOf = (index: number): number[] => (index % 2 === 0 ? parents : parents.toReversed());
      const entered = children.value.map(({ writtenAt, program, operator, model }: Sibling, index) =>
        journal.enter({
          parents: parentsOf(index),
          program,
          operator,
          model,
          generation: request.place?.generation,
          island: request.place?.island,
          request: writtenAt ? requestAt.get(writtenAt) : source,
        }),
      );
      return ok(entered.map(saw));
    });
  }

  function scored(candidate: Candidate): Candidate {
    job.onScored?.(candidate);
    job.memory?.saw(candidate);
    tally.scored(candidate);
    return candidate;
  }

  return ({ id, request }) => {
    switch (request.kind) {
      case 'adopt':
        return () => saw(journal.enter({ parents: [], operator: 'start', program: request.program }));
      case 'initialise':
      case 'mutate':
      case 'crossover':
        return vary(request, id);
      case 'score':
        return whenReady(score!(request, id), (settle) => scored(settle()));
      case 'estimate':
        return whenReady(job.operators.estimate!(request, deskFor(request, id, means)), (estimate) => {
          journal.derive('estimate', request.candidate.id, estimate);
          return { ...request.candidate, estimate };
        });
      case 'select':
      case 'replace':
      case 'pick':
        return whenReady(job.operators[request.kind]!(request, deskFor(request, id, means)), (chosen) => chosen);
      case 'census':
        return () => {
          const { of, generation, members } = request;
          journal.derive('census', 0, { of, generation, members });
          if (of === 'population') tally.advance('generations');
        };
    }
  };
}

function deskFor(asked: VariationRequest | ChoiceRequest | EstimateRequest, request: number, means: Means): Desk {
  const { journal, signal } = means;
  let attempts = 0;
  return {
    async call(operator, settings, prompt) {
      const caller = { request, attempt: attempts++, operator, model: settings.model };
      const reply = await journal.call(caller, prompt, () => means.modelFor(settings)(prompt, signal));
      return {
        reply,
        reject({ kind, reason }, attempted) {
          const child = 'parents' in asked ? { parents: asked.parents.map(idOf), text: attempted ?? null } : undefined;
          journal.reject({ ...caller, ...asked.place, kind, reason, child });
        },
      };
    },
    fallBack: (operator, cause) => journal.fallBack({ request, operator, cause }),
  };
}
