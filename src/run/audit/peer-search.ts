import { gainsOf } from '../../analysis/gains.ts';
import { InputError } from '../../common/errors.ts';
import type { Language } from '../../language/language.ts';
import { fileReader } from '../../language/source/file-reader.ts';
import { fileNameFor, languageNameOf } from '../../language/source/names.ts';
import { isSource, sourceLanguage } from '../../language/source/source-language.ts';
import type { Candidate } from '../../lineage/candidate.ts';
import type { BestNote } from '../../lineage/notes.ts';
import type { ImportedRun } from '../../store/import-run.ts';
import type { PeerRun } from '../../store/peers/peer-run.ts';
import { lineageOf } from './lineage.ts';

/** Another tool's search as a run of ours, in the language that it names unless the user chose one. */
export async function importSearch(path: string, peer: PeerRun, chosen?: Language): Promise<ImportedRun> {
  const language = chosen && !isSource(chosen) ? chosen : await languageOf(peer, chosen?.spec.name);
  const { name } = language.spec;
  const { candidates, rejections, intake } = lineageOf(peer, language);
  if (candidates.length === 0) {
    const syntax = rejections.find(({ child }) => child?.text?.trim());
    throw new InputError(
      syntax
        ? `No program in ${path} is valid ${name}. ${syntax.reason}\nName the language with --language, or give "text".`
        : `${path} holds no programs. ${peer.unreadable[0] ?? ''}`.trim(),
    );
  }
  return {
    header: {
      command: 'audit',
      isChain: false,
      seed: 0,
      language: language.spec,
      settings: { input: path, tool: peer.tool, language: name },
      plan: { job: 'audit' },
    },
    candidates,
    rejections,
    notes: { intake, best: bestOf(candidates) },
  };
}

/** As when we evolve a file, a grammar that cannot parse the start is no strict judge of its children. */
async function languageOf({ records, language: recorded = 'python' }: PeerRun, name = recorded): Promise<Language> {
  const path = fileNameFor(name) ?? 'program.txt';
  const language = languageNameOf(path);
  const start = records.find(({ change }) => change === 'start') ?? records.find(({ evaluation }) => evaluation?.ok);
  const reading = (await fileReader(language))(start?.code ?? '', true);
  return sourceLanguage([{ path, language, isLenient: reading.ok && reading.value.isDoubtful }]);
}

function bestOf(candidates: readonly Candidate[]): BestNote | undefined {
  const best = gainsOf(candidates).bests.at(-1);
  if (!best) return undefined;
  const { id, program, evaluation } = candidates[best.at - 1]!;
  return { id, program: program.text, score: best.score, metrics: evaluation?.metrics ?? {} };
}
