import { InputError } from '../../common/errors.ts';
import { MAX_REPLY_LENGTH } from '../../common/limits.ts';
import { callGrammar } from './call-grammar.ts';
import { NAME, parseCalls } from './call-syntax.ts';
import { FixedTree, labelOf, type Notation, type PrimitiveSet, printCall, type Span } from './tree.ts';
import { primitiveNamed, signatureOf, typeCheck } from './type-check.ts';

const WHOLE_NAME = new RegExp(`^${NAME.source}$`, 'u');

const print: Notation['print'] = FixedTree.printer((tree) => printCall(labelOf(tree), tree.args, print));

/** Programs written as nested calls, `IF(IS_WALL(LEFT),TURN_RIGHT,NO_OP)`. */
export function callNotation(set: PrimitiveSet): Notation {
  const unwritable = [...set.byName.keys()].find((name) => !WHOLE_NAME.test(name));
  if (unwritable !== undefined) {
    throw new InputError(`"${unwritable}" cannot name a primitive: use letters, digits and _, starting with a letter.`);
  }
  return {
    description: describe(set),
    read(text) {
      const syntax = parseCalls(text);
      return syntax.ok ? typeCheck(syntax.value, set) : syntax;
    },
    print,
    labels: (printed) => printed.match(/[^(),]+/g)!,
    spans: (text) => spansIn(text, set),
    grammar: (maxDepth) => callGrammar(set, maxDepth),
  };
}

function describe({ root, byType }: PrimitiveSet): string {
  const lines = [...byType].flatMap(([type, primitives]) => [
    `${type} is one of:`,
    ...primitives.map((primitive) => `- ${signatureOf(primitive)}${primitive.about ? `: ${primitive.about}` : ''}`),
  ]);
  return [`A program is one ${root}, written as nested calls with commas between the arguments.`, ...lines].join('\n');
}

function spansIn(reply: string, set: PrimitiveSet): Span[] {
  const text = reply.slice(0, MAX_REPLY_LENGTH);
  const spans: Span[] = [];
  const names = new RegExp(`(${NAME.source})( *\\()?`, 'gu');
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const [whole, name = '', bracket] = match;
    // In prose, a name followed by " (" is usually a remark, and "if" or "not" is usually English.
    const primitive = bracket === '(' ? primitiveNamed(name, set) : set.byName.get(name);
    const isCall = bracket === '(' || (bracket !== undefined && (primitive?.args.length ?? 0) > 0);
    if (isCall) {
      names.lastIndex = endOfCall(text, match.index + whole.length);
      spans.push({ start: match.index, end: names.lastIndex });
    } else if (primitive?.type === set.root && primitive.args.length === 0) {
      spans.push({ start: match.index, end: match.index + name.length });
    }
  }
  return spans;
}

/** Runs on over stray `)` and `,name…)` after the call, so that a broken program is not cut down to a valid one. */
function endOfCall(text: string, from: number): number {
  const brackets = /[()]/g;
  // It stops at the first prose: a line's or sentence's end, or two words in a row.
  const overrun = /(?:[ \t]*\))*(?:,(?:(?!\p{L} +\p{L})[^\n`.]|\.(?=\d))*\))?/uy;
  brackets.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const bracket = brackets.exec(text);
    if (!bracket) return text.length;
    depth += bracket[0] === '(' ? 1 : -1;
  }
  overrun.lastIndex = brackets.lastIndex;
  return brackets.lastIndex + overrun.exec(text)![0].length;
}
