import { createRequire } from 'node:module';
import type { Language, Parser, TreeCursor } from 'web-tree-sitter';
import type { Checked } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';

/** A node in plain memory, so that tree-sitter's own tree can be freed at once. */
export interface SyntaxNode {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly children: readonly SyntaxNode[];
}

export interface Fault {
  readonly start: number;
  readonly end: number;
  readonly message: string;
}

export interface SyntaxTree {
  readonly root: SyntaxNode;
  readonly faults: readonly Fault[];
}

/** `mostRead` bounds the characters that the parser may read: in broken code it can go to the end from every line. */
export type ParseTree = (source: string, mostRead?: number) => Checked<SyntaxTree>;

const MAX_DEPTH = 1000;
const NO_CHILDREN: readonly SyntaxNode[] = [];
const TOO_DEEP = fail('constraint', `The program is nested more than ${MAX_DEPTH} levels deep.`);
const CHUNK = 2048;
/** Some seconds of work. */
const MOST_READ = 2 ** 28;
const TOO_TANGLED = fail('constraint', 'The program takes too long to parse. A string or a comment may be left open.');

let runtime: Promise<typeof import('web-tree-sitter')> | undefined;

export async function loadParser(grammar: string): Promise<ParseTree> {
  runtime ??= import('web-tree-sitter').then((module) => module.Parser.init().then(() => module));
  const treeSitter = await runtime;
  const file = createRequire(import.meta.url).resolve(`@repomix/tree-sitter-wasms/out/tree-sitter-${grammar}.wasm`);
  const language = await treeSitter.Language.load(file);
  const parser = new treeSitter.Parser().setLanguage(language);
  return (source, mostRead = MOST_READ) => parseTree(parser, language, source, mostRead);
}

function parseTree(parser: Parser, language: Language, source: string, mostRead: number): Checked<SyntaxTree> {
  let read = 0;
  const tree = parser.parse((index) => {
    // A character of two code units stays in one chunk.
    const end = index + CHUNK;
    const chunk = source.slice(index, (source.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
    read += chunk.length;
    return read > mostRead ? '' : chunk;
  }, null)!;
  const cursor = tree.walk();
  try {
    if (read > mostRead) return TOO_TANGLED;
    const faults: Fault[] = [];
    const root = copyTree(cursor, language.types, tree.rootNode.hasError ? faults : undefined);
    if (!root) return TOO_DEEP;
    // A missing token that the grammar hides, such as a line end, has no node of its own.
    if (tree.rootNode.hasError && faults.length === 0) {
      let node = tree.rootNode;
      for (let inner: typeof node | undefined = node; inner; inner = inner.children.find((child) => child.hasError))
        node = inner;
      faults.push({ start: node.startIndex, end: node.endIndex, message: 'invalid syntax' });
    }
    return ok({ root, faults });
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function copyTree(cursor: TreeCursor, types: readonly string[], faults?: Fault[], depth = 0): SyntaxNode | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const type = types[cursor.nodeTypeId] ?? 'ERROR';
  const { startIndex: start, endIndex: end } = cursor;
  let children = NO_CHILDREN;
  // Each step of the cursor is a call into WebAssembly, and half of all nodes are names or punctuation.
  const isLeaf = type.length === 1 || type === 'identifier';
  if (!isLeaf && cursor.gotoFirstChild()) {
    const copies: SyntaxNode[] = [];
    do {
      const child = copyTree(cursor, types, faults, depth + 1);
      if (!child) return undefined;
      copies.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    children = copies;
  }
  if (type === 'ERROR') faults?.push({ start, end, message: 'invalid syntax' });
  else if (faults && start === end && cursor.nodeIsMissing) faults.push({ start, end, message: `missing "${type}"` });
  return { type, start, end, children };
}

/** The offset at which the line that holds an offset begins. */
export function lineStart(source: string, offset: number): number {
  return offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1;
}

/** The whole lines that a range touches. */
export function linesAt(source: string, start: number, end = start): string {
  const stop = source.indexOf('\n', end);
  return source.slice(lineStart(source, start), stop < 0 ? undefined : stop);
}
