import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arithmeticLanguage } from '../../src/language/arithmetic/arithmetic.ts';
import { choicesForm, numbersForm, programsForm } from '../../src/operator/generational/reply-forms.ts';

const language = arithmeticLanguage();
const programs = (...texts) => texts.map((text) => language.parse(text).value);
const parents = programs('x0 + 1', 'x1 - x0');
const textsIn = (reply, count) =>
  programsForm(language, count, parents)
    .read(reply)
    .value?.map(({ text }) => text);

test.each([
  '{"program": "x0 * x1"}',
  'Here it is: {"new_expression": "x0*x1"} Enjoy [1]!',
  '```json\n{\n  "program": "x0 * x1"\n}\n```',
  '{"program": "x0 * x1", "why": "x1 + 1 was worse"}',
  "{'program': 'x0 * x1'}",
  'x0 * x1',
  'As in [1]:\nx0 * x1',
  'The parent was x0 + 1.\nNew program: x0 * x1',
])('reads one program in %j', (reply) => expect(textsIn(reply, 1)).toEqual(['x0 * x1']));

test.each([
  '{"programs": ["x0 * x1", "x1 + 1"]}',
  'Sure! ["x0 * x1", "x1 + 1"]',
  '{"first": "x0 * x1", "second": "x1 + 1"}',
  'Here are 2 children:\n1. x0 * x1\n2. x1 + 1',
  'x0 + 1\nx1 - x0\ngive\n- x0 * x1\n- x1 + 1',
  '```\nx0 * x1\nx1 + 1\n```',
])('reads two programs in %j', (reply) => expect(textsIn(reply, 2)).toEqual(['x0 * x1', 'x1 + 1']));

test.each(['I like turtles.', '{"program": "x0 +"}', '{"program": "x7"}', '{"program": null}', '{"error": 500}', '{}'])(
  'finds no program in %j',
  (reply) => expect(textsIn(reply, 1)).toBeUndefined(),
);

test('reads choices by number or by copy, and only from the list', () => {
  const { read } = choicesForm(language, parents, 2);
  for (const reply of ['{"choices": [2, 1]}', 'I choose 2 and 1.', '["x1-x0", "x0+1"]', 'The best 2:\n2, 1'])
    expect(read(reply).value, reply).toEqual([1, 0]);
  for (const reply of ['[2, 3]', '[0, 1]', '[2]', '["x0 * x0", "x0 + 1"]', '[1.5, 1]', 'both'])
    expect(read(reply).kind, reply).toBe('bad-answer');
});

test('reads as many finite numbers as were asked for', () => {
  expect(numbersForm('score').read('The score is -2.5.').value).toEqual([-2.5]);
  expect(numbersForm('outputs', 2).read('{"outputs": ["1", 2e3]}').value).toEqual([1, 2000]);
  for (const reply of ['[1]', '[1, null]', '[1, 1e999]', '[1, ""]'])
    expect(numbersForm('outputs', 2).read(reply).ok, reply).toBe(false);
});

test('no reply makes a reader throw or choose a stranger', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), (reply) => {
      expect(textsIn(reply, 2)?.length ?? 0).toBeLessThanOrEqual(2);
      expect([0, 1]).toContain(choicesForm(language, parents, 1).read(reply).value?.[0] ?? 0);
    }),
  );
});
