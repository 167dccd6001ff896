import type { Evaluation } from '../../lineage/candidate.ts';
import {
  errorText,
  type Fields,
  failure,
  fieldsOf,
  isFields,
  parseJson,
  reported,
  scored,
  withFindings,
} from './findings.ts';
import type { SpecOf } from './spec.ts';

/** The files that an evaluation left in its results folder. */
export type ResultFiles = Readonly<Record<string, string | null>>;

type Scoring = Pick<SpecOf<'openevolve'>, 'featureDimensions' | 'hasCombinedScore'>;

/** Reads our own contract: a number, or an object with `score` and perhaps metrics, `artifacts` and `error`. */
export function readScore(result: unknown): Evaluation {
  if (!isFields(result)) return scored(result, 'score');
  const { score = result.combined_score, metrics, artifacts, ...rest } = result;
  const error =
    errorText(rest.error) ?? (rest.correct === false ? 'The evaluator found the program incorrect.' : undefined);
  const verdict = error ? reported(error) : scored(score, 'score');
  return withFindings(verdict, { ...rest, ...fieldsOf(metrics) }, fieldsOf(artifacts));
}

/** Reads the JSON with which a command's output ends, on one line or several. */
export function readPrintedScore(stdout: string): Evaluation {
  const text = `\n${stdout.trim()}`;
  const result = parseJson(text.slice(text.lastIndexOf('\n'))) ?? parseJson(text.slice(text.lastIndexOf('\n{')));
  return result === undefined
    ? failure('no-score', 'The output does not end with a JSON score, such as {"score": 1.5}.')
    : readScore(result);
}

/** Reads what OpenEvolve's `evaluate`, or each stage of its cascade, returned. */
export function readOpenEvolve(files: ResultFiles, { featureDimensions, hasCombinedScore }: Scoring): Evaluation {
  const parsed = parseJson(files['stages.json']);
  if (!Array.isArray(parsed))
    return failure('no-score', 'The evaluation ended before the evaluator returned, or its result is over 8 MB.');
  const stages = parsed.map(fieldsOf);
  const last = stages.at(-1)?.metrics;
  if (!isFields(last)) return failure('no-score', 'The evaluator returned neither a dict nor an EvaluationResult.');
  const merge = (part: string): Fields => Object.assign({}, ...stages.map((stage) => fieldsOf(stage[part])));
  const [metrics, artifacts] = [merge('metrics'), merge('artifacts')];
  const notes = fieldsOf(stages.at(-1)?.artifacts);
  const message =
    errorText(last.error) ?? errorText(last.error_message) ?? (last.timeout === true ? 'Timeout' : undefined);
  const note = errorText(notes.error) ?? errorText(notes.error_message);
  const isPositive = typeof last.combined_score === 'number' && last.combined_score > 0;
  // A message is a warning beside a positive score of the stage's own. A note needs a score of zero to count.
  const error = isPositive ? undefined : (message ?? (fitness(last, []) === 0 ? note : undefined));
  // Beside combined scores, the mean of what a rejected program gets, such as its seconds, could be the best of all.
  const isMissing = hasCombinedScore && metrics.combined_score === undefined;
  const score = isMissing
    ? undefined
    : fitness(stages.length > 1 ? mergedNumbers(metrics) : metrics, featureDimensions);
  return withFindings(error ? reported(error) : scored(score, 'combined_score'), metrics, artifacts);
}

/** OpenEvolve's merge of stages turns flags into numbers and drops `error`, which moves the mean. */
function mergedNumbers({ error: _, ...metrics }: Fields): Fields {
  return Object.fromEntries(
    Object.entries(metrics).map(([name, value]) => [name, typeof value === 'boolean' ? Number(value) : value]),
  );
}

/** `combined_score`, or else the mean of the numbers that are not features of the archive. */
function fitness(metrics: Fields, featureDimensions: readonly string[]): unknown {
  const { combined_score: combined } = metrics;
  if (typeof combined === 'boolean') return Number(combined);
  if (combined !== undefined) return typeof combined === 'string' ? (parseJson(combined) ?? combined) : combined;
  const numbers = Object.entries(metrics).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
  if (numbers.length === 0) return undefined;
  const known = numbers.filter(([, value]) => !Number.isNaN(value));
  const scores = known.filter(([name]) => !featureDimensions.includes(name));
  const counted = scores.length > 0 ? scores : known;
  return counted.reduce((sum, [, value]) => sum + value, 0) / counted.length;
}

/** Reads ShinkaEvolve's two files. Of the metrics, only the public ones are kept, so no prompt can show the rest. */
export function readShinka(files: ResultFiles): Evaluation {
  const metrics = fieldsOf(parseJson(files['metrics.json']));
  const verdict = parseJson(files['correct.json']);
  const traceback = files['traceback.txt'];
  const judge = (): Evaluation => {
    if (!isFields(verdict)) return failure('no-score', 'The evaluator wrote no valid correct.json.');
    const score = scored(metrics.combined_score, 'combined_score in metrics.json');
    if (verdict.correct || (!score.ok && score.kind === 'non-finite')) return score;
    const error = errorText(verdict.error) ?? 'The evaluator found the program incorrect.';
    return traceback ? failure('crash', error) : reported(error);
  };
  return withFindings(judge(), fieldsOf(metrics.public), { text_feedback: metrics.text_feedback, traceback });
}
