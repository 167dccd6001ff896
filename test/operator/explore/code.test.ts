import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/common/random.ts';
import { loadLanguage } from '../../../src/language/load.ts';
import { applyReply } from '../../../src/operator/edit/apply-reply.ts';
import { codeGaps } from '../../../src/operator/explore/code-gaps.ts';
import { siteFinder } from '../../../src/operator/explore/code-sites.ts';
import { linesGrammar } from '../../../src/operator/explore/lines-grammar.ts';
import { builtInTemplate } from '../../../src/operator/templates.ts';
import { evolveWith, fence, program } from '../../run/islands/support.ts';

const python = await loadLanguage('python');
const marked = (...lines) => [
  'def f(a):',
  '    b = 1',
  '    # EVOLVE-BLOCK-START',
  ...lines,
  '    # EVOLVE-BLOCK-END',
  '    return b',
  '',
];

async function gapIn(text, isSmallModel) {
  const parent = { program: python.parse(text).value };
  const asking = { template: builtInTemplate('explore-code'), instruction: 'Improve it.', isSmallModel };
  const open = await codeGaps(python, {
    ...asking,
    views: () => [{}],
    freeEdit: () => ({ wordings: ['free'], read: (reply) => applyReply(python, parent.program, reply) }),
  });
  const random = Object.assign(new Random(1), { chance: () => false });
  return open({ request: { kind: 'mutate', parents: [parent] }, random, count: 2, isNew: () => true });
}

describe('sites', () => {
  test('are the statements within the block, with the operands of their values', async () => {
    const { value } = python.parse(
      marked('    import math', '    if a:', '        b = math.sin(a) + 2', '    pass').join('\n'),
    );
    const sites = (await siteFinder(python))(value);
    expect(sites.map(({ first, end, operands }) => [first, end, operands.map(({ text }) => text)])).toEqual([
      [4, 6, []],
      [5, 6, ['math', 'a', '2']],
    ]);
  });

  test.each([
    ['rust', 'fn f(a: i32) -> i32 {\n    let b = a + 1;\n    b\n}\n'],
    ['c', 'int f(int a) {\n  int b = a + 1;\n  return b;\n}\n'],
    ['go', 'package p\nfunc f(a int) int {\n\tb := a + 1\n\treturn b\n}\n'],
  ])('are found in %s', async (name, text) => {
    const language = await loadLanguage(name);
    const sites = (await siteFinder(language))(language.parse(text).value);
    expect(sites.map(({ operands }) => operands.map(({ text }) => text).join())).toContain('a,1');
  });
});

describe('a gap', () => {
  test.each(['\n', '\r\n'])('takes each fence as a child, at the indentation of the site (%j)', async (end) => {
    const gap = await gapIn(marked('    b = a + 2').join(end), false);
    const offers = [
      ...gap.offers(`${fence('if a:\n    b = 3\n')}\nor\n${fence('        b = 4\n')}\n${fence('b = (\n')}`),
    ];
    expect(offers.map((offer) => offer.value?.program.text ?? offer.kind)).toEqual([
      marked('    if a:', '        b = 3').join(end),
      marked('    b = 4').join(end),
      'syntax',
    ]);
  });

  test('reads a whole program as one', async () => {
    const child = marked('    b = 5').join('\n');
    const [offer] = (await gapIn(marked('    b = a + 2').join('\n'), false)).offers(fence(child, 'python'));
    expect(offer.value).toMatchObject({ move: 'edit', program: { text: child } });
  });

  test('is the whole program where there is no site', async () => {
    expect((await gapIn(marked('    pass').join('\n'), true)).wordings).toEqual(['free']);
  });

  test('makes a small model leave the line at an operand', () => {
    expect(linesGrammar([{ kept: 's["k"] = ', banned: '0.5' }])).toMatchInlineSnapshot(`
      "root ::= "s[\\"k\\"] = " ("" [^0 \\n\\x60#] | "0" [^.\\n\\x60#] | "0." [^5\\n\\x60#]) rest "\\n"
      rest ::= [^\\n\\x60#]{0,60}"
    `);
  });
});

test('a search evaluates no revisit, and takes new constants in a known shape', async () => {
  const replies = [program('0 /* again */'), program(1)];
  const options = { operator: 'explore', brood: 1, iterations: 1, crossover: 0 };
  const { summary } = await evolveWith(() => fence(replies.shift()), options);
  expect(summary).toMatchObject({ calls: 2, steps: 1, uniqueSkeletons: 1, best: { score: 1 } });
});
