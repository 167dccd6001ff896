import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/common/random.ts';
import { loadLanguage } from '../../../src/language/load.ts';
import { applyReply } from '../../../src/operator/edit/apply-reply.ts';
import { markerIn } from '../../../src/operator/edit/markers.ts';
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

async function gapIn(text, isSmallModel, without) {
  const parent = { program: python.parse(text).value };
  const asking = { template: builtInTemplate('explore-code'), instruction: 'Improve it.', isSmallModel, without };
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
    expect(offers.slice(0, 3).map((offer) => offer.value?.program.text ?? offer.kind)).toEqual([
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

describe('the lines of a reply', () => {
  const parent = ['    c = a * 2', '    b += 0.5 * a', '    b -= 0.1 * c'];
  const gapWithout = (rules) => gapIn(marked(...parent).join('\n'), false, rules);
  const childrenOf = (offers) =>
    [...offers].flatMap(({ value }) =>
      value ? `${value.move}: ${value.program.text.split('\n').slice(3, -3).join(';').replace(/ {4}/g, '')}` : [],
    );

  test('stand alone where they look most at home, and then at other sites, though the whole is broken', async () => {
    const reply = fence(marked('    c = (', '    b -= 0.3 * max(c, 1)', '    b += helper * a', '    d = 1').join('\n'));
    expect(childrenOf((await gapWithout()).offers(reply))).toEqual([
      'line: c = a * 2;b += 0.5 * a;b -= 0.3 * max(c, 1)',
      'moved: c = a * 2;b -= 0.3 * max(c, 1);b -= 0.1 * c',
    ]);
    expect(childrenOf((await gapWithout(['moving'])).offers(reply))).toEqual([]);
  });

  test.each([
    'def helper(v):\nc = helper(a)',
    'from math import sqrt\nc = sqrt(a)',
    'from math import (\nsqrt,\n)\nc = sqrt(a)',
    'square = lambda v: v * v\nc = square(a)',
    'const square = (v) => v * v;\nc = square(a)',
    'c = EVOLVE',
    'c = a // 2 + z',
    'c=a,',
  ])('are left out where they need more than the parent has: %j', async (reply) => {
    expect([...(await gapWithout()).offersBeforeCut(`${reply}\n`)]).toEqual([]);
  });

  test("may call what is built in, but not take the parent's field for a variable", async () => {
    const gap = await gapIn(marked('    c = a.total').join('\n'), false);
    const reply = 'total = 3\nc = total * a\nassert abs(a)\nc = abs(a.total)\n';
    expect(childrenOf(gap.offersBeforeCut(reply))).toEqual(['line: c = abs(a.total)']);
  });

  test('are none in a copy of the parent', async () => {
    const offers = (await gapWithout()).offers(fence(marked(...parent).join('\n')));
    expect(childrenOf(offers)).toEqual(['edit: c = a * 2;b += 0.5 * a;b -= 0.1 * c']);
  });

  test('are kept up to a cut, without the line that it broke', async () => {
    const offers = (await gapWithout()).offersBeforeCut('```python\nc = a * 3\nb += 0.');
    expect(childrenOf(offers)).toEqual(['line: c = a * 3;b += 0.5 * a;b -= 0.1 * c']);
  });

  test('never change the text outside the block', async () => {
    const gap = await gapWithout();
    const word = fc.constantFrom(
      'b = 2',
      'c = a',
      'return c',
      ' # EVOLVE-BLOCK-END',
      '\n',
      '\n',
      '\r',
      '```',
      ';',
      '\\',
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 12 }), (words) => {
        for (const { value } of gap.offersBeforeCut(`${words.join('')}\nb = 3\n`)) {
          const lines = value?.program.text.split('\n') ?? marked();
          expect([...lines.slice(0, 3), ...lines.slice(-3)]).toEqual(marked());
          expect(lines.filter(markerIn)).toHaveLength(2);
        }
      }),
      { seed: 1 },
    );
  });
});

test('a search evaluates no revisit, and takes new constants in a known shape', async () => {
  const replies = [program('0 /* again */'), program(1)];
  const options = { operator: 'explore', brood: 1, iterations: 1, crossover: 0 };
  const { summary } = await evolveWith(() => fence(replies.shift()), options);
  expect(summary).toMatchObject({ calls: 2, steps: 1, uniqueSkeletons: 1, best: { score: 1 } });
});
