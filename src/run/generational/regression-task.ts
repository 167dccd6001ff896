import { basename } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { arithmeticLanguage } from '../../language/arithmetic/arithmetic.ts';
import { printLatex } from '../../language/arithmetic/print.ts';
import { MAX_DEPTH_LIMIT } from '../../language/typed/definition.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Candidate, Program } from '../../lineage/candidate.ts';
import type { BestNote, RegressionNote, SplitName } from '../../lineage/notes.ts';
import { type Briefing, brief } from '../../operator/generational/briefing.ts';
import { type RegressionOptions, regressionProblem } from '../../problem/regression/regression.ts';
import { bestForItsSize, errorSizeFront, errorsOn, predict, splitErrors } from '../../problem/regression/results.ts';
import { type Rows, type Split, sampleOf, splitRows } from '../../problem/regression/rows.ts';
import { readTable } from '../../problem/regression/table.ts';
import type { Workplace } from '../job.ts';
import type { CheckedOptions } from './options.ts';
import { restoredTable, type StoredTable, storedTable } from './stored-table.ts';
import type { PlannedTask, Task } from './task.ts';

export interface RegressionSpec extends Required<RegressionOptions> {
  readonly kind: 'regression';
  readonly table: StoredTable;
  readonly target: string;
  readonly trainingRows: number;
}

const USUAL_FUNCTIONS = ['/', 'sqrt', 'exp', 'log', 'sin', 'cos'];
/** More rows would slow a search far more than they would sharpen a formula's few constants. */
const USUAL_TRAINING_ROWS = 10_000;
const PAPER_TRAINING_ROWS_WITH_MODEL = 10;
const PROMPT_ROWS = 10;
const PLOTTED_ROWS = 1000;
/** A smaller formula is recommended only if its test error is within this factor of the best one's. */
const AS_GOOD = 1.25;
const SUITED = { initialDepth: 4, maxDepth: 8, crossoverRate: 0.9, mutationRate: 0.15, parsimony: 0.02 };

export function planRegression(options: CheckedOptions, usesModel: boolean): PlannedTask<RegressionSpec> {
  const { data, target, columns, ignore, decimal } = options;
  if (data === undefined) throw new InputError('Give a table of data, a task file or --example NAME.');
  const reading = { target, columns, ignore, decimal };
  const table = readTable(data, reading);
  const isPaper = options.defaults === 'paper';
  const {
    functions = isPaper ? [] : USUAL_FUNCTIONS,
    constants = isPaper ? [0, 1] : 'real',
    fitConstants = !isPaper,
    simplify = !isPaper || usesModel,
    trainingRows = isPaper && usesModel ? PAPER_TRAINING_ROWS_WITH_MODEL : USUAL_TRAINING_ROWS,
  } = options;
  const { variables, targetHeader, notes } = table;
  const isCapped = options.trainingRows === undefined && !isPaper && table.target.length * 0.56 > trainingRows + 1;
  const cap = `The search scores on ${trainingRows} of the training rows. --training-rows changes that.`;
  const stored = storedTable(table, data, reading, options.repeats);
  const chosen = functions.filter((name) => name.toLowerCase() !== 'none');
  return {
    spec: { kind: 'regression', table: stored, target: targetHeader, trainingRows, fitConstants, simplify },
    language: arithmeticLanguage({ variables, functions: chosen, constants, maxDepth: options.maxDepth }),
    // A fitted formula is a long sum, whose size the fitting bounds.
    suited: fitConstants ? { ...SUITED, maxDepth: MAX_DEPTH_LIMIT } : SUITED,
    facts: { data: basename(data), target: targetHeader, fitConstants, simplify },
    remarks: isCapped ? [...notes, cap] : notes,
  };
}

/** Whether classical crossover may add terms, which pays only where they are fitted. */
export function addsTerms(task: { readonly kind: string; readonly fitConstants?: boolean }): boolean {
  return task.fitConstants === true;
}

