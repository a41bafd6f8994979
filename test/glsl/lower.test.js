import { describe, expect, test } from 'vitest';
import { lowerProgram } from '../../src/glsl/link/index.js';
import { ShaderError } from '../../src/index.js';
import { randomProgram } from './support/random-program.js';
import { BACKENDS, COVERING_VERTEX, HEADER, runLanes } from './support/run.js';

const LANES = 16;
const everyLane = (at) => Array.from({ length: LANES }, (_, lane) => at(lane));
const times = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const lower = (source) =>
  lowerProgram({ vertex: COVERING_VERTEX, fragment: `${HEADER}uniform float u; out vec4 color;\n${source}` }).fragment;

/** What is tested, declarations, the body of `int run(int n)`, what that must give, and any uniforms. */
const PROGRAMS = [
  [
    'out parameters are copied back after the call, to the place named before it',
    'int i; void f(inout int a, out int b) { a += 10; b = a; i = 2; }',
    'int x[3] = int[](n, 0, 0); f(x[i], x[++i]); return x[0] + 100 * x[1] + x[2];',
    (n) => 101 * (n + 10),
  ],
  [
    'a swizzle can be indexed and assigned',
    '',
    'ivec4 v = ivec4(1, 2, 3, 4); v.wzx[n] = 9; return v.x * 1000 + v.y * 100 + v.z * 10 + v.w;',
    (n) => [1239, 1294, 9234][Math.min(n, 2)],
  ],
  [
    'indices are clamped, signed or not',
    'const int table[10] = int[](1, 2, 3, 4, 5, 6, 7, 8, 9, 10);',
    'return table[n - 3] * 100 + table[uint(n - 3)];',
    (n) => (n < 3 ? 110 : 101 * Math.min(n - 2, 10)),
  ],
  [
    'long arrays of mixed structs keep each member',
    'struct S { float f; bool b; ivec2 i; }; S s[20];',
    's[n] = S(0.5, true, ivec2(7, n)); S t = s[n]; return int(t.f * 4.0) + int(t.b) * 10 + s[n].i[n & 1] * 100 + int(s[19].b);',
    (n) => 12 + 100 * (n & 1 ? n : 7),
  ],
  [
    'locals are zero on every entry',
    'int f(int n) { int a[12], b; a[n]++; return a[n] + ++b; }',
    'int sum; for (int i = 0; i < n; i++) sum += f(n); return sum;',
    (n) => 2 * n,
  ],
  [
    'a variable declared in one clause lives in the next',
    '',
    'switch (n) { case 1: int x = 5; case 2: x += 2; return x; } return -1;',
    (n) => ({ 1: 7, 2: 2 })[n] ?? -1,
  ],
  [
    'computed indices reach into uniform structs, whose samplers take no words',
    'struct S { int a; mat2 m; bool b; }; struct T { sampler2D map; S s[2]; }; uniform T t;',
    'return t.s[n & 1].a + int(t.s[n & 1].m[n >> 1 & 1].y) + (t.s[n & 1].b ? 100 : 0);',
    (n) => [21, 162, 41, 182][n & 3],
    {
      't.s': [
        { a: 1, m: [10, 20, 30, 40], b: false },
        { a: 2, m: [50, 60, 70, 80], b: true },
      ],
    },
  ],
];

describe.each(BACKENDS)('on %s', (backend) => {
  test.each(PROGRAMS)('%s', async (...[, declarations, body, wanted, uniforms]) => {
    const source = `${declarations} int run(int n) { ${body} } uint result(int lane) { return uint(run(lane)); }`;
    expect([...new Int32Array(await runLanes(backend, source, LANES, uniforms))]).toEqual(everyLane(wanted));
  });

  test('random programs give what the same programs give in JavaScript', async () => {
    for (let seed = 1; seed <= 40; seed++) {
      const { glsl, run } = randomProgram(seed);
      const results = new Int32Array(await runLanes(backend, glsl, LANES, { u: seed }));
      expect([...results], `seed ${seed}`).toEqual(everyLane((lane) => run(lane, seed)));
    }
  });

  test('the longest chain of calls that the checker allows runs', async () => {
    const chain = times(160, (i) => `int f${i + 1}(int n) { if (n < 0) return 0; return f${i}(n) + 1; }`);
    const source = `int f0(int n) { return n; } ${chain} uint result(int lane) { return uint(f160(lane)); }`;
    expect([...new Int32Array(await runLanes(backend, source, LANES))]).toEqual(everyLane((lane) => lane + 160));
  });
});

test('small choices, early returns and short counted loops leave straight-line code', () => {
  const { body, variables, arrays } = lower(`
    uniform vec4 lights[3];
    float ramp(float x) { if (x < 0.0) return 0.0; if (x > 1.0 && u > 0.0) return 1.0; return x; }
    void main() { for (int i = 0; i < 3; i++) color += lights[i] * ramp(gl_FragCoord.x); }`);
  expect(new Set(body.map(({ kind }) => kind))).toEqual(new Set(['value', 'output']));
  expect([variables, arrays]).toEqual([[], []]);
});

test.each([
  [
    'exponential inlining',
    `float f0(float x) { return sin(x); } ${times(40, (i) => `float f${i + 1}(float x) { return f${i}(f${i}(x)); }`)}
     void main() { color.x = f40(u); }`,
    /limit of \d+ (instructions|compile steps)/,
  ],
  [
    'exponential inlining of nothing',
    `void f0() {} ${times(40, (i) => `void f${i + 1}() { f${i}(); f${i}(); }`)} void main() { f40(); }`,
    /limit of \d+ compile steps/,
  ],
  [
    'copies of a huge array',
    `void main() { float a[60000], b[60000]; ${times(500, () => 'a = b;')} }`,
    /compile steps/,
  ],
  ['a huge indexed array', 'void main() { float a[60000]; a[int(u)] = 1.0; }', /limit of \d+ scalars/],
])('%s is refused, naming the limit', (_, source, message) => {
  expect(() => lower(source)).toThrow(ShaderError);
  expect(() => lower(source)).toThrow(message);
});

test('deeply nested counted loops are not unrolled exponentially', () => {
  const loops = times(40, (i) => `for (int i${i} = 0; i${i} < 2; i${i}++)`);
  expect(lower(`void main() { ${loops} color.x += u; }`).valueCount).toBeLessThan(100_000);
});
