import { InputError } from '../../common/errors.ts';
import { didYouMean, excerpt } from '../../common/suggest.ts';
import { isVariableName } from '../../language/arithmetic/vocabulary.ts';

const UNIT = /(\([^()]*\)|\[[^[\]]*\]|（[^（）]*）)$/;

/** Letters and digits, joined by `_`. Latin letters lose their accents. */
function identifier(text: string): string {
  const plain = text
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize();
  return (plain.match(/[\p{L}\d]+/gu) ?? []).join('_');
}

/** A name for each column that a formula can hold: `Wind speed (m/s)` is `Wind_speed`, and `log` is `log_`. */
export function variableNames(headers: readonly string[]): string[] {
  const short = headers.map((header) => identifier(header.replace(UNIT, '')));
  const taken = new Set<string>();
  return headers.map((header, index) => {
    const isShared = short.indexOf(short[index]!) !== short.lastIndexOf(short[index]!);
    let base = (isShared ? '' : short[index]) || identifier(header);
    if (!/^\p{L}/u.test(base)) base = `x${base || index}`;
    if (!isVariableName(base.toLowerCase())) base += '_';
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
    taken.add(name);
    return name;
  });
}

/** The columns that a user may mean by a name: those that match it most strictly. */
export function columnsCalled(name: string, headers: readonly string[]): number[] {
  const loose = (text: string): string => identifier(text).toLowerCase() || text;
  const readings = [
    (text: string) => text,
    (text: string) => text.toLowerCase(),
    loose,
    (text: string) => loose(text.replace(UNIT, '').trimEnd()),
  ];
  for (const read of readings) {
    const wanted = read === readings.at(-1) ? loose(name.trim()) : read(name.trim());
    const found = [...headers.keys()].filter((index) => headers[index] && read(headers[index]) === wanted);
    if (found.length > 0) return found;
  }
  return [];
}

export function columnCalled(name: string, headers: readonly string[], source: string): number {
  const found = columnsCalled(name, headers);
  if (found.length === 1) return found[0]!;
  if (found.length > 1)
    throw new InputError(
      `${source}: "${name}" could be column ${found.map((i) => `${i + 1} (${headers[i]})`).join(' or ')}.`,
    );
  const suggestion = didYouMean(name, headers.filter(Boolean));
  throw new InputError(`${source} has no column "${name}".${suggestion} ${columnList(headers)}`);
}

export function columnList(headers: readonly string[]): string {
  return `Its columns are: ${excerpt(headers.filter(Boolean).join(', '), 400)}`;
}
