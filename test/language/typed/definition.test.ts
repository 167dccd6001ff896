import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { InputError } from '../../../src/common/errors.ts';
import { readYaml } from '../../../src/common/yaml.ts';
import { defineLanguage } from '../../../src/language/typed/define.ts';
import { thermostat } from './languages.ts';

const folder = mkdtempSync(join(tmpdir(), 'ramify-language-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(content) {
  const path = join(folder, 'mine.yaml');
  writeFileSync(path, content);
  return defineLanguage(readYaml(path), path);
}

const BASE = 'root: T\nprimitives:\n  X: { type: T }\n';
const layer = (name, below) => `  ${name}: { type: ${name}, args: [${Array(16).fill(below)}] }\n`;

test.each([
  ['', 'expected object'],
  ['root: [', 'is not valid YAML'],
  [`${BASE}  X: { type: T }`, 'sets "X" again'],
  [Buffer.from(`\ufeff${BASE}`, 'utf16le'), 'it is not UTF-8 text. Save it as UTF-8.'],
  [`${BASE}maxdepth: 3`, 'mine.yaml: unknown key "maxdepth". Did you mean maxDepth?'],
  [`${BASE}  F: { type: T, arg: [T] }`, 'primitives.F: unknown key "arg". Did you mean args?'],
  [`${BASE}maxDepth: -1`, /maxDepth: .* \(got -1\)/],
  [BASE.replace('root: T', 'root: t'), 'no primitive has the root type t. Did you mean T?'],
  [`${BASE}  F: { type: T, args: [Other] }`, 'F takes Other, which no primitive has as its type.'],
  [`${BASE}  F: { type: U, args: [U] }`, 'a U can never end.'],
  [`${BASE}  a-b: { type: T }`, '"a-b" cannot name a primitive'],
  [`${BASE}  N: { type: T, range: [2, 1] }`, 'the range of N must give its lower end first.'],
  [`${BASE}  N: { type: T, range: [0, 1], args: [T] }`, 'N has a range, so it is a number'],
  [`${BASE}  N: { type: T, range: [0, 1] }\n  M: { type: T, range: [1, 2] }`, 'N and M are both numbers of type T.'],
  [BASE + layer('A', 'T') + layer('B', 'A') + layer('C', 'B'), 'the simplest C is over the limit of 1000 tokens.'],
  [`${BASE.replace('T', 'B')}${layer('A', 'T')}${layer('B', 'A')}maxDepth: 0`, 'has depth 1, but maxDepth is 0.'],
  [`${BASE}requireOneOf: [Y]`, 'requireOneOf names Y, which is no primitive.'],
  [`${BASE}starts: { small: X(X) }`, 'the start "small" is not valid. X takes 0 arguments but has 1.'],
  [`${BASE}starts: { small: [X] }`, 'starts.small: expected a program'],
])('bad definition %#', (content, message) => {
  expect(() => load(content)).toThrow(InputError);
  expect(() => load(content)).toThrow(message);
});

test('a byte-order mark and CRLF change nothing', () => {
  expect(load(`\ufeff${BASE.replaceAll('\n', '\r\n')}`).spec).toEqual(load(BASE).spec);
});

test('TRUE and NULL can name primitives, and entries can be merged', () => {
  const language = load('root: T\nprimitives:\n  TRUE: &leaf { type: T }\n  NULL: { <<: *leaf }\nstarts: { a: TRUE }');
  expect([...language.primitives.byName.keys()]).toEqual(['TRUE', 'NULL']);
  expect(language.parse(language.starts.a).value.text).toBe('TRUE');
});

test('a stored definition gives the same language', () => {
  const restored = defineLanguage(JSON.parse(JSON.stringify(thermostat.spec.definition)));
  expect(restored.description).toBe(thermostat.description);
  expect(restored.parse(restored.starts.simple).value.skeleton).toBe('IF(BELOW(SENSOR,NUMBER),SET,SET)');
});
