import {
  type Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type Node,
  parseDocument,
} from 'yaml';
import { InputError, messageOf } from './errors.ts';
import { readLines } from './files.ts';
import { MAX_MEGABYTES, refuseOver } from './limits.ts';
import { excerpt } from './suggest.ts';

const MAX_VALUES = 100_000;
const MAX_NESTING = 50;
const MAX_ALIASES = 1000;
/** A value, with the marks and the spacing around it, takes fewer. */
const TOKENS_A_VALUE = 5;

/** The indentation and the key of a line, where text from a web page has no-break spaces. */
const LAYOUT = /^[ \u00a0-]*(?:[\w-]+:\u00a0+)?/gm;
const QUOTED_VALUE = /^([ -]*)\w+: +(?:"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*(?:''[^']*)*')(?= *(?:#|$))/gms;
const ADVICE: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put a value that holds ": " in quotes.',
  MULTILINE_IMPLICIT_KEY: 'Write each setting as "name: value", with a space after the colon.',
  BAD_DQ_ESCAPE: 'Put a value that holds a backslash in single quotes.',
};

/** Other tools read their configs with PyYAML, where the last of two like keys wins and quoted text may go unindented. */
export type YamlDialect = 'standard' | 'pyyaml';

/** Reads a user's YAML file; null where it is empty. */
export function readYaml(path: string, dialect: YamlDialect = 'standard'): unknown {
  let text = readLines(path, MAX_MEGABYTES.yaml).replace(LAYOUT, (layout) => layout.replaceAll('\u00a0', ' '));
  // Counting tokens is far cheaper than building their tree.
  let tokens = 0;
  for (const _ of new Lexer().lex(text)) refuseOver(MAX_VALUES, ++tokens / TOKENS_A_VALUE, path, 'values');
  // Keys stay as typed, so that a name such as TRUE or NULL is not taken for a value.
  const parse = (): Document.Parsed =>
    parseDocument(text, { merge: true, stringKeys: true, uniqueKeys: false, prettyErrors: false });
  let document = parse();
  if (dialect === 'pyyaml' && document.errors[0]?.code === 'MISSING_CHAR') {
    text = text.replace(QUOTED_VALUE, (entry, margin) => entry.replaceAll('\n', `\n ${' '.repeat(margin.length)}`));
    document = parse();
  }
  const lineAt = (offset = 0): string => `line ${text.slice(0, offset).split('\n').length}`;
  const [error] = document.errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') refuseOver(MAX_NESTING, Infinity, path, 'levels of nesting');
  if (error?.code === 'MULTIPLE_DOCS')
    throw new InputError(`${path} holds a second document, from the "---" in ${lineAt(error.pos[0])}. Remove it.`);
  if (error) {
    const fault = `${excerpt(error.message, 100)} at ${lineAt(error.pos[0])}. ${ADVICE[error.code] ?? ''}`;
    throw new InputError(`${path} is not valid YAML: ${fault.trim()}`);
  }
  const repeated = checkTree(document.contents, path);
  if (repeated && dialect === 'standard')
    throw new InputError(`${path} sets "${excerpt(String(repeated))}" again in ${lineAt(repeated.range?.[0])}.`);
  try {
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw new InputError(`${path} is not valid YAML: ${messageOf(error)}.`);
  }
}

/**
 * Holds the tree to the limits with its aliases written out, and returns the first repeated key.
 * The library's own checks take quadratic time, and pass a loop or a doubling of empty lists.
 */
function checkTree(root: unknown, path: string): Node | undefined {
  const anchors = new Map<string, Node>();
  const targets = new Map<Node, Node | undefined>();
  let repeated: Node | undefined;
  let values = 0;
  function walk(node: unknown, depth: number, isCopy: boolean): void {
    refuseOver(MAX_VALUES, ++values, path, 'values');
    refuseOver(MAX_NESTING, depth, path, 'levels of nesting');
    if (isAlias(node)) {
      if (!isCopy) targets.set(node, anchors.get(node.source));
      refuseOver(MAX_ALIASES, targets.size, path, 'aliases');
      walk(targets.get(node), depth, true);
    } else if (isNode(node) && node.anchor && !isCopy) anchors.set(node.anchor, node);
    const keys = new Set<unknown>();
    for (const item of isCollection(node) ? node.items : []) {
      if (isPair(item) && isScalar(item.key) && keys.size === keys.add(item.key.value).size) repeated ??= item.key;
      walk(isPair(item) ? item.value : item, depth + 1, isCopy);
    }
  }
  walk(root, 0, false);
  return repeated;
}
