import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/common/random.ts';
import { arithmeticLanguage } from '../../../src/language/arithmetic/arithmetic.ts';
import { printLatex } from '../../../src/language/arithmetic/print.ts';
import { simplified } from '../../../src/language/arithmetic/simplify.ts';
import { FUNCTIONS, numberIn } from '../../../src/language/arithmetic/vocabulary.ts';
import { treeGenerator } from '../../../src/language/typed/generate.ts';
import { sizeOf } from '../../../src/language/typed/typed-language.ts';

const plain = arithmeticLanguage();
const full = arithmeticLanguage({ functions: FUNCTIONS, constants: 'real' });
const signed = arithmeticLanguage({ functions: FUNCTIONS, constants: [-1, 0, 1, 2, -2] });
const treeOf = (language, text) => language.notation.read(text).value;
const randomTrees = fc
  .tuple(fc.constantFrom(plain, full, signed, arithmeticLanguage({ functions: ['^'], constants: [-1, 2] })), fc.nat())
  .map(([language, seed]) => ({
    language,
    tree: treeGenerator(language.primitives)('number', 5, new Random(seed), 0.25),
  }));

describe('reading', () => {
  test.each([
    ['x0^2 + x1**2', 'x0 * x0 + x1 * x1'],
    ['y = 2x_0 − 3(x₁+1)', '2 * x0 - 3 * (x1 + 1)'],
    ['f(x0, x1) = x0² × X1.', 'x0 * x0 * x1'],
    ['$x_{0}^{2} \\cdot \\left(x_1 - 1\\right)$', 'x0 * x0 * (x1 - 1)'],
    ['-x0^2 + 1.5e-3 x[1]', '-(x0 * x0) + 0.0015 * x1'],
    ['x0x1^2', 'x0 * (x1 * x1)'],
    ['pow(x0, 3)', 'x0 * x0 * x0'],
    ['((x0)) - (x1 - 1)', 'x0 - (x1 - 1)'],
  ])('%s with + - *', (text, printed) => expect(plain.parse(text).value.text).toBe(printed));

  test.each([
    ['np.sin(x0)**2 / math.log(x1)', 'sin(x0)^2 / log(x1)'],
    ['\\frac{x_0}{1 + \\sqrt{x_1}}', 'x0 / (1 + sqrt(x1))'],
    ['e^{-x0} + |x1| + ln x0', 'exp(-x0) + abs(x1) + log(x0)'],
    ['\\sin^2(x0) + cos 2x1', 'sin(x0)^2 + cos(2 * x1)'],
    ['-2^x0^x1 + x0⁻¹', '-2^(x0^x1) + x0^(-1)'],
  ])('%s with all functions', (text, printed) => expect(full.parse(text).value.text).toBe(printed));

  test.each([
    ['x0**1.5', 'x0 * sqrt(x0)'],
    ['x0^(1/2) * x1^-2', 'sqrt(x0) * (1 / (x1 * x1))'],
    ['(x0 + 1)^(-3/2)', '1 / ((x0 + 1) * sqrt(x0 + 1))'],
    ['x0^0.3', undefined],
    ['x0^(x1/2)', undefined],
  ])('%s with / and sqrt, but no ^', (text, printed) =>
    expect(arithmeticLanguage({ functions: ['/', 'sqrt'] }).parse(text).value?.text).toBe(printed),
  );

  test.each([
    ['sin(x0)', 'unknown-name', 'Use only + - *, numbers and the variables x0, x1'],
    ['x0 / x2', 'unknown-name', '"x2"'],
    ['x0^0.5', 'unknown-name', 'whole number'],
    ['x0 +', 'syntax', 'the end'],
    ['1e999', 'syntax', 'too large'],
    [' ', 'empty', 'empty'],
    ['('.repeat(5000), 'constraint', 'nested'],
    ['x0+'.repeat(50_000), 'constraint', 'too large'],
    ['((((x0^9)^9)^9)^9)^9', 'constraint', 'too large'],
  ])('refusal %#', (text, kind, reason) =>
    expect(plain.parse(text)).toMatchObject({ kind, reason: expect.stringContaining(reason) }),
  );

  test('print then parse gives the same tree', () => {
    const law = ({ language, tree }) => void expect(treeOf(language, language.notation.print(tree))).toEqual(tree);
    fc.assert(fc.property(randomTrees, law), { numRuns: 500 });
  });

  test('any text is a failure or a formula that reads back', () => {
    const pieces = fc.constantFrom(...'x0 x1 2 -1 e ( ) ^ - * / | , = $ ² sin pow \\frac { } . ** é'.split(' '), ' ');
    const law = (text) => {
      for (const { start, end } of full.notation.spans(text)) expect(end).toBeGreaterThan(start);
      const read = full.parse(text);
      if (read.ok) expect(full.parse(read.value.text).value).toEqual(read.value);
    };
    fc.assert(fc.property(fc.string({ unit: pieces }), law), { numRuns: 2000 });
  });
});

