import type { Checked } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { elisionFailure } from './elision.ts';
import { isBlank, type Lines } from './lines.ts';
import { cutAtMarkers, isMarked, markerIn, sectionsOf, withBlocks } from './markers.ts';
import { MATCHERS, type Match, nearestLines } from './match.ts';
import type { Edit } from './read-patch.ts';

export type FileLines = ReadonlyMap<string, Lines>;

export const OUTSIDE =
  'Only the lines between EVOLVE-BLOCK-START and EVOLVE-BLOCK-END may change, so put new imports and functions there.';

/** Applies the edits in order, each to the result of those before it. All land or none. */
export function applyPatch(parent: FileLines, edits: readonly Edit[]): Checked<FileLines> {
  const files = new Map(parent);
  for (const [index, edit] of edits.entries()) {
    const edited = applyEdit(files, edit);
    if (!edited.ok) {
      const others = edits.length > 1 ? '\nNo edit was applied, so send them all again.' : '';
      return fail(edited.kind, `Edit ${index + 1}: ${edited.reason}${others}`);
    }
    files.set(...edited.value);
  }
  return ok(files);
}

function applyEdit(files: FileLines, edit: Edit): Checked<[string, Lines]> {
  if (edit.search.every(isBlank))
    return fail('patch', 'The SEARCH part is empty. To add code, search for a line next to it and repeat that line.');
  const searched = [...files].filter(([path]) => path === (edit.path ?? path));
  const of = (path: string): string => (files.size > 1 ? ` of ${path}` : '');
  let matches: (Match & { path: string })[] = [];
  for (const matcher of MATCHERS)
    if (matches.length === 0)
      matches = searched.flatMap(([path, lines]) => matcher(lines, edit).map((match) => ({ ...match, path })));

  if (matches.length > 1) {
    const places = matches.map(({ path, start }) => `line ${start + 1}${of(path)}`).join(', ');
    return fail(
      'patch',
      `The SEARCH text occurs in several places (${places}). Add lines around it to single one out.`,
    );
  }
  const [match] = matches;
  const replacement = match?.replacement();
  if (!match || !replacement) {
    const candidates = searched.map(([path, lines]) => ({ path, ...nearestLines(lines, edit.search) }));
    const { path, text } = candidates.sort((a, b) => b.shared - a.shared)[0]!;
    return fail('patch', `The SEARCH text was not found. Copy it exactly. The nearest lines${of(path)} are:\n${text}`);
  }
  const lines = files.get(match.path)!;
  const edited = [...lines.slice(0, match.start), ...replacement, ...lines.slice(match.end)];
  const child = elisionFailure(edited, lines) ?? withinMarkers(edited, lines);
  return child.ok ? ok([match.path, child.value]) : child;
}

/** An edit may quote fixed lines, as long as it leaves them as they are. */
function withinMarkers(edited: Lines, parent: Lines): Checked<Lines> {
  const before = sectionsOf(parent);
  if (!isMarked(before)) return ok(withBlocks(before, [edited]));
  const after = cutAtMarkers(edited);
  const key = (fixed: readonly Lines[]): string =>
    fixed
      .flat()
      .filter((line) => !isBlank(line))
      .map((line) => (markerIn(line) && !/^\W*\w.*EVOLVE/.test(line) ? markerIn(line) : line.trimEnd()))
      .join('\n');
  if (after.ok && key(after.value.fixed) === key(before.fixed)) return ok(withBlocks(before, after.value.blocks));
  return fail('patch', `It changes a marker or a line outside the markers. ${OUTSIDE}`);
}
