import { InputError } from '../../common/errors.ts';
import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Program } from '../../lineage/candidate.ts';

/** Each is evaluated afresh, since the evaluator or the machine may have changed. */
const MOST_PROGRAMS = 20;

/** The best distinct programs of an OpenEvolve checkpoint, the start aside. */
export async function checkpointPrograms(path: string, language: SourceLanguage, start: Program): Promise<Program[]> {
  const { readOpenEvolve } = await import('../../store/peers/openevolve.ts');
  const ranked = (await readOpenEvolve(path)).records
    .flatMap(({ code, evaluation }) => (code && evaluation?.ok ? [{ code, score: evaluation.score }] : []))
    .sort((a, b) => b.score - a.score);
  const programs = new Map<string, Program>();
  for (const { code } of ranked) {
    const program = language.parse(code);
    if (program.ok && !programs.has(program.value.canonical)) programs.set(program.value.canonical, program.value);
    if (programs.size === MOST_PROGRAMS) break;
  }
  if (programs.size === 0) throw new InputError(`${path} holds no scored, valid ${language.spec.name} program.`);
  return [...programs.values()].filter(({ canonical }) => canonical !== start.canonical);
}