export function openRegression(
  spec: RegressionSpec,
  language: TypedLanguage,
  seed: number,
  workplace: Workplace,
): Task {
  const rows = workplace.shared(spec.table.hash, () => restoredTable(spec.table));
  const split = splitRows(rows, seed, spec.trainingRows);
  const refinements = `${spec.fitConstants ? ', with constants fitted' : ''}${spec.simplify ? ', simplified' : ''}`;
  return {
    problem: regressionProblem(language, split.train, spec),
    briefing: briefingOn(sampleOf(split.train, PROMPT_ROWS), spec, language),
    fitness: `Minus the mean squared error on ${split.train.target.length} training rows${refinements}.`,
    conclude: (best, candidates) => ({
      ...factsOn(split, language, best),
      regression: { target: spec.target, variables: rows.variables, ...resultsOn(split, language, best, candidates) },
    }),
  };
}

function briefingOn(rows: Rows, { target, fitConstants }: RegressionSpec, language: TypedLanguage): Briefing {
  const targets = [...rows.target];
  const cellsOf = (row: number): string[] => rows.columns.map((column) => brief(column[row]!));
  const fitting = fitConstants ? ' Its constants are fitted afterwards, so only its form matters.' : '';
  return {
    goal: `The task is a formula that predicts ${target}.${fitting} The score is minus the mean squared error.`,
    data: [
      `${rows.variables.join(', ')} -> ${target}`,
      ...targets.map((value, row) => `${cellsOf(row).join(', ')} -> ${brief(value)}`),
    ],
    cases: {
      inputs: targets.map((_, row) =>
        cellsOf(row)
          .map((cell, column) => `${rows.variables[column]}=${cell}`)
          .join(', '),
      ),
      targets,
      measure: 'The score is minus the mean of the squared differences between its outputs and the targets.',
      outputsOf: (program) => [...predict(language, program, rows)],
      scoreOf: (outputs) => 0 - outputs.reduce((sum, one, row) => sum + (one - targets[row]!) ** 2, 0) / targets.length,
    },
  };
}

function factsOn(split: Split, language: TypedLanguage, formula: Program): Pick<BestNote, 'metrics' | 'latex'> {
  const errors = Object.entries(splitErrors(language, formula, split)).flatMap(([name, { mse, r2 }]) => [
    [`${name}Mse`, mse],
    [`${name}R2`, r2],
  ]);
  return {
    metrics: Object.fromEntries(errors.filter(([, value]) => value !== null)),
    latex: printLatex(language.treeOf(formula)),
  };
}

function resultsOn(
  split: Split,
  language: TypedLanguage,
  best: Program,
  candidates: readonly Candidate[],
): Omit<RegressionNote, 'target' | 'variables'> {
  const bySplit = <T>(of: (rows: Rows) => T): Record<SplitName, T> => ({
    train: of(split.train),
    test: of(split.test),
    heldOut: of(split.heldOut),
  });
  const front = errorSizeFront(candidates).map((point) => ({
    ...point,
    testMse: errorsOn(language, point.program, split.test).mse,
  }));
  // On a small table training error cannot tell a law from a fit to its noise, and test error can.
  const tolerated = AS_GOOD * (errorsOn(language, best, split.test).mse ?? Infinity);
  const tested = front.flatMap(({ testMse: mse, ...point }) =>
    mse === null || mse > tolerated ? [] : { ...point, mse },
  );
  const chosen = bestForItsSize(tested, split.test)?.candidate;
  const simpler = front.find(({ candidate, program }) => candidate === chosen && program.size < best.size);
  return {
    recommended: simpler && {
      id: simpler.candidate.id,
      program: simpler.program.text,
      score: -simpler.mse,
      ...factsOn(split, language, simpler.program),
    },
    rows: bySplit(({ target }) => target.length),
    front: front.map(({ candidate, program, mse, testMse }) => ({
      id: candidate.id,
      program: program.text,
      latex: printLatex(language.treeOf(program)),
      size: program.size,
      trainMse: mse,
      testMse,
    })),
    predictions: bySplit((rows) => {
      const sample = sampleOf(rows, PLOTTED_ROWS);
      const predicted = Array.from(predict(language, simpler?.program ?? best, sample), (value) =>
        Number.isFinite(value) ? value : null,
      );
      return { actual: [...sample.target], predicted };
    }),
  };
}
