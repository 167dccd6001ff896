import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fencedBlocks, withoutReasoning } from '../../src/operator/reply-text.ts';

test.each([
  ['<think>a</think>\nb', 'b'],
  ['Sure. <Thinking>a</Thinking>b<reasoning>c</reasoning>', 'Sure. b'],
  ["it's a\n```\nx\n```\n</think>\n\n  b", '  b'],
  ['a\n```py\nx\n</think>\n```py\nb\n```', '```py\nb\n```'],
  ['b\n<think>cut off', 'b'],
  ['<think>```py\nnever closed</think>b', 'b'],
  ['<think>strip "</think>" here</think>b', 'b'],
])('drops the reasoning of %j', (reply, answer) => {
  expect(withoutReasoning(reply)).toBe(answer);
});

test.each([
  '```\n<think>\na\n</think>\n```',
  's = "</think>"',
  "t = 'a <think>'",
  'Use `<think>`.',
  'List<Reasoning> a;',
])('keeps the tag in %j', (reply) => {
  expect(withoutReasoning(reply)).toBe(reply);
});

test.each([
  ['```Python\r\na\r\nb\r\n```\r\n', 'python', 'a\nb', true],
  ['~~~\na\n~~~~', '', 'a', true],
  ['````md\n```\na\n```\n````', 'md', '```\na\n```', true],
  ['1. Do:\n   ```c++\n   a\n     b\n   ```', 'c++', 'a\n  b', true],
  ['Try ```x + y``` now', '', 'x + y', true],
  ['```python f(x)```', 'python', 'f(x)', true],
  ['Here: ```py\na\nb```', 'py', 'a\nb', true],
  ['```f(x,\ny)\n``` Done.', '', 'f(x,\ny)', true],
  ['```python title="a.py"\na', 'python', 'a', false],
  ['```rust\n/// ```\nfn f() {}\n    ```\n```', 'rust', '/// ```\nfn f() {}\n    ```', true],
])('reads the block in %j', (text, tag, code, closed) => {
  expect(fencedBlocks(text)).toEqual([{ tag, code, closed }]);
});

test('any blocks between prose come back as they were written', () => {
  const code = fc.array(fc.stringMatching(/^[ -_a-}]*$/), { minLength: 1 }).map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(fc.array(code), fc.constantFrom('```', '~~~', '`````'), (codes, fence) => {
      const reply = codes.map((text) => `Next:\n${fence}go\n${text}\n${fence}\n`).join('');
      expect(fencedBlocks(withoutReasoning(`<think>${fence}</think>${reply}`)).map((block) => block.code)).toEqual(
        codes,
      );
    }),
  );
});

test.each([
  ['[THINK]TURN_LEFT[/THINK]NO_OP', 'NO_OP'],
  ['<thought>TURN_LEFT</thought>NO_OP', 'NO_OP'],
  ['<seed:think>TURN_LEFT</seed:think>NO_OP', 'NO_OP'],
  ['x = costs[think] + costs[THINKING]', 'x = costs[think] + costs[THINKING]'],
])('the answer in %j is %j', (reply, answer) => expect(withoutReasoning(reply)).toBe(answer));

// Quadratic work would outlast the runner's patience.
test('a megabyte of fences that reasoning leaves open', () => {
  expect(withoutReasoning(`${'```python\n</think>'.repeat(60_000)}\nb`)).toBe('b');
});
