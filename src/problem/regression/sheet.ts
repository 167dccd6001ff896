import Papa from 'papaparse';
import { InputError } from '../../common/errors.ts';
import { refuseOver } from '../../common/limits.ts';
import { columnsCalled } from './column-names.ts';
import { isNumeral } from './numerals.ts';

export interface SheetRow {
  /** As a spreadsheet numbers it. */
  readonly number: number;
  readonly cells: readonly string[];
}

/** The trimmed cells of a delimited file, without its empty rows. */
export interface Sheet {
  readonly delimiter: string;
  readonly title: readonly SheetRow[];
  readonly headers: readonly string[];
  readonly rows: readonly SheetRow[];
}

const MAX_ROWS = 2_000_000;
const MAX_CELLS = 20_000_000;
const DELIMITERS = ['\t', ';', ',', '|'];
const PREVIEW_CHARACTERS = 200_000;
const PREVIEW_ROWS = 200;

/** The header is the row that names the target, which also settles the delimiter. */
export function sheetOf(file: string, target: string, source: string): Sheet {
  const text = file.replace(/\r\n?/g, '\n');
  const namesTarget = ({ cells }: SheetRow): boolean => filled(cells) > 1 && columnsCalled(target, cells).length > 0;
  const previews = DELIMITERS.map((delimiter) => {
    const { rows } = parse(text.slice(0, PREVIEW_CHARACTERS), delimiter, PREVIEW_ROWS);
    const firstData = rows.findIndex(({ cells }, index) => index > 0 && isData(cells, rows[index - 1]!.cells));
    const above = rows.slice(0, firstData < 0 ? 1 : firstData);
    let named = above.findLastIndex(namesTarget);
    // A logger's preamble, such as `Lat,52.1,Lon,13.4`, looks like data.
    if (named < 0) named = rows.findIndex((row) => namesTarget(row) && !row.cells.some(isNumeral));
    // A faulty first row of data is no header.
    const wordy = above.findLastIndex(({ cells }) => filled(cells) > 1 && !cells.some(isNumeral));
    const header = [named, wordy].find((index) => index >= 0) ?? Math.max(0, above.length - 1);
    return { delimiter, hasData: firstData >= 0, header, isNamed: named >= 0 };
  });
  const { delimiter, header } =
    previews.find(({ isNamed, hasData }) => isNamed && hasData) ??
    previews.find(({ isNamed }) => isNamed) ??
    previews.find(({ hasData }) => hasData) ??
    previews[DELIMITERS.indexOf(',')]!;

  const lines = countOf('\n', text, MAX_ROWS + 1);
  refuseOver(MAX_ROWS, lines - 1, source, 'rows');
  refuseOver(MAX_CELLS, lines + countOf(delimiter, text, MAX_CELLS), source, 'cells');
  const { rows, fault } = parse(text, delimiter);
  if (fault) throw new InputError(`${source}, row ${(fault.row ?? 0) + 1}: ${fault.message}.`);
  if (rows.length === 0)
    throw new InputError(`${source} is empty. It needs a row of column names, then rows of numbers.`);
  refuseOver(MAX_CELLS, rows.length * rows[header]!.cells.length, source, 'cells');
  return { delimiter, title: rows.slice(0, header), headers: rows[header]!.cells, rows: rows.slice(header + 1) };
}

function parse(text: string, delimiter: string, preview = 0): { rows: SheetRow[]; fault?: Papa.ParseError } {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview });
  const rows: SheetRow[] = [];
  for (const [index, cells] of data.entries()) {
    for (let column = 0; column < cells.length; column++) cells[column] = cells[column]!.trim();
    if (cells.some(Boolean)) rows.push({ number: index + 1, cells });
  }
  return { rows, fault: errors[0] };
}

/** Counts no further than is needed to pass the limit. */
function countOf(character: string, text: string, limit: number): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && count <= limit; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** A line of a title, such as `Year,2024`, holds one number at most. */
function isData(cells: readonly string[], above: readonly string[]): boolean {
  return filled(above) > 1 && cells.filter(isNumeral).length > 1;
}

function filled(cells: readonly string[]): number {
  return cells.filter(Boolean).length;
}
