// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are JavaScript source
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { languageNameOf, loadLanguage, restoreLanguage } from '../../../src/language/load.ts';
import { loadSource, sourceOf } from '../../../src/language/source/load-source.ts';
import { SOURCE_NAMES } from '../../../src/language/source/names.ts';
import { isSource } from '../../../src/language/source/source-language.ts';
import { scratch } from '../../support/scratch.ts';

async function parse(name, text) {
  return (await loadLanguage(name)).parse(text);
}

async function sameness(name, ...texts) {
  const [a, b] = await Promise.all(texts.map((text) => parse(name, text)));
  expect([a.reason, b.reason]).toEqual([undefined, undefined]);
  return ['canonical', 'skeleton'].find((level) => a.value[level] === b.value[level]) ?? 'none';
}

test.each([
  ['py', 'def f(a):\n  return a, "x"', '\ufeff"""M."""\r\ndef f(a,):  # c\r\n\t"""D."""\r\n\treturn ((a),\r\n\'x\');'],
  ['py', 'x = a * b + c', 'x = ((a * b)  # c\n  + c)'],
  ['py', 'x = f"{a+b} c" + "d"', "x = F'{a + b} c' \\\n + 'd'"],
  ['js', 'const a = [1, "x"]; f(a)', "const a = [\n1, /* c */ 'x',\n]\nf((a));"],
  ['ts', 'function f(a: number): string { return `${a+1}`; }', 'function f(a:number,):string{\nreturn `${ a + 1 }`}'],
  ['c', '#define N 1\nint f(){return N;}', '#define N 1\n\n// c\nint f() {\n  return N;\n}'],
  ['c++', 'std::vector<int> v{1,2};', 'std::vector< int > v{ 1, 2, }; /* c */'],
  ['rust', 'fn f(a:u8)->u8{g(a)}', '/// Doc.\nfn f(a: u8,) -> u8 {\n    g(a,)\n}'],
  ['golang', 'package a\nfunc f(){g(1);h()}', 'package a\n\n// c\nfunc f() {\n\tg(\n1,\n)\n\th()\n}'],
  ['Java', 'class A{int f(){return 1+2;}}', '/** D. */\nclass A {\n  int f() { return (1 + 2); }\n}'],
  ['cuda', 'a\nb', 'a\r\nb\r\n'],
])('%s: %j is the same program as %j', async (name, a, b) => {
  expect(await sameness(name, a, b)).toBe('canonical');
});

test.each([
  ['py', 'x = np.sin(1)', 'y = m.cos("a")'],
  ['py', 'x = "a b"', 'x = "a  b"'],
  ['py', 'x = "\\n"', 'x = r"\\n"'],
  ['py', 'f"{a=}"', 'f"{a = }"'],
  ['py', 'x = f"{a:>3}"', 'x = f"{a:>4}"'],
  ['py', '"a"\nprint(__doc__)', '"b"\nprint(__doc__)'],
  ['js', 'x = `a ${b}`', 'x = `a  ${b}`'],
  ['js', 'x = /a b/', 'x = /ab/'],
  ['js', '"use strict"; a', '"other"; a'],
  ['c', "char c = ' ';", 'char d = 9;'],
  ['c', '#define S(x) #x\nchar *s = S(a+b);', '#define S(x) #x\nchar *s = S(a + b);'],
  ['rust', 'const A: &str = r#"a"#;', 'const B: &str = "a ";'],
  ['go', 'package a\nvar x = `a`', 'package b\nvar y = 2'],
  ['java', 'class A { long x = 1L; }', 'class B { long y = 2; }'],
  ['text', 'a = 1', 'a  = 2.5'],
])('%s: %j has only its shape in common with %j', async (name, a, b) => {
  expect(await sameness(name, a, b)).toBe('skeleton');
});

test.each([
  ['py', 'if a:\n  b\n  c', 'if a:\n  b\nc'],
  ['py', 'x = (a,)', 'x = (a)'],
  ['py', '(a,) = x', '(a) = x'],
  ['py', 'a[1,]', 'a[1]'],
  ['py', '(a + b) * c', 'a + b * c'],
  ['py', '(a ^ b) & c', 'a ^ b & c'],
  ['py', '(a < b) < c', 'a < b < c'],
  ['py', 'f"{g()}"\nx', 'x'],
  ['js', 'x = [a,,]', 'x = [a,]'],
  ['js', '(a?.b).c', 'a?.b.c'],
  ['js', 'function f() { return\na }', 'function f() { return a }'],
  ['js', 'for (a;;) f()', 'for (;a;) f()'],
  ['js', 'if (a); b', 'if (a) b'],
  ['c', '#define A 1+2\nint x = (A)*2;', '#define A 1+2\nint x = A*2;'],
  ['c', '#define A(x) x', '#define A (x) x'],
  ['rust', 'fn f() { a; }', 'fn f() { a }'],
  ['rust', 'fn f() { m!(a, b,) }', 'fn f() { m!(a, b) }'],
  ['go', 'package a\n//go:noinline\nfunc f() {}', 'package a\nfunc f() {}'],
  ['go', 'package a\nfunc f() { for a(); ; {} }', 'package a\nfunc f() { for ; ; a() {} }'],
])('%s: %j differs from %j', async (name, a, b) => {
  expect(await sameness(name, a, b)).toBe('none');
});

