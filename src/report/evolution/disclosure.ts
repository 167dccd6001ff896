import { settingsOf } from '../../analysis/study/groups.ts';
import { totalUsageOf } from '../../analysis/usage.ts';
import { dollars } from '../../common/dollars.ts';
import type { EvolutionNotes, PreparationNote } from '../../lineage/notes.ts';
import type { Run } from '../../lineage/run.ts';
import { cellOf } from '../../lineage/study.ts';
import { counted, formatNumber, shorten, significant } from '../format.ts';
import { isCode } from '../measured-run.ts';
import type { Section } from '../section.ts';

const UNKNOWN = 'Unknown to ramify.';
const CODE_KNOWLEDGE = 'Any task description, the code with its comments, and what the evaluator reports.';
const PROBES = ['model', 'instruction', 'prompts'];
const LONGEST_TEXT = 4000;

/** The facts that section 6.4 of "Evolving Code with a Large Language Model" asks a report to state. */
export function disclosureSection(runs: readonly Run[]): Section {
  const { calls, cost, modelSeconds, tokens } = totalUsageOf(runs);
  const versions = [...new Set(runs.flatMap((run) => run.calls.map(({ version }) => version)))];
  const evaluations = runs.reduce((sum, run) => sum + run.evaluations, 0);
  const first = runs[0]!;
  const { preparation } = first.notes as EvolutionNotes;
  const { templates = {}, description } = (first.plan.variation ?? first.plan) as Wording;
  const cell = cellOf(first);
  const probed = cell ? settingsOf(runs).flatMap(({ name }) => (PROBES.includes(name) ? name : [])) : [];
  const always = [
    ...(cell
      ? [['Cell', `The preparation and the templates are those of “${cell.label}”; totals are the study’s.`]]
      : []),
    ...preparationOf(first, preparation),
    [
      'Basis of comparison',
      `${counted(evaluations, 'evaluation')} and ${counted(calls, 'model call')} in ${counted(runs.length, 'run')}. Compare with other methods at equal evaluations, and state model calls apart.`,
    ],
  ];
  const withModel = [
    [
      'Time and cost of prompting',
      `${significant(modelSeconds, 3)} s of calls added up, ${formatNumber(tokens.input + tokens.output)} tokens, cost ${dollars(cost)}.`,
    ],
    ['Exact model version', versions.join(', ')],
    ['Its training data, fine-tuning and pre-training cost', `${UNKNOWN} See what its maker has published.`],
    [
      'Whether it has seen the problem or a solution',
      `${UNKNOWN} A well-known problem may be recalled and not solved.`,
    ],
    [
      'Bias beyond pre-training',
      'The prompts, whose templates are below, and the programs that they show. What a provider adds is unknown.',
    ],
    [
      'Domain knowledge in the prompts',
      `${preparation?.promptKnowledge ?? (isCode(first) ? CODE_KNOWLEDGE : 'Not on record.')} How much human thought went into that is unknown.`,
    ],
    [
      'Sensitivity to prompt and model',
      probed.length > 0
        ? `The study varies: ${probed.join(', ')}.`
        : `Not probed: ${counted(versions.length, 'model')} answered one set of prompts.`,
    ],
    ['Energy used', UNKNOWN],
  ];
  const texts = [
    ...(description ? [['Task description', description]] : []),
    ...Object.entries(templates).map(([name, text]) => [`Template: ${name}`, text]),
  ];
  return {
    heading: 'What a paper should state',
    tables: [
      {
        name: 'disclosure',
        caption: `The facts that section 6.4 of “Evolving Code with a Large Language Model” asks for.${calls === 0 ? ' No model was used, so those on models do not apply.' : ''}`,
        columns: [{ title: 'Fact' }, { title: 'Here' }],
        rows: calls > 0 ? [...always, ...withModel] : always,
      },
    ],
    appendices: calls > 0 ? texts.map(([title, text]) => ({ title: title!, text: shorten(text!, LONGEST_TEXT) })) : [],
  };
}

interface Wording {
  readonly templates?: Readonly<Record<string, string>>;
  readonly description?: string;
}

function preparationOf(run: Run, note?: PreparationNote): string[][] {
  if (isCode(run))
    return [['Preparation', 'The user gave the starting program and its evaluator. The settings are below.']];
  if (!note) return [['Preparation', 'Not on record, as the run did not end in order. The settings are below.']];
  const listed = (facts: object): string =>
    Object.entries(facts)
      .map(([name, value]) => `${name}: ${value}`)
      .join('; ');
  return [
    ['Primitives', shorten(note.primitives.join(', '), LONGEST_TEXT)],
    ['Fitness', note.fitness],
    ['Operators', listed(note.operators)],
    ['Parameters', listed(note.parameters)],
  ];
}
