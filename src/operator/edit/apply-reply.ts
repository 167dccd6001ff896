import { MAX_REPLY_LENGTH } from '../../common/limits.ts';
import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { TOO_LONG, withoutReasoning } from '../reply-text.ts';
import { applyPatch, type FileLines } from './apply-patch.ts';
import { linesOf } from './lines.ts';
import { placeRewrite } from './place-rewrite.ts';
import { isPatch, readPatch } from './read-patch.ts';
import { readRewrite } from './read-rewrite.ts';

export { type EditFormat, editInstructions } from './instructions.ts';
export { checkMarkers, editableText } from './markers.ts';

/** The child that a reply's SEARCH/REPLACE edits or rewrite make of the parent, or why there is none. */
export function applyReply(language: SourceLanguage, parent: Program, reply: string): Checked<Program> {
  const answer = withoutReasoning(reply);
  if (answer.length > MAX_REPLY_LENGTH) return TOO_LONG;
  if (answer.trim() === '') return fail('empty', 'The reply holds no answer.');
  const texts = language.filesOf(parent);
  const files = new Map(Object.entries(texts).map(([path, text]) => [path, linesOf(text)]));
  const edited = isPatch(linesOf(answer)) ? patched(files, answer) : rewritten(language, files, answer);
  if (!edited.ok) return edited;
  for (const [path, lines] of edited.value)
    if (lines !== files.get(path)) texts[path] = lines.join(texts[path]!.includes('\r\n') ? '\r\n' : '\n');
  return language.programOf(texts);
}

function patched(files: FileLines, answer: string): Checked<FileLines> {
  const edits = readPatch(linesOf(answer), [...files.keys()]);
  return edits.ok ? applyPatch(files, edits.value) : edits;
}

function rewritten({ spec }: SourceLanguage, files: FileLines, answer: string): Checked<FileLines> {
  const codes = readRewrite(answer, files, spec.files);
  if (!codes.ok) return codes;
  const children = new Map(files);
  for (const { path, language } of spec.files) {
    const code = codes.value.get(path);
    if (!code) continue;
    const child = placeRewrite(code, files.get(path)!, language === 'python');
    if (!child.ok) return files.size > 1 ? fail(child.kind, `${path}: ${child.reason}`) : child;
    children.set(path, child.value);
  }
  return ok(children);
}
