import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Program } from '../../lineage/candidate.ts';
import { isEmbedded } from '../../model/spec.ts';
import { type EditFormat, editableText } from '../edit/apply-reply.ts';

/** Up to this many characters, writing code out costs little more than quoting and replacing parts of it. */
const SHORT_CODE = 1500;

const editables = new WeakMap<Program, string>();

/** `editableText`, worked out once for a program, which stands in many prompts. */
export function editable(language: SourceLanguage, program: Program): string {
  if (!editables.has(program)) editables.set(program, editableText(language, program));
  return editables.get(program)!;
}

/** Small models cannot copy lines exactly, so they rewrite. Others edit, unless the code is short. */
export function formatFor(model: string, language: SourceLanguage, parent: Program): EditFormat {
  return isEmbedded(model) || editable(language, parent).length <= SHORT_CODE ? 'rewrite' : 'diff';
}

/** Room for a rewrite that doubles the code, and on a server for reasoning too. */
export function replyTokensFor(model: string, language: SourceLanguage, start: Program): number {
  const forCode = Math.ceil(editableText(language, start).length / 1.5);
  return isEmbedded(model) ? Math.max(256, forCode) : Math.min(16_384, Math.max(8192, forCode));
}

/** A fence that is longer than any run of backticks in the code. */
export function fenced(code: string, tag = ''): string {
  const fence = (code.match(/`{3,}/g) ?? []).reduce((longest, run) => (run >= longest ? `${run}\`` : longest), '```');
  return `${fence}${tag}\n${code.trimEnd()}\n${fence}`;
}

/** Holds the embedded model to one code fence, so that it spends no time on talk. */
export function fenceGrammar({ spec, fenceTag }: SourceLanguage, format: EditFormat): string | undefined {
  if (format === 'diff' || spec.files.length > 1) return undefined;
  return `root ::= "\`\`\`${fenceTag}\\n" ([^\`] | "\`" [^\`])+ "\`\`\`"`;
}
