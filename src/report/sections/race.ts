import { join } from 'node:path';
import { meanOf } from '../../analysis/statistics.ts';
import type { Run } from '../../lineage/run.ts';
import { cellOf, type Standing, standingOf, WINNER_FILE } from '../../lineage/study.ts';
import { counted, plainLine } from '../format.ts';
import { numberColumns, type Section } from '../section.ts';

interface Entry extends Standing {
  readonly label: string;
  readonly instruction: string;
  /** Means over its chains. */
  readonly steps: number;
  readonly skeletons: number;
}

const SHOWN_IN_A_TERMINAL = 10;
const SCORE = 'The score is the share of steps that found a new skeleton, later steps weighing more.';

/** Undefined where the runs are no race. */
export function raceSection(runs: readonly Run[]): Section | undefined {
  const entries = entriesOf(runs);
  if (entries.length === 0) return undefined;
  const ranking = {
    name: 'ranking',
    caption: 'Entrants by the round that they reached, then by their score in it.',
    columns: [...numberColumns('Rank', 'Score', 'Steps', 'Skeletons'), { title: 'Entrant' }, { title: 'Instruction' }],
    rows: entries.map((entry) => [...rowOf(entry), entry.instruction]),
  };
  const caution = 'The entrants that left early were judged on few steps, so their order is rough.';
  return { heading: 'Race', lead: headlineOf(entries, runs), prose: [`${SCORE} ${caution}`], tables: [ranking] };
}

/** The ranking as plain text for a terminal. Undefined where the runs are no race. */
export function raceVerdict(runs: readonly Run[], folder: string): string | undefined {
  const entries = entriesOf(runs);
  if (entries.length === 0) return undefined;
  const rows = [
    ['Rank', 'Score', 'Steps', 'Skeletons', 'Entrant'],
    ...entries.slice(0, SHOWN_IN_A_TERMINAL).map(rowOf),
  ];
  const table = rows.map((row) =>
    row.map((cell, at) => plainLine(String(cell)).padStart(at < 4 ? String(rows[0]![at]).length + 2 : 0)).join('  '),
  );
  const more = entries.length - SHOWN_IN_A_TERMINAL;
  const winner = entries[0]!.state === 'won' ? [`Settings for evolve: ${join(folder, WINNER_FILE)}`] : [];
  const note = more > 0 ? `${SCORE}\nThe report ranks the other ${more}.` : SCORE;
  return [plainLine(headlineOf(entries, runs)), table.join('\n'), note, ...winner].join('\n\n');
}

function headlineOf([first, second]: readonly Entry[], runs: readonly Run[]): string {
  const { state, label, instruction, score } = first!;
  const calls = counted(
    runs.reduce((sum, run) => sum + run.calls.length, 0),
    'model call',
  );
  const open = runs.find(({ status }) => status !== 'complete');
  if (state === 'won') {
    const name = label.includes(instruction) ? label : `${label} ("${instruction}")`;
    const doubt =
      score === 0 ? ' It found no new skeleton.' : score === second?.score ? ' It is tied with the second.' : '';
    return `Winner, after ${calls}: ${name}${doubt}`;
  }
  return open
    ? `The race is not decided after ${calls}. ${open.reason ?? ''}`.trim()
    : `There is no winner: no entrant could keep writing valid programs. ${runs.at(-1)!.reason}`;
}

function rowOf({ rank, score, steps, skeletons, label, state }: Entry): (string | number)[] {
  return [rank, score?.toFixed(3) ?? '–', steps, skeletons, state === 'forfeited' ? `${label} (forfeited)` : label];
}

function entriesOf(runs: readonly Run[]): Entry[] {
  const cells = new Map<number, Run[]>();
  for (const run of runs.filter(standingOf))
    cells.set(cellOf(run)!.index, [...(cells.get(cellOf(run)!.index) ?? []), run]);
  return [...cells.values()]
    .map((own) => {
      const mean = (count: (run: Run) => number): number => Math.round(meanOf(own.map(count)));
      return {
        ...standingOf(own[0]!)!,
        label: cellOf(own[0]!)!.label,
        instruction: String(own[0]!.settings.instruction),
        steps: mean(({ candidates }) => Math.max(0, candidates.length - 1)),
        skeletons: mean(({ candidates }) => new Set(candidates.map(({ program }) => program.skeleton)).size),
      };
    })
    .sort((a, b) => a.rank - b.rank);
}
