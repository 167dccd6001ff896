import type { Failure } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import type { Fault, SyntaxNode } from './syntax-tree.ts';

const BEGINS_LINE = /_statement$|_definition$|^(elif|else|except|except_group|finally|case)_clause$|^decorator$/;
const SCOPES = new Set(['function_definition', 'lambda']);
const LOOPS = new Set(['for_statement', 'while_statement']);
const MAX_COMMENT_LINES = 2000;

/** The grammar's time grows with the square of a run of comments, which a model stuck in a loop does write. */
export function commentFlood(source: string): Failure | undefined {
  let run = 0;
  for (const [start] of source.matchAll(/^[ \t]*\S/gm)) {
    run = start.endsWith('#') ? run + 1 : 0;
    if (run > MAX_COMMENT_LINES)
      return fail('constraint', `More than ${MAX_COMMENT_LINES} comment lines are in a row.`);
  }
  return undefined;
}

/** tree-sitter reads Python loosely: it accepts any indentation, empty blocks, broken lines and Python 2. */
export function pythonFault(root: SyntaxNode, source: string): Fault | undefined {
  const indents = [''];
  let fault: Fault | undefined;
  let previous: SyntaxNode | undefined;
  let statementStart = -1;
  let brackets = 0;
  let gapStart = 0;

  const report = ({ start }: SyntaxNode, message?: string): void => {
    if (message) fault ??= { start, end: start, message };
  };

  const checkIndent = (indent: string): string | undefined => {
    const isDeeper = indent.length > indents.at(-1)!.length;
    if (previous?.type === ':') {
      if (!isDeeper) return 'expected an indented block';
      indents.push(indent);
    } else if (isDeeper) return 'unexpected indent';
    while (indents.at(-1)!.length > indent.length) indents.pop();
    return indents.at(-1) === indent ? undefined : 'the indentation matches no outer level';
  };

  const visitToken = (token: SyntaxNode): void => {
    if (brackets === 0) {
      const gap = source.slice(gapStart, token.start);
      const lineEnd = gap.lastIndexOf('\n');
      if (!previous || (lineEnd >= 0 && gap[lineEnd - 1] !== '\\')) {
        if (token.start !== statementStart) report(previous ?? token, 'the statement is not complete');
        report(token, checkIndent(gap.slice(lineEnd + 1).replaceAll('\f', '')));
      }
    }
    if (token.type.length === 1) brackets += Number('([{'.includes(token.type)) - Number(')]}'.includes(token.type));
    previous = token;
    gapStart = token.end;
  };

  const visit = (node: SyntaxNode, inFunction: boolean, inLoop: boolean): void => {
    const { type, children } = node;
    if (type === 'comment') gapStart = node.end;
    else if (type === 'line_continuation' || node.start === node.end) return;
    else if (type === 'string' || (children.length === 0 && type !== 'module' && type !== 'block')) visitToken(node);
    else {
      if (brackets === 0 && BEGINS_LINE.test(type)) statementStart = node.start;
      report(node, misuse(node, inFunction, inLoop));
      const isScope = SCOPES.has(type);
      for (const child of children) visit(child, isScope || inFunction, !isScope && (inLoop || LOOPS.has(type)));
    }
  };

  visit(root, false, false);
  if (previous?.type === ':') report(previous, 'expected an indented block');
  return fault;
}

function misuse({ type, children }: SyntaxNode, inFunction: boolean, inLoop: boolean): string | undefined {
  switch (type) {
    case 'return_statement':
    case 'yield':
      return inFunction ? undefined : `"${children[0]!.type}" outside a function`;
    case 'break_statement':
    case 'continue_statement':
      return inLoop ? undefined : `"${children[0]!.type}" outside a loop`;
    case 'print_statement':
    case 'exec_statement':
      return children[1]?.type === 'chevron' ? undefined : `"${children[0]!.type}" needs parentheses`;
    case 'try_statement':
      return children.some((child) => /^(except|finally)/.test(child.type)) ? undefined : '"try" needs an "except"';
    default:
      return undefined;
  }
}
