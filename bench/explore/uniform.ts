// The control: a stand-in that makes every choice left to the model uniformly at random.
import { Random } from '../../src/common/random.ts';
import type { Prompt } from '../../src/index.ts';

const SYMBOL = /"(?:\\.|[^"])*"|\[[^\]]*\]|\{\d+(?:,\d+)?\}|[\w-]+|[()|?]/g;

/** Draws a text from the subset of GBNF that the operator's grammars for typed languages use. */
function drawn(grammar: string, random: Random): string {
  const rules = new Map(grammar.split('\n').map((line) => line.split(' ::= ')));
  function choice(symbols: string[]): () => string {
    const ways: (() => string)[][] = [[]];
    for (let symbol = symbols.shift(); symbol && symbol !== ')'; symbol = symbols.shift()) {
      const way = ways.at(-1);
      if (symbol === '|') ways.push([]);
      else if (symbol === '(') way.push(choice(symbols));
      else if (symbol === '?' || symbol[0] === '{') {
        const [least, most = least] = symbol === '?' ? [0, 1] : symbol.match(/\d+/g).map(Number);
        const item = way.pop();
        way.push(() => Array.from({ length: least + random.below(most - least + 1) }, item).join(''));
      } else if (symbol[0] === '"') way.push(() => JSON.parse(symbol));
      else way.push(symbol === '[0-9]' ? () => `${random.below(10)}` : () => rule(symbol));
    }
    return () =>
      random
        .pick(ways)
        .map((item) => item())
        .join('');
  }
  const rule = (name: string): string => choice(rules.get(name).match(SYMBOL))();
  return rule('root');
}

/** The last code in the prompt, with one number or variable replaced by another of them or by a random number. */
function varied(text: string, random: Random): string {
  const code = [...text.matchAll(/```\w+\n([^`]*)```/g)].at(-1)[1];
  const block = /.*EVOLVE-BLOCK-START[\s\S]*EVOLVE-BLOCK-END/.exec(code)?.[0] ?? code;
  const operands = [...block.matchAll(/(?<=[-+*/%=(,].*)(?<![\w.])(?:[\d.]+|[a-z]+)(?![\w(.])/g)];
  if (operands.length === 0) return code;
  const { 0: old, index } = random.pick(operands);
  const fresh = random.pick([random.pick(operands)[0], random.below(10), random.below(100) / 100]);
  return `\`\`\`\n${block.slice(0, index)}${fresh}${block.slice(index + old.length)}\n\`\`\``;
}

export async function uniform({ text, grammar, seed }: Prompt): Promise<string> {
  const random = new Random(seed);
  if (!text.includes('```')) return drawn(grammar, random);
  const count = Number(/Write (\d+) different/.exec(text)?.[1] ?? 1);
  return Array.from({ length: count }, () => varied(text, random)).join('\n');
}
