import type { Failure } from '../../lineage/candidate.ts';
import type { SourceName } from './names.ts';
import { commentFlood, pythonFault } from './python-faults.ts';
import type { Fault, SyntaxNode } from './syntax-tree.ts';

/** What sets one language apart when programs are checked and compared. */
export interface Grammar {
  /** Places between top-level definitions, where a file can be cut into pieces that mean the same alone. */
  readonly cut: RegExp;
  /** Comments that a compiler or an interpreter acts on. */
  readonly directive?: RegExp;
  /** Code that can see its own layout or comments, and so is compared as exact text. */
  readonly readsItself?: RegExp;
  /** Code that can see its docstrings, which then count. */
  readonly readsDocstrings?: RegExp;
  /** Whether a semicolon at the end of a statement is a matter of style. */
  readonly hasOptionalSemicolons?: boolean;
  /** Macros make any parenthesis matter, and allow code that no grammar parses. */
  readonly hasPreprocessor?: boolean;
  /** Whether the grammar is known to refuse some valid code, so that a start with faults is given the doubt. */
  readonly hasGaps?: boolean;
  /** Whether it has docstrings, and tuples that need no parentheses. */
  readonly isPython?: boolean;
  /** Refuses text that would take the parser too long. */
  readonly refuse?: (source: string) => Failure | undefined;
  /** Finds an error that tree-sitter lets through. */
  readonly findFault?: (root: SyntaxNode, source: string) => Fault | undefined;
}

/** After a closing brace in the margin and an empty line, unless what follows may carry on its statement. */
const afterBrace = (next: RegExp): RegExp =>
  new RegExp(
    String.raw`(?<=\n\};?\n\n)(?!\n*(?:else|catch|finally|in(?:stanceof)?(?![a-zA-Z])|#!))(?=\n*(?:${next.source}))`,
  );
const cut = afterBrace(/[a-zA-Z#]|\/[/*]/);

const JAVASCRIPT: Grammar = {
  // With no semicolon, a statement may go on after a comment.
  cut: afterBrace(/[a-zA-Z]/),
  directive: /^\/\/\/\s*<reference|@ts-|@jsx/,
  hasOptionalSemicolons: true,
};
const TYPESCRIPT: Grammar = { ...JAVASCRIPT, hasGaps: true };
const C: Grammar = {
  cut,
  readsItself: /__LINE__|source_location|^[ \t]*#[ \t]*define (?:.|\\\n){0,500}?[^#\n]#[ \t]*[a-zA-Z_]/m,
  hasPreprocessor: true,
  hasGaps: true,
};

export const GRAMMARS: Readonly<Record<Exclude<SourceName, 'text'>, Grammar>> = {
  python: {
    cut: /(?<=[^\\]\n)(?=@|def |class |async def )(?<!(?:^|\n)[@)].*\n)/,
    directive: /^#\s*(cython:|distutils:|pythran |(-\*- )?coding[:=](?!\s*utf-?8))/i,
    readsItself: /\bgetsource/,
    readsDocstrings: /__doc__|getdoc|doctest/,
    hasOptionalSemicolons: true,
    isPython: true,
    refuse: commentFlood,
    findFault: pythonFault,
  },
  javascript: JAVASCRIPT,
  typescript: TYPESCRIPT,
  tsx: TYPESCRIPT,
  c: C,
  cpp: C,
  rust: { cut, readsItself: /\b(line|column|stringify)!/, hasGaps: true },
  go: { cut, directive: /^\/\/(go:|line | \+build)/, readsItself: /^\s?import "C"/m, hasOptionalSemicolons: true },
  java: { cut, directive: /\\u/, hasGaps: true },
};
