import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ShaderError } from '../../src/core/errors.js';
import { SHADER_LIMITS } from '../../src/glsl/limits.js';
import { createRasterizer } from '../../src/index.js';
import { INVALID, shaderFrom, VALID } from './language-rules.js';
import { BACKENDS } from './support/run.js';

const rasterizers = await Promise.all(
  BACKENDS.map((backend) => createRasterizer({ width: 1, height: 1, backend, threads: 1 })),
);

/** Compiles on every back end, with an empty shader as the other stage. */
function compile(stage, source) {
  const sources = { vertex: shaderFrom(''), fragment: shaderFrom(''), [stage]: source };
  for (const rasterizer of rasterizers) rasterizer.createProgram(sources).dispose();
}

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i + 1)).join('\n');

const DEEP = {
  parentheses: (n) => `${'('.repeat(n)}1${')'.repeat(n)};`,
  'prefix operators': (n) => `${'!'.repeat(n)}true;`,
  sums: (n) => `const int a = 1${' + 1'.repeat(n)};`,
  commas: (n) => `1${', 1'.repeat(n)};`,
  assignments: (n) => `int a; ${'a = '.repeat(n)}1;`,
  conditionals: (n) => `${'true ? 1 : '.repeat(n)}1;`,
  swizzles: (n) => `vec2(1)${'.yx'.repeat(n)};`,
  constructors: (n) => `const int a = ${'int('.repeat(n)}1${')'.repeat(n)};`,
  indices: (n) => `int a[1]; ${'a['.repeat(n)}0${']'.repeat(n)};`,
  blocks: (n) => '{'.repeat(n) + '}'.repeat(n),
  switches: (n) => `${'switch (1) { default: '.repeat(n)};${'}'.repeat(n)}`,
  'else ifs': (n) => `${'if (true) {} else '.repeat(n)};`,
  calls: (n) => `void f0() {}\n${lines(n / 2, (i) => `void f${i}() { f${i - 1}(); }`)} @`,
  'branches on an input': (n) => `${lines(n, (i) => `if (gl_VertexID > ${i})`)} gl_Position.x = 1.0;`,
  'built-in calls': (n) => `gl_Position.x = ${'sin('.repeat(n)}float(gl_VertexID)${')'.repeat(n)};`,
  'calls of prototypes': (n) =>
    `${lines(n / 2, (i) => `void f${i}();`)}\n${lines(n / 2, (i) => `void f${i}() { ${i < n / 2 ? `f${i + 1}()` : ''}; }`)} @`,
  '#if parentheses': (n) => `#if ${'('.repeat(n)}1${')'.repeat(n)}\n#endif @`,
  'macro arguments': (n) => `#define F(x) x @ ${'F('.repeat(n)}1${')'.repeat(n)};`,
};

test.each(Object.entries(DEEP))('%s nest up to the limit and no further', (_, make) => {
  expect(() => compile('vertex', shaderFrom(make(SHADER_LIMITS.nesting - 10)))).not.toThrow();
  expect(() => compile('vertex', shaderFrom(make(20_000)))).toThrow(/the limit of/);
});

test.each([
  ['a long source', ' '.repeat(SHADER_LIMITS.sourceLength)],
  ['a long name', `int ${'a'.repeat(1025)};`],
  ['macros that double', `#define M0\n${lines(60, (i) => `#define M${i} M${i - 1} M${i - 1}`)} @ M60`],
  ['arguments that double', `#define D(x) x x @ ${'D('.repeat(60)}1${')'.repeat(60)}`],
  ['names that double', `#define J(x) x ## x\n#define D(x) J(x) @ ${'D('.repeat(60)}a${')'.repeat(60)}`],
  ['a huge array', 'float a[2000000000];'],
  ['structs that double', `struct S0 { int a; }; ${lines(30, (i) => `struct S${i} { S${i - 1} a, b; };`)}`],
  ['structs in structs', `struct S0 { int a; }; ${lines(100, (i) => `struct S${i} { S${i - 1} a; };`)}`],
  ['copies of a big constant', `const int a[] = int[](${'1,'.repeat(9999)}1); ${'a == a;'.repeat(1000)}`],
  ['loops in loops', `int a; ${'while (a++ < gl_VertexID) '.repeat(33)} gl_Position.x++;`],
  ['costly constants', lines(9, (i) => `const mat4 m${i} = ${'inverse('.repeat(200)}mat4(2)${')'.repeat(200)};`)],
  [
    'calls that double',
    `void f0() { inverse(mat4(2)); } ${lines(40, (i) => `void f${i}() { f${i - 1}(); f${i - 1}(); }`)} @ f40();`,
  ],
])('refuses %s', (_, text) => {
  expect(() => compile('vertex', shaderFrom(text))).toThrow(/limit/);
});

test('any mangled shader gives a program or a ShaderError that points into it', () => {
  const texts = [VALID.vertex, VALID.fragment, [...INVALID.vertex, ...INVALID.fragment].map(([text]) => text)];
  const split = (text) => shaderFrom(text).match(/\w+|\s+|./g);
  const words = [...new Set(texts.flat().flatMap(split)), '\\\n', '/*', '\n#', '\0', '__proto__', 'constructor'];
  const shader = fc.oneof(...texts.map((list) => fc.constantFrom(...list))).map(split);
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.array(fc.constantFrom(...words), { maxLength: 2 }));
  const header = split('').indexOf(';');
  const outcomes = new Set();
  fc.assert(
    fc.property(
      fc.constantFrom('vertex', 'fragment'),
      shader,
      fc.array(edit, { maxLength: 3 }),
      (stage, parts, edits) => {
        const edited = [...parts];
        for (const [at, removed, added] of edits)
          edited.splice(header + (at % (parts.length - header)), removed, ...added);
        const source = edited.join('');
        try {
          compile(stage, source);
          outcomes.add('program');
        } catch (error) {
          if (!(error instanceof ShaderError)) throw error;
          outcomes.add(error.name);
          if (error.stage !== stage) return;
          expect(source.split('\n')[error.line - 1]).toBe(error.sourceLine);
          expect(error.column).toBeLessThanOrEqual(error.sourceLine.length + 1);
        }
      },
    ),
    { seed: 1, numRuns: 5000 },
  );
  expect(outcomes).toEqual(new Set(['program', 'ShaderError']));
});
