// Prints the tables of docs/explore.md from the runs that run.ts stored. Usage: npx tsx bench/explore/table.ts
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deviationOf, meanOf } from '../../src/analysis/statistics.ts';
import { groupBy } from '../../src/common/group-by.ts';
import { type Candidate, type Run, readRuns } from '../../src/index.ts';
import { CALLS, CELLS, FOLDER } from './cells.ts';

/** Student's t for 95%: exact for 5 values, and a little wide for more. */
const T = 2.776;

function runsOf(cell: string): Run[] {
  const folders = (CELLS[cell] ?? []).map((_, index) => join(FOLDER, cell, `${index}`));
  return folders.filter(existsSync).flatMap(readRuns);
}

function interval(values: readonly number[], digits: number): string {
  const mean = meanOf(values).toFixed(digits);
  return values.length < 5 ? mean : `${mean} ± ${((T * deviationOf(values)) / values.length ** 0.5).toFixed(digits)}`;
}

/** The candidates that a run had after so many calls, failed ones counted. */
function madeBy({ calls, candidates }: Run, count: number): readonly Candidate[] {
  const later = new Set(calls.slice(count).map(({ request }) => request));
  const end = candidates.findIndex(({ request }) => later.has(request!));
  return end < 0 ? candidates : candidates.slice(0, end);
}

const tokensBy = ({ calls }: Run, count: number): number =>
  calls.slice(0, count).reduce((sum, { tokens }) => sum + tokens.input + tokens.output, 0);
const callsWithin = (run: Run, tokens: number): number =>
  run.calls.filter((_, index) => tokensBy(run, index + 1) <= tokens).length;
const fewestCalls = (runs: readonly Run[]): number => Math.min(...runs.map(({ calls }) => calls.length));
const row = (...cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);

/** The start counts. With `credited`, only skeletons that such a candidate was the first to have. */
function skeletons(candidates: readonly Candidate[], credited = (_: Candidate): boolean => true): number {
  const firsts = new Map(candidates.toReversed().map((candidate) => [candidate.program.skeleton, candidate]));
  return [...firsts.values()].filter(credited).length;
}

function chainRows(label: string, runs: readonly Run[], plainTokens: number): void {
  const usesCalls = runs[0]!.calls.length > 0;
  for (const count of [30, 100, 300]) {
    const long = runs.filter((run) => (usesCalls ? run.calls : run.candidates).length >= count);
    if (long.length === 0) continue;
    const made = long.map((run) => (usesCalls ? madeBy(run, count) : run.candidates.slice(0, count + 1)));
    const counts = (credited?: (one: Candidate) => boolean): string =>
      interval(
        made.map((each) => skeletons(each, credited)),
        1,
      );
    const atEqualTokens = long.map((run) =>
      skeletons(madeBy(run, Math.min(count, callsWithin(run, count * plainTokens)))),
    );
    const tokens = Math.round(meanOf(long.map((run) => tokensBy(run, count) / count)));
    const size = meanOf(made.flat().map(({ program }) => program.size)).toFixed(0);
    const inPlace = counts(({ operator }) => operator !== 'explore-moved');
    row(label, long.length, count, counts(), inPlace, tokens, tokens > 0 ? interval(atEqualTokens, 1) : '', size);
  }
}

function chainTable(): void {
  row('Chain', 'Seeds', 'Calls', 'Skeletons', 'Not moved', 'Tokens a call', "At the plain one's tokens", 'Mean size');
  const tokensACall = (runs: readonly Run[]): number =>
    meanOf(runs.map((run) => tokensBy(run, Infinity) / run.calls.length));
  for (const cell of Object.keys(CELLS).filter((name) => name.startsWith('chain'))) {
    const plainTokens = tokensACall(runsOf(cell.endsWith('free') ? 'chain-plain-free' : 'chain-plain'));
    for (const [instruction, runs] of groupBy(runsOf(cell), ({ settings }) => String(settings.instruction ?? '')))
      chainRows(`${cell} ${instruction.slice(0, 12)}`, runs, plainTokens);
  }
}

function searchTable(task: keyof typeof CALLS): void {
  const budget = CALLS[task];
  const digits = { regression: 2, forage: 3, code: 0 }[task];
  function bestBy(run: Run, count: number): number {
    const best = madeBy(run, count).reduce(
      (most, { evaluation }) => (evaluation?.ok ? Math.max(most, evaluation.score) : most),
      -Infinity,
    );
    // Errors span orders of magnitude. Below the floor, a fit is exact to the table's rounding.
    return task === 'regression' ? -Math.log10(Math.max(1e-3, -best)) : best;
  }
  const plain = runsOf(`${task}-plain`);
  const target = meanOf(plain.map((run) => bestBy(run, budget)));
  const plainTokens = meanOf(plain.map((run) => tokensBy(run, budget)));
  row(
    task,
    'Seeds',
    `${budget / 2} calls`,
    `${budget} calls`,
    "Calls to plain's final",
    'Tokens',
    "At plain's tokens",
    'Evaluations',
    'Fewest calls',
  );
  for (const cell of Object.keys(CELLS).filter((name) => name.startsWith(task))) {
    const runs = runsOf(cell);
    if (runs.length === 0) continue;
    const scores = (count: (run: Run) => number): number[] => runs.map((run) => bestBy(run, count(run)));
    const reaches =
      Array.from({ length: budget }, (_, calls) => meanOf(scores(() => calls + 1)) >= target).indexOf(true) + 1;
    const evaluations = meanOf(
      runs.map((run) => new Set(madeBy(run, budget).map(({ program }) => program.canonical)).size),
    );
    row(
      cell,
      runs.length,
      interval(
        scores(() => budget / 2),
        digits,
      ),
      interval(
        scores(() => budget),
        digits,
      ),
      reaches || 'not reached',
      Math.round(meanOf(runs.map((run) => tokensBy(run, budget)))),
      interval(
        scores((run) => Math.min(budget, callsWithin(run, plainTokens))),
        digits,
      ),
      Math.round(evaluations),
      fewestCalls(runs),
    );
  }
}

chainTable();
for (const task of ['regression', 'forage', 'code'] as const) searchTable(task);
