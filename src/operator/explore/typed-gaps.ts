import type { Random } from '../../common/random.ts';
import { leastDepthWith } from '../../language/typed/definition.ts';
import { treeGenerator } from '../../language/typed/generate.ts';
import { type Site, sitesOf } from '../../language/typed/sites.ts';
import { depthOf, type Primitive, type Tree, type TypedLanguage } from '../../language/typed/tree.ts';
import { sizeOf } from '../../language/typed/typed-language.ts';
import type { Checked } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { heritable } from '../../lineage/heritable.ts';
import type { VariationRequest } from '../../lineage/request.ts';
import { render } from '../templates.ts';
import { type DrawFrame, type Frame, HOLE } from './frames.ts';
import type { Need, Offer, OpenGap, Rule } from './gap.ts';
import { partNotation } from './parts.ts';

export interface TypedAsking {
  readonly template: string;
  readonly drawFrame: DrawFrame;
  readonly without?: readonly Rule[];
  /** Whether scoring fits a formula's constants. */
  readonly isFitted?: boolean;
  /** What the template shows besides a gap for such a part, then sparer values for a small context. */
  views(request: VariationRequest, wanted: string): readonly object[];
}

const FRAME_DRAWS = 60;
/** A gap is the smallest of so many. With large ones a program shrinks to a few nodes, all of whose variants are known. */
const RIVAL_GAPS = 3;
const MOVED_PARTS = 3;
/** A grammar holds a part to this depth. With more room, a small model may go on for hundreds of tokens. */
const PART_DEPTH = 2;

/** Gaps in the trees of a typed language. */
export function typedGaps(language: TypedLanguage, asking: TypedAsking): OpenGap {
  const { template, drawFrame, without = [], views } = asking;
  const { primitives: set, notation } = language;
  const parts = partNotation(language, asking.isFitted);
  const generate = treeGenerator(set);
  const narrows = parts.beginsWithHead && !without.includes('narrowing');
  const leastDepthOf = (primitive: Primitive): number => leastDepthWith(primitive, set.leastDepth);
  const roomIn = ({ room, type }: Frame): number => Math.max(room, set.leastDepth.get(type)!);
  const headsIn = (frame: Frame): Primitive[] =>
    set.byType.get(frame.type)!.filter((primitive) => leastDepthOf(primitive) <= roomIn(frame));

  /** Those that take the least from the parent come first. */
  function framesOf(sites: readonly Site[], count: number, random: Random): Frame[] {
    const frames = Array.from({ length: count }, () => drawFrame(sites, random));
    const lossIn = ({ old }: Frame): number => (old ? sizeOf(old) : 0);
    return without.includes('sparing') ? frames : frames.sort((a, b) => lossIn(a) - lossIn(b));
  }

  /** Whether this primitive in the hole, with the simplest arguments, gives a new program. */
  function leadsOn(primitive: Primitive, frame: Frame, { random, isNew }: Need): boolean {
    if (primitive.isLeaf && frame.move === 'initialise') return false;
    const args = primitive.args.map((type) => generate(type, 0, random));
    const child = language.fromTree(frame.around({ primitive, args }));
    return child.ok ? isNew(child.value) : !primitive.isLeaf;
  }

  /** A frame, and the primitives that may stand on top in its hole: those that lead on, if any frame has some. */
  function choose(sites: readonly Site[], need: Need): [Frame, Primitive[]] {
    for (let draws = 0; ; draws++) {
      const frame = framesOf(sites, RIVAL_GAPS, need.random)[0]!;
      if (!narrows || draws === FRAME_DRAWS) return [frame, headsIn(frame)];
      const heads = headsIn(frame).filter((primitive) => leadsOn(primitive, frame, need));
      if (heads.length > 0) return [frame, heads];
    }
  }

  function filled(frame: Frame, part: Tree, move: string): Checked<Offer> {
    if (part.primitive.type !== frame.type) return fail('type', `The gap takes a ${frame.type}.`);
    if (depthOf(part) > roomIn(frame)) return fail('constraint', `The part may be nested at most ${frame.room} deep.`);
    const program = language.fromTree(frame.around(part));
    return program.ok ? ok({ program: program.value, move }) : program;
  }

  /** The reply's trees where they were asked for, and then at other sites. */
  function* offersOf(trees: Tree[], frame: Frame, sites: readonly Site[], random: Random): Iterable<Checked<Offer>> {
    for (const tree of trees) yield filled(frame, tree, frame.move);
    if (trees.length === 0 || sites.length === 0 || without.includes('moving')) return;
    for (const other of framesOf(sites, FRAME_DRAWS, random))
      for (const tree of random.sample(trees, MOVED_PARTS)) yield filled(other, tree, 'moved');
  }

  return (need) => {
    const { request, random, count } = need;
    const sites = request.parents[0] ? sitesOf(language.treeOf(heritable(request.parents[0]))) : [];
    const [frame, heads] = choose(sites, need);
    const areFew = narrows && heads.length * 2 <= set.byType.get(frame.type)!.length;
    const gap = {
      program: notation.print(frame.around(HOLE)),
      old: frame.old && notation.print(frame.old),
      wanted: parts.nameOf(frame.type),
      heads: areFew && heads.map(({ name, range }) => (range ? 'a number' : name)).join(', '),
      room: frame.room,
      isTight: frame.room < PART_DEPTH,
      count: count > 1 && count,
    };
    const depth = Math.max(Math.min(frame.room, PART_DEPTH), Math.min(...heads.map(leastDepthOf)));
    return {
      wordings: [...new Set(views(request, gap.wanted).map((view) => render(template, { ...view, ...gap })))],
      prompt: { grammar: parts.grammar(heads, depth, need), opening: 'Answer:' },
      offers: (reply) => offersOf(parts.read(reply), frame, sites, random),
      offersBeforeCut: (reply) => offersOf(parts.read(parts.beforeCut(reply)), frame, sites, random),
    };
  };
}
