import type { Grammar } from './grammars.ts';
import type { SyntaxNode } from './syntax-tree.ts';

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

const COMMENTS = setOf('comment line_comment block_comment line_continuation');
/** Lists in which even a lone item means the same with a comma after it, unlike a tuple or a subscript. */
const LISTS =
  setOf(`argument_list arguments parameters formal_parameters parameter_list list set dictionary array object
  array_expression array_initializer initializer_list literal_value field_initializer_list field_declaration_list`);
/** Places that take any expression, with or without parentheses. */
const SLOTS =
  setOf(`argument_list arguments keyword_argument return_statement return_expression expression_list list tuple
  array pair subscript if_statement elif_clause while_statement if_expression assignment augmented_assignment
  assignment_expression augmented_assignment_expression variable_declarator let_declaration parenthesized_expression`);
const OPERANDS =
  setOf(`identifier integer float number integer_literal float_literal int_literal decimal_integer_literal
  call call_expression method_invocation attribute subscript`);
const OPERATIONS = setOf('binary_operator boolean_operator comparison_operator binary_expression');
/** Grammars do not rank every operator as their language does. They do rank these. */
const PLAIN_OPERATORS = setOf('+ - * / // % < <= > >= == != === !== && || and or');
const DOCUMENTED = setOf('function_definition class_definition');

/** Tells what in a file is only a matter of style. Whatever could change behaviour is left in. */
export class Layout {
  readonly #grammar: Grammar;
  readonly #source: string;
  readonly #readsDocstrings: boolean;

  constructor(grammar: Grammar, source: string) {
    this.#grammar = grammar;
    this.#source = source;
    this.#readsDocstrings = grammar.readsDocstrings?.test(source) ?? false;
  }

  withoutParentheses(node: SyntaxNode, parent?: SyntaxNode): SyntaxNode {
    if (node.type !== 'parenthesized_expression' || !parent) return node;
    const { children } = this.tidy(node, parent);
    return this.#needsNoParentheses(children, parent) ? this.withoutParentheses(children[1]!, parent) : node;
  }

  /** The node without the children that are layout. */
  tidy(node: SyntaxNode, parent?: SyntaxNode): SyntaxNode {
    let { type } = node;
    let children = node.children.filter((child) => !this.#isLayout(child, node, parent));
    if ((type === 'module' || (type === 'block' && DOCUMENTED.has(parent!.type))) && this.#isDocstring(children[0]))
      children = children.slice(1);
    if (type === 'tuple' || (type === 'tuple_pattern' && this.#grammar.isPython && children.length > 3)) {
      type = type === 'tuple' ? 'expression_list' : 'pattern_list';
      children = children.slice(1, -1);
    }
    const last = children.length - (/^[)\]}]$/.test(children.at(-1)?.type ?? '') ? 2 : 1);
    if (children[last]?.type === ',' && isOptionalComma(type, children, last)) children.splice(last, 1);
    return { type, start: node.start, end: node.end, children };
  }

  #isLayout({ type, start, end }: SyntaxNode, node: SyntaxNode, parent?: SyntaxNode): boolean {
    if (COMMENTS.has(type)) {
      const comment = this.#source.slice(start, end);
      // Some languages end a comment at a character where their grammar does not.
      return !(/^#!|[\r\u2028\u2029]./.test(comment) || this.#grammar.directive?.test(comment));
    }
    if (type !== ';' || !this.#grammar.hasOptionalSemicolons) return false;
    return !(node.type.startsWith('for_') || node.type === 'empty_statement' || parent?.type === 'for_statement');
  }

  #needsNoParentheses(children: readonly SyntaxNode[], parent: SyntaxNode): boolean {
    if (this.#grammar.hasPreprocessor || children.length !== 3) return false;
    const inner = children[1]!;
    if (OPERANDS.has(inner.type)) {
      const isTarget = parent.type.includes('assignment') && parent.start === children[0]!.start;
      return !isTarget && (SLOTS.has(parent.type) || OPERATIONS.has(parent.type));
    }
    return SLOTS.has(parent.type) ? OPERATIONS.has(inner.type) : isPlainOperation(parent) && isPlainOperation(inner);
  }

  #isDocstring(statement: SyntaxNode | undefined): boolean {
    if (this.#readsDocstrings || !this.#grammar.isPython || statement?.type !== 'expression_statement') return false;
    const [string, ...rest] = statement.children;
    const isPlain = (node: SyntaxNode): boolean => /^[ru]?["']/i.test(this.#source.slice(node.start, node.start + 2));
    return string?.type === 'string' && rest.length === 0 && isPlain(string);
  }
}

function isPlainOperation({ type, children }: SyntaxNode): boolean {
  return OPERATIONS.has(type) && children.some((child) => PLAIN_OPERATORS.has(child.type));
}

function isOptionalComma(type: string, children: readonly SyntaxNode[], index: number): boolean {
  // A macro sees every token, and in `[a,,]` the last comma makes a hole.
  if (/^token_|^ERROR$/.test(type) || /^[,[(]$/.test(children[index - 1]?.type ?? ',')) return false;
  return LISTS.has(type) || children.findIndex((child) => child.type === ',') < index;
}
