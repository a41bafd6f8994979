import { describe, expect, it } from 'vitest';
import { ShaderError } from '../../src/core/errors.js';
import { LIMITS } from '../../src/core/limits.js';
import {
  DRAW_PACKS_COLOR,
  ROW_COLOR,
  ROW_FRAG_DEPTH,
  ROW_KEPT,
  ROW_OUTPUTS,
  ROW_POSITION,
} from '../../src/core/shader-abi.js';
import { interpret } from './support/interpret.js';
import { compileFragment, compilePair, WasmShader } from './support/wasm-shader.js';

const sequence = (length, at) => Array.from({ length }, (_, i) => at(i));

/** Runs a fragment shader with the varying `x`, a lane for each input. */
function shade(declarations, main, inputs, uniforms = []) {
  const shader = new WasmShader(compileFragment(`in float x; ${declarations}`, main));
  const vectors = Math.ceil(inputs.length / 4);
  shader.uniformInts.set(uniforms);
  shader.floats(shader.rowOf('x')).set(sequence(4 * vectors, (lane) => inputs[lane] ?? inputs[0]));
  const before = shader.outside();
  const status = shader.run('fragment', vectors);
  expect(shader.outside().equals(before), 'the memory around the rows is untouched').toBe(true);
  const lanes = (row) => [...row.subarray(0, inputs.length)];
  return {
    status,
    calls: shader.calls,
    colors: lanes(shader.ints(ROW_COLOR)).map((word) => (word >>> 0).toString(16).padStart(8, '0')),
    depths: lanes(shader.floats(ROW_FRAG_DEPTH)),
    kept: lanes(shader.ints(ROW_KEPT)),
  };
}

const evaluate = (expression, inputs) => shade('', `gl_FragDepth = ${expression};`, inputs).depths;

describe('maths', () => {
  it.each([
    ['sin', 4, 3e-7],
    ['cos', 4, 3e-7],
    ['sin', 2e5, 3e-7],
    ['cos', 2e5, 3e-7],
    ['sin', 2e6, 0.125],
  ])('%s is close up to %d', (name, range, tolerance) => {
    const inputs = sequence(256, (i) => Math.fround(range * (i / 127.7 - 1)));
    const errors = evaluate(`${name}(x)`, inputs).map((got, i) => Math.abs(got - Math[name](inputs[i])));
    expect(Math.max(...errors)).toBeLessThan(tolerance);
  });

  it('sin and cos peak at exactly 1, however large the angle', () => {
    const inputs = sequence(256, (i) => (i % 2 ? Math.PI / 2 + (i - 128) * 1e-6 : (-1.9) ** (i / 2)));
    expect(Math.max(...evaluate('max(abs(sin(x)), abs(cos(x)))', inputs))).toBe(1);
    expect(evaluate('sin(x)', [0, Math.PI / 2, -Math.PI / 2])).toEqual([0, 1, -1]);
    expect(evaluate('cos(x)', [0, Math.PI])).toEqual([1, -1]);
  });

  it('exp2 and log2 are within a few last places', () => {
    const exponents = sequence(256, (i) => Math.fround(i * 0.9953 - 125.9));
    const powers = exponents.map((x) => Math.fround(2 ** x));
    for (const [i, got] of evaluate('exp2(x)', exponents).entries()) expect(got / powers[i]).toBeCloseTo(1, 6);
    for (const inputs of [powers, sequence(256, (i) => Math.fround(0.5 + i / 170))]) {
      for (const [i, got] of evaluate('log2(x)', inputs).entries()) {
        expect(Math.abs(got - Math.log2(inputs[i]))).toBeLessThan(2e-7 * Math.max(1, Math.abs(got)));
      }
    }
  });

  it('exp2 and log2 are right at the ends', () => {
    const inputs = [0, 1, -3, 1024, -1024, Infinity, -Infinity, NaN];
    expect(evaluate('exp2(x)', inputs)).toEqual([1, 2, 0.125, Infinity, 0, Infinity, 0, NaN]);
    expect(evaluate('log2(x)', inputs)).toEqual([-Infinity, 0, NaN, 10, NaN, Infinity, NaN, NaN]);
    expect(evaluate('pow(x, 40.0)', [0, 1])).toEqual([0, 1]);
  });

  it('clamping gets rid of NaN', () => {
    expect(evaluate('clamp(x, 0.0, 1.0)', [NaN, -2, 0.5, 7])).toEqual([0, 0, 0.5, 1]);
    expect(evaluate('clamp(x, -2.0, -1.0)', [NaN, -3, -1.5, 7])).toEqual([-2, -2, -1.5, -1]);
    expect(evaluate('max(abs(x) - 1.0, 0.5)', [0, -1.25, -4, Infinity])).toEqual([0.5, 0.5, 3, Infinity]);
  });

  it('integer division never traps', () => {
    expect(evaluate('float((-2147483647 - 1) / int(x))', [0, -1, 2])).toEqual([0, -(2 ** 31), -(2 ** 30)]);
    expect(evaluate('float((-2147483647 - 1) % int(x))', [0, -1, 3])).toEqual([0, 0, -2]);
  });

  it('a vertex gets exactly the bits that the IR defines', () => {
    const program = compilePair(
      `in vec2 p; void main() {
        gl_Position = vec4(sin(p.x) / p.y, pow(abs(p.x), p.y), atan(p.x, p.y), min(p.x, p.y) * exp(cos(p.x)));
      }`,
      'void main() {}',
    );
    const shader = new WasmShader(program);
    const slots = [sequence(28, (i) => Math.fround(i * 7.31 - 90)), sequence(28, (i) => Math.fround(2.1 - i * 0.17))];
    for (const [slot, values] of slots.entries()) shader.setAttribute(slot, values);
    shader.run('vertex', 7);
    for (let lane = 0; lane < 28; lane++) {
      const expected = Object.values(interpret(program.vertex, ({ immediate }) => slots[immediate][lane]));
      expect(sequence(4, (component) => shader.floats(ROW_POSITION + component)[lane])).toEqual(expected);
    }
  });
});

