import { hasGenerations, progressOf, type Stage, WINDOW } from '../../analysis/progress.ts';
import type { Group } from '../../analysis/study/groups.ts';
import { type Series, seriesFigure } from '../figures/series.ts';
import type { Figure, Section } from '../section.ts';

/** Score, size and time as the search went on, with one line for each group. */
export async function progressSection(groups: readonly Group[]): Promise<Section> {
  const isByGeneration = groups.every(({ runs }) => runs.some(hasGenerations));
  const staged = groups.map(({ label, runs }) => ({
    label,
    stages: runs.flatMap((run) => progressOf(run, isByGeneration)),
  }));
  const seriesOf = (field: keyof Stage, name?: string): Series[] =>
    staged.map(({ label, stages }) => ({
      label: name ?? label,
      points: stages.flatMap((stage) => (stage[field] === undefined ? [] : [[stage.at, stage[field]] as const])),
    }));
  const x = isByGeneration ? 'Generation' : 'Valid children so far';
  const crowd = isByGeneration ? 'the population' : `the last ${WINDOW} candidates`;
  const isAlone = groups.length === 1;
  const plots = [
    {
      name: 'best-score',
      y: 'Best score',
      caption: 'The best true score so far. Higher is better.',
      series: seriesOf('best'),
      isStepped: true,
    },
    {
      name: 'mean-score',
      y: isAlone ? 'Score' : 'Mean score',
      caption: `The mean${isAlone ? ' and median' : ''} true score of ${crowd}, without programs that failed.`,
      series: isAlone ? [...seriesOf('mean', 'Mean'), ...seriesOf('median', 'Median')] : seriesOf('mean'),
    },
    { name: 'mean-size', y: 'Tokens', caption: `The mean size of ${crowd}.`, series: seriesOf('size'), zero: true },
    {
      name: 'time',
      y: 'Seconds',
      caption: 'The time that each generation took.',
      series: seriesOf('seconds'),
      zero: true,
    },
  ];
  const figures: Figure[] = [];
  for (const { name, y, caption, series, ...style } of plots) {
    if (series.every(({ points }) => points.length === 0)) continue;
    figures.push({ name, caption, svg: await seriesFigure({ x, y }, series, style) });
  }
  const hasRepeats = groups.some(({ runs }) => runs.length > 1);
  return {
    heading: 'Progress',
    prose: hasRepeats ? ['A line is the median of the runs that got that far, and its band their middle half.'] : [],
    figures,
  };
}
