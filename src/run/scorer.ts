import { keyOf } from '../analysis/trace.ts';
import type { Candidate, Evaluation } from '../lineage/candidate.ts';
import { evaluated } from '../lineage/candidate-of.ts';
import type { ScoreRequest } from '../lineage/request.ts';
import type { Problem } from '../problem/problem.ts';
import { storedScore } from '../store/events.ts';
import type { Journal } from './journal.ts';
import { type Response, whenReady } from './response.ts';

interface Known {
  readonly evaluation: Evaluation | Promise<Evaluation>;
  /** The request that ran a costly evaluation. */
  readonly source?: number;
}

/** Answers score requests so that no program is evaluated twice, even while its first evaluation is under way. */
export function scorer(
  problem: Problem,
  journal: Journal,
  stored: readonly Candidate[],
  signal: AbortSignal,
): (request: ScoreRequest, id: number) => Response<Candidate> {
  const known = new Map<string, Known>();
  for (const { program, evaluation } of stored) if (evaluation) known.set(keyOf(program.canonical), { evaluation });

  function evaluate({ candidate }: ScoreRequest, id: number): Known {
    const run = (): Evaluation | Promise<Evaluation> => problem.evaluate(candidate.program, signal);
    if (!problem.isCostly) return { evaluation: run() };
    const evaluation = journal.evaluation(id, run).then((fresh) => worseOf(candidate.evaluation, fresh));
    return { evaluation, source: id };
  }

  return (request, id) => {
    const { candidate } = request;
    const key = keyOf(candidate.program.canonical);
    const cached = request.again ? undefined : known.get(key);
    const entry = cached ?? evaluate(request, id);
    if (!cached) known.set(key, entry);
    return whenReady(entry.evaluation, (evaluation) => {
      journal.derive('score', candidate.id, storedScore(evaluation, entry.source, cached !== undefined));
      return evaluated(candidate, evaluation);
    });
  };
}

function worseOf(earlier: Evaluation | undefined, later: Evaluation): Evaluation {
  return earlier?.ok && later.ok && earlier.score < later.score ? earlier : later;
}
