import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/common/random.ts';
import { termAddition } from '../../../src/language/arithmetic/add-term.ts';
import { arithmeticLanguage } from '../../../src/language/arithmetic/arithmetic.ts';
import { FUNCTIONS } from '../../../src/language/arithmetic/vocabulary.ts';
import { treeGenerator } from '../../../src/language/typed/generate.ts';
import { Evaluator } from '../../../src/problem/regression/evaluator.ts';
import { regressionProblem } from '../../../src/problem/regression/regression.ts';
import { bestForItsSize, errorSizeFront, errorsOn, predict } from '../../../src/problem/regression/results.ts';
import { splitRows } from '../../../src/problem/regression/rows.ts';

const language = arithmeticLanguage({ variables: ['x', 'y'], functions: FUNCTIONS, constants: 'real' });
const program = (text) => language.parse(text).value;
const fitting = { fitConstants: true, simplify: true };
const randomTree = (seed) => treeGenerator(language.primitives)('number', 4, new Random(seed), 0.2);

function rowsOf(formula, count = 60, low = 0.5, high = 3) {
  const random = new Random(1);
  const columns = [0, 1].map(() => Float64Array.from({ length: count }, () => low + (high - low) * random.float()));
  return { variables: ['x', 'y'], columns, target: columns[0].map((x, row) => formula(x, columns[1][row])) };
}

test('121 rows split 67/29/25, by seed and without overlap', () => {
  const rows = rowsOf((x) => x, 121);
  const { train, test, heldOut } = splitRows(rows, 3);
  expect([train, test, heldOut].map(({ target }) => target.length)).toEqual([67, 29, 25]);
  expect(new Set([...train.target, ...test.target, ...heldOut.target]).size).toBe(121);
  expect(train.columns[0]).toEqual(train.target);
  expect(splitRows(rows, 3, 10)).toMatchObject({ train: { target: train.target.slice(0, 10) }, test, heldOut });
  expect(splitRows(rows, 4).train).not.toEqual(train);
});

test('the score is minus the mean squared error, on any number of rows', () => {
  for (const count of [1, 13, 1024, 2501]) {
    const problem = regressionProblem(
      language,
      rowsOf((x, y) => x * y, count),
    );
    expect(problem.evaluate(program('x * y + 3')).score).toBeCloseTo(-9, 10);
    expect(problem.evaluate(program('y * x'))).toEqual({ ok: true, score: 0 });
  }
});

test('columns are computed as JavaScript computes each row', () => {
  const rows = rowsOf((x) => x, 1030);
  const binary = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '^': Math.pow,
  };
  const at = ({ primitive: { name }, args, value }, row) =>
    value ??
    rows.columns[rows.variables.indexOf(name)]?.[row] ??
    (binary[name] ?? Math[name])(...args.map((arg) => at(arg, row)));
  const law = (seed) => {
    const tree = randomTree(seed);
    const values = predict(language, language.fromTree(tree).value, rows);
    for (const row of [0, 1023, 1029]) expect(values[row]).toBe(at(tree, row));
  };
  fc.assert(fc.property(fc.nat(), law), { numRuns: 300 });
  const [x, y] = rows.columns.map((column) => column[5]);
  expect(predict(language, program('x^2 - (x + y)^5'), rows)[5]).toBeCloseTo(x ** 2 - (x + y) ** 5, 9);
});

test('parts that are kept between formulas change no value, even after a failure or when room runs out', () => {
  const rows = rowsOf((x) => x, 20_000);
  const pieces = [0, 1].map((piece) => {
    const cut = (column) => column.subarray(19_000 * piece, 19_000 * piece + 1000);
    return new Evaluator({ ...rows, columns: rows.columns.map(cut), target: cut(rows.target) });
  });
  const whole = new Evaluator(rows);
  for (let index = 0; index < 150; index++) {
    const part = `sin(${index} * x - y)`;
    for (const text of [part, `log(${part})`, `x * ${part}`, `2^${part}`, `(${part} + cos(y))^3`]) {
      const tree = language.treeOf(program(text));
      if (!Number.isFinite(whole.meanSquaredError(tree))) continue;
      const values = whole.values(tree);
      expect([values[999], values[19_999]]).toEqual(pieces.map((piece) => piece.values(tree)[999]));
    }
  }
});

test.each(['log(x - 1)', 'y / (x - x)', 'x^1000'])('%s is a failure', (text) => {
  for (const options of [{}, fitting])
    expect(
      regressionProblem(
        language,
        rowsOf((x) => x),
        options,
      ).evaluate(program(text)).kind,
    ).toBe('non-finite');
});

