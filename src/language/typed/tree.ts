import type { Checked, Program } from '../../lineage/candidate.ts';
import type { Language } from '../language.ts';

export interface Primitive {
  readonly name: string;
  readonly type: string;
  readonly args: readonly string[];
  /** What stands for it in a skeleton. */
  readonly skeleton: string;
  readonly about?: string;
  /** Makes it a number literal. Random ones are drawn from this range; a written one may be any. */
  readonly range?: readonly [number, number];
  /** Counts as one node of depth 0: it has no arguments, or only ones from a plain list of names. */
  readonly isLeaf: boolean;
}

export interface Tree {
  readonly primitive: Primitive;
  readonly args: readonly Tree[];
  /** The value of a number literal. */
  readonly value?: number;
}

export interface PrimitiveSet {
  readonly root: string;
  readonly byName: ReadonlyMap<string, Primitive>;
  readonly byType: ReadonlyMap<string, readonly Primitive[]>;
  /** The least depth of a tree of each type. */
  readonly leastDepth: ReadonlyMap<string, number>;
  /** The fewest tokens in a tree of each type, at that depth. */
  readonly leastSize: ReadonlyMap<string, number>;
  /** A program must hold one of these, if any are listed. */
  readonly required: readonly string[];
}

/** A stretch of a longer text, from `start` up to but not including `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** How trees are written down: as calls, `F(a,b)`, or as infix formulas. */
export interface Notation {
  /** The syntax and the primitives, for a prompt. */
  readonly description: string;
  /** Reads and type-checks. */
  read(text: string): Checked<Tree>;
  print(tree: Tree): string;
  /** The outermost stretches of prose that look like attempts at a program, valid or not. */
  spans(text: string): readonly Span[];
  /**
   * GBNF rules, without `root`, whose rule `program` matches the well-typed programs up to a depth.
   * They never match a double quote, a backslash or a line break, so they can sit inside a JSON string.
   */
  grammar(maxDepth?: number): string;
}

export interface TypedLanguage extends Language {
  readonly primitives: PrimitiveSet;
  readonly notation: Notation;
  /** The depth limit of random generation and subtree variation. Depth counts edges. */
  readonly maxDepth: number;
  /** Fails only where the tree lacks a required primitive. */
  fromTree(tree: Tree): Checked<Program>;
  /** Free for a program that this language made; any other is parsed. */
  treeOf(program: Program): Tree;
}

export function isTyped(language: Language): language is TypedLanguage {
  return 'primitives' in language;
}

export function depthOf(tree: Tree): number {
  if (tree.primitive.isLeaf) return 0;
  let deepest = 0;
  for (const arg of tree.args) deepest = Math.max(deepest, depthOf(arg));
  return deepest + 1;
}

export function labelOf(tree: Tree): string {
  return tree.value === undefined ? tree.primitive.name : String(tree.value);
}

/** `F(a,G(b))`, with a word for each node. */
export function printCalls(tree: Tree, wordFor: (node: Tree) => string): string {
  const { args } = tree;
  let text = wordFor(tree);
  for (let index = 0; index < args.length; index++) text += (index ? ',' : '(') + printCalls(args[index]!, wordFor);
  return args.length === 0 ? text : `${text})`;
}
