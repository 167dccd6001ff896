import { fileNameFor, languageNameOf } from '../../language/source/names.ts';
import { headerOf, type SourceFile } from '../../language/source/source-language.ts';
import type { Checked } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { placedBlocks } from '../reply-text.ts';
import type { FileLines } from './apply-patch.ts';
import { callsIn, definitionsIn } from './definitions.ts';
import { bareFileName, fileNamedIn } from './file-label.ts';
import { isBlank, isCode, type Lines, linesOf, squeezed, withoutBlankEnds } from './lines.ts';
import { markerIn, sectionsOf } from './markers.ts';

/** Code in a reply that may be a file's new text. */
interface Snippet {
  readonly lines: Lines;
  readonly tag: string;
  readonly closed: boolean;
  /** The lines that lead up to it, where a file's name may stand. */
  readonly label: Lines;
}

const MAX_SNIPPETS = 200;
const NO_PROGRAM = fail('no-program', 'The reply holds no code. Put the new code in a code fence.');
const PROSE = /^(\*\*|[-*] |\d+\. )?[A-Z`][\w'’`*]*[,.!:]?( (?![=(+*/<|&-])[^=;{}]*)?$/;
const NOT_CODE = /^(bash|sh|shell|console|text|txt|plaintext|output|json|yaml|markdown)$/;

/** The new code that a reply gives for each file that it rewrites. */
export function readRewrite(reply: string, parent: FileLines, files: readonly SourceFile[]): Checked<FileLines> {
  const snippets = snippetsOf(reply, parent, files).filter(({ lines }) => !lines.every(isBlank));
  if (snippets.length > MAX_SNIPPETS) return fail('patch', `The reply has more than ${MAX_SNIPPETS} code fences.`);
  const isDiff = ({ tag, lines }: Snippet): boolean => tag === 'diff' || lines.some((line) => /^@@ .*@@/.test(line));
  const code = snippets.filter((snippet) => !isDiff(snippet));
  const byFile = files.length > 1 ? sortIntoFiles(code, parent) : ok(new Map([[files[0]!.path, code]]));
  if (!byFile.ok) return byFile;
  const rewritten = new Map<string, Lines>();
  for (const file of files) {
    const old = parent.get(file.path)!;
    const own = byFile.value.get(file.path) ?? [];
    const answer = pickAnswer(own, old, file);
    const helper = answer && helperLeftBehind(answer, own, old);
    if (helper) return fail('patch', `${helper} stands in a code fence of its own. Give all the new code in one.`);
    if (answer && !answer.closed && !isWhole(answer.lines, old))
      return fail('truncated', 'The code fence is never closed, so the code seems cut off.');
    if (answer && !(code.length < snippets.length && isQuoted(answer, old))) rewritten.set(file.path, answer.lines);
  }
  if (rewritten.size > 0) return ok(rewritten);
  return code.length < snippets.length
    ? fail('patch', 'A unified diff is not read. Use the form asked for.')
    : NO_PROGRAM;
}

function snippetsOf(reply: string, parent: FileLines, files: readonly SourceFile[]): Snippet[] {
  let read = 0;
  const fenced = placedBlocks(reply).map(({ code, tag, closed, start, end }) => {
    const label = [...linesOf(reply.slice(read, start)), reply.slice(start, end).split('\n', 1)[0]!];
    read = end;
    const [inside = '', after] = code.split(/^<\/CODE>/m);
    return { lines: linesOf(inside), tag, closed: closed || after !== undefined, label };
  });
  const snippets = fenced.length > 0 ? fenced : unfenced(reply, [...parent.values()].flat(), files[0]!);
  return files.length > 1 ? snippets.flatMap((snippet) => cutAtHeaders(snippet, [...parent.keys()])) : snippets;
}

function unfenced(reply: string, parent: Lines, { language }: SourceFile): Snippet[] {
  const tagged = /^<CODE>/m.test(reply) ? reply.split(/^<CODE>|<\/CODE>/m)[1] : undefined;
  let lines: Lines = linesOf(tagged ?? reply.split('</DESCRIPTION>').at(-1)!);
  if (tagged === undefined) {
    const known = new Set(parent);
    const isProse = (line: string): boolean => isBlank(line) || (!known.has(line) && PROSE.test(line.slice(0, 500)));
    // In a text without a grammar, sentences may be the program.
    const isWrapping = language === 'text' ? (line: string) => isProse(line) && /:$/.test(line) : isProse;
    const first = lines.findIndex((line) => !isWrapping(line));
    lines = lines.slice(first, lines.findLastIndex((line) => !isWrapping(line)) + 1);
    const looksLikeCode =
      language === 'text' ? coverage(lines, parent) > 0.3 : /[={]|\w\(|^[ \t]*return /m.test(lines.join('\n'));
    if (!looksLikeCode) return [];
  }
  return [{ lines, tag: '', closed: true, label: [] }];
}

function cutAtHeaders(snippet: Snippet, paths: readonly string[]): Snippet[] {
  const headers = new Set(paths.map(headerOf));
  const parts = [{ ...snippet, lines: [] as string[] }];
  for (const line of snippet.lines) {
    if (headers.has(line.replace(/^(#|\/\/)/, '').trim())) parts.push({ ...snippet, lines: [], label: [line] });
    else parts.at(-1)!.lines.push(line);
  }
  return parts;
}

function sortIntoFiles(snippets: readonly Snippet[], parent: FileLines): Checked<Map<string, Snippet[]>> {
  const paths = [...parent.keys()];
  const byFile = new Map(paths.map((path) => [path, [] as Snippet[]]));
  for (const snippet of snippets) {
    const heading = withoutBlankEnds(snippet.lines).slice(0, 1);
    const label = bareFileName(heading) ? heading : snippet.label;
    const alike = paths.filter((path) => coverage(snippet.lines, editable(parent.get(path)!)) > 0.6);
    const path = fileNamedIn(label, paths) ?? (alike.length === 1 && !bareFileName(label) ? alike[0] : undefined);
    const lines = label === heading && isCode(heading[0]!) ? withoutBlankEnds(snippet.lines).slice(1) : snippet.lines;
    if (path) byFile.get(path)!.push({ ...snippet, lines });
    else if (bareFileName(label) || alike.length > 1 || definitionsIn(lines).size > 0 || snippets.length === 1)
      return fail('patch', `Put one of these names on the line before each code fence: ${paths.join(', ')}.`);
  }
  return ok(byFile);
}

/** Beside the answer a reply may hold the parent, drafts, excerpts, a usage example and shell commands. */
function pickAnswer(snippets: readonly Snippet[], parent: Lines, file: SourceFile): Snippet | undefined {
  const inLanguage = snippets.filter(({ tag, lines }) => {
    const named = fileNameFor(tag);
    const isOwn = named !== undefined && languageNameOf(named) === file.language;
    return isOwn || !NOT_CODE.test(tag) || coverage(lines, editable(parent)) > 0.6;
  });
  if (inLanguage.length < 2) return inLanguage[0];
  const marked = inLanguage.filter(({ lines }) => lines.some(markerIn));
  const markers = (lines: Lines): number => lines.filter(markerIn).length;
  const joined = marked.flatMap(({ lines }) => lines);
  if (marked.length > 1 && markers(joined) === markers(parent)) return { ...marked.at(-1)!, lines: joined };

  const blocks = editable(parent);
  const calledInside = callsIn(blocks);
  const entries = [...definitionsIn(parent)].filter(
    (name) => !calledInside.has(name) || definitionsIn(blocks).has(name),
  );
  const isUsage = ({ lines }: Snippet): boolean => {
    const calls = callsIn(lines);
    return markers(lines) === 0 && definitionsIn(lines).size === 0 && entries.some((name) => calls.has(name));
  };
  const fresh = without(without(inLanguage, isUsage), (snippet) => isQuoted(snippet, parent));
  const scores = fresh.map(({ lines }) => coverage(lines, blocks));
  const best = Math.max(...scores);
  // A last fence that was cut off may have been the real answer.
  return fresh.findLast(({ closed }, index) => scores[index]! >= 0.7 * best || !closed);
}

/** A new function that the answer calls and that only another fence defines. */
function helperLeftBehind(answer: Snippet, snippets: readonly Snippet[], parent: Lines): string | undefined {
  if (snippets.length === 1) return undefined;
  const code = [...answer.lines, ...parent].filter(isCode);
  // A name that is not called may be imported or assigned.
  const known = new Set(code.join('\n').match(/(?<![\w.])\w+\b(?!\()/g));
  const defined = definitionsIn(code.map((line) => line.trimStart()));
  const calls = callsIn(answer.lines);
  const offered = definitionsIn(snippets.flatMap(({ lines }) => lines));
  return [...offered].find((name) => calls.has(name) && !defined.has(name) && !known.has(name));
}

/** Leaves out the unwanted snippets, unless that leaves none. */
function without(snippets: readonly Snippet[], isUnwanted: (snippet: Snippet) => boolean): readonly Snippet[] {
  const wanted = snippets.length > 1 ? snippets.filter((snippet) => !isUnwanted(snippet)) : snippets;
  return wanted.length > 0 ? wanted : snippets;
}

function isQuoted({ lines }: Snippet, parent: Lines): boolean {
  const code = (some: Lines): string => squeezed(some.filter(isCode).join(''));
  return code(parent).includes(code(lines));
}

function isWhole(lines: Lines, parent: Lines): boolean {
  const last = withoutBlankEnds(lines).at(-1)!;
  return markerIn(last) === 'END' || (/\w/.test(last) && last === withoutBlankEnds(parent).at(-1));
}

function editable(lines: Lines): Lines {
  return sectionsOf(lines).blocks.flat();
}

/** The share of the parent's words that the code holds too. */
function coverage(lines: Lines, parent: Lines): number {
  const [words, wanted] = [lines, parent].map(
    (some) =>
      new Set(
        some
          .filter(isCode)
          .join('\n')
          .match(/[\p{L}_]+/gu),
      ),
  );
  return [...wanted!].filter((word) => words!.has(word)).length / Math.max(1, wanted!.size);
}
