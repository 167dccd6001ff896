import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sourceOf } from '../../../src/language/source/load-source.ts';
import { applyReply, checkMarkers, editableText, editInstructions } from '../../../src/operator/edit/apply-reply.ts';

const HEAD = 'import math\n\n# EVOLVE-BLOCK-START\n';
const BLOCK = `def step(x):
    return x + 1

def solve(n):
    total = 0
    for i in range(n):
        total += step(i)
    return total
`;
const TAIL = '# EVOLVE-BLOCK-END\n\ndef run():\n    best = solve(10)\n    return math.sqrt(best)\n';
const PARENT = HEAD + BLOCK + TAIL;
const change = (text) => text.replace('total += step(i)', 'total -= step(i)');
const CHILD = change(PARENT);

const edit = (search, replace) => `<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`;
const fence = (code, tag = 'python') => `\`\`\`${tag}\n${code}\`\`\`\n`;
const unmarked = (text) => text.replace(/.*EVOLVE.*\n/g, '');
const EDIT = edit('        total += step(i)', '        total -= step(i)');

async function editorOf(files) {
  const { language, start } = await sourceOf(files);
  return Object.assign((reply) => applyReply(language, start, reply), { language, start });
}
const apply = await editorOf({ 'main.py': PARENT });
const child = (text) => ({ ok: true, value: expect.objectContaining({ text }) });
const failure = (kind, reason) => ({ ok: false, kind, reason: expect.stringContaining(reason) });

