import { InputError } from '../../common/errors.ts';
import type { Random } from '../../common/random.ts';
import type { Program } from '../../lineage/candidate.ts';
import { treeGenerator } from './generate.ts';
import { replaceAt, sitesOf } from './sites.ts';
import type { Tree, TypedLanguage } from './tree.ts';

const MAX_DRAWS = 10_000;

/** Draws trees until one holds a primitive that the language requires. */
export function drawProgram(language: TypedLanguage, draw: () => Tree): Program {
  for (let count = 0; count < MAX_DRAWS; count++) {
    const program = language.fromTree(draw());
    if (program.ok) return program.value;
  }
  throw new InputError(`No random ${language.spec.name} program holds a primitive of requireOneOf. Raise maxDepth.`);
}

/** Replaces a uniformly chosen node by a random subtree, within the depth limit. */
export function subtreeMutation(
  language: TypedLanguage,
  maxDepth = language.maxDepth,
): (parent: Program, random: Random) => Program {
  const generate = treeGenerator(language.primitives);
  return (parent, random) => {
    const sites = sitesOf(language.treeOf(parent));
    return drawProgram(language, () => {
      const site = random.pick(sites);
      return replaceAt(site, generate(site.tree.primitive.type, maxDepth - site.depth, random));
    });
  };
}
