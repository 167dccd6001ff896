import type { BestNote, ForageNote } from '../../lineage/notes.ts';
import { foragePathSvg } from '../figures/forage-path.ts';
import { formatNumber, percent } from '../format.ts';
import { numberColumns, type Section } from '../section.ts';
import type { Outcome } from './outcome.ts';

export function agentOutcome({ heldOutScore, random }: ForageNote, best: BestNote): Outcome {
  const rival = `the best of ${formatNumber(random.programs)} random programs`;
  const relation = heldOutScore > random.bestHeldOutScore ? 'and beats' : 'which is no better than';
  const rows = {
    'Best agent, training maps': best.score,
    'Best agent, unseen maps': heldOutScore,
    'Best random program, unseen maps': random.bestHeldOutScore,
    'Mean random program, unseen maps': random.meanHeldOutScore,
  };
  return {
    headline: `The best agent collects ${percent(heldOutScore)} of the resources on unseen maps, ${relation} ${rival} (${percent(random.bestHeldOutScore)}).`,
    listings: [{ title: 'Agent', text: best.program }],
    comparison: {
      name: 'comparison',
      caption:
        'The share of resources collected. Both the agent and the random program were chosen on the training maps.',
      columns: [{ title: '' }, ...numberColumns('Score')],
      rows: Object.entries(rows).map(([name, score]) => [name, score.toFixed(3)]),
    },
    figures: rows,
    hasLevelled: heldOutScore === 1,
  };
}

export function agentSection({ trace }: ForageNote): Section {
  const caption = 'The best agent on a typical unseen map: the one on which it collects its median.';
  return { heading: 'The agent’s path', figures: [{ name: 'forage-path', caption, svg: foragePathSvg(trace) }] };
}
