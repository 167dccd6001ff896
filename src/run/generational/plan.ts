import { InputError } from '../../common/errors.ts';
import { dashed } from '../../common/settings.ts';
import { validate } from '../../common/validate.ts';
import type { OperatorForms, OperatorName } from '../../lineage/notes.ts';
import type { Settings } from '../../lineage/run.ts';
import { modelSettingsSchema } from '../../model/settings.ts';
import { isEmbedded } from '../../model/spec.ts';
import { loadTemplates, type Templates } from '../../operator/templates.ts';
import type { Hooks } from '../hooks.ts';
import type { JobPlan, PlannedRun, Prepared } from '../job.ts';
import { namedModel } from '../named-models.ts';
import { modelFacts, panelOf, repeated } from '../options.ts';
import { type ForageSpec, planForage } from './forage-task.ts';
import {
  type CheckedOptions,
  forageShape,
  generationalOptionsSchema,
  type Method,
  regressionShape,
} from './options.ts';
import { formsOf, idleParameters, isSampling, operatorsOf, type Parameters, parametersOf } from './parameters.ts';
import { planRegression, type RegressionSpec } from './regression-task.ts';
import type { PlannedTask } from './task.ts';

type TaskSpec = RegressionSpec | ForageSpec | { readonly kind: 'own' };

export type GenerationalPlan = JobPlan & {
  readonly task: TaskSpec;
  readonly method: Method;
  /** The operators for which the exploring one stands in. */
  readonly explored: readonly OperatorName[];
  readonly forms: OperatorForms;
  readonly parameters: Parameters;
  readonly templates: Templates;
  readonly initialRetries: number;
  readonly finalTemperature?: number;
  readonly description?: string;
  readonly instruction?: string;
};

const EXPLORED: readonly OperatorName[] = ['initialise', 'mutate'];
const INITIAL_RETRIES = 2;
/** The paper's temperature, and no repairs. The token limit leaves a model room to reason. */
const MODEL_DEFAULTS = { temperature: 0.8, retries: 0, maxTokens: 2048 };
const EMBEDDED_MAX_TOKENS = 512;
const MODEL_OPTIONS = [
  ...Object.keys(modelSettingsSchema.shape),
  ...['fallbackModel', 'fallbackPrice', 'prompts', 'finalTemperature', 'instruction'],
];

export async function planGenerational(given: Settings, hooks: Hooks): Promise<Prepared> {
  const options = withOperator(validate(generationalOptionsSchema, given));
  const { method } = options;
  const forms = formsOf(method, options);
  const modelBacked = operatorsOf(method).filter((name) => forms[name] === 'llm');
  const usesModel = modelBacked.length > 0;
  const explored = modelBacked.filter((name) => options.operator === 'explore' && EXPLORED.includes(name));
  const explores = explored.length > 0;
  const task = await planTask(options, hooks, usesModel);
  if (task.spec.kind === 'own' && forms.execute === 'llm')
    throw new InputError(
      'A model cannot execute the programs of your own problem, as ramify does not know their inputs.',
    );
  const parameters = parametersOf(options, task.suited, usesModel);
  const idle = idleParameters(method, forms, explores);

  const maxTokens = isEmbedded(namedModel(options.model).model) ? EMBEDDED_MAX_TOKENS : MODEL_DEFAULTS.maxTokens;
  const models = usesModel ? await panelOf(options, { ...MODEL_DEFAULTS, maxTokens }) : [];
  const isOn = (name: 'chaining' | 'summarise'): boolean => parameters[name] && !idle.includes(name);
  const asked = [...modelBacked, ...(isOn('chaining') ? ['plan'] : []), ...(isOn('summarise') ? ['summarise'] : [])];
  const templates = usesModel
    ? loadTemplates(
        [...asked.map((name) => (explored.includes(name as never) ? 'explore' : `llm-${name}`)), 'repair'],
        options.prompts,
      )
    : {};
  for (const text of [...(task.remarks ?? []), ...unusedIn(options, forms, idle, parameters, hooks)])
    hooks.onNotice?.({ type: 'message', text });

  const { population, generations } = parameters;
  const { finalTemperature, description, instruction, retries } = options;
  const chosen = Object.entries(parameters).filter(([name]) => name in given && !idle.includes(name as never));
  const runs: PlannedRun<GenerationalPlan>[] = repeated(options, {
    command: 'evolve' as const,
    isChain: false,
    language: task.language.spec,
    settings: {
      method,
      ...(explores && { operator: 'explore' }),
      population,
      generations,
      ...Object.fromEntries(chosen),
      ...((options.operators || (options.operator && !explores)) && { modelBacked: modelBacked.join(', ') || 'none' }),
      ...modelFacts(models, true),
      ...(usesModel && { finalTemperature, instruction }),
      problem: task.spec.kind,
      ...task.facts,
    },
    plan: {
      job: 'generational',
      models,
      length: { unit: 'generations' as const, total: generations },
      task: task.spec,
      method,
      explored,
      forms,
      parameters,
      templates,
      initialRetries: retries ?? Math.max(INITIAL_RETRIES, models[0]?.retries ?? 0),
      finalTemperature,
      description,
      instruction,
    },
  });
  return { runs, options };
}

