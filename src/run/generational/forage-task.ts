import { Random } from '../../common/random.ts';
import { loadLanguage } from '../../language/load.ts';
import { rampedHalfAndHalf } from '../../language/typed/subtree.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Program } from '../../lineage/candidate.ts';
import type { ForageNote } from '../../lineage/notes.ts';
import { FORAGE_DESCRIPTION, type ForageProblem, forageProblem, traceOf } from '../../problem/forage/forage.ts';
import { RESOURCES } from '../../problem/forage/map.ts';
import type { CheckedOptions } from './options.ts';
import type { PlannedTask, Task } from './task.ts';

export interface ForageSpec {
  readonly kind: 'forage';
  readonly maps: number;
}

const RANDOM_PROGRAMS = 200;
/** A stream that no search uses. */
const RANDOM_STREAM = -1;

export async function planForage({ maps = 20 }: CheckedOptions): Promise<PlannedTask<ForageSpec>> {
  const language = (await loadLanguage('gridworld')) as TypedLanguage;
  const suited = { initialDepth: language.maxDepth, maxDepth: language.maxDepth };
  return { spec: { kind: 'forage', maps }, language, suited, facts: { maps } };
}

export function openForage({ maps }: ForageSpec, language: TypedLanguage, seed: number): Task {
  const problem = forageProblem(language, { seed, maps });
  return {
    problem,
    briefing: {
      goal: FORAGE_DESCRIPTION,
      data: [],
      cases: {
        inputs: [`The number of resources that it collects on an average map. ${FORAGE_DESCRIPTION}`],
        targets: [RESOURCES],
        measure: 'Its output is the number of resources that it collects. The score is that as a share of the target.',
        outputsOf: (program) => [problem.evaluate(program).score * RESOURCES],
        scoreOf: ([collected]) => collected! / RESOURCES,
      },
    },
    fitness: `The share of resources collected, over ${maps} training maps.`,
    conclude(best) {
      const heldOutScore = problem.heldOut(best).score;
      const trace = traceOf(language, best, { seed });
      return {
        metrics: { heldOutScore },
        forage: { trace, heldOutScore, random: randomAgents(problem, language, seed) },
      };
    },
  };
}

function randomAgents(problem: ForageProblem, language: TypedLanguage, seed: number): ForageNote['random'] {
  const draw = rampedHalfAndHalf(language);
  const random = new Random(seed, RANDOM_STREAM);
  const programs = Array.from({ length: RANDOM_PROGRAMS }, () => draw(random));
  const heldOut = (program: Program): number => problem.heldOut(program).score;
  const scores = programs.map((program) => problem.evaluate(program).score);
  return {
    programs: RANDOM_PROGRAMS,
    meanHeldOutScore: programs.reduce((sum, program) => sum + heldOut(program), 0) / RANDOM_PROGRAMS,
    bestHeldOutScore: heldOut(programs[scores.indexOf(Math.max(...scores))]!),
  };
}
