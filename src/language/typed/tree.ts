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
  /** The words of a printed tree in prefix order, where that needs no reading. */
  labels?(printed: string): string[];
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
  /** Free for a program that `fromTree` made; any other is parsed. */
  treeOf(program: Program): FixedTree;
}

export function isTyped(language: Language): language is TypedLanguage {
  return 'primitives' in language;
}

/**
 * A tree that will not change, and so keeps what is worked out about it. A child shares most nodes with its parent,
 * which leaves only the path to the change to measure and print.
 */
export class FixedTree implements Tree {
  readonly primitive: Primitive;
  readonly args: readonly FixedTree[];
  readonly value?: number;
  // Private, so that it equals the plain tree of the same shape.
  readonly #size: number = 1;
  readonly #depth: number = 0;
  readonly #sites: number = 1;
  #text: string | undefined;
  #skeleton: string | undefined;

  constructor(primitive: Primitive, args: readonly FixedTree[], value?: number) {
    this.primitive = primitive;
    this.args = args;
    this.value = value;
    for (const arg of args) {
      this.#size += arg.#size;
      if (primitive.isLeaf) continue;
      this.#depth = Math.max(this.#depth, arg.#depth + 1);
      this.#sites += arg.#sites;
    }
  }

  static of(tree: Tree): FixedTree {
    return tree instanceof FixedTree ? tree : new FixedTree(tree.primitive, tree.args.map(FixedTree.of), tree.value);
  }

  /** Lets a notation print each fixed tree only once. */
  static printer(print: (tree: Tree) => string): (tree: Tree) => string {
    return (tree) => {
      if (!(tree instanceof FixedTree)) return print(tree);
      tree.#text ??= flat(print(tree));
      return tree.#text;
    };
  }

  /** In tokens. */
  get size(): number {
    return this.#size;
  }

  get depth(): number {
    return this.#depth;
  }

  /** How many places it has where a subtree can be replaced. */
  get sites(): number {
    return this.#sites;
  }

  get skeleton(): string {
    this.#skeleton ??= flat(printCall(this.primitive.skeleton, this.args, skeletonOf));
    return this.#skeleton;
  }
}

const LONGEST_FLATTENED = 2000;

/** V8 keeps a joined string as a tree of its pieces until it is read, and for a short one that costs more than a copy. */
function flat(text: string): string {
  return text.length > LONGEST_FLATTENED ? text : text.trimEnd();
}

const skeletonOf = ({ skeleton }: FixedTree): string => skeleton;

export function depthOf(tree: Tree): number {
  return FixedTree.of(tree).depth;
}

export function labelOf(tree: Tree): string {
  return tree.value === undefined ? tree.primitive.name : String(tree.value);
}

/** `word(a,b)`, or the word alone where there are no arguments. */
export function printCall<Arg>(word: string, args: readonly Arg[], print: (arg: Arg) => string): string {
  let text = word;
  for (let index = 0; index < args.length; index++) text = text + (index ? ',' : '(') + print(args[index]!);
  return args.length === 0 ? text : `${text})`;
}
