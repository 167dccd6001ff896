import { join } from 'node:path';
import { contendersOf } from '../../analysis/best.ts';
import { InputError } from '../../common/errors.ts';
import { isFile } from '../../common/files.ts';
import { restoreLanguage } from '../../language/load.ts';
import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Candidate } from '../../lineage/candidate.ts';
import type { Run } from '../../lineage/run.ts';
import { codeVariation } from '../../operator/code/variation.ts';
import { codeExplorer } from '../../operator/explore/islands.ts';
import { type CandidateFiles, type Evaluator, openEvaluator } from '../../problem/code/evaluator.ts';
import { BUILT_IN_FEATURES, isScored, type Scored } from '../../search/islands/features.ts';
import { islandsPlan } from '../../search/islands/islands.ts';
import type { Job, NumberedRun, Workplace } from '../job.ts';
import { bestFolderName, saveBest, savedScore } from './best-files.ts';
import { keyVariable } from './config/endpoints.ts';
import { readConfig } from './config/read-config.ts';
import type { IslandsPlan } from './plan.ts';

export async function openIslands(run: NumberedRun<IslandsPlan>, workplace: Workplace): Promise<Job> {
  const { plan, language: spec } = run;
  const language = (await workplace.shared(JSON.stringify(spec), () => restoreLanguage(spec))) as SourceLanguage;
  const roots = plan.roots.map((text) => {
    const root = language.parse(text);
    if (root.ok) return root.value;
    throw new InputError(`The stored start is no longer valid: ${root.reason}`);
  });
  const evaluator = workplace.isReplay ? undefined : await evaluatorFor(plan, language.filesOf(roots[0]!), workplace);
  const searches = workplace.shared('searches', () => new Set<number>()).add(run.id);
  if (!workplace.isReplay && plan.keySource && isFile(plan.keySource.config))
    readConfig(plan.keySource).models.forEach(keyVariable);

  const bestFolder = (): string => join(workplace.folder(), bestFolderName(run.id));
  const vary = codeVariation(language, plan.variation);
  const explorer = plan.brood ? await codeExplorer(language, plan.variation, plan.brood) : undefined;
  const task = {
    roots,
    checkStart: (start: Candidate): void => checkStart(start, plan),
    onBest(best: Scored): void {
      // A resume passes through the earlier bests again.
      const isNews = !workplace.isReplay && best.parents.length > 0 && best.evaluation.score > savedScore(bestFolder());
      if (isNews) saveBest(bestFolder(), language, best);
    },
  };
  return {
    search: (random, stored) => islandsPlan({ ...plan.search, iterations: plan.length.total }, task, random, stored),
    operators: { mutate: explorer?.vary ?? vary, crossover: vary },
    memory: explorer?.memory,
    problem: {
      isCostly: true,
      async evaluate(program, signal) {
        const evaluation = await evaluator!.evaluate(language.filesOf(program), signal);
        const places = plan.evaluation.concurrency ? undefined : workplace.dispatcher?.evaluationPlaces;
        return places ? { ...evaluation, places: Math.ceil(places / searches.size) } : evaluation;
      },
    },
    conclude(ended) {
      searches.delete(run.id);
      const best = bestOf(ended);
      // A run that failed before its first reply must leave nothing behind.
      if (!best || (ended.status === 'failed' && ended.calls.length === 0)) return {};
      const { score, metrics = {} } = best.evaluation;
      const bestFile = saveBest(bestFolder(), language, best);
      return { notes: { best: { id: best.id, program: best.program.text, score, metrics }, bestFile } };
    },
  };
}

/** Repeats share an evaluator, so that their timed evaluations do not collide either. */
function evaluatorFor(plan: IslandsPlan, start: CandidateFiles, workplace: Workplace): Promise<Evaluator> {
  const { evaluator, evaluation, allowFailingStart } = plan;
  const { dispatcher, hooks } = workplace;
  const key = JSON.stringify([evaluator.folder, evaluator.fingerprint, evaluator.python, evaluation]);
  return workplace.shared(key, async () => {
    if (!dispatcher) return openEvaluator(evaluator, { ...evaluation, grants: hooks.grants });
    const { queuedEvaluator } = await import('../queue/queued-evaluator.ts');
    return queuedEvaluator(dispatcher, evaluator, evaluation, allowFailingStart ? undefined : start);
  });
}

function checkStart({ evaluation }: Candidate, { search, allowFailingStart }: IslandsPlan): void {
  if (evaluation?.ok) {
    const known = [...BUILT_IN_FEATURES, ...Object.keys(evaluation.metrics ?? {})];
    const unknown = search.features.find(({ name }) => !known.includes(name));
    // A later stage of a cascade may still report it, which is why the start's failings can be waived.
    if (!unknown || allowFailingStart) return;
    throw new InputError(
      `The evaluator gave the start no metric "${unknown.name}" to use as a feature. It has: ${known.join(', ')}.\n` +
        'If better programs get that metric, give --allow-failing-start.',
    );
  }
  if (!evaluation || allowFailingStart) return;
  const output = Object.values(evaluation.artifacts ?? {}).map((text) => text.slice(-2000));
  throw new InputError(
    [
      `The starting program got no score (${evaluation.kind}), so no model was called. ${evaluation.reason}`,
      ...output,
      'If a Python package is missing, name an interpreter that has it with --python. ' +
        'If the start is meant to fail, give --allow-failing-start.',
    ].join('\n\n'),
  );
}

function bestOf(run: Run): Scored | undefined {
  const bests = contendersOf(run).filter(isScored);
  return bests.sort((a, b) => b.evaluation.score - a.evaluation.score)[0];
}
