import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileReader, readWhole } from '../../../src/language/source/file-reader.ts';
import { GRAMMARS } from '../../../src/language/source/grammars.ts';
import { pieceReader } from '../../../src/language/source/pieces.ts';
import { loadParser } from '../../../src/language/source/syntax-tree.ts';

/** Definitions, and text that looks like a place to cut and is none. */
const PARTS = {
  python: [
    '"""A docstring."""',
    'import os',
    '# A comment',
    '# A comment\u2028def hidden(): pass',
    'def f(a):\n    "Doc."\n    return (a)',
    'async def g():\n    await f(1)\n  # Dedented',
    'class A:\n    def m(self): pass',
    '@cache',
    '@wrap(\n    1,\n)',
    'def open_ended():',
    '    indented = 1',
    'text = """\ndef inside(): pass\n"""',
    'product = (a\n@b)',
    'product = a \\\n@b',
    'if a:\n    b',
    'else:\n    c',
    'print(f.__doc__)',
    'inspect.getsource(f)',
    'return 1',
  ],
  javascript: [
    'function f(a) {\n  return (a);\n}',
    'const o = {\n  a: 1,\n}',
    'export class A {\n}',
    '(f)(1)',
    '/ 2',
    '// A comment',
    'do {\n}',
    'while (a);',
    'const text = `\n}\n\ninside`;',
    '/*\n}\n\ninside */',
    'function open() {',
    'try {\n}',
    'catch (e)\n{\n}',
    'in_1 = 1',
  ],
  cpp: [
    '#include <vector>',
    'int f(int a) {\n  return a;\n}',
    'struct A {\n  int b;\n};',
    'struct B {\n}',
    'b;',
    'namespace n {',
    '}',
    '#ifdef X',
    '#endif',
    'int line = __LINE__;',
  ],
  rust: [
    'use std::io;',
    '#[inline]',
    '/// Doc.',
    'fn f(a: u8) -> u8 {\n    a\n}',
    'impl A {\n}',
    'mod m {',
    '#!x',
    '}',
  ],
  go: ['package a', '//go:noinline', 'func f() {\n\tg(1)\n}', 'type A struct {\n}', 'var text = `\n}\n\ninside`'],
  java: ['import a.B;', 'class A {\n  int f() { return 1; }\n}', '/** Doc. */', 'enum E {\n}', 'class Open {'],
};

test.each(Object.entries(PARTS))('%s reads the same in pieces as whole', async (name, parts) => {
  const [read, parseTree] = await Promise.all([fileReader(name), loadParser(name)]);
  const part = fc.tuple(fc.constantFrom(...parts), fc.constantFrom('\n', '\n\n', '\n\n\n'));
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), fc.boolean(), (chosen, isLenient) => {
      const text = chosen.flat().join('');
      expect(read(text, isLenient)).toEqual(readWhole(`${text}\n`, isLenient, GRAMMARS[name], parseTree));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('of a child, only the changed definition is parsed', async () => {
  const parseTree = await loadParser('python');
  const parsed = [];
  const read = pieceReader(GRAMMARS.python, (piece) => {
    parsed.push(piece);
    return readWhole(piece, false, GRAMMARS.python, parseTree).value;
  });
  const program = (value) => `import os\n@cache\ndef f():\n    return ${value}\ndef g():\n    return f()\n`;
  read(program(1));
  expect(read(program(2)).tokens).toContain('2');
  expect(parsed.slice(3)).toEqual(['@cache\ndef f():\n    return 2\n']);
});

test('a cut inside a long string costs no search for a way out of it', async () => {
  const [read, parseTree] = await Promise.all([fileReader('javascript'), loadParser('javascript')]);
  const opening = `let text = \`\n${'src/*.js\n'.repeat(20_000)}}\n\n`;
  expect(parseTree(opening, 10 * opening.length)).toMatchObject({ kind: 'constraint' });
  expect(read(`${opening}end\`;`, false).value.tokens).toHaveLength(4);
});

test('a character beyond the basic plane is read wherever it stands', async () => {
  const read = await fileReader('python');
  for (let length = 2040; length < 2050; length++)
    expect(read(`#${'a'.repeat(length)}\nx𠀀y = 1`, false).value.tokens).toEqual(['x𠀀y', '=', '1']);
});
