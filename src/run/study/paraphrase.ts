import { InputError } from '../../common/errors.ts';
import type { Random } from '../../common/random.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { Ending, Run, Settings } from '../../lineage/run.ts';
import { type Consultation, consult } from '../../operator/consult.ts';
import type { Desk } from '../../operator/operator.ts';
import { loadTemplates, render, type Templates } from '../../operator/templates.ts';
import { ask, type Plan } from '../../search/search.ts';
import type { Job, JobPlan, PlannedRun } from '../job.ts';
import { shortened } from './instructions.ts';

export type ParaphrasePlan = JobPlan & {
  readonly instruction: string;
  readonly count: number;
  readonly templates: Templates;
  /** The runs that follow, checked already, with a blank in place of each paraphrase. */
  readonly sequel: readonly PlannedRun[];
};

const BATCH = 10;
/** A model that repeats itself gets so many times the calls that one that does not would need. */
const PATIENCE = 3;
const BLANK = /⟦(\d+)⟧/g;
const ORNAMENT = /^[\s"“*•-]*(?:\d+[.):][\s"“*]+)?|[\s"”*]+$/g;

/** The instruction itself, then blanks for its paraphrases. */
export function blanksFor(instruction: string, count: number): string[] {
  return [instruction, ...Array.from({ length: count }, (_, index) => `⟦${index}⟧`)];
}

/** A run in which the first model of the `sequel` writes the paraphrases, so that its calls are capped and stored. */
export function paraphraseRun(sequel: readonly PlannedRun[], instruction: string, count: number): PlannedRun {
  const first = sequel.find(({ plan }) => plan.models.length > 0);
  if (!first) throw new InputError('paraphrases: no cell uses a model, so none would read them.');
  const plan: ParaphrasePlan = {
    job: 'paraphrase',
    models: first.plan.models,
    length: { unit: 'steps', total: Math.ceil(count / BATCH) },
    instruction,
    count,
    templates: loadTemplates(['paraphrase', 'repair']),
    sequel,
  };
  const settings = { operator: 'paraphrase', model: plan.models[0]!.model };
  return { ...first, isChain: false, settings, plan };
}

/** The runs that wait for a paraphrase run, with their blanks filled in. */
export function sequelOf({ plan, notes }: Run): PlannedRun[] {
  const written = notes.paraphrases as string[];
  const fill = (key: string, value: unknown): unknown =>
    typeof value === 'string' && (key === 'instruction' || key === 'label')
      ? value.replace(BLANK, (_, index) => (key === 'label' ? shortened(written[index]!) : written[index]!))
      : value;
  return JSON.parse(JSON.stringify(plan.sequel), fill);
}

export async function openParaphrase({ plan }: PlannedRun<ParaphrasePlan>): Promise<Job> {
  const { instruction, count, templates } = plan;
  const written = new Map<string, string>();
  const keyOf = (line: string): string => line.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

  async function writeMore(desk: Desk, random: Random): Promise<void> {
    const wanted = Math.min(BATCH, count - written.size);
    const wording = (earlier: string[]): string =>
      render(templates.paraphrase!, { instruction, count: wanted, earlier });
    const consultation: Consultation<string[]> = {
      operator: 'paraphrase',
      wordings: [wording([...written.values()].slice(-5 * BATCH)), wording([])],
      prompt: { grammar: `root ::= ([A-Z] [^.\\n]{8,150} ".\\n"){${wanted}}` },
      read(reply) {
        const lines = reply.split('\n').map((line) => line.replace(ORNAMENT, ''));
        const sentences = lines.filter((line) => /^\p{L}.* .*[^:]$/u.test(line) && line.length <= 400);
        return sentences.length > 0 ? ok(sentences) : fail('bad-answer', 'The reply holds no instruction.');
      },
    };
    const advice = await consult(plan, consultation, desk, random);
    for (const line of advice.ok ? advice.value.answer : [])
      if (written.size < count && keyOf(line) !== keyOf(instruction)) written.set(keyOf(line), line);
  }

  function* search(random: Random): Plan<Ending> {
    written.clear();
    for (let tries = PATIENCE * plan.length.total; tries > 0 && written.size < count; tries--)
      yield* ask({ kind: 'pick', pool: [], count: 0, random: random.fork() });
    return written.size === count
      ? { status: 'complete' }
      : { status: 'failed', reason: `The model wrote only ${written.size} of ${count} distinct paraphrases.` };
  }

  return {
    search,
    operators: { pick: ({ random }, desk) => writeMore(desk, random).then(() => []) },
    conclude: (): { notes: Settings } => ({ notes: { paraphrases: [...written.values()] } }),
  };
}
