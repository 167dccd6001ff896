import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { keyed, validate } from '../../common/validate.ts';
import { isSource } from '../../language/source/source-language.ts';
import { MAX_DEPTH_LIMIT } from '../../language/typed/definition.ts';
import { isTyped } from '../../language/typed/tree.ts';
import type { Settings } from '../../lineage/run.ts';
import { formatFor, replyTokensFor } from '../../operator/code/asking.ts';
import { checkMarkers } from '../../operator/edit/apply-reply.ts';
import { RULES } from '../../operator/explore/gap.ts';
import { loadTemplates, type Templates } from '../../operator/templates.ts';
import { canForage, forageLanguage } from '../../problem/forage/compile.ts';
import type { JobPlan, PlannedRun, Prepared } from '../job.ts';
import { MAX_STEPS } from '../limits.ts';
import { namedModel } from '../named-models.ts';
import { modelFacts, panelOf, repeated, runOptionsShape } from '../options.ts';
import { languageChoice, resolveStart } from './start.ts';

export const DEFAULT_INSTRUCTION = 'Write a mutation of the current program.';

/** The defaults are those of Table 2 in "Mutation Without Variation". */
export const chainOptionsSchema = keyed({
  ...runOptionsShape,
  language: languageChoice.optional(),
  start: z.string().optional(),
  instruction: z.string().trim().min(1).default(DEFAULT_INSTRUCTION),
  steps: z.int().min(0).max(MAX_STEPS).default(300),
  operator: z.enum(['llm', 'explore', 'subtree']).default('llm'),
  /** Rules of the exploring operator that are switched off. */
  without: z.array(z.enum(RULES)).optional(),
  maxDepth: z.int().min(0).max(MAX_DEPTH_LIMIT).optional(),
  /** Also count how many gridworld programs act differently. It is on for a model, beside which it costs nothing. */
  behaviours: z.boolean().optional(),
  /** For source code. By default, what suits the model and the start. */
  editFormat: z.enum(['diff', 'rewrite']).optional(),
});

export type ChainOptions = z.input<typeof chainOptionsSchema>;
type Checked = z.output<typeof chainOptionsSchema>;

export type ChainPlan = JobPlan &
  Pick<Checked, 'instruction' | 'operator' | 'without' | 'maxDepth' | 'editFormat' | 'behaviours'> & {
    readonly start: string;
    readonly templates: Templates;
  };

export async function planChain(given: Settings): Promise<Prepared> {
  const options = validate(chainOptionsSchema, given);
  const { instruction, steps, operator, without, maxDepth } = options;
  if (without && operator !== 'explore') throw new InputError('--without applies to --operator explore.');
  const { language, start, label } = await resolveStart(options.language, options.start);
  const usesModel = operator !== 'subtree';
  if (!isTyped(language) && (!usesModel || maxDepth !== undefined)) {
    throw new InputError(
      `${usesModel ? '--max-depth' : 'Subtree mutation'} needs a typed language, which ${language.spec.name} is not.`,
    );
  }
  if (options.behaviours) forageLanguage(language);
  const isCode = isSource(language);
  if (isCode) checkMarkers(language, start);
  else if (options.editFormat)
    throw new InputError(`--edit-format applies to source code, which ${language.spec.name} is not.`);
  const name = namedModel(options.model).model;
  const defaults = isCode ? { maxTokens: replyTokensFor(name, language, start) } : {};
  const editFormat = isCode ? (options.editFormat ?? formatFor(name, language, start)) : undefined;
  const models = usesModel ? await panelOf(options, defaults) : [];
  const explores = operator === 'explore';
  const names = isCode
    ? ['source-mutation', explores ? 'explore-code' : 'repair']
    : explores
      ? ['explore']
      : ['mutation', 'repair'];
  const templates = usesModel ? loadTemplates(names, options.prompts) : {};
  const asked = usesModel ? { ...modelFacts(models, editFormat !== 'diff'), instruction, editFormat } : {};
  const runs: PlannedRun<ChainPlan>[] = repeated(options, {
    command: 'chain' as const,
    isChain: true,
    language: language.spec,
    settings: {
      operator,
      without: without?.join(),
      ...asked,
      language: language.spec.name,
      start: label,
      steps,
      maxDepth,
    },
    plan: {
      job: 'chain',
      models,
      length: { unit: 'steps' as const, total: steps },
      start: start.text,
      instruction,
      operator,
      without,
      maxDepth,
      editFormat,
      behaviours: options.behaviours ?? (usesModel && canForage(language)),
      templates,
    },
  });
  return { runs, options };
}
