import { z } from 'zod';
import type { Evaluation, Metrics } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import { type PeerRecord, scoreOf } from './peer-run.ts';
import { maybe } from './python-json.ts';

export const dollars = maybe(z.number()).catch(undefined);

/** What a program's metadata, an entry of the attempt log and a `failure.json` have in common. */
export const proposalSchema = z.object({
  node_kind: maybe(z.string()),
  failure_reason: maybe(z.string()),
  parent_id: maybe(z.string()),
  patch_type: maybe(z.string()),
  model_name: maybe(z.string()),
  api_costs: dollars,
  embed_cost: dollars,
  novelty_cost: dollars,
  meta_cost: dollars,
});

export function proposalOf(proposal: z.output<typeof proposalSchema>): Partial<PeerRecord> {
  const { patch_type, model_name, api_costs, embed_cost, novelty_cost, meta_cost } = proposal;
  return {
    change: patch_type,
    model: model_name,
    cost: totalOf([api_costs, embed_cost, novelty_cost, meta_cost]),
    ...(proposal.node_kind === 'failed_proposal' && {
      apart: 'no-code',
      evaluation: fail('no-program', proposal.failure_reason ?? 'The proposal failed before it was evaluated.'),
    }),
  };
}

/** Undefined where no cost was recorded. */
export function totalOf(costs: readonly (number | undefined)[]): number | undefined {
  return costs.reduce((sum, cost) => (cost === undefined ? sum : (sum ?? 0) + cost), undefined);
}

/** An incorrect program can carry a high score, which does not count. */
export function evaluationOf(isCorrect: boolean, score: unknown, metrics?: Metrics, error?: string): Evaluation {
  if (isCorrect) return scoreOf(score, metrics);
  return { ...fail('incorrect', error || 'The evaluator did not mark the program as correct.'), metrics };
}
