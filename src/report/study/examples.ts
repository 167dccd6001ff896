import { type DistanceMatrix, Distances } from '../../analysis/distance.ts';
import { thinned } from '../../analysis/statistics.ts';
import { traceOf } from '../../analysis/trace.ts';
import { isTyped, labelOf, type Tree } from '../../language/typed/tree.ts';
import { heatmapFigure, heatmapGridFigure } from '../figures/heatmap.ts';
import { treeFigure } from '../figures/tree.ts';
import { dynamicsOf, headlineOf } from '../findings.ts';
import { counted } from '../format.ts';
import { type MeasuredRun, nameOf } from '../measured-run.ts';
import type { Figure, Section } from '../section.ts';
import { dynamicsOfRun } from '../sections/dynamics.ts';

const ZOOMED_STEPS = 32;
const OPENING_STEPS = 64;
const PANELS = 9;
/** In nodes. A larger tree would not be legible. */
const [TELLING_TREE, LARGEST_TREE] = [12, 24];

/** The `typical` chain in detail, and the openings of several of `chains`, which come in order of skeletons. */
export async function exampleSections(typical: MeasuredRun, chains: readonly MeasuredRun[]): Promise<Section[]> {
  const { figures = [], tables } = await dynamicsOfRun(typical);
  const zoom = typical.measures.steps > ZOOMED_STEPS && {
    name: `run-${typical.run.id}-first-distances`,
    caption: `The distances of the first ${ZOOMED_STEPS} steps alone.`,
    svg: await heatmapFigure(openingOf(typical, ZOOMED_STEPS)),
  };
  const shown = thinned(chains, PANELS);
  const grid = shown.length > 1 && {
    name: 'openings',
    caption: `Distances within the first ${OPENING_STEPS} steps of ${counted(shown.length, 'chain')}, from the fewest skeletons to the most. Blocks are stagnation; checks are short cycles.`,
    svg: await heatmapGridFigure(shown.map((chain) => ({ title: nameOf(chain), ...openingOf(chain, OPENING_STEPS) }))),
    isWide: true,
  };
  return [
    {
      heading: `A typical chain: ${nameOf(typical)}`,
      lead: headlineOf(typical),
      prose: dynamicsOf(typical),
      figures: [...figures.toSpliced(-1, 0, ...(zoom ? [zoom] : [])), ...(await treeFigures(typical))],
      tables,
    },
    ...(grid ? [{ heading: 'How the chains begin', figures: [grid] }] : []),
  ];
}

function openingOf({ run, language }: MeasuredRun, steps: number): DistanceMatrix {
  return new Distances(traceOf(run.candidates.slice(0, steps + 1), 'program'), language).matrix();
}

/** A program of the chain beside its skeleton, where the language is typed. */
async function treeFigures({ run, language }: MeasuredRun): Promise<Figure[]> {
  const [program] = run.candidates
    .map((candidate) => candidate.program)
    .filter(({ size }) => size <= LARGEST_TREE)
    .sort((a, b) => Math.abs(a.size - TELLING_TREE) - Math.abs(b.size - TELLING_TREE));
  if (!program || !isTyped(language)) return [];
  const tree = language.treeOf(program);
  const words = { Program: labelOf, Skeleton: ({ primitive }: Tree) => primitive.skeleton };
  const caption = `A program of this chain as a tree, beside its skeleton: ${program.text}`;
  return [{ name: 'program-and-skeleton', caption, svg: await treeFigure(tree, words), isWide: true }];
}
