import { didYouMean, excerpt } from '../../common/suggest.ts';
import type { Checked } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { CallSyntax } from './call-syntax.ts';
import { FixedTree, type Primitive, type PrimitiveSet } from './tree.ts';

export function signatureOf({ name, args, range }: Primitive): string {
  if (range) return 'a number';
  return args.length === 0 ? name : `${name}(${args.join(', ')})`;
}

/** Each message names the place, what was found, and what would be right there. */
export function typeCheck(
  syntax: CallSyntax,
  set: PrimitiveSet,
  type = set.root,
  parent?: Primitive,
  position = 0,
): Checked<FixedTree> {
  const fitting = set.byType.get(type)!;
  const advice = (): string =>
    `${parent ? `Argument ${position + 1} of ${parent.name}` : 'The whole program'} must be of type ${type}: ${fitting.map(signatureOf).join(', ')}.`;
  const value = '+-.0123456789'.includes(syntax.word[0]!) ? Number(syntax.word) : undefined;
  const primitive = value === undefined ? primitiveNamed(syntax.word, set) : fitting.find(({ range }) => range);
  if (!primitive && value !== undefined) return fail('type', `${excerpt(syntax.word)} is a number. ${advice()}`);
  if (!primitive) {
    const hint = didYouMean(
      syntax.word,
      fitting.filter(({ range }) => !range).map(({ name }) => name),
    );
    return fail('unknown-name', `${excerpt(syntax.word)} is not in the language.${hint} ${advice()}`);
  }
  if (value !== undefined && !Number.isFinite(value))
    return fail('syntax', `The number ${excerpt(syntax.word)} is too large.`);
  if (primitive.type !== type) return fail('type', `${primitive.name} is of type ${primitive.type}. ${advice()}`);
  if (syntax.args.length !== primitive.args.length) {
    const wanted = primitive.args.length === 1 ? '1 argument' : `${primitive.args.length} arguments`;
    return fail(
      'type',
      `${primitive.name} takes ${wanted} but has ${syntax.args.length}. Write ${signatureOf(primitive)}.`,
    );
  }
  const args: FixedTree[] = [];
  for (let index = 0; index < syntax.args.length; index++) {
    const checked = typeCheck(syntax.args[index]!, set, primitive.args[index], primitive, index);
    if (!checked.ok) return checked;
    args.push(checked.value);
  }
  // Adding zero turns -0 into 0, which is how it prints.
  return ok(new FixedTree(primitive, args, value === undefined ? value : value + 0));
}

/** Letter case is forgiven where only one primitive could be meant. */
export function primitiveNamed(word: string, { byName }: PrimitiveSet): Primitive | undefined {
  const exact = byName.get(word);
  if (exact) return exact.range ? undefined : exact;
  const matches = [...byName.values()].filter(({ name }) => name.toLowerCase() === word.toLowerCase());
  return matches.length === 1 && !matches[0]!.range ? matches[0] : undefined;
}
