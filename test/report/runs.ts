import { baselineOf } from '../../src/analysis/baseline.ts';
import { measure } from '../../src/analysis/measures.ts';
import { chainOf, letters, subtreeChain } from '../analysis/lineages.ts';

export const baseline = baselineOf(Array.from({ length: 20 }, (_, seed) => subtreeChain('medium', 120, seed)));

export const callsOf = (count, fields = {}) =>
  Array.from({ length: count }, () => ({
    operator: 'llm',
    model: 'openai:model',
    version: 'model-2026-01-01',
    tokens: { input: 100, output: 10 },
    cost: 0.01,
    seconds: 1,
    sent: { temperature: 1 },
    ...fields,
  }));

/** A finished chain through `programs`, measured. `fields` replace those of the run. */
export function measured(programs, fields = {}, language = letters) {
  const run = {
    id: 0,
    command: 'chain',
    seed: 1,
    language: language.spec,
    settings: { operator: 'llm', model: 'openai:model', decoding: 'free', temperature: 1 },
    status: 'complete',
    rejections: [],
    fallbacks: [],
    calls: [],
    notes: {},
    plan: {},
    censuses: [],
    baseline,
    ...chainOf(programs),
    ...fields,
  };
  return { run, language, measures: measure(run, language) };
}

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));
export const twoCycle = `xyz${'ab'.repeat(59)}`;
export const allNew = times(121, (step) => String(1000 + step));
