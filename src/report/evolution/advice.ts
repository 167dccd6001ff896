import { bestOf } from '../../analysis/best.ts';
import { hasGenerations } from '../../analysis/progress.ts';
import { callsByPurchase } from '../../analysis/purchases.ts';
import { totalUsageOf } from '../../analysis/usage.ts';
import type { Run } from '../../lineage/run.ts';
import { hasManyRejections, MOST_SUGGESTIONS } from '../findings.ts';
import { isCode } from '../measured-run.ts';
import { estimateAgreement } from './estimates.ts';
import type { Outcome } from './outcome.ts';

/** Shares of the replies, or of the evaluated programs. */
const MANY = 0.25;
const POOR_AGREEMENT = 0.75;
/** A best that came after this share of the candidates suggests that the search was still climbing. */
const LATE = 0.75;
/** Fewer candidates than this after the best say nothing of a stall. */
const STALL = 10;

/** What to try after a search, the most useful first. `leader` is the run with the best score. */
export function searchAdviceOf(runs: readonly Run[], leader: Run, outcome?: Outcome): string[] {
  const usage = totalUsageOf(runs);
  const best = bestOf(leader);
  const bought = callsByPurchase(runs);
  const [repeats, failed, fresh] = (['repeat', 'failed', 'new'] as const).map(
    (kind) => bought.get(kind)?.length ?? 0,
  ) as [number, number, number];
  const isMany = (count: number): boolean => count > MANY * (repeats + failed + fresh);
  const wasCutOff = (usage.failures.truncated ?? 0) >= usage.rejected / 3;
  const wasSlow = (usage.failures.timeout ?? 0) >= failed / 2;
  const isOpen = best !== undefined && !outcome?.hasLevelled && leader.status === 'complete';
  const place = leader.candidates.findIndex(({ id }) => id === best?.id);
  const isLate = place >= Math.min(LATE * leader.candidates.length, leader.candidates.length - STALL);
  const isSampling = ['random', 'llm-sample'].includes(String(leader.settings.method));
  const suggestions = [
    hasManyRejections(usage) &&
      (wasCutOff
        ? 'A higher --max-tokens: replies were cut off.'
        : 'A stronger --model or a --fallback-model, to get usable replies.'),
    isMany(failed) &&
      (wasSlow
        ? 'A higher --timeout, or a --description that asks for speed.'
        : 'Read the causes of failed evaluations in the report, and state in the prompt what a program must do.'),
    ...(outcome?.advice ?? []),
    (estimateAgreement(runs) ?? 1) < POOR_AGREEMENT && '--method llm-variation, which selects by the true score.',
    isOpen && isMany(repeats) && 'A higher --temperature or another --model, to pay for fewer repeats.',
    isOpen && isSampling && `--method ${usage.calls > 0 ? 'llm-variation' : 'gp'}, which builds on its best programs.`,
    isOpen &&
      !isSampling &&
      isLate &&
      `More ${hasGenerations(leader) ? '--generations' : '--iterations'}, which resume takes too: the best is recent, so there may be more to gain.`,
    isOpen &&
      !isSampling &&
      !isLate &&
      !isCode(leader) &&
      'A larger --population: the last quarter of the search found nothing better.',
    isOpen &&
      isCode(leader) &&
      !isLate &&
      'A stronger --model, or a --description with ideas to try: the search has stalled.',
    isOpen && runs.length === 1 && '--repeats 5, to see how much of this is chance.',
  ];
  return suggestions.filter((line) => line !== false).slice(0, MOST_SUGGESTIONS);
}
