import { excerpt } from '../../common/suggest.ts';
import type { Checked } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { type Forms, formsOfText, formsOfTree } from './forms.ts';
import { GRAMMARS, type Grammar } from './grammars.ts';
import type { SourceName } from './names.ts';
import { pieceReader } from './pieces.ts';
import { type Fault, lineStart, linesAt, loadParser, type ParseTree } from './syntax-tree.ts';

export interface Reading extends Forms {
  /** Whether it holds code that the grammar could not parse and that was let through. */
  readonly isDoubtful: boolean;
}

/** A lenient reading, in a grammar with gaps, asks only that brackets pair up. */
export type FileReader = (text: string, isLenient: boolean) => Checked<Reading>;

const MAX_FAULTS = 500;
/** A piece that is read more often was most likely cut inside a string. */
const READINGS_OF_A_PIECE = 20;
const readers = new Map<SourceName, Promise<FileReader>>();

export async function fileReader(name: SourceName): Promise<FileReader> {
  if (name === 'text') return (text) => ok({ ...formsOfText(normalised(text)), isDoubtful: false });
  if (!readers.has(name))
    readers.set(
      name,
      loadParser(name).then((parseTree) => readerOf(GRAMMARS[name], parseTree)),
    );
  return readers.get(name)!;
}

function readerOf(grammar: Grammar, parseTree: ParseTree): FileReader {
  const readPieces = pieceReader(grammar, (piece) => {
    const reading = readWhole(piece, false, grammar, (source) =>
      parseTree(source, READINGS_OF_A_PIECE * source.length),
    );
    return reading.ok && !reading.value.isDoubtful ? reading.value : undefined;
  });
  return (text, isLenient) => {
    const source = `${normalised(text)}\n`;
    const refusal = grammar.refuse?.(source);
    if (refusal) return refusal;
    const forms = readPieces(source);
    return forms ? ok({ ...forms, isDoubtful: false }) : readWhole(source, isLenient, grammar, parseTree);
  };
}

export function readWhole(
  source: string,
  isLenient: boolean,
  grammar: Grammar,
  parseTree: ParseTree,
): Checked<Reading> {
  const tree = parseTree(source);
  if (!tree.ok) return tree;
  const { root, faults } = tree.value;
  const forms = formsOfTree(root, source, grammar);
  const fault =
    faults.length > 0 ? firstRealFault(faults, source, forms, grammar, isLenient) : grammar.findFault?.(root, source);
  if (fault) return fail('syntax', describe(fault, source));
  // Where the grammar lost its way, its idea of comments and spacing cannot be trusted.
  const unparsed = faults.map(({ start, end }) => `\0${linesAt(source, start, end).trim()}`).join('');
  return ok({ ...forms, canonical: forms.canonical + unparsed, isDoubtful: faults.length > 0 });
}

function normalised(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}

function firstRealFault(
  faults: readonly Fault[],
  source: string,
  { tokens }: Forms,
  grammar: Grammar,
  isLenient: boolean,
): Fault | undefined {
  const count = (pattern: RegExp): number => tokens.filter((token) => pattern.test(token)).length;
  // The branches of an #if may each open the same block.
  const isBalanced = count(/^(\$?\{|\(|\[)$/) === count(/^[})\]]$/) || count(/^#\s*el/) > 0;
  if (!grammar.hasGaps || !isBalanced || faults.length > MAX_FAULTS) return faults[0];
  if (isLenient) return undefined;
  const usesMacro = grammar.hasPreprocessor ? macroTest(source) : () => false;
  return faults.find((fault) => {
    const around = linesAt(source, Math.max(0, lineStart(source, fault.start) - 1), fault.end);
    return !usesMacro(around);
  });
}

/** Whether code holds a directive, a macro of this file, or what looks like a header's macro or a compiler's extension. */
function macroTest(source: string): (code: string) => boolean {
  const defined = new Set(source.match(/(?<=#[ \t]{0,9}define[ \t]{1,9})\w+\b(?![ \t]+[-\d])/g));
  const foreign =
    /#\s*(define|if|el|endif|pragma)|\b(_[_A-Z]\w|[A-Z][A-Z\d_]{2,40}\b ?[(\w]|(va_arg|typeof|asm|_Pragma)\b)/;
  return (code) => foreign.test(code) || (code.match(/\w+/g) ?? []).some((word) => defined.has(word));
}

function describe({ start, end, message }: Fault, source: string): string {
  const lineOf = (offset: number): number => source.slice(0, offset).split('\n').length;
  const [first, last] = [lineOf(start), lineOf(start + source.slice(start, end).trimEnd().length)];
  const place = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  return `Syntax error in ${place} (${message}): ${excerpt(linesAt(source, start).trim(), 120)}`;
}