describe('a reply lands', () => {
  test.each(
    Object.entries({
      'an edit in prose and a fence': `Here:\n${fence(EDIT)}It is better.`,
      'CRLF and stray spaces': EDIT.replaceAll('\n', '  \r\n'),
      'other marker lengths': EDIT.replace('<<<<<<< ', '<<<<')
        .replace('=======', '=====')
        .replace('>>>>>>>', '>>>>>>>>>'),
      'no indentation': edit('for i in range(n):\n    total += step(i)', 'for i in range(n):\n    total -= step(i)'),
      'narrow indentation': edit('for i in range(n):\n  total += step(i)', 'for i in range(n):\n  total -= step(i)'),
      tabs: edit('\t\ttotal += step(i)', '\t\ttotal -= step(i)'),
      'only the first line unindented': edit(
        'total += step(i)\n    return total',
        'total -= step(i)\n    return total',
      ),
      'other spacing': edit('        total+=step( i )', '        total -= step(i)'),
      'part of a line': edit('+= step', '-= step'),
      'an indented list item': `1. Do:\n${fence(EDIT).replace(/^/gm, '   ')}`,
      'a draft in the reasoning': `<think>${edit('total = 0', 'total = 1')}</think>${EDIT}`,
      'tags around an edit': `<NAME>a</NAME>\n<DESCRIPTION>b</DESCRIPTION>\n<DIFF>\n${EDIT}</DIFF>`,
      'the same edit twice': `${EDIT}So:\n${EDIT}`,
      'a fence for the closing marker': fence(EDIT.replace('>>>>>>> REPLACE\n', '')),
      'a second divider': EDIT.replace('>>>>>>>', '=======\n>>>>>>>'),
      'fixed lines as context': edit(PARENT, CHILD),
      'edits that build on each other': edit('+= step', '*= step') + edit('*= step', '-= step'),
      'the whole file': fence(CHILD),
      'the file without markers': fence(unmarked(CHILD)),
      'the block with markers': fence(`# EVOLVE-BLOCK-START\n${change(BLOCK)}# EVOLVE-BLOCK-END\n`),
      'the block alone': fence(change(BLOCK), ''),
      'one marker': fence(change(HEAD + BLOCK)),
      'fixed code elided': fence(`${change(HEAD + BLOCK)}# EVOLVE-BLOCK-END\n# ... rest unchanged\n`),
      'fixed code restyled': fence(CHILD.replace('best = solve(10)', '"""Runs."""\n    best=solve(10)  # ten')),
      'the parent first': `Old:\n${fence(PARENT)}New:\n${fence(change(BLOCK))}`,
      'the parent last': `New:\n${fence(CHILD)}Old:\n${fence(PARENT)}`,
      'a draft first': fence(BLOCK.replace('0', '5')) + fence(CHILD),
      'usage and commands':
        fence('pip install x\n', 'bash') + fence(CHILD) + fence('print(solve(3))\n') + fence('6\n', ''),
      'tags around a fence': `<NAME>a</NAME>\n<CODE>\n${fence(CHILD)}</CODE>`,
      'tags alone': `<DESCRIPTION>\nf(x) = 1\n</DESCRIPTION>\n<CODE>\n${CHILD}</CODE>`,
      'no fence': `Sure! Here's the code:\n\n${CHILD}\nThis subtracts each step (as asked).`,
      'a whole file in an open fence': `\`\`\`python\n${CHILD}`,
    }),
  )('%s', (_, reply) => {
    expect(apply(reply)).toEqual(child(CHILD));
  });

  test('as a self-loop when the rewrite is the parent', () => {
    expect(apply(fence(PARENT) + fence('print(run())\n'))).toEqual(child(PARENT));
  });

  test('with a comment that only speaks of the rest', () => {
    const text = CHILD.replace('def solve', '# The rest of the code remains the same\ndef solve');
    expect(apply(fence(text))).toEqual(child(text));
  });

  test("in the parent's line ends", async () => {
    const windows = await editorOf({ 'main.py': PARENT.replaceAll('\n', '\r\n') });
    for (const reply of [EDIT, fence(CHILD)]) expect(windows(reply)).toEqual(child(CHILD.replaceAll('\n', '\r\n')));
  });

  test('anywhere in a file without markers, which gains none', async () => {
    const free = await editorOf({ 'main.py': unmarked(PARENT) });
    expect(free(edit('import math', 'import cmath'))).toEqual(child(unmarked(PARENT).replace('math', 'cmath')));
    expect(free(fence(CHILD))).toEqual(child(unmarked(CHILD)));
    expect(free(fence(change(BLOCK)))).toEqual(failure('patch', 'no longer defines run'));
  });

  test.each([
    ['a.py', 'def f(x):\n    # EVOLVE-BLOCK-START\n    y = 1\n    # EVOLVE-BLOCK-END\n    return y\n', 'y = 2\n'],
    [
      'a.c',
      'int f(int y) {\n// EVOLVE-BLOCK-START\nif (y) {\ny = 1;\n}\n// EVOLVE-BLOCK-END\n}\n',
      'if (y) {\ny = 2;\n}\n',
    ],
    ['a.cu', '__global__ void f() {\n// EVOLVE-BLOCK-START\ny = 1;\n// EVOLVE-BLOCK-END\n}\n', 'y = 2;\n'],
  ])('in a block inside a function of %s', async (path, text, block) => {
    const inner = await editorOf({ [path]: text });
    const expected = text.replace('1', '2');
    for (const code of [block, expected, unmarked(expected)]) expect(inner(fence(code, ''))).toEqual(child(expected));
  });

  test('in several blocks, if it marks them', async () => {
    const block = (code) => `# EVOLVE-BLOCK-START\n${code}\n# EVOLVE-BLOCK-END\n`;
    const two = await editorOf({ 'a.py': `${block('a = 1')}b = 2\n${block('c = 3')}` });
    expect(two(fence(block('a = 4')) + fence(block('c = 5')))).toEqual(
      child(`${block('a = 4')}b = 2\n${block('c = 5')}`),
    );
    expect(two(fence('a = 4\n'))).toEqual(failure('patch', 'all 2'));
  });
});

