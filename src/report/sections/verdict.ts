import type { MeasuredRun } from '../measured-run.ts';
import type { Section } from '../section.ts';
import { judge } from '../verdict.ts';

export function verdictSection(runs: readonly MeasuredRun[]): Section {
  const { headline, listings, comparison, findings, advice } = judge(runs);
  return {
    heading: 'Verdict',
    lead: headline,
    listings,
    prose: findings,
    ...(advice.length > 0 && { list: { title: 'Try next', items: advice } }),
    tables: comparison ? [comparison] : [],
  };
}
