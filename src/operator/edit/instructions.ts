import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Program } from '../../lineage/candidate.ts';
import { linesOf } from './lines.ts';
import { isMarked, sectionsOf } from './markers.ts';

export type EditFormat = 'diff' | 'rewrite';

const DIFF = `Answer with one or more edits in this form:

<<<<<<< SEARCH
lines copied exactly from the current program
=======
the lines that take their place
>>>>>>> REPLACE

Copy enough lines that they occur only once.`;

/** Tells a model how to answer. `applyReply` reads either format, whichever was asked for. */
export function editInstructions(language: SourceLanguage, program: Program, format: EditFormat): string {
  const files = Object.values(language.filesOf(program)).map((text) => sectionsOf(linesOf(text)));
  const isProject = files.length > 1;
  const hasMarkers = files.some(isMarked);
  const sentences = [format === 'diff' ? DIFF : rewriteInstruction(language.fenceTag, isProject, hasMarkers)];
  if (isProject) sentences.push(`Put the file's name on the line before each ${format === 'diff' ? 'edit' : 'fence'}.`);
  if (hasMarkers) {
    const scope = files.every(isMarked) ? 'Change' : 'In a file with markers, change';
    sentences.push(`${scope} only lines between EVOLVE-BLOCK-START and EVOLVE-BLOCK-END; new imports go there too.`);
  }
  return sentences.join(' ');
}

function rewriteInstruction(tag: string, isProject: boolean, hasMarkers: boolean): string {
  const marked = hasMarkers ? ' Of marked code, give just each EVOLVE-BLOCK, with its two marker lines.' : '';
  const subject = isProject
    ? 'each file that you change in a code fence of its own'
    : `the new code in one code fence tagged ${tag}`;
  return `Answer with ${subject}.${marked} Write out every line, changed or not.`;
}
