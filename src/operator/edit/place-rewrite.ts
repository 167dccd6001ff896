import { excerpt } from '../../common/suggest.ts';
import type { Checked, Failure } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { OUTSIDE } from './apply-patch.ts';
import { definitionIn, definitionsIn, fragmentFailure } from './definitions.ts';
import { elisionCheck, elisionFailure } from './elision.ts';
import { indenter, indentOf, isBlank, isCode, type Lines, squeezed, withoutBlankEnds } from './lines.ts';
import { cutAtMarkers, isMarked, markerIn, type Sections, sectionsOf, withBlocks } from './markers.ts';

/** A line that counts when fixed text is compared. */
interface Statement {
  readonly index: number;
  readonly line: string;
  readonly key: string;
}

/** The parent with its blocks filled from a rewrite: the whole file or only the blocks, with markers or without. */
export function placeRewrite(code: Lines, parent: Lines, isPython: boolean): Checked<Lines> {
  const sections = sectionsOf(parent);
  const blocks = isMarked(sections) ? blocksIn(code, sections) : ok([code]);
  if (!blocks.ok) return blocks;
  if (!blocks.value.flat().some(isCode))
    return elisionFailure(code, parent) ?? fail('no-program', 'The new code is empty.');
  const fitted = blocks.value.map((block, index) => fit(block, sections.blocks[index]!, isPython));
  const child = withBlocks(sections, fitted);
  return elisionFailure(fitted.flat(), parent) ?? fragmentFailure(child, parent, isPython) ?? ok(child);
}

function blocksIn(code: Lines, parent: Sections): Checked<readonly Lines[]> {
  const count = parent.blocks.length;
  const given = cutAtMarkers(count === 1 ? withBothMarkers(code, parent) : code);
  if (!given.ok || given.value.blocks.length !== count)
    return fail('patch', `Give all ${count} EVOLVE-BLOCK sections in order, each between its two marker lines.`);
  const { fixed, blocks } = given.value;
  for (const [index, part] of fixed.entries()) {
    const failure = changedOutside(part, parent.fixed[index]!);
    if (failure) return failure;
  }
  return repeatedInside(blocks.flat(), parent) ?? ok(blocks);
}

/** Supplies a missing marker: after a repeated head, before a repeated tail, or else at the code's end. */
function withBothMarkers(code: Lines, { fixed: [head = [], tail = []] }: Sections): Lines {
  const markers = code.map(markerIn);
  if (markers.includes('START') && markers.includes('END')) return code;
  const [own, before, after] = [statements(code), statements(head), statements(tail)];
  const agree = (a: readonly Statement[], b: readonly Statement[]): boolean =>
    a.length === b.length && a.every(({ key }, index) => key === b[index]!.key);

  // The head may be repeated from its top, or from the function around the block.
  const from = before.findLastIndex(({ line, key }, at) => key === own[0]?.key && (at === 0 || definitionIn(line)));
  const headLength =
    from >= 0 && agree(before.slice(from), own.slice(0, before.length - from)) ? before.length - from : 0;
  const closesHead = headLength > 0 || before.length === 0 || markers.includes('START');
  const tailLengths = after.flatMap(({ line }, at) => (closesHead && at > 0 && definitionIn(line) ? [at] : []));
  // Closing brackets alone are the tail only if the head that they close is there too.
  if (closesHead || after.some(({ key }) => /\w/.test(key))) tailLengths.push(after.length);
  const tailLength = tailLengths.findLast(
    (length) =>
      length > 0 && own.at(-length)?.key === after[0]!.key && agree(after.slice(0, length), own.slice(-length)),
  );

  const lines = [...code];
  if (!markers.includes('END')) {
    const end = tailLength ? (own.at(-tailLength - 1)?.index ?? -1) + 1 : code.length;
    lines.splice(end, 0, 'EVOLVE-BLOCK-END');
  }
  if (!markers.includes('START')) lines.splice((own[headLength - 1]?.index ?? -1) + 1, 0, 'EVOLVE-BLOCK-START');
  return lines;
}

/** Fixed text may be left out at either end, or for a comment, but what is given must be the parent's. */
function changedOutside(given: Lines, fixed: Lines): Failure | undefined {
  const written = statements(given);
  if (written.length === 0) return undefined;
  const original = statements(fixed)
    .map(({ key }) => key)
    .join('');
  const elision = elisionCheck(fixed);
  let at = 0;
  let mayJump = true;
  let previous = -1;
  for (const { index, line, key } of written) {
    mayJump ||= given.slice(previous + 1, index).some((skipped) => elision([skipped]));
    at = mayJump ? original.indexOf(key, at) : original.startsWith(key, at) ? at : -1;
    if (at < 0) return outsideFailure(line);
    at += key.length;
    mayJump = false;
    previous = index;
  }
  return undefined;
}

/** A whole file that came without markers, and whose fixed text was changed, must not end up inside the block. */
function repeatedInside(code: Lines, parent: Sections): Failure | undefined {
  const [fixed, old] = [parent.fixed.flat(), parent.blocks.flat()];
  const fixedStatements = statements(fixed);
  if (fixedStatements.length === 0) return undefined;
  const [outside, inside] = [definitionsIn(fixed), definitionsIn(old)];
  const redefined = code.find((line) => outside.has(definitionIn(line) ?? '') && !inside.has(definitionIn(line)!));
  if (redefined) return outsideFailure(redefined);
  const known = new Set(statements(old).map(({ key }) => key));
  const isTelling = ({ key }: Statement): boolean =>
    !known.has(key) && /^(?!import|from|#include|us(e|ing)).*\w/.test(key);
  const telling = new Set(fixedStatements.filter(isTelling).map(({ key }) => key));
  const repeated = statements(code).filter(({ key }) => telling.has(key));
  return repeated.length > telling.size / 2 ? outsideFailure(repeated[0]!.line) : undefined;
}

function outsideFailure(line: string): Failure {
  return fail('patch', `The code outside the markers was changed, near "${excerpt(line.trim())}". ${OUTSIDE}`);
}

/** The lines of code, without comments and docstrings, keyed without spacing or quote style. */
function statements(lines: Lines): Statement[] {
  let inDocstring = false;
  return lines.flatMap((line, index) => {
    const isDocstring = inDocstring || /^\s*"""/.test(line);
    if (isDocstring && line.split('"""').length === 2) inDocstring = !inDocstring;
    if (isDocstring || !isCode(line) || markerIn(line) || line.trim() === '...') return [];
    const unquoted = Math.max(line.lastIndexOf('"'), line.lastIndexOf("'")) + 1;
    const code = line.slice(0, unquoted) + line.slice(unquoted).replace(/\s(#|\/\/ ).*/s, '');
    const key = squeezed(code).replaceAll("'", '"');
    return [{ index, line, key }];
  });
}

/** Gives a block the blank lines that were around the old one and, where it has a meaning, its indentation. */
function fit(block: Lines, old: Lines, isPython: boolean): Lines {
  const [written = 0, wanted = written] = [block, old]
    .map((lines) => lines.find(isCode))
    .map((line) => (line === undefined ? undefined : indentOf(line)));
  const shift = isPython ? wanted - written : 0;
  const indented = indenter(old);
  const lines = withoutBlankEnds(block).map((line) => (shift ? indented(line, indentOf(line) + shift) : line));
  const first = old.findIndex((line) => !isBlank(line));
  return [...old.slice(0, Math.max(0, first)), ...lines, ...old.slice(old.findLastIndex((line) => !isBlank(line)) + 1)];
}
