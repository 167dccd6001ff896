import { z } from 'zod';
import { dashed } from '../common/settings.ts';
import { validate } from '../common/validate.ts';
import { definitionSchema } from '../language/typed/definition.ts';
import { modelSettingsSchema } from '../model/settings.ts';
import { chainOptionsSchema } from '../run/chain/plan.ts';
import { generationalOptionsSchema } from '../run/generational/options.ts';
import { islandsOptionsSchema } from '../run/islands/options.ts';

const kindSchema = z.enum(['task', 'study', 'language']);
export type FileKind = z.infer<typeof kindSchema>;
/** What an editor shows for a key, by the option's name. */
export type Descriptions = Readonly<Record<string, string>>;

type Shape = Readonly<Record<string, z.ZodType>>;
type Schema = Record<string, unknown>;

const DRAFT = 'http://json-schema.org/draft-07/schema#';
const text = z.string();
/** A file may also give a price as the flag does. */
const PRICES = { price: text, fallbackPrice: text };
const MODEL = { anyOf: [{ type: 'string' }, { $ref: '#/definitions/model' }] };
const { python: _, ...codeShape } = islandsOptionsSchema.shape;
const TASK: Shape[] = [generationalOptionsSchema.shape, codeShape, PRICES];
const STUDY_KEYS = { task: text, example: text, label: text, instructions: text, paraphrases: z.int().min(1) };
const STUDY: Shape[] = [...TASK, chainOptionsSchema.shape, STUDY_KEYS, { command: z.enum(['chain', 'evolve']) }];

/** A JSON Schema for editors. It is made from the checks that ramify runs, so the two cannot drift apart. */
export function jsonSchema(kind: FileKind, descriptions: Descriptions = {}): Schema {
  if (validate(kindSchema, kind, 'kind') === 'language')
    return z.toJSONSchema(definitionSchema, { target: 'draft-7', io: 'input' });

  function objectOf(shapes: readonly Shape[], sweeps: boolean, more: Schema = {}): Schema {
    const names = [...new Set(shapes.flatMap(Object.keys))];
    const properties = names.map((name) => {
      const one = formOf(name, shapes);
      const value = sweeps ? { anyOf: [one, { type: 'array', items: one }] } : one;
      return [dashed(name), { description: descriptions[name], ...value }];
    });
    // Editors complete the flags' spelling, and let the others pass.
    const spellings = names.filter((name) => /[A-Z]/.test(name)).map(otherSpellings);
    return {
      type: 'object',
      properties: { ...Object.fromEntries(properties), ...more },
      patternProperties: { [`^(${spellings.join('|')})$`]: true },
      additionalProperties: false,
    };
  }

  const model = objectOf([modelSettingsSchema.shape, PRICES, { label: text, weight: z.number() }], false, {
    'fallback-model': MODEL,
    fallbackModel: MODEL,
  });
  const cells = { type: 'array', items: { $ref: '#' }, description: 'settings that must vary together' };
  const file = kind === 'task' ? objectOf(TASK, false) : objectOf(STUDY, true, { cells });
  return { $schema: DRAFT, ...file, definitions: { model } };
}

function formOf(name: string, shapes: readonly Shape[]): Schema {
  if (name === 'model' || name === 'fallbackModel') return MODEL;
  if (name === 'models') return { type: 'array', items: MODEL };
  const forms = [...new Set(shapes.flatMap((shape) => shape[name] ?? []))].map((check) => {
    const { $schema: _, ...form } = z.toJSONSchema(check, { target: 'draft-7', unrepresentable: 'any' });
    return form;
  });
  return forms.length === 1 ? forms[0]! : { anyOf: forms };
}

function otherSpellings(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `(${capital}|_${capital.toLowerCase()})`);
}
