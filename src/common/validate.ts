import { z } from 'zod';
import { InputError } from './errors.ts';
import { didYouMean, excerpt } from './suggest.ts';

/** An object schema that refuses an unknown key and offers the nearest known one. */
export function keyed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `unknown key "${key}".${didYouMean(key, known)}`).join(' ')
        : undefined,
  });
}

/** Returns the value with its defaults filled in, or throws an InputError that names each fault. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, source?: string): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => {
    const isShown = ['number', 'boolean'].includes(typeof issue.input) || issue.code === 'invalid_value';
    const fault = isShown ? `${issue.message} (got ${excerpt(String(issue.input))})` : issue.message;
    return [source, issue.path.join('.'), fault].filter(Boolean).join(': ');
  });
  throw new InputError(faults.join('\n'));
}
