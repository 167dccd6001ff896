import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { isFile, listedLines, readText } from '../../src/common/files.ts';
import { packagePath } from '../../src/common/package.ts';
import { didYouMean, excerpt } from '../../src/common/suggest.ts';
import { keyed, validate } from '../../src/common/validate.ts';
import { readYaml } from '../../src/common/yaml.ts';
import { scratch } from '../support/scratch.ts';

test('an unreadable file is named with the cause', () => {
  expect(() => readText('absent.txt')).toThrow('Cannot read absent.txt: no such file or directory.');
  expect(() => readText(packagePath('assets'))).toThrow('directory');
  expect(() => readText(packagePath('package.json'), 0.0001)).toThrow('it is over the limit of 0.0001 MB.');
  expect([packagePath('package.json'), packagePath('assets'), 'a\0b'].map(isFile)).toEqual([true, false, false]);
});

test.each(['\n', '\r\n', '\r'])('YAML may end its lines with %j', (end) => {
  expect(readYaml(join(scratch({ file: `# title${end}a: 1${end}b: 2` }), 'file'))).toEqual({ a: 1, b: 2 });
});

test('only a near word is offered', () => {
  expect(didYouMean('STEP', ['seed', 'steps'])).toBe(' Did you mean steps?');
  expect(didYouMean('temperature', ['seed'])).toBe('');
  expect(didYouMean('seed', [])).toBe('');
  expect(excerpt('abcdef', 3)).toBe('abc…');
});

test('validation fills in defaults and names every fault', () => {
  const schema = keyed({ steps: z.int().min(0, 'too few').default(300) });
  expect(validate(schema, {})).toEqual({ steps: 300 });
  expect(() => validate(schema, { steps: -1, stps: 1 }, 'a.yaml')).toThrow(
    'a.yaml: steps: too few (got -1)\na.yaml: unknown key "stps". Did you mean steps?',
  );
});

test('a setting that can mean only one thing is taken for it', () => {
  const cell = keyed({ n: z.int().default(7), on: z.boolean(), form: z.enum(['diff']), files: z.array(z.string()) });
  const given = Object.freeze({ n: ' 16_000', on: 'No', form: 'Diff ', files: 'a.py' });
  const meant = { n: 16_000, on: false, form: 'diff', files: ['a.py'] };
  expect(validate(z.array(cell), [given, { ...given, n: null }])).toEqual([meant, { ...meant, n: 7 }]);
  for (const n of ['0,7', '1,000', '', '0x10']) expect(() => validate(cell, { ...given, n })).toThrow(`(got "${n}")`);
  expect(() => validate(cell, { ...given, n: 'sk-a-key-in-the-wrong-place' })).toThrow(/received string$/);
  expect(() => validate(cell, { ...given, on: null })).toThrow('on: a value is needed');
  expect(() => validate(z.array(z.int()), Array(50).fill('x'))).toThrow('There are 40 more faults.');
});

test('a list keeps the numbers of its lines', () => {
  const file = join(scratch({ file: '\ufeff# title\r\n a \r\n\r\n  # b\rc' }), 'file');
  expect([...listedLines(file)]).toEqual([
    ['a', 2],
    ['c', 5],
  ]);
});

test('a file without an end is refused at the limit', () => {
  expect(() => readText('/dev/zero', 1)).toThrow('over the limit of 1 MB');
});
