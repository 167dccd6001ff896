/** A line that begins with `kept`, and goes on with anything but `banned`, a name or a number. */
export interface Departure {
  readonly kept: string;
  readonly banned: string;
}

/** Neither a line break, a fence nor a Python comment. */
const NOT_CODE = String.raw`\n\x60#`;
const MAX_LINE_END = 60;

/** GBNF for these lines in turn. Left alone, a small model copies the line that it should change. */
export function linesGrammar(departures: readonly Departure[]): string {
  const lines = departures.map(({ kept, banned }) => {
    const characters = [...banned];
    const ways = characters.map((character, at) => {
      const same = JSON.stringify(characters.slice(0, at).join(''));
      return `${same} [^${character === '-' ? String.raw`\x2d` : character}${at === 0 ? ' ' : ''}${NOT_CODE}]`;
    });
    return `${JSON.stringify(kept)} (${ways.join(' | ')}) rest "\\n"`;
  });
  return `root ::= ${lines.join(' ')}\nrest ::= [^${NOT_CODE}]{0,${MAX_LINE_END}}`;
}
