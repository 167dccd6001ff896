import type { Grammar } from './grammars.ts';
import { Layout } from './layout.ts';
import type { SyntaxNode } from './syntax-tree.ts';

/** A file written out so that equal forms mean the same program, or the same shape. */
export interface Forms {
  readonly canonical: string;
  readonly skeleton: string;
  readonly tokens: readonly string[];
}

/** Ends a node's form, which begins with two NULs and its type. */
export const CLOSING = '\0\0)';

const NAME = /identifier$|^dotted_name$/;
const LITERAL =
  /^(integer|float|number|true|false|none|null|nullptr|nil|ellipsis|regex|system_lib_string|string_(content|fragment)|jsx_text)$|^(\w*(string|char|character|rune|number|integer|int|float|floating_point|imaginary|boolean|null))_literal$/;
const TEMPLATE = /^(string|template_string|template_literal_type|format_specifier|jsx_element)$/;
const HOLE =
  /^(interpolation|template_substitution|template_type|format_expression|format_specifier|jsx_(\w+_)?(element|expression))$/;

type Role = 'name' | 'literal' | 'template' | 'other';
const roles = new Map<string, Role>();

function roleOf(type: string): Role {
  let role = roles.get(type);
  if (!role) {
    role = NAME.test(type) ? 'name' : LITERAL.test(type) ? 'literal' : TEMPLATE.test(type) ? 'template' : 'other';
    roles.set(type, role);
  }
  return role;
}

export function formsOfTree(root: SyntaxNode, source: string, grammar: Grammar): Forms {
  const layout = new Layout(grammar, source);
  const tokens: string[] = [];
  let canonical = '';
  let skeleton = '';

  // The parts are set apart by NUL, which no program holds.
  const write = (token: string, shape = token): void => {
    tokens.push(token);
    canonical += `\0${token}`;
    skeleton += `\0${shape}`;
  };
  const mark = (structure: string): void => {
    canonical += structure;
    skeleton += structure;
  };

  const visitTemplate = (node: SyntaxNode): void => {
    const holes = node.children.filter((child) => HOLE.test(child.type));
    const isString = node.type === 'string' && node.children.length > 0;
    let at = isString ? node.children[0]!.end : node.start;
    const end = isString ? node.children.at(-1)!.start : node.end;
    const prefix = source.slice(node.start, at).replace(/["'u]/gi, '').toLowerCase();
    if (holes.length === 0) {
      const text = source.slice(at, end);
      write(isString ? `${prefix}"${text}"` : text, node.type === 'string' && !isString ? text : '#');
      return;
    }
    mark(`\0\0${prefix}${node.type}`);
    for (const hole of holes) {
      if (hole.start > at) write(source.slice(at, hole.start), '#');
      // `f"{a = }"` prints its own text.
      if (hole.children.some((child) => child.type === '=')) canonical += `\0${source.slice(hole.start, hole.end)}`;
      visit(hole, node);
      at = hole.end;
    }
    if (end > at) write(source.slice(at, end), '#');
    mark(CLOSING);
  };

  const visit = (written: SyntaxNode, parent?: SyntaxNode): void => {
    const node = layout.withoutParentheses(written, parent);
    const role = roleOf(node.type);
    if (role === 'template') visitTemplate(node);
    else if (role === 'literal') write(source.slice(node.start, node.end), '#');
    else if (node.type === 'dotted_name') write(source.slice(node.start, node.end), '$');
    else if (node.children.length === 0) {
      const text = source.slice(node.start, node.end).trim();
      if (text) write(text, role === 'name' ? '$' : text);
    } else {
      const tidy = layout.tidy(node, parent);
      mark(`\0\0${tidy.type}`);
      canonical += hiddenText(node, source);
      for (const child of tidy.children) visit(child, tidy);
      mark(CLOSING);
    }
  };

  visit(root);
  return { canonical: grammar.readsItself?.test(source) ? source : canonical, skeleton, tokens };
}

/** Grammars hide some tokens, which then lie between a node's children. */
function hiddenText(node: SyntaxNode, source: string): string {
  let hidden = '';
  let at = node.start;
  for (const child of node.children) {
    if (child.start > at && (child.start > at + 1 || source[at] !== ' '))
      hidden += source.slice(at, child.start).trim();
    at = child.end;
  }
  hidden += source.slice(at, node.end).trim();
  return hidden === '' ? '' : hidden.replace(/[\\\s]/g, '');
}

/** Without a grammar nothing tells a comment or a name from the rest, so only numbers and spacing are abstracted. */
export function formsOfText(source: string): Forms {
  const tokens = source.match(/\d+\.\d+|[\p{L}\p{N}_]+|\S/gu) ?? [];
  const skeleton = tokens.map((token) => (/^\d/.test(token) ? '0' : token)).join('\0');
  return { canonical: source.trimEnd(), skeleton, tokens };
}
