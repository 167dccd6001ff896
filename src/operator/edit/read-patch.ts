import type { Checked } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { fileNamedIn } from './file-label.ts';
import { type Lines, withoutBlankEnds } from './lines.ts';

/** One SEARCH/REPLACE block. */
export interface Edit {
  readonly search: Lines;
  readonly replace: Lines;
  /** The file that the reply names for it. */
  readonly path?: string;
}

const MAX_EDITS = 200;
const OPENING = /^([ \t]*)(?:<DIFF>|```\w* ?|\*\*)?(<{3,}) *SEARCH\W*$/i;
const DIVIDER = /^\s*={3,}\s*$/;
const CLOSING = /^\s*(?:\*\*)?(?:>{3,} *REPLACE\b|>{6,}\s*$)/i;
const WRAPPER_END = /^\s*(```+|~~~+|<\/DIFF>)\s*$/i;
const FORM = 'Each edit is "<<<<<<< SEARCH", the old lines, "=======", the new lines and ">>>>>>> REPLACE".';

export function isPatch(reply: Lines): boolean {
  return reply.some((line) => OPENING.test(line) || (CLOSING.test(line) && /REPLACE/i.test(line)));
}

export function readPatch(reply: Lines, paths: readonly string[]): Checked<Edit[]> {
  const openings = reply.flatMap((line, index) => (OPENING.test(line) ? [index] : []));
  if (openings.length > MAX_EDITS) return fail('patch', `The reply has more than ${MAX_EDITS} edits.`);
  // Models often state their edits twice.
  const edits = new Map<string, Edit>();
  let read = 0;
  for (const [index, opening] of [...openings, reply.length].entries()) {
    const before = reply.slice(read, opening);
    if (isPatch(before)) return fail('patch', `An edit has no "<<<<<<< SEARCH" line. ${FORM}`);
    if (opening === reply.length) break;
    const rest = reply.slice(opening + 1, openings[index + 1]);
    const length = bodyLength(rest);
    if (length < 0)
      return fail(index + 1 < openings.length ? 'patch' : 'truncated', `Edit ${index + 1} has no end. ${FORM}`);
    const halves = halvesOf(rest.slice(0, length), reply[opening]!);
    if (!halves) return fail('patch', `Edit ${index + 1} needs exactly one "=======" line. ${FORM}`);
    const edit = { ...halves, path: paths.length > 1 ? fileNamedIn(before, paths) : undefined };
    edits.set(JSON.stringify(edit), edit);
    read = opening + length + 2;
  }
  return ok([...edits.values()]);
}

/** Where the closing marker is forgotten, the end of the fence around the edit stands for it. */
function bodyLength(rest: Lines): number {
  const closing = rest.findIndex((line) => CLOSING.test(line));
  return closing >= 0 ? closing : rest.findIndex((line) => WRAPPER_END.test(line));
}

function halvesOf(written: Lines, opening: string): Pick<Edit, 'search' | 'replace'> | undefined {
  const [, margin = '', arrows = ''] = OPENING.exec(opening)!;
  const isInMargin = written.every((line) => line.startsWith(margin) || line.trim() === '');
  // Spaces at the end of the marker show that those at the end of the code are strays too.
  const body = written
    .map((line) => (isInMargin ? line.slice(margin.length) : line))
    .map((line) => (opening.endsWith(' ') ? line.trimEnd() : line));
  let dividers = body.flatMap((line, index) => (DIVIDER.test(line) ? [index] : []));
  // The code may hold such lines too, as under a heading in a docstring.
  if (dividers.length > 1) dividers = dividers.filter((index) => body[index]!.trimEnd() === '='.repeat(arrows.length));
  const end = dividers.length === 2 && dividers[1] === body.length - 1 ? dividers.pop() : undefined;
  if (dividers.length !== 1) return undefined;
  return { search: unfenced(body.slice(0, dividers[0])), replace: unfenced(body.slice(dividers[0]! + 1, end)) };
}

function unfenced(half: Lines): Lines {
  const lines = withoutBlankEnds(half);
  return lines.length > 1 && lines[0]!.startsWith('```') && lines.at(-1)!.trim() === '```' ? lines.slice(1, -1) : half;
}
