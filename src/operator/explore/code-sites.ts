import type { SourceLanguage } from '../../language/source/source-language.ts';
import { loadParser, type SyntaxNode } from '../../language/source/syntax-tree.ts';
import type { Program } from '../../lineage/candidate.ts';
import { type Lines, linesOf } from '../edit/lines.ts';
import { sectionsOf } from '../edit/markers.ts';

/** Whole lines of a file that hold one statement, and that an edit may change. */
export interface CodeSite {
  readonly path: string;
  /** The file's lines; the site is those from `first` up to but not including `end`. */
  readonly lines: Lines;
  readonly first: number;
  readonly end: number;
  /** In a statement of one line, the operands of its value: where each begins, and its text. */
  readonly operands: readonly { readonly column: number; readonly text: string }[];
}

const STATEMENT = /(statement|declaration|definition|_item)$/;
const IMPORT = /import|^use_|package/;
const OPERAND = /^(identifier|integer|float|number|\w*(number|integer|int|float|floating_point)_literal)$/;
/** What a statement's value follows. The names before it are the ones that other lines rely on. */
const BEFORE_VALUE = /^([-+*/:]?=|return)$/;

/** Finds the sites of a program. A file with no grammar has none. */
export async function siteFinder(language: SourceLanguage): Promise<(program: Program) => CodeSite[]> {
  const files = await Promise.all(
    language.spec.files.flatMap(({ path, language: name }) =>
      name === 'text' ? [] : loadParser(name).then((parse) => ({ path, parse })),
    ),
  );
  let latest: [Program, CodeSite[]] | undefined;
  return (program) => {
    if (latest?.[0] !== program) latest = [program, find(program)];
    return latest[1];
  };

  function find(program: Program): CodeSite[] {
    const texts = language.filesOf(program);
    return files.flatMap(({ path, parse }) => {
      const lines = linesOf(texts[path]!);
      const tree = parse(`${lines.join('\n')}\n`);
      return tree.ok ? sitesIn(tree.value.root, path, lines) : [];
    });
  }
}

function sitesIn(root: SyntaxNode, path: string, lines: Lines): CodeSite[] {
  const source = lines.join('\n');
  const { fixed, blocks } = sectionsOf(lines);
  const mayChange = fixed.flatMap((part, at) => [...part.map(() => false), ...(blocks[at] ?? []).map(() => true)]);
  const lineAt = new Int32Array(source.length + 2);
  const starts = [0];
  for (const [index, line] of lines.entries()) {
    starts.push(starts[index]! + line.length + 1);
    lineAt.fill(index, starts[index], starts[index + 1]! + 1);
  }

  const sites = new Map<string, CodeSite>();
  function visit(node: SyntaxNode): void {
    if (IMPORT.test(node.type)) return;
    const [first, last] = [lineAt[node.start]!, lineAt[Math.max(node.start, node.end - 1)]!];
    const isSite = STATEMENT.test(node.type) && source.slice(starts[first], node.start).trim() === '';
    if (isSite && mayChange.slice(first, last + 1).every(Boolean)) {
      const leaves = first === last ? leavesOf(node) : [];
      const operands = leaves
        .slice(
          Math.max(
            1,
            leaves.findIndex(({ type }) => BEFORE_VALUE.test(type)),
          ),
        )
        .filter(({ type }) => OPERAND.test(type))
        .map(({ start, end }) => ({ column: start - starts[first]!, text: source.slice(start, end) }));
      // A docstring or a bare `pass` has nothing to vary.
      if (first < last || operands.length > 0)
        sites.set(`${first}-${last}`, { path, lines, first, end: last + 1, operands });
    }
    node.children.forEach(visit);
  }
  visit(root);
  return [...sites.values()];
}

/** A field or a method is left out, as few other names could stand there. */
function leavesOf(node: SyntaxNode): SyntaxNode[] {
  if (node.children.length === 0) return [node];
  return node.children.filter((_, at) => node.children[at - 1]?.type !== '.').flatMap(leavesOf);
}
