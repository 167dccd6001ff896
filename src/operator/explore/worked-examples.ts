import { Random } from '../../common/random.ts';
import { treeGenerator } from '../../language/typed/generate.ts';
import { replaceAt, type Site, sitesOf } from '../../language/typed/sites.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import { HOLE } from './frames.ts';
import { partNotation } from './parts.ts';

const MOST_EXAMPLES = 6;
const HOSTS = 60;

/**
 * Filled gaps in small random programs, each with another primitive on top, and the same in every run.
 * Without them and without a grammar, a small model answers in prose.
 */
export function workedExamples(language: TypedLanguage): Record<'program' | 'wanted' | 'answer', string>[] {
  const { primitives: set, notation } = language;
  const generate = treeGenerator(set);
  const random = new Random(0);
  const compounds = [...set.byName.values()].filter(({ isLeaf }) => !isLeaf);
  const host = (): Site[] => sitesOf(generate(set.root, 1, random, 0)).slice(1);
  return random.sample(compounds, MOST_EXAMPLES).flatMap((primitive) => {
    const sites = Array.from({ length: HOSTS }, host).flat();
    const site = sites.find(({ tree }) => tree.primitive.type === primitive.type);
    if (!site) return [];
    return {
      program: notation.print(replaceAt(site, HOLE)),
      wanted: partNotation(language).nameOf(primitive.type),
      answer: notation.print({ primitive, args: primitive.args.map((type) => generate(type, 0, random)) }),
    };
  });
}
