import { FixedTree, labelOf, type Tree } from '../typed/tree.ts';
import { numberIn } from './vocabulary.ts';

const SUM = 1;
const PRODUCT = 2;
const SIGN = 3;
const POWER = 4;
const ATOM = 5;

interface Style {
  print(tree: Tree): string;
  leaf(tree: Tree): string;
  bracket(text: string): string;
  call(name: string, argument: string): string;
  /** `left` and `right` have the brackets that plain infix needs. */
  join(name: string, left: string, right: string): string;
  /** Writes an operator that sets its operands apart by layout. */
  stack?(tree: Tree): string | undefined;
}

const INFIX: Style = {
  print: FixedTree.printer((tree) => print(tree, INFIX)),
  leaf: labelOf,
  bracket: (text) => `(${text})`,
  call: (name, argument) => `${name}(${argument})`,
  join: (name, left, right) => (name === '^' ? `${left}^${right}` : `${left} ${name} ${right}`),
};

const LATEX: Style = {
  print: printLatex,
  leaf(tree) {
    const label = labelOf(tree);
    if (numberIn(tree) !== undefined) return label.replace(/e\+?(.+)/, ' \\times 10^{$1}');
    const [, letter, index] = /^(\p{L})_?(\d*)$/u.exec(label) ?? [];
    if (!letter) return `\\mathrm{${label.replaceAll('_', '\\_')}}`;
    return index ? `${letter}_{${index}}` : letter;
  },
  bracket: (text) => `\\left(${text}\\right)`,
  call(name, argument) {
    if (name === 'sqrt') return `\\sqrt{${argument}}`;
    return name === 'abs'
      ? `\\left|${argument}\\right|`
      : `\\${name === 'log' ? 'ln' : name}${LATEX.bracket(argument)}`;
  },
  join: (name, left, right) => `${left} ${name === '*' ? '\\cdot' : name} ${right}`,
  stack({ primitive: { name }, args: [left, right] }) {
    if (name === '/') return `\\frac{${printLatex(left!)}}{${printLatex(right!)}}`;
    if (name !== '^') return undefined;
    const base = printLatex(left!);
    const isBare = rankOf(left!) === ATOM && (numberIn(left!) === undefined || !base.includes('^'));
    return `${isBare ? base : LATEX.bracket(base)}^{${printLatex(right!)}}`;
  },
};

/** Ordinary infix with only the brackets that keep the tree, and those around a sign after an operator. */
export function printInfix(tree: Tree): string {
  return INFIX.print(tree);
}

export function printLatex(tree: Tree): string {
  return print(tree, LATEX);
}

function print(tree: Tree, style: Style): string {
  const { primitive, args } = tree;
  if (args.length === 0) return style.leaf(tree);
  if (args.length === 1) return style.call(primitive.name, style.print(args[0]!));
  const stacked = style.stack?.(tree);
  if (stacked) return stacked;
  const rank = rankOf(tree);
  const right = operand(args[1]!, rankOf(args[1]!) <= rank || startsWithSign(args[1]!), style);
  if (rank === SIGN) return `-${right}`;
  const left = operand(args[0]!, rankOf(args[0]!) < (rank === POWER ? ATOM : rank), style);
  return style.join(primitive.name, left, right);
}

function operand(tree: Tree, isBracketed: boolean, style: Style): string {
  return isBracketed ? style.bracket(style.print(tree)) : style.print(tree);
}

function startsWithSign(tree: Tree): boolean {
  const rank = rankOf(tree);
  return rank === SIGN || (rank === PRODUCT && startsWithSign(tree.args[0]!));
}

function rankOf(tree: Tree): number {
  const { primitive, args } = tree;
  if (args.length < 2) return (numberIn(tree) ?? 0) < 0 ? SIGN : ATOM;
  if (primitive.name === '*') return numberIn(args[0]!) === -1 && numberIn(args[1]!) === undefined ? SIGN : PRODUCT;
  if (primitive.name === '/') return PRODUCT;
  return primitive.name === '^' ? POWER : SUM;
}
