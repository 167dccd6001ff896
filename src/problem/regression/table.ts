import { hash } from 'node:crypto';
import { InputError } from '../../common/errors.ts';
import { readText } from '../../common/files.ts';
import { excerpt } from '../../common/suggest.ts';
import { columnCalled, columnList, columnsCalled, variableNames } from './column-names.ts';
import { type DecimalMark, isNumeral, markShownBy, numberOf } from './numerals.ts';
import { MAX_VARIABLES, MIN_ROWS, type Rows } from './rows.ts';
import { type Sheet, type SheetRow, sheetOf } from './sheet.ts';

export interface TableOptions {
  /** Without it, the error lists the columns. */
  readonly target?: string | undefined;
  /** The columns that formulas may use. Unless given, all that hold numbers. */
  readonly columns?: readonly string[];
  readonly ignore?: readonly string[];
  /** Needed only where the numbers do not show it. */
  readonly decimal?: DecimalMark;
}

export interface Table extends Rows {
  /** The header of each variable's column, and of the target's, as the file has it. */
  readonly headers: readonly string[];
  readonly targetHeader: string;
  /** What was left out or renamed. The user should see these. */
  readonly notes: readonly string[];
}

/** Squares and their sums must stay finite. */
const MAX_MAGNITUDE = 1e140;
const SUMMARY = /^(grand |sub)?(totals?|sum|mean|average|avg|median):?$/i;
const COUNTER = /^(id|index|idx|row|no\.?|nr\.?|#)$/i;
const MOST_NAMED_ROWS = 10;
const DATE_OR_TIME = /^(\d{1,4}([-/. ])(\d\d?|\p{L}{3,9})\2\d{1,4}([T ]\d\d?:.*)?|\d\d?:\d\d.*)$/u;

/** Each cell of a study reads its table, most often the same one. */
let latest: { readonly key: string; readonly table: WeakRef<Table> } | undefined;

export function readTable(path: string, options: TableOptions): Table {
  if (/\.(xls[xmb]?|ods|numbers|parquet)$/i.test(path))
    throw new InputError(`${path} is not a text table. Save it as CSV, in UTF-8.`);
  const text = readText(path);
  const key = JSON.stringify([hash('sha256', text), options]);
  const table = (latest?.key === key && latest.table.deref()) || parseTable(text, options, path);
  latest = { key, table: new WeakRef(table) };
  return table;
}

/** Reads measurements from delimited text. Every row is used, or the error names it. */
export function parseTable(text: string, options: TableOptions, source = 'The table'): Table {
  const { target: wanted = '' } = options;
  const sheet = sheetOf(text, wanted, source);
  const { headers, rows, title } = sheet;
  if (headers.every(isNumeral) && columnsCalled(wanted, headers).length === 0)
    throw new InputError(`${source} starts with numbers. Add a first row with the names of the columns.`);
  if (!wanted)
    throw new InputError(`Name the column of ${source} to predict, with --target COLUMN. ${columnList(headers)}`);
  if (headers.length < 2)
    throw new InputError(`${source} has one column. Separate columns by commas, semicolons or tabs.`);
  const target = columnCalled(wanted, headers, source);
  if (rows.length < MIN_ROWS)
    throw new InputError(
      `${source} has ${rows.length || 'no'} rows of data, and a regression needs at least ${MIN_ROWS}.`,
    );
  for (const { number, cells } of rows) {
    if (cells.length > headers.length && cells.slice(headers.length).some(Boolean))
      throw new InputError(`${source}, row ${number} has ${cells.length} cells, but the header has ${headers.length}.`);
    if (cells[0] && !cells.some((cell, column) => column > 0 && cell) && !isNumeral(cells[0]))
      throw new InputError(
        `${source}, row ${number} holds only ${JSON.stringify(excerpt(cells[0]))}. Remove it, or fill in its numbers.`,
      );
  }
  refuseSummaries(sheet, source);

  const notes = title.map(
    ({ number, cells }) => `Row ${number} is taken as a title: ${excerpt(cells.join(' ').trim())}`,
  );
  const inputs = inputColumns(sheet, target, options, source, notes);
  const mark = options.decimal ?? decimalMark(sheet, [...inputs, target], source);
  const numbersIn = (column: number): Float64Array =>
    new Float64Array(rows.length).map((_, index) => {
      const cell = rows[index]!.cells[column] ?? '';
      const value = numberOf(cell, mark);
      if (Math.abs(value) <= MAX_MAGNITUDE) return value;
      const remedy = `Mend the cell, or remove the row${column === target ? '' : ', or leave the column out with --ignore'}.`;
      throw new InputError(
        `${placeOf(sheet, rows[index]!, column, source)}: ${faultOf(cell, mark)}. ${remedy}${laterFaults(rows.slice(index + 1), column, mark)}`,
      );
    });

  const inputHeaders = inputs.map((column) => headers[column]!);
  const variables = variableNames(inputHeaders);
  for (const [index, header] of inputHeaders.entries())
    if (header !== variables[index]) notes.push(`Column "${header}" is ${variables[index]} in formulas.`);
  const [columns, targets] = [inputs.map(numbersIn), numbersIn(target)];
  if ([targets, ...columns].every(endsInItsSum) && targets.at(-1) !== 0)
    throw new InputError(
      `${source}, row ${rows.at(-1)!.number} is the sum of the rows above. Remove it or, if it is a measurement, move it up.`,
    );
  return {
    variables,
    columns,
    target: targets,
    headers: inputHeaders,
    targetHeader: headers[target]!,
    notes,
  };
}

/** A row of totals may have no label, or one in any language, and is rounded as it was shown. */
function endsInItsSum(column: Float64Array): boolean {
  const last = column.at(-1)!;
  return Math.abs(column.reduce((sum, value) => sum + value) - 2 * last) <= 1e-3 * Math.abs(last);
}

/** A word such as `average` that recurs in its column is a category. */
function refuseSummaries({ headers, rows }: Sheet, source: string): void {
  for (const column of headers.keys()) {
    const labelled = rows.filter(({ cells }) => SUMMARY.test(cells[column] ?? ''));
    const labels = labelled.map(({ cells }) => cells[column]!);
    const label = [...new Set(labels)].find(
      (one) => /total|sum/i.test(one) || labels.indexOf(one) === labels.lastIndexOf(one),
    );
    if (label)
      throw new InputError(
        `${source}, row ${labelled[labels.indexOf(label)]!.number} is a summary ("${label}"). Remove it or, if it is a measurement, reword that cell.`,
      );
  }
}

function inputColumns(sheet: Sheet, target: number, options: TableOptions, source: string, notes: string[]): number[] {
  const { headers, rows } = sheet;
  const find = (name: string): number => columnCalled(name, headers, source);
  const ignored = new Set(options.ignore?.map(find));
  const chosen = options.columns?.map(find);
  if (chosen?.includes(target))
    throw new InputError(`${source}: the target "${headers[target]}" cannot also be an input.`);

  function isInput(column: number): boolean {
    const header = headers[column]!;
    const first = Number(rows[0]!.cells[column]);
    const holds = (pattern: RegExp): boolean => rows.some(({ cells }) => pattern.test(cells[column] ?? ''));
    const count = (pattern: RegExp): number => rows.filter(({ cells }) => pattern.test(cells[column] ?? '')).length;
    if (column === 0 && /^(Unnamed: 0)?$/.test(header))
      notes.push('The unnamed first column is left out, as an index.');
    else if (COUNTER.test(header) && rows.every(({ cells }, at) => Number(cells[column]) - at === first))
      notes.push(`Column "${header}" is left out, as it only counts the rows. To use it, name it in --columns.`);
    else if (!header && holds(/./)) throw new InputError(`${source}: column ${column + 1} has no name. Give it one.`);
    else if (rows.some(({ cells }) => isNumeral(cells[column] ?? ''))) return true;
    else if (holds(DATE_OR_TIME))
      notes.push(`Column "${header}" is left out, as it holds dates or times. To use them, write them as numbers.`);
    // Cells such as `5 kg` and `$3` keep their column in, so that they are reported; a name such as `3M` does not.
    else if (count(/^[^\p{L}\d]*\d/u) > count(/./) / 2) return true;
    else if (header) notes.push(`Column "${header}" is left out, as it holds no numbers.`);
    return false;
  }

  const inputs = [...new Set(chosen ?? headers.keys())].filter(
    (column) => column !== target && !ignored.has(column) && (chosen || isInput(column)),
  );
  if (inputs.length === 0)
    throw new InputError(`${source} has no column of numbers to predict "${headers[target]}" from.`);
  if (inputs.length > MAX_VARIABLES)
    throw new InputError(
      `${source} has ${inputs.length} input columns, over the limit of ${MAX_VARIABLES}. Choose some.`,
    );
  return inputs;
}

/** The first number that shows its mark decides. One with the other mark then fails as no number. */
function decimalMark(sheet: Sheet, columns: readonly number[], source: string): DecimalMark {
  let doubt: string | undefined;
  for (const row of sheet.rows)
    for (const column of columns) {
      const cell = row.cells[column] ?? '';
      const shown = markShownBy(cell);
      if (shown === '.' || shown === ',') return shown;
      if (shown && (cell.includes(',') || sheet.delimiter === ';'))
        doubt ??= `${placeOf(sheet, row, column, source)}: "${cell}" could hold decimals or thousands.`;
    }
  if (doubt) throw new InputError(`${doubt} Set decimal to "." or ",".`);
  return '.';
}

function faultOf(cell: string, mark: DecimalMark): string {
  if (!cell) return 'the cell is empty';
  if (!isNumeral(cell)) return `${JSON.stringify(excerpt(cell))} is not a number`;
  if (Number.isNaN(numberOf(cell, mark))) return `"${excerpt(cell)}" does not use the table's decimal mark, "${mark}"`;
  return `${excerpt(cell)} is over the limit of ${MAX_MAGNITUDE}`;
}

/** So that a user need not find them one run at a time. */
function laterFaults(rows: readonly SheetRow[], column: number, mark: DecimalMark): string {
  const faulty = rows.filter(({ cells }) => !(Math.abs(numberOf(cells[column] ?? '', mark)) <= MAX_MAGNITUDE));
  const named = faulty.slice(0, MOST_NAMED_ROWS).map(({ number }) => number);
  return faulty.length > 0 ? ` Other rows that fail in this column (${faulty.length}): ${named.join(', ')}.` : '';
}

function placeOf({ headers }: Sheet, { number }: SheetRow, column: number, source: string): string {
  return `${source}, row ${number}, column "${headers[column]}"`;
}
