import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/common/random.ts';
import { rampedHalfAndHalf } from '../../../src/language/typed/subtree.ts';
import { depthOf } from '../../../src/language/typed/tree.ts';
import { gridworld, languages, programOf, thermostat } from './languages.ts';

const found = (text) => gridworld.notation.spans(text).map(({ start, end }) => text.slice(start, end));

test('a program is its canonical text, skeleton and size, whatever its layout and case', () => {
  const program = programOf('\ufeff if ( NOT(is_wall(LEFT)),\r\n\tTURN_LEFT() , NO_OP )');
  const text = 'IF(NOT(IS_WALL(LEFT)),TURN_LEFT,NO_OP)';
  expect({ ...program }).toEqual({ text, canonical: text, skeleton: 'IF(BOOL(PRED(DIR)),ACTION,ACTION)', size: 6 });
  expect(gridworld.tokens({ ...program })).toEqual(['IF', 'NOT', 'IS_WALL', 'LEFT', 'TURN_LEFT', 'NO_OP']);
});

test('the starts have the depths of the paper', () => {
  expect(Object.values(gridworld.starts).map((text) => depthOf(gridworld.treeOf(programOf(text))))).toEqual([0, 4, 4]);
});

test("another language's program is checked, not trusted", () => {
  expect(() => gridworld.treeOf(programOf('HEAT', thermostat))).toThrow('HEAT is no gridworld program');
});

test.each([
  ['.50', '0.5'],
  ['+3.', '3'],
  ['-0', '0'],
  ['1E21', '1e+21'],
])('the number %s prints as %s', (written, printed) => {
  expect(programOf(`IF(BELOW(INSIDE,${written}),HEAT,IDLE)`, thermostat).text).toContain(`,${printed})`);
});

const DIRECTIONS = 'Argument 1 of IS_WALL must be of type Direction: FORWARD, LEFT, RIGHT.';
test.each([
  [' ', 'syntax', 'The program is empty.'],
  ['PROGN(NO_OP,', 'syntax', 'The program ends inside PROGN(, with 1 ")" missing.'],
  ['PROGN(NO_OP,)', 'syntax', 'Expected a name after "PROGN(NO_OP," but found ")".'],
  ['PROGN(NO_OP NO_OP)', 'syntax', 'Expected "," or ")" inside PROGN( after "PROGN(NO_OP" but found "NO_OP".'],
  ['NO_OP;', 'syntax', 'Expected the end of the program, which is a single expression, after "NO_OP" but found ";".'],
  ['WHILE(IS_WALL(LEFTT),NO_OP)', 'unknown-name', `LEFTT is not in the language. Did you mean LEFT? ${DIRECTIONS}`],
  ['WHILE(IS_WALL(NO_OP),NO_OP)', 'type', `NO_OP is of type Statement. ${DIRECTIONS}`],
  ['WHILE(IS_WALL(3),NO_OP)', 'type', `3 is a number. ${DIRECTIONS}`],
  ['PROGN(NO_OP)', 'type', 'PROGN takes 2 arguments but has 1. Write PROGN(Statement, Statement).'],
  ['NO_OP', 'constraint', 'A program must hold at least one of: MOVE_FORWARD, TURN_LEFT, TURN_RIGHT.'],
])('%s is refused with its cause', (text, kind, reason) => {
  expect(gridworld.parse(text)).toEqual({ ok: false, kind, reason });
});

test('any text gives a program or a short reason, and spans in order', () => {
  const words = fc.constantFrom(...gridworld.primitives.byName.keys(), ...'((()),,, \n.`-1e', 'constructor');
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: words, size: 'medium' }));
  const property = fc.property(texts, (text) => {
    const parsed = gridworld.parse(text);
    if (!parsed.ok) expect(parsed.reason.length).toBeLessThan(500);
    let last = 0;
    for (const { start, end } of gridworld.notation.spans(text)) {
      expect(last <= start && start < end && end <= text.length).toBe(true);
      last = end;
    }
  });
  fc.assert(property, { numRuns: 1000 });
});

