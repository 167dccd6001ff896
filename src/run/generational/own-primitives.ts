import { InputError } from '../../common/errors.ts';
import { defineLanguage } from '../../language/typed/define.ts';
import type { LanguageDefinition } from '../../language/typed/definition.ts';
import type { Tree, TypedLanguage } from '../../language/typed/tree.ts';
import type { Program } from '../../lineage/candidate.ts';

type Trimmed<Text> = Text extends ` ${infer Rest}` | `${infer Rest} ` ? Trimmed<Rest> : Text;
// biome-ignore lint/suspicious/noExplicitAny: a type of the user's own naming may hold anything.
type Named<Name> = Name extends keyof Known ? Known[Name] : any;
type Known = { number: number; boolean: boolean; string: string };
type Value<Name> = Named<Trimmed<Name>>;
type Values<List> = List extends `${infer First},${infer Rest}`
  ? [Value<First>, ...Values<Rest>]
  : List extends ''
    ? []
    : [Value<List>];
type Implementation<Signature> = Signature extends `${string}(${infer List}):${infer Type}`
  ? (...args: Values<List>) => Value<Type>
  : never;

/** A program as a function of its inputs. */
export type Runner<Inputs, Returns> = (inputs: { [Name in keyof Inputs]: Value<Inputs[Name]> }) => Value<Returns>;

export interface PrimitivesDefinition<Signature extends string, Inputs, Returns> {
  /** The type of each input, by name. */
  readonly inputs: Inputs;
  /** The type of a whole program. */
  readonly returns: Returns;
  /** Functions by signature, such as `'less(number, number): boolean'`. Arguments are computed before the call. */
  readonly primitives: { readonly [Key in Signature]: Implementation<Key> };
  /** The range of random number literals. Without it, programs have none. */
  readonly constants?: readonly [low: number, high: number];
  readonly maxDepth?: number;
}

/** A language whose programs can be run. */
export interface Primitives<Run = unknown> {
  readonly language: TypedLanguage;
  /** Throws an InputError for text that is no program of the language. */
  compile(program: Program | string): Run;
}

type Compiled = (inputs: Record<string, unknown>) => unknown;

const SIGNATURE = /^\s*([^\s(]+)\s*\(([^()]*)\)\s*:\s*(\S+)\s*$/;
const LITERAL = 'CONSTANT';

export function definePrimitives<
  Signature extends string,
  const Inputs extends Record<string, string>,
  const Returns extends string,
>(definition: PrimitivesDefinition<Signature, Inputs, Returns>): Primitives<Runner<Inputs, Returns>> {
  const { inputs = {}, returns, constants, maxDepth } = definition;
  const primitives = new Map<string, LanguageDefinition['primitives'][string]>();
  const functions = new Map<string, (...args: unknown[]) => unknown>();
  for (const [name, type] of Object.entries<string>(inputs)) primitives.set(name, { type });
  if (constants) primitives.set(LITERAL, { type: 'number', range: [...constants] });
  for (const [signature, implementation] of Object.entries(definition.primitives ?? {})) {
    const [, name, list = '', type = ''] = SIGNATURE.exec(signature) ?? [];
    if (!name || typeof implementation !== 'function')
      throw new InputError(
        `The primitive "${signature}" must be a function under a key like "add(number, number): number".`,
      );
    if (primitives.has(name)) throw new InputError(`The name ${name} is used twice.`);
    primitives.set(name, { type, args: list.match(/[^\s,]+/g) ?? [] });
    functions.set(name, implementation as () => unknown);
  }
  const language = defineLanguage({ root: returns, maxDepth, primitives: Object.fromEntries(primitives) });

  function compiled({ primitive: { name }, args, value }: Tree): Compiled {
    if (value !== undefined) return () => value;
    const call = functions.get(name);
    if (!call) return (given) => given[name];
    const parts = args.map(compiled);
    const [first, second] = parts;
    // Most calls have two arguments, and need no list made for them.
    if (parts.length === 2) return (given) => call(first!(given), second!(given));
    return (given) => call(...parts.map((part) => part(given)));
  }

  return {
    language,
    compile(program) {
      const parsed = typeof program === 'string' ? language.parse(program) : { ok: true as const, value: program };
      if (!parsed.ok) throw new InputError(parsed.reason);
      return compiled(language.treeOf(parsed.value)) as Runner<Inputs, Returns>;
    },
  };
}