test.each([
  ['py', 'x = 1\ny = )', 2],
  ['py', 'def f():\nreturn 1', 2],
  ['py', 'if a:\n  # c\n', 1],
  ['py', 'x = 1\n  y = 2', 2],
  ['py', '  x = 1', 1],
  ['py', 'if a:\n    b\n  c', 3],
  ['py', 'if a:\n\tb\n        c', 3],
  ['py', 'x = 1 +\n2', 1],
  ['py', 'x = 1\nreturn x', 2],
  ['py', 'print "a"', 1],
  ['js', 'let a = 1\nlet = = 2', 2],
  ['ts', 'let a: = 1', 1],
  ['c', '#include <a.h>\n#define N 1\n\nint f() {\n  return N\n}', 5],
  ['cpp', 'int f() {\n  g(;\n}', 2],
  ['rust', 'fn f() {\n let = 1; }', 2],
  ['go', 'package a\nfunc f( {}', 2],
  ['java', 'class A {\n int x = 1 }', 2],
])('%s: %j is a syntax failure in line %i', async (name, text, line) => {
  const reason = expect.stringMatching(new RegExp(`lines? ${line} .*: \\S`));
  expect(await parse(name, text)).toEqual({ ok: false, kind: 'syntax', reason });
});

test('macros that the grammar cannot parse are let through, open brackets are not', async () => {
  const code = '#define each(i) for (int i = 0; i < 9; i++)\nint f(int s) {\n  each(i) s += i;\n  return s;\n}';
  expect((await parse('c', code)).ok).toBe(true);
  expect((await parse('c', code.slice(0, -1))).kind).toBe('syntax');
  const foreign = code.replace(/.*\n/, '#include "each.h"\n');
  const language = await restoreLanguage(
    JSON.parse(JSON.stringify((await sourceOf({ 'a.c': foreign })).language.spec)),
  );
  expect(language.parse(foreign.replace('+=', '-=')).ok).toBe(true);
  expect(language.parse(foreign.slice(0, -1)).kind).toBe('syntax');
});

test('deep and huge programs are refused, and the parser goes on', async () => {
  const staircase = Array.from({ length: 600 }, (_, depth) => `${' '.repeat(depth)}if a:`).join('\n');
  for (const text of [
    `${'('.repeat(20_000)}1${')'.repeat(20_000)}`,
    staircase,
    '#\n'.repeat(9000),
    'x = 1\n'.repeat(200_000),
  ])
    expect((await parse('py', text)).ok).toBe(false);
  expect((await parse('py', 'x = 1')).value.size).toBe(3);
});

test('files on disk become one program that a stored spec restores', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'ramify-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = { 'main.py': 'import a\r\n', 'lib/a.c': 'int a;', 'lib/__init__.py': '', 'notes.md': '==> b <==\n' };
  mkdirSync(join(folder, 'lib'));
  const paths = Object.keys(files).map((path) => join(folder, path));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
  const { language, start } = await loadSource(paths);
  const restored = await restoreLanguage(language.spec);
  expect(isSource(restored) && Object.entries(restored.filesOf(start))).toEqual(Object.entries(files));
  expect(restored.tokens(start)).toHaveLength(start.size);
  expect(language.programOf({ ...files, 'lib/a.c': 'int a; // c' }).value.canonical).toBe(start.canonical);
  expect(language.programOf({ ...files, 'lib/a.c': 'int a' }).reason).toMatch(/^lib\/a\.c: Syntax error in line 1/);
  await expect(loadSource(paths, { root: join(folder, 'lib') })).rejects.toThrow('outside the folder');
  await expect(loadSource(paths, { language: 'pyton' })).rejects.toThrow('Did you mean python?');
  await expect(loadSource(paths.slice(1, 2), { language: 'python' })).rejects.toThrow('Syntax error in line 1');
});

test('languages are found by extension and by name', async () => {
  expect(['a.PY', 'a.mjs', 'a.cc', 'a.cu', 'Makefile'].map(languageNameOf).join()).toBe(
    'python,javascript,cpp,text,text',
  );
  expect((await loadLanguage('CUDA')).fenceTag).toBe('cuda');
  expect(isSource(await restoreLanguage((await loadLanguage('arithmetic')).spec))).toBe(false);
});

test.each(SOURCE_NAMES)('%s never throws on bad text', async (name) => {
  const language = await loadLanguage(name);
  const piece = fc.oneof(
    fc.constantFrom(...'(){}[]"\'`\\#:;,\n\t a1=', 'if ', 'f"', '/*'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
      const result = language.parse(pieces.join(''));
      return result.ok ? language.tokens(result.value).length === result.value.size : result.reason !== '';
    }),
  );
});

test('expressions with the same canonical form have the same value', async () => {
  const language = await loadLanguage('javascript');
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('2', '3', '7'),
      fc.tuple(tie('expression'), fc.constantFrom(...'+-*/%<^&|', '&&', '||', '==', '<<'), tie('expression')),
    ),
  }));
  fc.assert(
    fc.property(expression, fc.infiniteStream(fc.boolean()), (tree, coins) => {
      const print = (node) => {
        const text = Array.isArray(node) ? `${print(node[0])} ${node[1]} ${print(node[2])}` : node;
        return coins.next().value ? `(${text})` : text;
      };
      const texts = [print(tree), print(tree)];
      const [a, b] = texts.map((text) => language.parse(`x = ${text}`).value.canonical);
      return a !== b || Object.is(...texts.map((text) => new Function(`return ${text}`)()));
    }),
    { numRuns: 500 },
  );
});

test('a file whose lines end in CR is not one long comment', async () => {
  const { start } = await loadSource([join(scratch({ 'a.py': '# One\rx = 1\r' }), 'a.py')]);
  expect(start.text).toBe('# One\nx = 1\n');
});

test.each(['python', 'text'])('in %s, the tokens kept from a parse are those of a new reading', async (name) => {
  const language = await loadLanguage(name);
  for (const text of ['x = f("a b", 1.5)  # getsource', '# only a comment', 'y = ""']) {
    const { value: program } = language.parse(text);
    expect(language.tokens(program)).toEqual(language.tokens({ ...program, canonical: 'never parsed' }));
  }
});