test.each([
  ['no match', edit('    for j in range(n):\n        total += step(j)', 'pass'), 'patch', '    for i in range(n):\n'],
  ['several matches', edit('total', 'sum'), 'patch', 'line 8, line 10, line 11'],
  ['part of a word', edit('otal = 0', 'otal = 1'), 'patch', 'not found'],
  ['another nesting', edit('total += step(i)\nreturn total\n# EVOLVE-BLOCK-END', 'x'), 'patch', 'not found'],
  ['an edit outside', edit('import math', 'import os'), 'patch', 'outside the markers'],
  ['a removed marker', edit('# EVOLVE-BLOCK-END', ''), 'patch', 'marker'],
  ['added markers', edit('    total = 0', '# EVOLVE-BLOCK-END\n# EVOLVE-BLOCK-START'), 'patch', 'marker'],
  ['one bad edit of two', EDIT + edit('nothing', 'x'), 'patch', 'Edit 2'],
  ['an empty search', edit('', 'x = 1'), 'patch', 'empty'],
  ['no divider', EDIT.replace('=======\n', ''), 'patch', '======='],
  ['no opening', EDIT + EDIT.replace('<<<<<<< SEARCH\n', ''), 'patch', 'has no'],
  ['a cut edit', EDIT + EDIT.slice(0, -20), 'truncated', 'Edit 2'],
  ['an elided edit', edit(BLOCK, 'def solve(n):\n    # ... existing code ...\n    return 1'), 'patch', 'left out'],
  ['a rewrite outside', fence(CHILD.replace('10', '11')), 'patch', 'solve(11)'],
  ['an import outside', fence(`import os\n${CHILD}`), 'patch', 'import os'],
  ['a line removed outside', fence(CHILD.replace('    best = solve(10)\n', '')), 'patch', 'outside'],
  ['an unmarked rewrite outside', fence(unmarked(CHILD).replace('10', '11')), 'patch', 'outside'],
  ['an elided rewrite', fence('def step(x):\n    return x\n\n# ... rest unchanged\n'), 'patch', 'left out'],
  ['an elided body', fence(BLOCK.replace('return x + 1', '# same as before\n    pass')), 'patch', 'left out'],
  ['one function of two', fence('def step(x):\n    return x\n'), 'patch', 'no longer defines solve'],
  ['the parent and a broken child', fence(PARENT) + fence(CHILD.replace('(n):', '(n:')), 'syntax', 'line'],
  ['the parent and a cut child', `${fence(PARENT)}\`\`\`python\ndef step(x):\n    return 2`, 'truncated', 'cut off'],
  ['the parent and a unified diff', fence(PARENT) + fence('-a\n+b\n', 'diff'), 'patch', 'unified'],
  ['prose', 'I cannot improve this.', 'no-program', 'no code'],
  ['only reasoning', `<think>${EDIT}`, 'empty', 'no answer'],
])('%s fails openly', (_, reply, kind, reason) => {
  expect(apply(reply)).toEqual(failure(kind, reason));
});

describe('a project', async () => {
  const files = {
    'main.py': 'from lib.util import size\nLIMIT = 1\n',
    'lib/util.py': 'LIMIT = 1\ndef size():\n    return 2\n',
  };
  const project = await editorOf(files);
  const util = files['lib/util.py'].replace('1', '3');

  test.each([
    `lib/util.py\n${edit('LIMIT = 1', 'LIMIT = 3')}`,
    `In \`util.py\`:\n${fence(edit('LIMIT = 1', 'LIMIT = 3'))}`,
    edit('LIMIT = 1\ndef size():', 'LIMIT = 3\ndef size():'),
    `**lib/util.py**\n${fence(util)}`,
    fence(util, 'python lib/util.py'),
    fence(util),
    fence(project.start.text.replace('1\ndef', '3\ndef')),
  ])('takes %j', (reply) => {
    expect(project.language.filesOf(project(reply).value)).toEqual({ ...files, 'lib/util.py': util });
  });

  test('refuses what fits no file or several', () => {
    expect(project(edit('LIMIT = 1', 'LIMIT = 3'))).toEqual(failure('patch', 'line 1 of lib/util.py'));
    expect(project(`new.py\n${fence(util)}`)).toEqual(failure('patch', 'main.py, lib/util.py'));
  });
});

test('markers that do not pair up are bad input', async () => {
  for (const text of [HEAD + BLOCK, BLOCK + TAIL, HEAD + PARENT]) {
    const { language, start } = await sourceOf({ 'a.py': text });
    expect(() => checkMarkers(language, start)).toThrow(/a\.py: The EVOLVE-BLOCK-\w+ in line \d+ has no/);
  }
  const { language, start } = await sourceOf({ 'a.py': `# Edit after EVOLVE-BLOCK-START.\n${PARENT}` });
  expect(() => checkMarkers(language, start)).not.toThrow();
});

test('prompts show the block and name the markers only where there are some', async () => {
  const free = await editorOf({ 'a.py': BLOCK });
  expect(editableText(apply.language, apply.start)).toBe(BLOCK.trimEnd());
  expect(editInstructions(apply.language, apply.start, 'diff')).toMatch(/<<<<<<< SEARCH.*EVOLVE-BLOCK-START/s);
  expect(editInstructions(free.language, free.start, 'rewrite')).toBe(
    'Answer with the new code in one code fence tagged python. Write out every line, changed or not.',
  );
});