/** Whoever names a model and no method means it to be used, by the operator that measured best: on a table, the plain one. */
function withOperator(options: CheckedOptions): CheckedOptions & { readonly method: Method } {
  const { method, model, operator, operators, defaults, chaining, summarise, prompts = {} } = options;
  const isModelAlone = model !== undefined && !method && !operators && operator !== 'subtree';
  const isPlain =
    (options.data !== undefined && !options.brood) ||
    defaults === 'paper' ||
    chaining ||
    summarise ||
    Object.keys(prompts).some((name) => name.startsWith('llm-'));
  return {
    ...options,
    method: method ?? (isModelAlone || operator === 'explore' ? 'llm-variation' : 'gp'),
    operator: operator ?? (isModelAlone && !isPlain ? 'explore' : undefined),
  };
}

async function planTask(options: CheckedOptions, hooks: Hooks, usesModel: boolean): Promise<PlannedTask<TaskSpec>> {
  const kind = hooks.problem ? 'own' : (options.problem ?? 'regression');
  const foreign = Object.keys({
    ...(kind !== 'regression' && regressionShape),
    ...(kind !== 'forage' && forageShape),
    ...(kind === 'own' && { problem: true }),
  }).find((name) => options[name as keyof CheckedOptions] !== undefined);
  const label = { own: 'a problem of your own', forage: 'foraging', regression: 'a regression' }[kind];
  if (foreign) throw new InputError(`${foreign}: this does not apply to ${label}.`);
  if (!hooks.problem) return kind === 'forage' ? planForage(options) : planRegression(options, usesModel);
  const { language } = hooks.problem;
  const suited = { initialDepth: language.maxDepth, maxDepth: language.maxDepth };
  return { spec: { kind: 'own' }, language, suited, facts: {} };
}

/** These are named and not refused, so that one task file or study can serve several methods. */
function unusedIn(
  options: CheckedOptions & { readonly method: Method },
  forms: OperatorForms,
  idleOnes: readonly string[],
  { informed }: Parameters,
  { grants = {} }: Hooks,
): string[] {
  const { method } = options;
  const usesModel = Object.values(forms).includes('llm');
  const idle = [
    ...idleOnes,
    ...(usesModel ? [] : MODEL_OPTIONS),
    ...(usesModel && informed ? [] : ['description']),
    ...(isSampling(method) && options.operator !== 'explore' ? ['operator'] : []),
  ];
  const unused = [
    ...idle.filter((name) => options[name as keyof CheckedOptions] !== undefined),
    ...Object.keys(options.operators ?? {})
      .filter((name) => !operatorsOf(method).includes(name as never))
      .map((name) => `operators.${name}`),
    ...(Object.values(grants).some(Boolean) ? ["the sandbox's settings"] : []),
  ].map(dashed);
  return unused.length > 0 ? [`Method ${method} makes no use of: ${unused.join(', ')}.`] : [];
}
