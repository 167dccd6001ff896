import { InputError } from '../../common/errors.ts';
import { listedLines } from '../../common/files.ts';
import { refuseOver } from '../../common/limits.ts';
import type { Language } from '../../language/language.ts';
import { isTyped } from '../../language/typed/tree.ts';
import type { Candidate } from '../../lineage/candidate.ts';
import type { ImportedRun } from '../../store/import-run.ts';
import { subtreeBaseline } from '../chain/baseline.ts';
import { MAX_STEPS } from '../limits.ts';

/** Reads a text file of programs, one a line, as a chain. Empty lines and lines that begin with `#` are passed over. */
export function readProgramList(path: string, language: Language): ImportedRun {
  const candidates: Candidate[] = [];
  const lines: [string, number][] = [];
  for (const line of listedLines(path)) refuseOver(MAX_STEPS, lines.push(line) - 1, path, 'steps');
  for (const [line, number] of lines) {
    const parsed = language.parse(line);
    if (!parsed.ok) {
      const advice =
        candidates.length === 0 ? ' Name another language with --language, or begin a title line with #.' : '';
      throw new InputError(
        `${path}, line ${number}, is not a valid ${language.spec.name} program. ${parsed.reason}${advice}`,
      );
    }
    const id = candidates.length;
    candidates.push({
      id,
      parents: id > 0 ? [id - 1] : [],
      operator: id > 0 ? 'imported' : 'start',
      program: parsed.value,
    });
  }
  if (!candidates[0]) throw new InputError(`${path} holds no programs.`);
  return {
    header: {
      command: 'audit',
      isChain: true,
      seed: 0,
      language: language.spec,
      settings: { input: path, language: language.spec.name },
      plan: { job: 'audit' },
    },
    candidates,
    baseline: isTyped(language) ? subtreeBaseline(language, candidates[0].program, candidates.length - 1) : undefined,
  };
}