it('packs colours clamped and rounded, with NaN as 0', () => {
  const { colors } = shade('', 'color = vec4(x, -x, 0.5 * x, 1.0 - x);', [0.2, 2, -Infinity, NaN, 0]);
  expect(colors).toEqual(['cc1a0033', '00ff00ff', 'ff00ff00', '00000000', 'ff000000']);
});

it('takes differences rightwards and upwards in a quad, discarded neighbours included', () => {
  const main = (name) => `if (x == 2.0) discard; gl_FragDepth = ${name}(x * x);`;
  expect(shade('', main('dFdx'), [1, 2, 3, 5]).depths).toEqual([3, 3, 16, 16]);
  expect(shade('', main('dFdy'), [1, 2, 3, 5]).depths).toEqual([-8, -21, -8, -21]);
});

describe('the loop budget', () => {
  const countToX = 'float n = 0.0; while (n < x) n++; gl_FragDepth = n;';

  it('allows exactly the limit, for each vector', () => {
    expect(shade('', countToX, Array(12).fill(LIMITS.loopIterations)).status).toBe(0);
    expect(shade('', countToX, [1, LIMITS.loopIterations + 1]).status).toBeLessThan(0);
  });

  it('counts short loops inside one another', () => {
    const loops = sequence(5, (i) => `for (int i${i} = 0; i${i} < 200; i${i}++)`).join(' ');
    expect(shade('', `${loops} color.r += x;`, [1]).status).toBeLessThan(0);
  });

  it.each([1, 2, 3, 4, 5, 7])('is not spent on the lanes after %d vectors', (vectors) => {
    const counts = Array.from({ length: 4 * vectors }, (_, lane) => lane + 1);
    expect(shade('', countToX, counts)).toMatchObject({ status: 0, depths: counts });
  });

  it.each([
    `if (x > 5.0) discard; ${countToX}`,
    'if (x > 5.0) { while (true) if (x > 4.0) discard; }',
    `if (texture(map, vec2(x)).r > 5.0) discard; ${countToX} color = texture(map, vec2(n));`,
  ])('is not spent on discarded lanes: %s', (main) => {
    expect(shade('uniform sampler2D map;', main, [1, 1e9, 2, 3])).toMatchObject({ status: 0, kept: [-1, 0, -1, -1] });
  });
});

describe('texture calls', () => {
  const MAPS = 'uniform sampler2D a, b, c, d; uniform bool on;';
  const inputs = sequence(20, (lane) => lane);

  it('are made once a batch', () => {
    const sum = [...'abcd'].map((map) => `texture(${map}, vec2(x))`).join(' + ');
    const { calls } = shade(MAPS, `color = ${sum};`, inputs);
    expect(calls.map(([name, sampler]) => name + sampler)).toEqual(sequence(4, (i) => `sampleGradients${i}`));
    expect(calls.every(([, , vectors]) => vectors === 5)).toBe(true);
  });

  it('are batched under a uniform branch, and not made if it is not taken', () => {
    const main = 'gl_FragDepth = x; if (on) gl_FragDepth = textureLod(b, textureLod(a, vec2(x), 0.0).rg * 2.0, 0.0).r;';
    expect(shade(MAPS, main, inputs, [0])).toMatchObject({ calls: [], depths: inputs });
    const { calls, depths } = shade(MAPS, main, inputs, [1]);
    expect(calls.map(([, , vectors]) => vectors)).toEqual([5, 5]);
    expect(depths).toEqual(inputs.map((x) => 2 * x + 1));
  });

  it('still work when there are too many for the rows', () => {
    const taps = sequence(300, (i) => `sum += textureLod(a, vec2(x + ${i}.0), 0.0).r;`).join('\n');
    const { depths } = shade(MAPS, `float sum = 0.0; ${taps} gl_FragDepth = sum;`, [0, 1]);
    expect(depths).toEqual([299 * 150, 301 * 150]);
  });
});

