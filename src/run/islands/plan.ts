import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { validate } from '../../common/validate.ts';
import type { Settings } from '../../lineage/run.ts';
import { isEmbedded } from '../../model/spec.ts';
import { replyTokensFor } from '../../operator/code/asking.ts';
import type { CodeVariationSettings } from '../../operator/code/variation.ts';
import { BROOD } from '../../operator/explore/explore.ts';
import { loadTemplates } from '../../operator/templates.ts';
import type { EvaluatorSpec, OpenOptions } from '../../problem/code/evaluator.ts';
import type { IslandsSettings } from '../../search/islands/islands.ts';
import { refuseIfTaken } from '../../store/folder.ts';
import type { Hooks } from '../hooks.ts';
import type { JobPlan, PlannedRun, Prepared } from '../job.ts';
import { modelFacts, repeated } from '../options.ts';
import { bestFolderName } from './best-files.ts';
import { checkpointPrograms } from './checkpoint.ts';
import { usesLiteralKey } from './config/endpoints.ts';
import { withoutUndefined } from './config/peer-config.ts';
import { type ConfigSource, readConfig } from './config/read-config.ts';
import { type CheckedOptions, islandsOptionsSchema } from './options.ts';
import { panelsOf } from './panels.ts';
import { configBeside, launcherDescription, readTask } from './task.ts';

export type IslandsPlan = JobPlan & {
  /** The start, then the programs of a checkpoint. */
  readonly roots: readonly string[];
  readonly allowFailingStart?: boolean;
  readonly search: IslandsSettings;
  /** The children that the exploring operator asks of a call. The plain operator has none. */
  readonly brood?: number;
  readonly variation: CodeVariationSettings;
  readonly evaluator: EvaluatorSpec;
  readonly evaluation: Omit<OpenOptions, 'grants'>;
  /** Where a resume finds a key that the config holds. */
  readonly keySource?: ConfigSource & { readonly config: string };
};

export async function planIslands(given: Settings, hooks: Hooks): Promise<Prepared> {
  const notices = new Set<string>();
  const flags = validate(islandsOptionsSchema, given);
  const config = readConfig(flags);
  const options = validate(islandsOptionsSchema, { ...withoutUndefined(config.options), ...withoutUndefined(given) });
  const out = options.out ?? options.output;
  refuseToOverwrite(out);

  const { language, start, evaluator } = await readTask(options, config);
  const replyTokens = (model: string): number => replyTokensFor(model, language, start);
  const panels = await panelsOf(options, config, replyTokens, (text) => notices.add(text));
  const models = panels.flatMap((panel) => panel.models);
  const earlier = options.checkpoint ? await checkpointPrograms(options.checkpoint, language, start) : [];
  const isSmallModel = models.every(({ model }) => isEmbedded(model));
  const search = searchSettings(options, isSmallModel);
  const { editFormat, maxCodeLength, feedbackLength = 4000, primaryModel, secondaryModel, timeout, memory } = options;
  // Exploring was measured on code with the embedded model, which is asked in a way of its own.
  const asksForPlain = editFormat !== undefined || options.prompts?.improve !== undefined;
  const { operator = options.brood || (isSmallModel && !asksForPlain) ? 'explore' : 'llm' } = options;
  const explores = operator === 'explore';
  const description = options.description || launcherDescription(evaluator);

  const ignored = [...config.ignored, ...(options.logLevel ? ['--log-level'] : [])];
  if (ignored.length > 0) notices.add(`These settings are not honoured: ${ignored.join(', ')}.`);
  const unread = options.config === undefined && configBeside(evaluator);
  if (unread) notices.add(`${unread} stands beside the evaluator, but is read only if you give it with --config.`);
  if (description && !options.description)
    notices.add("The task's description is taken from run_evo.py. Its other settings are not honoured.");
  for (const text of notices) hooks.onNotice?.({ type: 'message', text });

  const plan: IslandsPlan = {
    job: 'islands',
    models,
    length: { unit: 'steps', total: search.iterations },
    roots: [start, ...earlier].map(({ text }) => text),
    allowFailingStart: options.allowFailingStart,
    search,
    brood: explores ? (options.brood ?? BROOD) : undefined,
    variation: {
      panels,
      templates: loadTemplates(['improve', 'repair', ...(explores ? ['explore-code'] : [])], options.prompts),
      description,
      instruction: options.instruction,
      editFormat,
      feedbackLength,
      maxCodeLength,
    },
    evaluator,
    evaluation: { limits: withoutUndefined({ timeout, memory }), concurrency: options.evalConcurrency },
    keySource:
      options.config && models.some(usesLiteralKey)
        ? { config: resolve(options.config), primaryModel, secondaryModel }
        : undefined,
  };
  const settings = {
    method: 'islands',
    operator,
    brood: options.brood,
    ...modelFacts(panels[0]!.models, editFormat !== 'diff'),
    models:
      panels.length > 1 ? panels.map(({ models, weight }) => `${models[0]!.model}=${weight}`).join(', ') : undefined,
    language: language.spec.name,
    program: language.spec.files.map(({ path }) => path).join(', '),
    iterations: search.iterations,
    islands: search.islands,
    editFormat,
  };
  const run = { command: 'evolve' as const, isChain: false, language: language.spec, settings, plan };
  const runs: PlannedRun<IslandsPlan>[] = repeated(options, run);
  return { runs, options: { ...options, out } };
}

/** A short search gets few islands and strands, as each of them begins from the start and not from what was found. */
function searchSettings(options: CheckedOptions, isSmallModel: boolean): IslandsSettings {
  const { iterations = 100, evalConcurrency = 1, featureBins = 10, features = ['complexity', 'diversity'] } = options;
  const oneFor = (count: number, most: number): number => Math.max(1, Math.min(most, Math.floor(iterations / count)));
  return {
    iterations,
    strands: (options.concurrency ?? oneFor(10, 8)) + evalConcurrency - 1,
    islands: options.islands ?? oneFor(50, 4),
    islandSize: options.islandSize ?? 40,
    features: features.map((name) => ({
      name,
      bins: typeof featureBins === 'number' ? featureBins : (featureBins[name] ?? 10),
    })),
    migrationInterval: options.migrationInterval ?? 10,
    migrationRate: options.migrationRate ?? 0.1,
    exploration: options.exploration ?? 0.2,
    // A small model copies the programs that it is shown.
    crossover: options.crossover ?? (isSmallModel ? 0 : 0.1),
    topPrograms: options.topPrograms ?? (isSmallModel ? 0 : 2),
    diversePrograms: options.diversePrograms ?? (isSmallModel ? 0 : 1),
    targetScore: options.targetScore,
    patience: options.patience,
    minGain: options.minGain ?? 0,
    patienceMetric: options.patienceMetric,
  };
}

function refuseToOverwrite(out: string | undefined): void {
  if (out === undefined) return;
  refuseIfTaken(out);
  const taken = [bestFolderName(0), `${bestFolderName(0)}.json`].find((name) => existsSync(join(out, name)));
  if (taken)
    throw new InputError(`${out} already holds "${taken}", which the run would overwrite. Give another --out.`);
}
