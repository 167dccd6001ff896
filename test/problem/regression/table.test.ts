import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/common/errors.ts';
import { variableNames } from '../../../src/problem/regression/column-names.ts';
import { parseTable } from '../../../src/problem/regression/table.ts';

const body = Array.from({ length: 8 }, (_, i) => `${i}.5,${-i},${1000 + i}.25`);
const clean = ['a,b,y', ...body].join('\n');
const european = clean.replaceAll(',', ';').replaceAll('.', ',');
const eachLine = (change) => clean.split('\n').map(change).join('\n');
const read = (text, options) => parseTable(text, { target: 'y', ...options }, 'data.csv');

test.each([
  ['clean', clean],
  ['BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}\r\n`],
  ['tabs', clean.replaceAll(',', '\t')],
  ['decimal commas', european],
  ['grouped thousands', european.replaceAll(';100', ';1.00')],
  ['a title that names the target', `Trial of x, y\nYear,2024\n\n${clean}`],
  ['empty rows', clean.replaceAll('\n', '\n,,\n\n')],
  ['stray spaces', clean.replaceAll(',', ' , ')],
  ['an index', eachLine((line, i) => `${i ? i - 1 : ''},${line}`)],
  ['labels', eachLine((line, i) => `${i ? `S${i}` : 'site'},${line},`)],
  ['dates', eachLine((line, i) => `${i ? `2024-03-1${i}T10:00Z,1${i}.03.2024,${i}-Mar-24` : 'at,on,day'},${line}`)],
  ['times', eachLine((line, i) => `${i ? `9:1${i}` : 'time'},${line}`)],
  ['a category called average', eachLine((line, i) => `${i ? ['average', 'good'][i % 2] : 'grade'},${line}`)],
  ['a target in capitals with a unit', clean.replace('y', 'Y (m/s)')],
])('%s', (_, text) => {
  const { variables, columns, target } = read(text);
  expect(variables).toEqual(['a', 'b']);
  expect([columns[0][7], columns[1][7], target[7], target.length]).toEqual([7.5, -7, 1007.25, 8]);
});

const doubtful = ['a;y', ...body.map((_, i) => `${i};1,00${i}`)].join('\n');

test.each([
  ['', 'data.csv is empty'],
  ['a,b,y\n', 'no rows of data'],
  ['a,y\n1,2\n3,4', 'at least 8'],
  [body.join('\n'), 'Add a first row'],
  [clean.replace('y', 'out'), /no column "y".*Its columns are: a, b, out/],
  [clean.replace('b', 'y'), 'could be column 2 (y) or 3 (y)'],
  [clean.replace('2.5', 'n/a'), 'row 4, column "a": "n/a" is not a number'],
  [clean.replace('0.5,0,1000.25', 'x,,1'), 'row 2, column "a"'],
  [clean.replace('-3', ''), 'row 5, column "b": the cell is empty'],
  [clean.replace('-3', '0x10'), '"0x10" is not a number'],
  [clean.replace('-3', '1e200'), 'over the limit'],
  [clean.replace('-3', '3,1'), 'row 5 has 4 cells'],
  [clean.replace('-3', '"3'), 'row 5'],
  [clean.replaceAll('.5', ' kg'), '"0 kg" is not a number'],
  [`${clean}\nTotal,1,2`, 'row 10 is a summary'],
  [`${eachLine((line) => `site,${line}`)}\nMean,4,-3.5,1004\nSD,2,2,2`, 'row 10 is a summary'],
  [eachLine((line, i) => `${line},${i % 4 === 3 ? 'Subtotal' : 'site'}`), 'row 4 is a summary'],
  [clean.replace('y', 'out').replace('0.5,0,', 'x,,'), 'Its columns are: a, b, out'],
  [european.replace('2,5', '2.5'), 'decimal mark'],
  [doubtful, 'row 2, column "y": "1,000" could hold decimals or thousands'],
])('refusal %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
  expect(() => read(text)).toThrow(InputError);
});

test.each([clean, european])('with no target, the error lists the columns: %#', (text) => {
  expect(() => parseTable(text, {})).toThrow('--target COLUMN. Its columns are: a, b, y');
});

