import { z } from 'zod';
import { InputError } from './errors.ts';
import { groupBy } from './group-by.ts';
import { didYouMean, excerpt } from './suggest.ts';

const MAX_NAMED_FAULTS = 10;
const NUMERAL = /^[-+]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const FLAGS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));
/** Longer text may be a key in the wrong place, so a message does not quote it. */
const LONGEST_QUOTED = 12;

/** An object schema that refuses an unknown key and offers the nearest known one. */
export function keyed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const unknown = (key: string): string => `unknown key "${excerpt(key)}".${didYouMean(key, known)}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? issue.keys.slice(0, MAX_NAMED_FAULTS).map(unknown).join(' ') : undefined,
  });
}

/**
 * Returns the value with its defaults filled in, or throws an InputError that names each fault.
 * A setting that can only mean one thing, such as `"10"` for 10 or `Diff` for `diff`, is taken for that.
 */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, source?: string): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  const mends = issues.flatMap((issue) => meaningsOf(issue).map((meant) => ({ path: issue.path, meant })));
  const mended = withMends(value, mends);
  if (mended !== value) return validate(schema, mended, source);
  const faults = issues
    .slice(0, MAX_NAMED_FAULTS)
    .map((issue) => [source, issue.path.join('.'), faultOf(issue)].filter(Boolean).join(': '));
  if (issues.length > faults.length) faults.push(`There are ${issues.length - faults.length} more faults.`);
  throw new InputError(faults.join('\n'));
}

/** What a refused value stands for, if anything. */
function meaningsOf(issue: z.core.$ZodIssue): unknown[] {
  if (issue.input === null && issue.path.length > 0) return [undefined];
  if (typeof issue.input !== 'string') return [];
  const word = issue.input.trim().toLowerCase();
  if (issue.code === 'invalid_value') return issue.values.filter((known) => known === word);
  if (issue.code !== 'invalid_type') return [];
  if (issue.expected === 'number' && NUMERAL.test(word)) return [Number(word.replaceAll('_', ''))];
  if (issue.expected === 'boolean' && FLAGS.has(word)) return [FLAGS.get(word)];
  return issue.expected === 'array' && !word.includes(',') ? [[issue.input]] : [];
}

/** A copy with the values at these paths replaced, or the value itself where that changes nothing. */
function withMends(value: unknown, mends: readonly { path: readonly PropertyKey[]; meant: unknown }[]): unknown {
  if (mends[0]?.path.length === 0) return mends[0].meant;
  if (typeof value !== 'object' || value === null) return value;
  const byKey = groupBy(mends, ({ path }) => String(path[0]));
  const changes = Object.entries(value).flatMap(([key, inner]) => {
    const within = byKey.get(key)?.map(({ path, meant }) => ({ path: path.slice(1), meant }));
    const changed = within ? withMends(inner, within) : inner;
    return Object.is(changed, inner) ? [] : [[key, changed]];
  });
  if (changes.length === 0) return value;
  const changed = Object.fromEntries(changes);
  return Array.isArray(value) ? Object.assign([...value], changed) : { ...value, ...changed };
}

function faultOf({ code, input, message }: z.core.$ZodIssue): string {
  if (code === 'invalid_type' && input === undefined) return 'a value is needed';
  if (typeof input === 'string' && code === 'invalid_type' && input.length <= LONGEST_QUOTED)
    return `${message} (got ${JSON.stringify(input)})`;
  const isShown =
    ['number', 'boolean'].includes(typeof input) || (code === 'invalid_value' && typeof input === 'string');
  return isShown ? `${message} (got ${excerpt(String(input))})` : message;
}