test.each([
  ['x * x + y * y + x * y + 3', 'x^2 + y^2', rowsOf((x, y) => x * x + y * y)],
  ['(x + 1) * (y + 1) + sin(x)', '2.5 * x * y - 0.125 * y + 7', rowsOf((x, y) => 2.5 * x * y - y / 8 + 7, 5000)],
  ['exp(-x)', '65 * exp(-0.0025 * x) + 20', rowsOf((x) => 20 + 65 * Math.exp(-x / 400), 60, 0, 2000)],
  ['sin(2 * x + 0.1)', '3 * sin(2.2 * x)', rowsOf((x) => 3 * Math.sin(2.2 * x))],
  ['x / (y + 100)', '7e-9 * x / (y + 250)', rowsOf((x, y) => (7e-9 * x) / (y + 250), 60, 1, 3000)],
  ['x^1.2', 'x^1.5', rowsOf((x) => x ** 1.5)],
  ['x + y', '3 * x + 1000000000', rowsOf((x) => 3 * x + 1e9)],
  ['x', '4.2', rowsOf(() => 4.2)],
])('%s is fitted as %s', (text, fitted, rows) => {
  expect(regressionProblem(language, rows, fitting).evaluate(program(text)).refined.text).toBe(fitted);
});

test('noise earns no terms and no digits', () => {
  const noise = new Random(2);
  const rows = rowsOf((x) => 2 * x + 0.1 * (noise.float() - 0.5), 200);
  const { refined } = regressionProblem(language, rows, fitting).evaluate(program('x + y + x * y + sin(y)'));
  expect(refined.text).toMatch(/^(2|2\.00\d|1\.99\d) \* x$/);
});

test('the printed text has exactly the reported score, whatever was scored before', () => {
  const rows = rowsOf((x, y) => x * Math.exp(-y) + 1, 600);
  const problem = regressionProblem(language, rows, fitting);
  const law = (seed) => {
    const written = language.fromTree(randomTree(seed)).value;
    const evaluation = problem.evaluate(written);
    expect(regressionProblem(language, rows, fitting).evaluate(written)).toEqual(evaluation);
    if (evaluation.ok)
      expect(0 - errorsOn(language, program((evaluation.refined ?? written).text), rows).mse).toBe(evaluation.score);
  };
  fc.assert(fc.property(fc.nat(), law), { numRuns: 300 });
});

test('simplifying alone fits nothing', () => {
  const problem = regressionProblem(
    language,
    rowsOf((x) => 5 * x),
    { simplify: true },
  );
  expect(problem.evaluate(program('x + x + 0 * y')).refined.text).toBe('2 * x');
});

test('errors are null where they are not finite', () => {
  const rows = {
    variables: ['x', 'y'],
    columns: [Float64Array.of(0, 2), Float64Array.of(0, 0)],
    target: Float64Array.of(0, 4),
  };
  expect(errorsOn(language, program('x'), rows)).toEqual({ mse: 2, r2: 0.5 });
  expect(errorsOn(language, program('1 / x'), rows)).toEqual({ mse: null, r2: null });
});

test('the front holds what nothing smaller beats', () => {
  const candidates = [
    { program: program('x + y + 1'), evaluation: { ok: true, score: -3 } },
    { program: program('x + x + x'), evaluation: { ok: true, score: -2, refined: program('3 * x') } },
    { program: program('x'), evaluation: { ok: true, score: -9 } },
    { program: program('y'), evaluation: { ok: false } },
  ];
  expect(errorSizeFront(candidates).map(({ program, mse }) => `${program.text}: ${mse}`)).toEqual(['x: 9', '3 * x: 2']);
});

test('a longer formula must earn its size', () => {
  const front = [
    [1, 9],
    [5, 1],
    [21, 0.9],
  ].map(([size, mse]) => ({ program: { size }, mse }));
  expect(
    [50, 5000].map(
      (rows) =>
        bestForItsSize(
          front,
          rowsOf((x) => x, rows),
        ).mse,
    ),
  ).toEqual([1, 0.9]);
});

test('adding terms and fitting them recovers a polynomial', () => {
  const problem = regressionProblem(
    language,
    rowsOf((x, y) => 2.5 * x * x * y - 3 * x * y + 0.7 * y ** 3, 60, -3),
    fitting,
  );
  const [addTerm, random] = [termAddition(language), new Random(1)];
  let best = { score: -Infinity, refined: program('x') };
  for (let step = 0; step < 2000 && best.score < 0; step++) {
    const tree = language.treeOf(best.refined);
    const child = language.fromTree(addTerm(tree, tree, random)).value;
    const evaluation = problem.evaluate(child);
    if (evaluation.score > best.score) best = { refined: child, ...evaluation };
  }
  expect(best.refined.text).toBe('2.5 * x^2 * y + 0.7 * y^3 - 3 * x * y');
});