test('no reply throws or changes fixed text', () => {
  const lines = fc.constantFrom(...`${PARENT}${EDIT}\`\`\`\n\`\`\`python\nx = 1\n</think>`.split('\n'));
  const text = fc.array(fc.oneof({ weight: 9, arbitrary: lines }, fc.string())).map((some) => some.join('\n'));
  const replies = fc.oneof(
    text,
    text.map((code) => fence(`${BLOCK}${code}\n`)),
    fc.tuple(lines, text).map(([a, b]) => edit(a, b)),
  );
  fc.assert(
    fc.property(replies, (reply) => {
      const result = apply(reply);
      if (!result.ok) return result.reason.length > 0;
      const { text: made } = result.value;
      return made.startsWith(HEAD) && made.endsWith(TAIL) && made.match(/EVOLVE/g).length === 2;
    }),
    { numRuns: 1000 },
  );
});

test('an edit of any run of lines lands the same at any indentation and line end', async () => {
  const lines = Array.from(
    { length: 12 },
    (_, index) => `${' '.repeat(4 + 4 * (index % 2))}${index % 2 ? 'v' : 'if v'}${index}${index % 2 ? ' = 0' : ':'}`,
  );
  const text = `def f():\n${lines.join('\n')}\n`;
  const nested = await editorOf({ 'a.py': text });
  fc.assert(
    fc.property(
      fc.nat(11),
      fc.nat(5),
      fc.constantFrom('', '  ', '\t', '        '),
      fc.constantFrom('\n', ' \r\n'),
      (from, more, margin, end) => {
        const old = lines.slice(from, from + more + 1).join('\n');
        const sent = old.replace(/^ {4}/gm, margin);
        const reply = edit(sent, sent.replaceAll('v', 'w')).replaceAll('\n', end);
        expect(nested(reply).value?.text.replace(/ +$/gm, '')).toBe(text.replace(old, old.replaceAll('v', 'w')));
      },
    ),
  );
});

test('a rewrite that could not run for want of a helper, a module or a constant goes back', async () => {
  const boosted = BLOCK.replace('return total', 'return boost(total)');
  const helper = 'def boost(x):\n    return 2 * x\n';
  expect(apply(`${fence(helper)}Then:\n${fence(boosted)}`)).toEqual(failure('patch', 'boost stands in'));
  expect(apply(`${fence(helper)}In full:\n${fence(helper + boosted)}`).ok).toBe(true);

  const body = 'def solve(n):\n    return np.ones(n, dtype=int) * SCALE\n';
  const bare = await editorOf({ 'main.py': `import numpy as np\nimport time\nSCALE = 2\n${body}` });
  expect(bare(fence(`SCALE = 3\n${body}`))).toEqual(failure('patch', 'no longer defines np'));
  expect(bare(fence(`import numpy as np\n${body}`))).toEqual(failure('patch', 'no longer defines SCALE'));
  for (const sound of [
    `import os, numpy as np\nSHIFT, SCALE = 1, 3\n${body}`,
    'def solve(n, SCALE=3):\n    """Takes no time."""\n    return n * SCALE  # not np\n',
    'def solve(\n    time,\n    np: int,\n):\n    return [time + np * SCALE for SCALE in (1, 2)]\n',
  ])
    expect(bare(fence(sound)).ok, sound).toBe(true);
});

// At these lengths, quadratic work would outlast the runner's patience.
test('long replies take linear time', async () => {
  const marks = apply(fence(BLOCK.replace('total = 0', `total = 0${' #'.repeat(400_000)}'`)));
  expect(marks.ok).toBe(true);
  const marker = edit('# EVOLVE-BLOCK-END', `# evolve-block-end ${'a'.repeat(800_000)}`);
  expect(apply(marker)).toEqual(child(PARENT));
  const head = Array.from({ length: 30_000 }, (_, index) => `v${index}\n`).join('');
  const long = await editorOf({ 'main.txt': head + PARENT });
  expect(long(fence(head.replaceAll('\n', '\n# note\n') + CHILD))).toEqual(child(head + CHILD));
});
