import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/common/errors.ts';
import { readYaml } from '../../src/common/yaml.ts';
import { scratch } from '../support/scratch.ts';

const read = (text, dialect) => readYaml(join(scratch({ file: text }), 'file'), dialect);
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

test('no-break spaces are layout before a value, and text inside it', () => {
  expect(read('a:\u00a01\nb:\n\u00a0\u00a0-\u00a0x\u00a0y')).toEqual({ a: 1, b: ['x\u00a0y'] });
});

test('an anchor can serve many cells', () => {
  expect(read(`- &a { x: 1 }\n${lines(500, (y) => `- { <<: *a, y: ${y} }`)}`)[500]).toEqual({ x: 1, y: 499 });
});

test("another tool's config is read as PyYAML reads it", () => {
  const text = `p:\n  s: "\n  One\n    - two: \\"2\\"\n  "\n  t: 'it''s\nhere'\n  n: 1\n  n: 3\n`;
  expect(read(text, 'pyyaml')).toEqual({ p: { s: ' One - two: "2" ', t: "it's here", n: 3 } });
  expect(() => read(text)).toThrow('Missing closing "quote at line 2');
  expect(() => read('a: "one\nb: "two"\n', 'pyyaml')).toThrow('Missing closing');
});

test.each([
  ['a: 1\nb: 2\na: 3', 'sets "a" again in line 3'],
  ['a:1\nb: 2', 'with a space after the colon'],
  ['a: Explore: go', 'in quotes'],
  ['a: "C:\\data"', 'in single quotes'],
  ['a: 1\n---\nb: 2', 'a second document'],
  ['a: *b', 'Unresolved alias'],
  ['a: &a [*a]', '50 levels of nesting'],
  ['['.repeat(51) + '1'.padEnd(52, ']'), '50 levels of nesting'],
  ['['.repeat(5000), '50 levels of nesting'],
  [`- &a0 []\n${lines(30, (n) => `- &a${n + 1} [*a${n}, *a${n}]`)}`, '100,000 values'],
  [`- &a0 { x: 1 }\n${lines(20, (n) => `- &a${n + 1} { <<: [*a${n}, *a${n}] }`)}`, '100,000 values'],
  [`- &a 1\n${lines(1001, () => '- *a')}`, '1,000 aliases'],
  [`[${'1,'.repeat(400_000)}]`, '100,000 values'],
  ['#'.repeat(2 ** 20 + 1), 'over the limit of 1 MB'],
])('refusal %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('any text is read or refused as input', () => {
  const pieces = fc.constantFrom(...'a|: |- |\n|  |[|]|{|}|, |"|\'|&a |*a|<<: |? |#|>|!!set |---'.split('|'));
  const law = (text, dialect) => {
    try {
      JSON.stringify(read(text, dialect));
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  };
  fc.assert(fc.property(fc.string({ unit: pieces }), fc.constantFrom('standard', 'pyyaml'), law), { numRuns: 300 });
});
