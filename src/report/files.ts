import { csvLines } from '../store/export.ts';
import type { Section, Table } from './section.ts';

type Value = string | number;

/** Twice the size on the page, which is enough for print, and with a heatmap's cells left sharp. */
const PNG_STYLE = { fitTo: { mode: 'zoom', value: 2 }, imageRendering: 1 } as const;
/** A number as the report writes it, which may have a mark before it and more words after it. */
const WRITTEN_NUMBER = /^([≥≈] )?\$?(-?\d[\d,]*(?:\.\d+)?(?:e[+-]?\d+)?)(%?)( .*)?$/;

/** Each figure as SVG and PNG and each table as CSV, by its path in a run's folder. */
export async function* filesOf(sections: readonly Section[]): AsyncGenerator<[path: string, data: string | Buffer]> {
  const { renderAsync } = await import('@resvg/resvg-js');
  for (const { figures = [], tables = [] } of sections) {
    for (const { name, svg } of figures) {
      yield [`figures/${name}.svg`, svg];
      yield [`figures/${name}.png`, (await renderAsync(svg, PNG_STYLE)).asPng()];
    }
    for (const table of tables) yield [`tables/${table.name}.csv`, csvLines(table.data ?? plainRowsOf(table))];
  }
}

/** Numbers lose their commas and units. Where a cell said more, such as "12 (5%)", a second column has it as shown. */
function plainRowsOf({ columns, rows }: Table): Value[][] {
  const plain = columns.flatMap(({ title, kind }, index): Value[][] => {
    const cells = rows.map((row) => row[index]!);
    if (kind !== 'number') return [[title, ...cells]];
    const read = cells.map(numberIn);
    const numbers = [title, ...read.map(({ value }) => value)];
    return read.every(({ isAll }) => isAll) ? [numbers] : [numbers, [`${title} (as shown)`, ...cells]];
  });
  return plain[0]!.map((_, row) => plain.map((column) => column[row]!));
}

function numberIn(cell: Value): { value: Value; isAll: boolean } {
  if (typeof cell === 'number' || cell === '') return { value: cell, isAll: true };
  const [, mark, digits, percent, rest] = WRITTEN_NUMBER.exec(cell) ?? [];
  if (!digits) return { value: '', isAll: false };
  return { value: Number(digits.replaceAll(',', '')) / (percent ? 100 : 1), isAll: !mark && !rest };
}
