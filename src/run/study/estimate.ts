import { restoreLanguage } from '../../language/load.ts';
import type { OperatorForms } from '../../lineage/notes.ts';
import { cellOf } from '../../lineage/study.ts';
import { DEFAULT_MAX_COST, priceOf } from '../../model/plan.ts';
import type { ModelSettings } from '../../model/settings.ts';
import type { Breeding } from '../../search/generational.ts';
import type { JobPlan, PlannedRun } from '../job.ts';
import { trueSettings } from './keyless.ts';
import { type Study, staged } from './plan.ts';

/** What a study would take if every reply could be used. Repairs come on top. */
export interface Estimate {
  readonly cells: number;
  readonly runs: number;
  readonly calls: number;
  /** US dollars, or null where a price is unknown. */
  readonly cost: number | null;
  /** The cost if every reply reached its token limit. */
  readonly costAtTokenLimit: number | null;
  /** The caps that would hold. */
  readonly maxCost?: number;
  readonly maxCalls?: number;
  readonly models: readonly { readonly model: string; readonly calls: number; readonly cost: number | null }[];
}

/** The parts of the several kinds of plan that tell their size. */
type Sized = JobPlan & {
  readonly start?: string;
  readonly roots?: readonly string[];
  readonly templates?: Readonly<Record<string, string>>;
  readonly method?: string;
  readonly forms?: OperatorForms;
  readonly parameters?: Breeding & { readonly chaining: boolean; readonly summarise: boolean };
};

const CHARACTERS_PER_TOKEN = 3;
const SHORT_PROGRAM = 120;
/** A search's prompt also shows other programs, scores or data. */
const PROGRAMS_IN_A_SEARCH_PROMPT = 4;
/** A guess at how much of its token limit a model spends on reasoning. */
const REASONING_SHARE = 0.25;

/** `stepsEach` is for a race, whose chains take fewer steps than their plans allow. */
export async function estimate(study: Study, stepsEach?: number): Promise<Estimate> {
  const { runs, options } = study;
  const rows = new Map<string, { model: string; calls: number; cost: number | null }>();
  const costs = new Map<unknown, Awaited<ReturnType<typeof costOfCall>>>();
  let costAtTokenLimit = 0;
  const paraphrasing = study.paraphrasing ? staged(study).runs : [];
  for (const run of [...paraphrasing, ...runs].filter(({ plan }) => plan.models.length > 0)) {
    const settings = trueSettings(run.plan.models[0]!);
    if (!costs.has(cellOf(run))) costs.set(cellOf(run), await costOfCall(run, settings));
    const each = costs.get(cellOf(run));
    const calls = (cellOf(run) && stepsEach) ?? plannedCalls(run.plan);
    const row = rows.get(settings.model) ?? { model: settings.model, calls: 0, cost: 0 };
    row.calls += calls;
    row.cost = each && row.cost !== null ? row.cost + calls * each.likely : null;
    rows.set(settings.model, row);
    costAtTokenLimit += calls * (each?.most ?? 0);
  }
  const models = [...rows.values()].map((row) => ({ ...row, calls: Math.round(row.calls) }));
  const isKnown = models.every(({ cost }) => cost !== null);
  return {
    cells: new Set(runs.map(cellOf)).size,
    runs: runs.length,
    calls: models.reduce((sum, { calls }) => sum + calls, 0),
    cost: isKnown ? models.reduce((sum, { cost }) => sum + cost!, 0) : null,
    costAtTokenLimit: isKnown ? costAtTokenLimit : null,
    maxCost: options.maxCost ?? (costAtTokenLimit > 0 ? DEFAULT_MAX_COST : undefined),
    maxCalls: options.maxCalls,
    models,
  };
}

function plannedCalls({ length, forms, parameters, method }: Sized): number {
  if (!forms || !parameters) return length.total;
  const { population, generations, crossoverRate, mutationRate, chaining, summarise } = parameters;
  const sampled = method === 'llm-sample' || method === 'random' ? generations : 1;
  const bred = generations - sampled;
  const asked = (name: keyof OperatorForms, count: number): number => (forms[name] === 'llm' ? count : 0);
  const roots = asked('initialise', population * sampled);
  const crossovers = asked('crossover', bred * Math.ceil(population / 2) * crossoverRate);
  const mutations = asked('mutate', bred * population * mutationRate);
  const made = roots + crossovers + mutations;
  const preparation = (chaining ? made : 0) + (summarise ? 2 * crossovers + mutations : 0);
  const judging = asked('execute', population * generations) + asked('fitness', population * generations);
  return made + preparation + judging + asked('select', bred) + asked('replace', bred) + asked('pick', 1);
}

async function costOfCall(run: PlannedRun, settings: ModelSettings): Promise<{ likely: number; most: number } | null> {
  const price = await priceOf(settings);
  if (!price) return null;
  const { start, roots, templates = {} } = run.plan as Sized;
  const program = Math.max(SHORT_PROGRAM, (start ?? roots?.[0] ?? '').length);
  const template = Math.max(0, ...Object.values(templates).map(({ length }) => length));
  const { description } = await restoreLanguage(run.language);
  const shown = run.isChain ? program : PROGRAMS_IN_A_SEARCH_PROMPT * program;
  const input = Math.ceil((template + description.length + shown) / CHARACTERS_PER_TOKEN);
  const { maxTokens, reasoningEffort = 'none' } = settings;
  const reasoning = ['none', 'minimal'].includes(reasoningEffort) ? 0 : REASONING_SHARE * maxTokens;
  const output = Math.ceil(Math.min(maxTokens, program / CHARACTERS_PER_TOKEN + reasoning));
  return { likely: price({ input, output }), most: price({ input, output: maxTokens }) };
}
