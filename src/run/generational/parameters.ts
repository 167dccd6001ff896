import { InputError } from '../../common/errors.ts';
import { OPERATOR_NAMES, type OperatorForms, type OperatorName } from '../../lineage/notes.ts';
import { BROOD } from '../../operator/explore/explore.ts';
import type { ClassicalSettings } from '../../operator/generational/classical.ts';
import type { Prompting } from '../../operator/generational/model-variation.ts';
import type { Breeding } from '../../search/generational.ts';
import type { CheckedOptions, Method } from './options.ts';

export type Parameters = Pick<Breeding, 'population' | 'generations' | 'crossoverRate' | 'mutationRate' | 'shots'> &
  ClassicalSettings &
  Prompting & {
    /** The children that the exploring operator asks of one call. */
    readonly brood: number;
  };

const MODEL_BACKED: Readonly<Record<Method, readonly OperatorName[]>> = {
  random: [],
  gp: [],
  'llm-sample': ['initialise'],
  'llm-variation': ['initialise', 'crossover', 'mutate'],
  'llm-gp': ['initialise', 'crossover', 'mutate', 'select', 'replace', 'pick'],
};

/** Table 4 of "Evolving Code with a Large Language Model". */
const PAPER: Parameters = {
  population: 10,
  generations: 30,
  crossoverRate: 0.8,
  mutationRate: 0.2,
  tournament: 2,
  elites: 1,
  parsimony: 0,
  initialDepth: 5,
  maxDepth: 5,
  shots: 2,
  brood: BROOD,
  informed: false,
  chaining: false,
  summarise: false,
};

const PRACTICAL: Parameters = { ...PAPER, population: 500, tournament: 4, parsimony: 0.001, informed: true };
/** A few hundred calls. */
const PRACTICAL_WITH_MODEL = { population: 20, generations: 10, tournament: 2, mutationRate: 0.5 };
/** As many calls, as each gives several children. Those compete with all of their elders, so that no gain is lost. */
const EXPLORING = { generations: 25, crossoverRate: 0, mutationRate: 1, tournament: 4, shots: 0 };

export function isSampling(method: Method): boolean {
  return method === 'random' || method === 'llm-sample';
}

/** The operators that a method calls on. */
export function operatorsOf(method: Method): OperatorName[] {
  return OPERATOR_NAMES.filter((name) => !isSampling(method) || !['select', 'crossover', 'mutate'].includes(name));
}

export function formsOf(method: Method, { operators, operator }: CheckedOptions): OperatorForms {
  const given = { mutate: operator && (operator === 'subtree' ? 'classical' : 'llm'), ...operators };
  const formOf = (name: OperatorName): string =>
    (operatorsOf(method).includes(name) && given[name]) || (MODEL_BACKED[method].includes(name) ? 'llm' : 'classical');
  return Object.fromEntries(OPERATOR_NAMES.map((name) => [name, formOf(name)])) as OperatorForms;
}

/** What is given, over what suits the task, over the general defaults. */
export function parametersOf(
  given: Partial<Parameters> & Pick<CheckedOptions, 'defaults' | 'method' | 'operator'>,
  suited: Partial<Parameters>,
  usesModel: boolean,
): Parameters {
  const defaults =
    given.defaults === 'paper'
      ? { ...PAPER, informed: given.method === 'llm-sample' }
      : { ...PRACTICAL, ...suited, ...(usesModel && PRACTICAL_WITH_MODEL) };
  if (given.operator === 'explore' && given.method === 'llm-variation' && given.defaults !== 'paper')
    Object.assign(defaults, EXPLORING, { elites: given.population ?? defaults.population });
  const entries = Object.entries(defaults).map(([key, value]) => [key, given[key as keyof Parameters] ?? value]);
  const parameters = Object.fromEntries(entries) as Parameters;
  const { population, maxDepth, initialDepth } = parameters;
  if (given.elites !== undefined && given.elites > population)
    throw new InputError(`elites: ${given.elites} is more than the population of ${population}.`);
  if (given.initialDepth !== undefined && initialDepth > maxDepth)
    throw new InputError(`initialDepth: ${initialDepth} is over the depth limit of ${maxDepth}. Raise --max-depth.`);
  return { ...parameters, initialDepth: Math.min(initialDepth, maxDepth) };
}

/** The parameters that have no effect on a method with these forms. */
export function idleParameters(method: Method, forms: OperatorForms, explores: boolean): (keyof Parameters)[] {
  const uses = (form: string, ...names: OperatorName[]): boolean =>
    names.some((name) => forms[name] === form && operatorsOf(method).includes(name));
  const isUsed: Partial<Record<keyof Parameters, boolean>> = {
    crossoverRate: !isSampling(method),
    mutationRate: !isSampling(method),
    tournament: uses('classical', 'select'),
    elites: uses('classical', 'replace'),
    parsimony: uses('classical', 'select', 'replace', 'pick'),
    initialDepth: uses('classical', 'initialise'),
    shots: !isSampling(method) && uses('llm', 'crossover', 'mutate', 'execute', 'fitness'),
    informed: uses('llm', 'initialise', 'crossover', 'mutate'),
    chaining: !explores && uses('llm', 'crossover', 'mutate'),
    summarise: !explores && uses('llm', 'crossover', 'mutate'),
    brood: explores,
  };
  return (Object.keys(isUsed) as (keyof Parameters)[]).filter((name) => !isUsed[name]);
}