test('options choose columns and settle the decimal mark', () => {
  expect(read(clean, { columns: ['B'] }).variables).toEqual(['b']);
  expect(read(clean.replace('-3', '?'), { ignore: ['b'] }).variables).toEqual(['a']);
  expect([',', '.'].map((decimal) => read(doubtful, { decimal }).target[1])).toEqual([1.001, 1001]);
});

test('what is left out is noted', () => {
  const { notes } = read(`Trial\n${eachLine((line, i) => `${i ? 'north' : 'site'},${line}`)}`);
  expect(notes).toEqual(['Row 1 is taken as a title: Trial', 'Column "site" is left out, as it holds no numbers.']);
});

test('headers become variable names', () => {
  const headers = ['Wind speed (m/s)', 'Température', 'Log', '2nd', 't (s)', 't (h)', 'θ', '%', 'a b', 'a-b'];
  expect(variableNames(headers).join(' ')).toBe('Wind_speed Temperature Log_ x2nd t_s t_h θ x7 a_b a_b_2');
});

test.each([
  ['a long run of empty rows at the top', `${'\n'.repeat(300)}${clean}`],
  ['a preamble with numbers', `Logger,A7\nLat,52.1,Lon,13.4\n${clean}`],
  ['a label that begins with a digit', eachLine((line, i) => `${['name', '3M'][i] ?? 'Acme'},${line}`)],
  ['units in full-width brackets', clean.replace('a,b,y', 'a （m）,b,y （s）')],
  ['a header with a megabyte of spaces', clean.replace('a,', `a${' '.repeat(1e6)}(m),`)],
])('%s', (_, text) => {
  const { variables, target } = read(text);
  expect([variables, target[0], target.length]).toEqual([['a', 'b'], 1000.25, 8]);
});

test('a row of totals is refused under any label, and so is a footnote', () => {
  const named = eachLine((line, i) => `${i ? 'Nord' : 'Ort'},${line}`);
  expect(() => read(`${named}\nGesamt,32,-28,8030`)).toThrow('row 10 is the sum of the rows above');
  expect(() => read(`${clean}\nSource: a survey`)).toThrow('row 10 holds only "Source: a survey"');
  const doubling = ['a,y', ...Array.from({ length: 20 }, (_, i) => `${i},${2 ** i}`)].join('\n');
  expect(read(doubling).target).toHaveLength(20);
});

test('rows and cells have limits', () => {
  expect(() => read(`a,y\n${'1,2\n'.repeat(2_000_001)}`)).toThrow('more than 2,000,000 rows');
  expect(() => read(`a,y${',b'.repeat(5000)}\n${'1,2\n'.repeat(5000)}`)).toThrow('more than 20,000,000 cells');
});

test('any numbers come back, however the table is laid out', () => {
  const number = fc.double({ min: -1e100, max: 1e100, noNaN: true });
  const layout = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    end: fc.constantFrom('\n', '\r\n', '\r', '\n\n', ' \n'),
    quote: fc.constantFrom('', '"'),
    title: fc.constantFrom([], [['Trial']], [['Year', 2024]]),
    decimal: fc.constantFrom('.', ','),
  });
  const law = (numbers, { delimiter, end, quote, title, decimal }) => {
    fc.pre(Boolean(quote) || delimiter !== decimal);
    const rows = [...title, ['a', 'y'], ...numbers.map((y, i) => [i, y])];
    const cell = (value) => `${quote}${String(value).replace('.', decimal)}${quote}`;
    const text = rows.map((row) => row.map(cell).join(delimiter)).join(end);
    expect([...read(text, { decimal }).target]).toEqual(numbers.map((y) => y + 0));
  };
  fc.assert(fc.property(fc.array(number, { minLength: 8 }), layout, law));
});

test('a column that only counts the rows is left out, and every empty cell of a column is named', () => {
  const rows = Array.from({ length: 12 }, (_, at) => `${at + 1},${at + 1},${at * at}`);
  const table = parseTable(['ID,day,y', ...rows].join('\n'), { target: 'y' });
  expect([table.variables, table.notes]).toEqual([['day'], [expect.stringContaining('only counts the rows')]]);
  const gaps = rows.map((row, at) => (at % 5 === 1 ? row.replace(/\d+$/, '') : row));
  expect(() => parseTable(['ID,day,y', ...gaps].join('\n'), { target: 'y' })).toThrow(/row 3,.*\(2\): 8, 13\./);
});