test('the skeleton hides variables and numbers', () => {
  expect(plain.parse('x0 * 2.5 + 1').value.skeleton).toBe('+(*(VAR,NUM),NUM)');
});

test('the starts grow, and the spec restores the language', () => {
  expect(Object.values(plain.starts).map((text) => plain.parse(text).value.size)).toEqual([3, 9, 23]);
  expect(arithmeticLanguage(JSON.parse(JSON.stringify(full.spec.options))).description).toBe(full.description);
});

test('bad options are named', () => {
  expect(() => arithmeticLanguage({ functions: ['gamma'] })).toThrow(/sqrt.*gamma/);
  expect(() => arithmeticLanguage({ variables: ['sin'] })).toThrow('name of a function');
});

test('LaTeX escapes names and reads back', () => {
  const language = arithmeticLanguage({ variables: ['mass_kg', 'x0'], functions: FUNCTIONS });
  const tree = treeOf(language, '(mass_kg + 1) / sqrt(x0) - (x0 + 1)^2 * log(x0)');
  const latex = String.raw`\frac{\mathrm{mass\_kg} + 1}{\sqrt{x_{0}}} - \left(x_{0} + 1\right)^{2} \cdot \ln\left(x_{0}\right)`;
  expect(printLatex(tree)).toBe(latex);
  expect(treeOf(language, latex)).toEqual(tree);
});

test.each([
  ['With x0 and x1, try f(x0, x1) = x0^2 + x1. It is better.', ['x0^2 + x1']],
  ['1. **x0 * x1** - a product\n- (x0 + 1) * 2 (a sum)\n2) -x0', ['x0 * x1', '(x0 + 1) * 2', '-x0']],
  ['Use `x0 + z` or $\\sin(x_0)$ or x0 * speed', ['x0 + z', '\\sin(x_0)', 'x0 * speed']],
  ['I have 2 ideas (see above).', []],
])('spans in %j', (text, found) => {
  expect(plain.notation.spans(text).map(({ start, end }) => text.slice(start, end))).toEqual(found);
});

test('the grammar defines each rule that it uses, and has no recursion', () => {
  const rules = full.notation
    .grammar(3)
    .split('\n')
    .map((rule) => rule.split(' ::= '));
  rules.forEach(([, body], index) => {
    const later = rules.slice(index + 1).map(([name]) => name);
    for (const used of body.replace(/"[^"]*"/g, '').match(/[a-z]+\d*/g) ?? []) expect(later).toContain(used);
  });
});

describe('simplifying', () => {
  test.each([
    [plain, '(x0 + 0) * 1 + x1 * 0 + (1 + 1) * 3', 'x0 + 6'],
    [plain, '(x0 + x1) * (x0 - x1) + x1 * x1 * 2', 'x0 * x0 + x1 * x1'],
    [plain, '(x0 + 1) * (x1 + 1)', '(x0 + 1) * (x1 + 1)'],
    [full, 'sin(x0 + x0) * x1 * x1 * x1 / x1 + sqrt(4)', 'x1^2 * sin(2 * x0) + 2'],
    [full, 'x0 / (x1 - x1)', 'x0 / 0'],
  ])('case %#', (language, text, simple) => {
    expect(language.notation.print(simplified(language.primitives, treeOf(language, text)))).toBe(simple);
  });

  const binary = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '^': Math.pow,
  };
  function valueAt(tree, point) {
    const { name } = tree.primitive;
    const args = tree.args.map((arg) => valueAt(arg, point));
    const value = numberIn(tree) ?? point[name] ?? (binary[name] ?? Math[name])(...args);
    return args.every((arg) => Math.abs(arg) < 1e4 && (arg === 0 || Math.abs(arg) > 1e-6)) ? value : Number.NaN;
  }

  test('keeps the value and the language, and never grows', () => {
    const law = ({ language, tree }) => {
      const simple = simplified(language.primitives, tree);
      expect(sizeOf(simple)).toBeLessThanOrEqual(sizeOf(tree));
      expect(treeOf(language, language.notation.print(simple))).toEqual(simple);
      const [before, after] = [tree, simple].map((form) => valueAt(form, { x0: 0.731, x1: 1.377 }));
      if (Number.isFinite(before) && !Number.isNaN(after))
        expect(Math.abs(after - before)).toBeLessThan(1e-6 * (1 + Math.abs(before)));
    };
    fc.assert(fc.property(randomTrees, law), { numRuns: 1000 });
  });
});

test.each(['-', 'x0^', '-x0^'])('a formula nested by "%s" is refused, or reads back once printed', (unit) => {
  const readings = [30, 60, 95, 190].map((depth) => full.parse(`${unit.repeat(depth)}x0`));
  expect([readings[0].ok, readings[3].ok]).toEqual([true, false]);
  for (const { value } of readings.filter(({ ok }) => ok)) expect(full.parse(value.text).value).toEqual(value);
});
