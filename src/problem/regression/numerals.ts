export type DecimalMark = '.' | ',';

const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

const numeral = (mark: string, group: string): RegExp =>
  new RegExp(
    `^[-+−]?(?:(?:\\d+|[1-9]\\d{0,2}(?:[${group}\\s'’]\\d{3})+)(?:[${mark}]\\d*)?|[${mark}]\\d+)(?:e[-+]?\\d+)?$`,
    'i',
  );

const NUMERALS = { '.': numeral('.', ','), ',': numeral(',', '.') };

/** The value of a cell, in which thousands may be grouped. NaN where it is no number with this decimal mark. */
export function numberOf(cell: string, mark: DecimalMark): number {
  if (mark === '.' && PLAIN.test(cell)) return Number(cell);
  if (!NUMERALS[mark].test(cell)) return Number.NaN;
  return Number(
    cell
      .replace(mark === '.' ? /[,\s'’]/g : /[.\s'’]/g, '')
      .replace(',', '.')
      .replace('−', '-'),
  );
}

export function isNumeral(cell: string): boolean {
  return NUMERALS['.'].test(cell) || NUMERALS[','].test(cell);
}

/** The decimal mark that a cell proves, or `either` for one such as 1,234 that has a value with each. */
export function markShownBy(cell: string): DecimalMark | 'either' | undefined {
  if (!/[.,]/.test(cell)) return undefined;
  const [point, comma] = [NUMERALS['.'].test(cell), NUMERALS[','].test(cell)];
  if (point === comma) return point ? 'either' : undefined;
  return point ? '.' : ',';
}
