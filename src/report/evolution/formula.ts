import type { BestNote, FrontNote, RegressionNote, SplitName } from '../../lineage/notes.ts';
import { scatterFigure } from '../figures/scatter.ts';
import { counted, shorten, significant } from '../format.ts';
import { type Figure, numberColumns, type Section, type Table } from '../section.ts';
import type { Outcome } from './outcome.ts';

const SPLITS = Object.entries({ train: 'Train', test: 'Test', heldOut: 'Held out' }) as [SplitName, string][];
const SHORT_FRONT = 6;
const LONGEST_FORMULA = 66;
/** The share of the variance that rounding alone leaves unexplained. */
const EXACT = 1e-10;
/** Held-out error over training error. */
const OVERFITTED = 3;
/** Above this R² on unseen rows, a ratio of tiny errors is no cause for a warning. */
const GOOD_FIT = 0.99;

const errorCell = (error: number | null | undefined): string =>
  typeof error === 'number' ? significant(error) : 'not finite';

/** Rounds to 1 only a fit that is exact. */
function r2Cell(r2: number | undefined): string {
  if (r2 === undefined) return 'none';
  return significant(r2, 1 - r2 < EXACT ? 4 : Math.max(4, 1 - Math.floor(Math.log10(1 - r2))));
}

export function formulaOutcome({ target, rows, front, recommended }: RegressionNote, best: BestNote): Outcome {
  const shown = recommended ?? best;
  const metric = (split: SplitName, kind: 'Mse' | 'R2', of = shown): number | undefined =>
    of.metrics[split + kind] as number | undefined;
  const splits = SPLITS.filter(([split]) => rows[split] > 0);
  const [judged] = splits.at(-1)!;
  const [error, r2] = [metric(judged, 'Mse'), metric(judged, 'R2')];
  const where = `${counted(rows[judged], judged === 'train' ? 'training row' : 'row')}${judged === 'train' ? '' : ' that the search never saw'}`;
  const isSolved = error === 0 || (r2 !== undefined && 1 - r2 < EXACT);
  const isOverfitted = !isSolved && (r2 ?? 0) < GOOD_FIT && (error ?? Infinity) > OVERFITTED * -shown.score;
  const simpler = front.find(({ id }) => id === recommended?.id);
  const fit = isSolved
    ? 'is exact'
    : `has ${r2 === undefined ? `a mean squared error of ${errorCell(error)}` : `R² ${r2Cell(r2)}`}`;
  const verb = error === undefined ? 'is not finite on some of the' : `${fit} on the`;
  return {
    headline: `The ${recommended ? 'recommended' : 'best'} formula for ${target} ${verb} ${where}.${r2 !== undefined && r2 <= 0 ? ' That is no better than a constant.' : ''}`,
    listings: [
      { title: 'Formula', text: shown.program },
      ...(shown.latex ? [{ title: 'LaTeX', text: shown.latex }] : []),
      ...(recommended ? [{ title: 'Closest', text: best.program }] : []),
    ],
    comparison: {
      name: 'comparison',
      caption: 'The formula on each part of the table. Only the training rows steered the search.',
      columns: [{ title: '' }, ...numberColumns('Rows', 'Mean squared error', 'R²')],
      rows: splits.map(([split, name]) => [
        name,
        rows[split],
        errorCell(metric(split, 'Mse')),
        r2Cell(metric(split, 'R2')),
      ]),
    },
    front: front.length > 1 ? frontTable(shortFront(front, simpler), LONGEST_FORMULA) : undefined,
    findings: [
      recommended &&
        `The closest fit to the training rows (error ${errorCell(-best.score)}) does not earn its extra size on the test rows. Its error on the ${where} is ${errorCell(metric(judged, 'Mse', best))}.`,
      isOverfitted &&
        `The error on unseen rows is over ${OVERFITTED} times that on the training rows, so the formula may be overfitted.`,
    ].filter((line) => typeof line === 'string'),
    advice: isOverfitted ? ['More rows, or a smaller formula from the front.'] : [],
    figures: {
      ...Object.fromEntries(
        splits.map(([split, name]) => [`${name}: mean squared error`, metric(split, 'Mse') ?? Infinity]),
      ),
      [`${splits.at(-1)![1]}: R²`]: r2,
    },
    hasLevelled: isSolved || recommended !== undefined,
  };
}

/** The ends of the front, the simpler formula, and those that cut the error the most. */
function shortFront(front: readonly FrontNote[], simpler?: FrontNote): FrontNote[] {
  const cutOf = (index: number): number => front[index]!.trainMse / front[index - 1]!.trainMse;
  const steepest = [...front.keys()].slice(1).sort((a, b) => cutOf(a) - cutOf(b));
  const ranked = [...new Set([front[0], front.at(-1), simpler ?? front[0], ...steepest.map((index) => front[index])])];
  return front.filter((point) => ranked.indexOf(point) < SHORT_FRONT);
}

function frontTable(front: readonly FrontNote[], longest = Infinity): Table {
  return {
    name: 'front',
    caption: 'The formulas that no other beats in both training error and size.',
    columns: [...numberColumns('Tokens', 'Train MSE', 'Test MSE'), { title: 'Formula', kind: 'code' }],
    rows: front.map(({ size, trainMse, testMse, program }) => [
      size,
      errorCell(trainMse),
      errorCell(testMse),
      shorten(program, longest),
    ]),
  };
}

/** Predicted against actual, and the whole front. */
export async function formulaSection({ target, predictions, front }: RegressionNote): Promise<Section> {
  const dots = SPLITS.flatMap(([split, label]) =>
    predictions[split].predicted.flatMap((y, row) =>
      y === null ? [] : { label, x: predictions[split].actual[row]!, y },
    ),
  );
  const errors = SPLITS.slice(0, 2).flatMap(([split, label]) =>
    front.flatMap(({ size, trainMse, testMse }) => {
      const y = split === 'train' ? trainMse : testMse;
      return y === null ? [] : { label, x: size, y };
    }),
  );
  const figures: Figure[] = [
    {
      name: 'predictions',
      caption: 'The formula on a sample of the rows. A perfect prediction lies on the line.',
      svg: await scatterFigure({ x: `Actual ${target}`, y: `Predicted ${target}` }, dots, { guide: 'diagonal' }),
    },
    {
      name: 'error-by-size',
      caption: 'The front of error against size. Where the test error stops falling, more terms only fit noise.',
      svg: await scatterFigure({ x: 'Tokens', y: 'Mean squared error' }, errors, { guide: 'stairs' }),
    },
  ];
  return { heading: 'The fit', figures, tables: [frontTable(front)] };
}
