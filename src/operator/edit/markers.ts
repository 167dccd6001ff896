import { InputError } from '../../common/errors.ts';
import { joinFiles, type SourceLanguage } from '../../language/source/source-language.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { type Lines, linesOf, withoutBlankEnds } from './lines.ts';

/** A file cut at its markers: `fixed[0]`, `blocks[0]`, `fixed[1]` and so on. The marker lines are fixed. */
export interface Sections {
  readonly fixed: readonly Lines[];
  readonly blocks: readonly Lines[];
}

const MARKER = /(?:^[^\w"'`]*|(?:#|\/\/) ?(?=\S{16,18}\s*$))EVOLVE[-_ ]BLOCK[-_ ](START|END)\b(?!.*EVOLVE.BLOCK)/i;

/** A sentence or a string that mentions a marker is none. */
export function markerIn(line: string): 'START' | 'END' | undefined {
  return MARKER.exec(line)?.[1]?.toUpperCase() as 'START' | 'END' | undefined;
}

/** A text without markers has no blocks. */
export function cutAtMarkers(lines: Lines): Checked<Sections> {
  const fixed: string[][] = [[]];
  const blocks: string[][] = [];
  let openedAt = 0;
  for (const [index, line] of lines.entries()) {
    const marker = markerIn(line);
    if (marker === 'START' && openedAt) break;
    if (marker === 'END') {
      if (!openedAt) return fail('patch', `The EVOLVE-BLOCK-END in line ${index + 1} has no EVOLVE-BLOCK-START.`);
      openedAt = 0;
      fixed.push([]);
    }
    (openedAt ? blocks : fixed).at(-1)!.push(line);
    if (marker === 'START') {
      openedAt = index + 1;
      blocks.push([]);
    }
  }
  if (openedAt) return fail('patch', `The EVOLVE-BLOCK-START in line ${openedAt} has no EVOLVE-BLOCK-END.`);
  return ok({ fixed, blocks });
}

/** A file without markers is one block. */
export function sectionsOf(lines: Lines): Sections {
  const sections = cutAtMarkers(lines);
  return sections.ok && sections.value.blocks.length > 0 ? sections.value : { fixed: [[], []], blocks: [lines] };
}

export function isMarked({ fixed }: Sections): boolean {
  return fixed[0]!.length > 0;
}

/** Every child is put together here, so its fixed parts are the parent's own and it gains no marker. */
export function withBlocks({ fixed }: Sections, blocks: readonly Lines[]): string[] {
  return fixed.flatMap((part, index) => [...part, ...(blocks[index] ?? []).filter((line) => !markerIn(line))]);
}

/** Throws an InputError if the markers of a start do not pair up. */
export function checkMarkers(language: SourceLanguage, start: Program): void {
  for (const [path, text] of Object.entries(language.filesOf(start))) {
    const sections = cutAtMarkers(linesOf(text));
    if (!sections.ok) throw new InputError(`${path}: ${sections.reason}`);
  }
}

/** Only what an edit may change, to show a program briefly. Several blocks keep their markers. */
export function editableText(language: SourceLanguage, program: Program): string {
  const files = Object.entries(language.filesOf(program)).map(([path, text]) => {
    const { fixed, blocks } = sectionsOf(linesOf(text));
    const marked = blocks.flatMap((block, index) => [fixed[index]!.at(-1)!, ...block, fixed[index + 1]![0]!]);
    return [path, (blocks.length === 1 ? withoutBlankEnds(blocks[0]!) : marked).join('\n')];
  });
  return joinFiles(Object.fromEntries(files));
}
