import { InputError } from '../../common/errors.ts';
import { excerpt } from '../../common/suggest.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { LanguageSpec } from '../../lineage/run.ts';
import { type Definition, primitiveSetOf } from './definition.ts';
import { FixedTree, labelOf, type Notation, type PrimitiveSet, type Tree, type TypedLanguage } from './tree.ts';

class TreeProgram implements Program {
  readonly text: string;
  readonly canonical: string;
  readonly skeleton: string;
  readonly size: number;
  // Private, so that a stored or posted program is its four plain fields.
  readonly #tree: FixedTree;

  constructor(tree: FixedTree, text: string) {
    this.text = text;
    this.canonical = text;
    this.skeleton = tree.skeleton;
    this.size = tree.size;
    this.#tree = tree;
  }

  get tree(): FixedTree {
    return this.#tree;
  }
}

/** Joins a primitive set to the notation in which its programs are written. */
export function typedLanguage(
  spec: LanguageSpec,
  definition: Definition,
  notationFor: (primitives: PrimitiveSet) => Notation,
): TypedLanguage {
  const primitives = primitiveSetOf(definition);
  const notation = notationFor(primitives);
  const required = new Set(primitives.required);
  const requirement = `A program must hold at least one of: ${primitives.required.join(', ')}.`;
  const holdsRequired = (tree: Tree): boolean => required.has(tree.primitive.name) || tree.args.some(holdsRequired);

  function fromTree(tree: Tree): Checked<Program> {
    if (required.size > 0 && !holdsRequired(tree)) return fail('constraint', requirement);
    const fixed = FixedTree.of(tree);
    return ok(new TreeProgram(fixed, notation.print(fixed)));
  }

  function treeOf(program: Program): FixedTree {
    const tree = program instanceof TreeProgram ? program.tree : undefined;
    if (tree && primitives.byName.get(tree.primitive.name) === tree.primitive) return tree;
    const read = notation.read(program.text);
    if (!read.ok) throw new InputError(`${excerpt(program.text)} is no ${spec.name} program: ${read.reason}`);
    return FixedTree.of(read.value);
  }

  return {
    spec,
    starts: definition.starts,
    description: [definition.about, notation.description, required.size > 0 && requirement].filter(Boolean).join('\n'),
    primitives,
    notation,
    maxDepth: definition.maxDepth,
    fromTree,
    treeOf,
    parse(text) {
      const read = notation.read(text);
      const program = read.ok ? fromTree(read.value) : read;
      // Trees that share no nodes would take many times the memory of their texts.
      return program.ok ? ok({ ...program.value }) : program;
    },
    tokens: (program) => notation.labels?.(program.text) ?? collectLabels(treeOf(program), []),
  };
}

export function sizeOf(tree: Tree): number {
  if (tree instanceof FixedTree) return tree.size;
  let size = 1;
  for (const arg of tree.args) size += sizeOf(arg);
  return size;
}

function collectLabels(tree: Tree, labels: string[]): string[] {
  labels.push(labelOf(tree));
  for (const arg of tree.args) collectLabels(arg, labels);
  return labels;
}