describe('arrays', () => {
  it('index a large constant table', () => {
    const table = `const vec4 table[512] = vec4[](${sequence(512, (i) => `vec4(${i}, ${-i}, 0.5, ${i * i})`)});`;
    const { depths } = shade(table, 'gl_FragDepth = dot(table[int(x)], vec4(3, 1, 2, 1));', [0, 7, 511, 1e9, -1e9]);
    expect(depths).toEqual([0, 7, 511, 511, 0].map((i) => (i + 1) ** 2));
  });

  it('keep wild indices inside', () => {
    const main = 'float own[40]; own[int(x)] = 3.0 + float(list[int(x)]); gl_FragDepth = own[0] - own[int(x) | 1];';
    expect(shade('uniform int list[2];', main, [-1e9, 1e9, NaN, 1], [10, 20]).depths).toEqual([0, -23, 13, -23]);
  });

  it('are refused past the limit', () => {
    const program = compileFragment('in float x;', 'float own[99]; own[int(x)] = x; color.r = own[int(x * x)];');
    program.fragment.arrays[0].length = 60_000;
    expect(() => new WasmShader(program)).toThrow(ShaderError);
    expect(() => new WasmShader(program)).toThrow(/arrays need more than the limit/);
  });
});

it.each([
  ['return sin(a) + x;', 13, /limit of \d+ instructions/],
  ['while (a < x) a++; return a * 0.5;', 11, /2048 loops/],
])('refuses what would stall the engine: %s', (body, doublings, message) => {
  const functions = sequence(doublings, (i) => `float f${i + 1}(float a) { return f${i}(f${i}(a)); }`).join('\n');
  expect(() => shade(`float f0(float a) { ${body} } ${functions}`, `color.r = f${doublings}(x);`, [1])).toThrow(
    message,
  );
});

it('gives raw outputs unless the draw packs the first', () => {
  const shader = new WasmShader(
    compilePair(
      'out float x; void main() {}',
      `in float x; layout(location = 0) out vec3 color; layout(location = 7) out ivec2 last;
      void main() { color = vec3(x, -x, 9); last = ivec2(x, -1); }`,
    ),
  );
  shader.floats(shader.rowOf('x')).fill(2);
  shader.drawWords[DRAW_PACKS_COLOR] = 0;
  shader.run('fragment', 3);
  expect(sequence(4, (channel) => shader.floats(ROW_OUTPUTS + channel)[11])).toEqual([2, -2, 9, 1]);
  expect(sequence(4, (channel) => shader.ints(ROW_OUTPUTS + 28 + channel)[11])).toEqual([2, -1, 0, 1]);
});

it('reads nothing outside a block, whatever the indices', () => {
  const program = compileFragment(
    `flat in ivec3 at; struct S { float list[3]; mat2x3 m; };
    uniform A { float before; }; layout(row_major) uniform B { S s[2]; };`,
    'gl_FragDepth = max(s[at.x].list[at.y], s[at.x].m[at.y][at.z]);',
  );
  expect(program.interface.blocks.map(({ used }) => used)).toEqual([false, true]);
  const shader = new WasmShader(program);
  shader.blocks[1].fill(-1);
  for (let seed = 1; seed <= 20; seed++) {
    for (const [i, name] of ['at.x', 'at.y', 'at.z'].entries())
      shader
        .ints(shader.rowOf(name))
        .set(sequence(256, (lane) => Math.imul(lane + seed * 256, 0x9e3779b1 + 2 * i) >> ((lane * seed + i) % 32)));
    shader.floats(ROW_FRAG_DEPTH).fill(0);
    shader.run('fragment', 64);
    expect(new Set(shader.floats(ROW_FRAG_DEPTH))).toEqual(new Set([-1]));
  }
});

it('finds levels for a jittered shadow filter once, and without quads', () => {
  const { fragment, interface: layout } = compileFragment(
    'in vec2 uv; in vec4 place; uniform sampler2D map; uniform highp sampler2DShadow shadow;',
    `vec3 p = place.xyz / place.w; color = texture(map, uv);
    for (int i = 0; i < 5; i++) color.r += texture(shadow, p + 0.1 * fract(gl_FragCoord.xyx * float(i) * 0.3));`,
  );
  expect(layout.features).toMatchObject({ needsQuads: false, gradientsOnlyPickLevels: true });
  expect(layout.varyings).toMatchObject({ gradients: 5, gradientsWithoutShadows: 2 });
  expect(fragment.body.filter(({ kind }) => kind === 'if')).toMatchObject([{ condition: { op: 'textureNeedsLevel' } }]);
});
