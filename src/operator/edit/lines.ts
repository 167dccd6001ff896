export type Lines = readonly string[];

const TAB_WIDTH = 4;
/** A shift applies to every line, so one absurd margin could multiply a reply's size. */
const MAX_INDENT = 200;
const COMMENT = /^\s*(#(?![a-z[])|\/\/|\/\*|\*(\s|\/|$)|<!--)/;

export function linesOf(text: string): string[] {
  return text.split(/\r?\n/);
}

export function isBlank(line: string): boolean {
  return line.trim() === '';
}

export function isComment(line: string): boolean {
  return COMMENT.test(line);
}

export function isCode(line: string): boolean {
  return !isBlank(line) && !isComment(line);
}

export function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}

export function withoutBlankEnds(lines: Lines): string[] {
  const first = lines.findIndex((line) => !isBlank(line));
  return first < 0 ? [] : lines.slice(first, lines.findLastIndex((line) => !isBlank(line)) + 1);
}

export function indentOf(line: string): number {
  return /^[ \t]*/.exec(line)![0].replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
}

/** Gives a line another indentation, in tabs if the lines around it use them. */
export function indenter(around: Lines): (line: string, width: number) => string {
  const usesTabs = around.find((other) => /^\s+\S/.test(other))?.startsWith('\t');
  return (line, width) => {
    if (isBlank(line)) return line;
    const spaces = ' '.repeat(Math.max(0, Math.min(MAX_INDENT, Math.round(width))));
    return (usesTabs ? spaces.replaceAll(' '.repeat(TAB_WIDTH), '\t') : spaces) + line.trimStart();
  };
}

/** Where a run of lines occurs in others. */
export function occurrences(run: Lines, lines: Lines): number[] {
  const text = `\n${lines.join('\n')}\n`;
  const wanted = `\n${run.join('\n')}\n`;
  const found: number[] = [];
  let line = 0;
  let offset = 0;
  for (let at = text.indexOf(wanted); at >= 0 && found.length < 10; at = text.indexOf(wanted, at + 1)) {
    while (offset < at) offset += lines[line++]!.length + 1;
    found.push(line);
  }
  return found;
}
