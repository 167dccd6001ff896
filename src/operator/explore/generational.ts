import { keyOf, termsOf } from '../../language/arithmetic/terms.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Candidate, Program } from '../../lineage/candidate.ts';
import { heritable } from '../../lineage/heritable.ts';
import { type Briefing, brief } from '../generational/briefing.ts';
import { standingOf } from '../generational/classical.ts';
import { type Exploration, type Explorer, explorer } from './explore.ts';
import { formulaFrames, replacements, termFrames } from './frames.ts';
import { typedGaps } from './typed-gaps.ts';

export interface PopulationAsking extends Pick<Exploration, 'brood' | 'consult'> {
  readonly template: string;
  readonly instruction?: string;
  readonly maxDepth: number;
  /** Without one, prompts show neither the task nor scores. */
  readonly briefing?: Briefing;
  /** Whether scoring fits a formula's constants, so that formulas with the same terms are one. */
  readonly isFitted: boolean;
}

/** Initialisation and mutation for a population of typed programs. */
export function populationExplorer(language: TypedLanguage, asking: PopulationAsking): Explorer {
  const { template, instruction, maxDepth, briefing, isFitted, brood, consult } = asking;
  const rules = language.description;

  function scoreOf(candidate: Candidate | undefined): string | undefined {
    const score = briefing && candidate && standingOf(candidate);
    return score === undefined ? undefined : brief(score);
  }

  function termKeys(program: Program): string {
    const keys = termsOf(language.primitives, language.treeOf(program)).map(keyOf);
    return keys.filter(Boolean).sort().join('+');
  }

  const frames = language.spec.family !== 'arithmetic' ? replacements : isFitted ? termFrames : formulaFrames;
  const openGap = typedGaps(language, {
    template,
    isFitted,
    drawFrame: frames(language, maxDepth),
    views({ parents, examples }) {
      const spare = { rules, instruction, goal: briefing?.goal, score: scoreOf(parents[0]) };
      const others = examples.map((one) => ({ text: heritable(one).text, score: scoreOf(one) ?? false }));
      return [{ ...spare, data: briefing?.data.join('\n'), examples: others }, spare];
    },
  });
  return explorer({ openGap, identity: isFitted ? termKeys : ({ canonical }) => canonical, brood, consult });
}
