import { z } from 'zod';
import type { Evaluation } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import { type PeerRecord, type PeerRun, scoreOf } from './peer-run.ts';
import { maybe, RowReader } from './python-json.ts';

const text = maybe(z.coerce.string());
/** Older rows have `solution`, `parent_id` and `mutation_prompt`. */
const rowSchema = z
  .object({
    id: z.string(),
    fitness: z.unknown().optional(),
    code: text,
    solution: text,
    parent_ids: maybe(z.array(z.string())),
    parent_id: text,
    operator: text,
    mutation_prompt: text,
    generation: maybe(z.int()),
    feedback: text,
    error: text,
  })
  .transform(({ code, solution, parent_ids, parent_id, operator, mutation_prompt, ...row }) => ({
    ...row,
    code: code ?? solution ?? '',
    parents: parent_ids ?? (parent_id ? [parent_id] : []),
    change: operator || mutation_prompt,
    hasObjectives: typeof row.fitness === 'object' && row.fitness !== null,
    value: Number(row.fitness ?? Number.NaN),
  }));
type Row = z.output<typeof rowSchema>;

const FEWEST_PICKS = 10;

/** Reads a `log.jsonl`. Where the run minimised, scores are the fitness negated. */
export async function readLlamea(path: string): Promise<PeerRun> {
  const reader = new RowReader();
  const rows: Row[] = [];
  for await (const row of reader.lines(path, rowSchema)) rows.push(row);
  const byId = new Map(rows.map((row) => [row.id, row]));
  const parents = rows.map((row) => byId.get(row.parents[0] ?? ''));
  const sign = hasMinimised(rows, parents) ? -1 : 1;
  const records = rows.map((row, index): PeerRecord => {
    const { id, generation } = row;
    const change = row.change || ['initial', 'mutation'][row.parents.length] || 'crossover';
    const record = { id, parents: row.parents, generation, change };
    return gaveNoCode(row, parents[index])
      ? { ...record, apart: 'no-code', evaluation: fail('no-program', row.feedback || 'No code was extracted.') }
      : { ...record, code: row.code, evaluation: evaluationOf(row, sign) };
  });
  const remarks = [
    sign < 0 && 'The log does not say so, but the run seems to have minimised: scores here are the fitness negated.',
    rows.some((row) => row.hasObjectives) && 'The run had several objectives, so it has no one score and no best.',
  ].filter((remark) => remark !== false);
  return { tool: 'LLaMEA', language: 'python', records, unreadable: reader.unreadable, remarks };
}

/** Older versions log the parent's code, as a failure, when the reply held no code or no class. */
function gaveNoCode({ code, feedback = '', value, hasObjectives }: Row, parent?: Row): boolean {
  if (code.trim() === '' || feedback.startsWith('No code was extracted')) return true;
  if (hasObjectives || Number.isFinite(value) || code !== parent?.code) return false;
  return Number.isFinite(parent.value) || feedback.includes('IndexError');
}

/** A failure gets the worst fitness. Without one, selection tells: parents beat the rows around them. */
function hasMinimised(rows: readonly Row[], parents: readonly (Row | undefined)[]): boolean {
  const infinite = rows.find(({ value }) => Math.abs(value) === Infinity);
  if (infinite) return infinite.value > 0;
  const leads = parents.map((parent, index) => Number(parent?.value) - Number(rows[index - 1]?.value));
  const lower = leads.filter((lead) => lead < 0).length;
  return lower >= FEWEST_PICKS && lower > 2 * leads.filter((lead) => lead > 0).length;
}

function evaluationOf({ value, fitness, hasObjectives, error, feedback }: Row, sign: number): Evaluation | undefined {
  if (hasObjectives) return undefined;
  if (Number.isFinite(value)) return scoreOf(sign * value, { fitness: value });
  const reason = error || feedback;
  return reason ? fail(/timed out/i.test(reason) ? 'timeout' : 'crash', reason) : scoreOf(fitness);
}
