import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSettingsFile } from '../../src/run/settings-file.ts';
import { scratch } from '../support/scratch.ts';

const read = (text, others = {}) => {
  const folder = scratch({ 'task.yaml': text, ...others });
  return { folder, settings: readSettingsFile(join(folder, 'task.yaml')) };
};

test.each(['max-calls', 'max_calls', 'maxCalls', 'Max Calls', 'MAX_CALLS', '--max-calls'])('%s is maxCalls', (key) => {
  expect(read(`\ufeff${key}: 3\r\nmodel: { ${key}: 4 }\r\n`).settings).toEqual({ maxCalls: 3, model: { maxCalls: 4 } });
});

test("paths start at the file's folder, and names stay names", () => {
  const { folder, settings } = read('data: a.csv\nstart: [small, mine.txt]\nprice: 1, 2', {
    'mine.txt': '',
    small: '',
  });
  expect(settings).toEqual({ data: join(folder, 'a.csv'), start: ['small', join(folder, 'mine.txt')], price: [1, 2] });
});

test('a setting given twice, or a file of something else, is refused', () => {
  expect(() => read('max-calls: 1\nmaxCalls: 2')).toThrow(/twice/);
  expect(() => read('- a\n- b')).toThrow(/must hold settings/);
});

test('a file cannot widen the sandbox', () => {
  expect(() => read('python: ./mine.sh')).toThrow(/--python/);
  expect(() => read('cells: [{ folder: .. }]')).toThrow(/must lie within/);
  const { folder, settings } = read('folder: src');
  expect(settings.folder).toBe(join(folder, 'src'));
});
