import { isUnary, operatorsOf, variablesOf } from '../../language/arithmetic/vocabulary.ts';
import { callGrammar } from '../../language/typed/call-grammar.ts';
import { parseCalls } from '../../language/typed/call-syntax.ts';
import type { Primitive, Tree, TypedLanguage } from '../../language/typed/tree.ts';
import { typeCheck } from '../../language/typed/type-check.ts';
import { findProgram } from '../find-program.ts';
import { fencedBlocks } from '../reply-text.ts';
import type { Need } from './gap.ts';

/** How the parts of programs are asked for and read, in one notation. */
export interface PartNotation {
  /** Whether a part's text begins with its top primitive, so that a grammar can narrow the choice of that. */
  readonly beginsWithHead: boolean;
  /** What a prompt calls a part of this type. */
  nameOf(type: string): string;
  /** GBNF for a reply of as many parts as are needed, a line each. */
  grammar(heads: readonly Primitive[], maxDepth: number, need: Need): string;
  /** The valid trees in a reply, in order. */
  read(reply: string): Tree[];
  /** A reply that was cut off, without an end that could pass for a whole part. */
  beforeCut(reply: string): string;
}

/** A type that no language has, for the primitives that may stand on top. */
const HEADS = '';
const MAX_REPLY = 4000;
const LIST_MARK = /^\s*(?:[-*•]|\d+[.):])\s+/gm;
const WORD = /[\p{L}_][\p{L}\p{N}_]*|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/gu;

export function partNotation(language: TypedLanguage, isFitted = false): PartNotation {
  const parts = language.spec.family === 'arithmetic' ? formulaParts(language, isFitted) : callParts(language);
  return {
    ...parts,
    read(reply) {
      const blocks = fencedBlocks(reply).map(({ code }) => code);
      return parts.read((blocks.join('\n') || reply).slice(0, MAX_REPLY).replace(LIST_MARK, ''));
    },
  };
}

/**
 * Deals the ways to begin out to the lines of a reply, since a small model otherwise writes one answer again and again.
 * `rulesFor` gives GBNF whose first rule, `program`, matches a part with one of those beginnings.
 */
function dealtGrammar<T>(beginnings: readonly T[], { count, random }: Need, rulesFor: (some: T[]) => string): string {
  const shuffled = random.sample(beginnings, beginnings.length);
  const hands = Math.min(count, beginnings.length);
  const names = Array.from({ length: count }, (_, line) => `part${line % hands}`);
  const rules = names.flatMap((name, line) =>
    rulesFor(shuffled.filter((_, at) => at % hands === line % hands))
      .replace('program', name)
      .split('\n'),
  );
  return [`root ::= " " ${names.join(' "\\n" ')}`, ...new Set(rules)].join('\n');
}

function callParts({ primitives: set }: TypedLanguage): PartNotation {
  const numberType = [...set.byName.values()].find(({ range }) => range)?.type;
  const leastDepth = new Map(set.leastDepth).set(HEADS, 0);
  return {
    beginsWithHead: true,
    nameOf: (type) => type,
    // A call that is cut off has a bracket open.
    beforeCut: (reply) => reply,
    grammar: (heads, maxDepth, need) =>
      dealtGrammar(heads, need, (some) =>
        callGrammar({ ...set, root: HEADS, byType: new Map(set.byType).set(HEADS, some), leastDepth }, maxDepth),
      ),
    /** A broken call still yields the sound ones within it. */
    read(text) {
      const trees: Tree[] = [];
      const words = new RegExp(WORD);
      for (let word = words.exec(text); word; word = words.exec(text)) {
        const type = /^[-\d]/.test(word[0]) ? numberType : set.byName.get(word[0])?.type;
        if (type === undefined) continue;
        const end = endOfArguments(text, words.lastIndex);
        const syntax = parseCalls(text.slice(word.index, end));
        const tree = syntax.ok ? typeCheck(syntax.value, set, type) : syntax;
        if (!tree.ok) continue;
        trees.push(tree.value);
        words.lastIndex = end;
      }
      return trees;
    },
  };
}

function endOfArguments(text: string, from: number): number {
  if (text[from] !== '(') return from;
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    depth += Number(text[at] === '(') - Number(text[at] === ')');
    if (depth === 0) return at + 1;
  }
  return text.length;
}

function formulaParts(language: TypedLanguage, isFitted: boolean): PartNotation {
  const quoted = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(' | ');
  const operators = operatorsOf(language.primitives);
  const calls = operators.filter(isUnary).map((name) => `${name}(`);
  const variables = variablesOf(language.primitives);
  const factor = (first: string): string =>
    `${first} "^2"? | (${quoted(['(', ...calls])}) ${first} (operator (variable | number))? ")"`;
  // A short run that begins with no number, as a small model otherwise copies numbers from the data.
  const rulesFor = (firsts: string[]): string =>
    [
      `program ::= (${factor(`(${quoted(firsts)})`)}) (operator ${isFitted ? 'factor' : '(factor | number)'}){0,2}`,
      `factor ::= ${factor('variable')}`,
      `operator ::= " "? (${quoted(operators.filter((name) => !isUnary(name)))}) " "?`,
      `variable ::= ${quoted(variables)}`,
      'number ::= [0-9] ("." [0-9])?',
    ].join('\n');
  return {
    beginsWithHead: false,
    nameOf: () => 'formula',
    beforeCut: (reply) => reply.slice(0, reply.lastIndexOf('\n') + 1),
    grammar: (_heads, _depth, need) => dealtGrammar(variables, need, rulesFor),
    read: (text) =>
      text.split('\n').flatMap((line) => {
        const formula = findProgram(language, line.replace(/^\s*\?+\s*[=:]/, ''));
        return formula.ok ? language.treeOf(formula.value) : [];
      }),
  };
}