// At this length, quadratic work would outlast the runner's patience.
test.each(['f(), a b ', 'f(),', 'f() ', 'NOT(', 'a', 'ж', '1', ' ', ')', 'IF '])('a megabyte of "%s"', (unit) => {
  const text = `f(),${unit.repeat(990_000 / unit.length)}`;
  expect(gridworld.notation.spans(text)[0].start).toBe(0);
  expect(gridworld.parse(`${text.slice(4)}(`).reason.length).toBeLessThan(500);
});

test('nesting and length have limits', () => {
  const nested = (depth) => `${'PROGN(NO_OP,'.repeat(depth)}TURN_LEFT${')'.repeat(depth)}`;
  expect(programOf(nested(499)).size).toBe(999);
  expect(gridworld.parse(nested(501)).reason).toBe('The program is nested more than 500 deep.');
  expect(gridworld.parse('a'.repeat(1_000_001)).reason).toBe('The program is over the limit of 1000000 characters.');
});

test.each([
  ['Try `PROGN(TURN_LEFT, NO_OP)`, if not (sadly) MOVE_FORWARD.', ['PROGN(TURN_LEFT, NO_OP)', 'MOVE_FORWARD']],
  ['PROGN(TURN_LEFT,NO_OP), which turns (once)', ['PROGN(TURN_LEFT,NO_OP)']],
  ['PROGN(TURN_LEFT,NO_OP),TURN_RIGHT)', ['PROGN(TURN_LEFT,NO_OP),TURN_RIGHT)']],
  ['PROGN(TURN_LEFT,NO_OP)),TURN_RIGHT)', ['PROGN(TURN_LEFT,NO_OP)),TURN_RIGHT)']],
  ['So: PROGN(TURN_LEFT,', ['PROGN(TURN_LEFT,']],
])('spans in %s', (text, expected) => {
  expect(found(text)).toEqual(expected);
});

describe.each(languages)('%s', (_, language) => {
  test('printing then parsing gives the same tree', () => {
    const draw = rampedHalfAndHalf(language);
    const property = fc.property(fc.integer(), (seed) => {
      const program = draw(new Random(seed));
      expect(language.notation.read(program.text).value).toEqual(language.treeOf(program));
    });
    fc.assert(property, { numRuns: 30 });
  });

  test.each([0, 3, undefined])('the grammar of depth %s is closed and derives only well-typed programs', (depth) => {
    const lines = language.notation.grammar(depth).split('\n');
    const rules = new Map(lines.map((line) => line.split(' ::= ')));
    const item = /"[^"\\]+"\??|\[0-9\]\{1,9\}|\("[.e]" [^()]+\)\?|[a-z][a-z\d-]*/g;
    for (const [name, body] of rules) {
      expect(name).toMatch(/^[a-z][a-z\d-]*$/);
      expect(body.replace(item, '@')).toMatch(/^@( (\| )?@)*$/);
      for (const part of body.match(item)) if (/^[a-z]/.test(part)) expect(rules.has(part)).toBe(true);
    }
    if (depth === undefined) return;
    const random = new Random(1);
    const derive = (part) => {
      if (part.endsWith('?') && random.chance(0.5)) return '';
      if (rules.has(part)) return random.pick(rules.get(part).split(' | ')).match(item).map(derive).join('');
      return { '[0-': '12', '(".': '.5', '("e': 'e-9' }[part.slice(0, 3)] ?? part.split('"')[1];
    };
    const limit = Math.max(depth, language.primitives.leastDepth.get(language.primitives.root));
    const depths = Array.from({ length: 50 }, () => depthOf(language.notation.read(derive('program')).value));
    expect(Math.max(...depths)).toBe(limit);
  });
});

test('the grammar offers no lone name that would only go back for repair', () => {
  const [top] = gridworld.notation.grammar(0).split('\n');
  expect(top).toBe('program ::= "MOVE_FORWARD" | "TURN_LEFT" | "TURN_RIGHT"');
});
