import { ancestryOf, scoreOf } from '../../analysis/best.ts';
import { thinned } from '../../analysis/statistics.ts';
import type { Candidate } from '../../lineage/candidate.ts';
import { heritable } from '../../lineage/heritable.ts';
import type { BestNote } from '../../lineage/notes.ts';
import type { Run } from '../../lineage/run.ts';
import { counted, shorten, significant } from '../format.ts';
import { isCode, startOf } from '../measured-run.ts';
import { type Listing, numberColumns, type Section, type Table } from '../section.ts';

const MOST_ANCESTORS = 20;
const LONGEST_ANCESTOR = 300;
/** Lines added and removed. The time of a diff grows with their square. */
const LARGEST_DIFF = 2000;

/** Where the best program came from. Code is shown as a diff from the start. */
export async function ancestrySection(run: Run, best: BestNote): Promise<Section> {
  const line = ancestryOf(run, best.id);
  const shown = thinned(line, MOST_ANCESTORS);
  const metrics = Object.entries(best.metrics).map(([name, value]) => [
    name,
    typeof value === 'number' ? significant(value, 6) : shorten(String(value), LONGEST_ANCESTOR),
  ]);
  const isOnIslands = line.some(({ island }) => island !== undefined);
  const cut = shown.length < line.length ? ` ${shown.length} evenly spaced ones are shown.` : '';
  const table: Table = {
    name: 'ancestry',
    caption:
      line.length > 1
        ? `The best program and its ${counted(line.length - 1, 'ancestor')} by first parent, oldest first.${cut}`
        : 'The best program has no parent.',
    columns: [
      ...numberColumns('Id', isOnIslands ? 'Island' : 'Generation', 'Score', 'Tokens'),
      { title: 'Made by' },
      { title: isCode(run) ? 'Model' : 'Program', kind: 'code' },
    ],
    rows: shown.map((candidate) => [
      String(candidate.id),
      (isOnIslands ? candidate.island : candidate.generation) ?? '',
      scoreCell(candidate),
      heritable(candidate).size,
      candidate.operator + (candidate.parents.length > 1 ? `\u00a0with\u00a0${candidate.parents[1]}` : ''),
      isCode(run) ? (candidate.model ?? '') : shorten(heritable(candidate).text, LONGEST_ANCESTOR),
    ]),
  };
  const metricsTable: Table = {
    name: 'metrics',
    caption: 'What the evaluator said of the best program.',
    columns: [{ title: 'Metric' }, { title: 'Value', kind: 'code' }],
    rows: metrics,
  };
  return {
    heading: 'The best program and its ancestry',
    ...(isCode(run) && {
      listings: await changesOf(run, best),
      appendices: [{ title: 'The whole program', text: best.program }],
    }),
    tables: [table, ...(isCode(run) && metrics.length > 0 ? [metricsTable] : [])],
  };
}

function scoreCell(candidate: Candidate): string {
  const score = scoreOf(candidate);
  if (score !== undefined) return significant(score);
  return candidate.evaluation?.ok === false ? candidate.evaluation.kind : '';
}

async function changesOf(run: Run, { program }: BestNote): Promise<Listing[]> {
  const { structuredPatch } = await import('diff');
  const start = startOf(run)?.program.text ?? program;
  const patch = structuredPatch('', '', start, program, '', '', { context: 3, maxEditLength: LARGEST_DIFF });
  const lines = patch?.hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]) ?? [];
  return lines.length > 0 ? [{ title: 'Changes from the start', text: lines.join('\n'), isDiff: true }] : [];
}
