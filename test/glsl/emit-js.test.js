import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { emitJs } from '../../src/glsl/emit/js/index.js';
import { compileProgram } from '../../src/glsl/index.js';
import { canvas, glsl, rows } from '../backend/js/draw.js';

/** At run time `one` is 1 and `whole` is 1 too, but the compiler can neither fold nor hoist them. */
const OPAQUE = 'float one = gl_FragCoord.x * 2.0; int whole = int(one);';

describe('arithmetic', () => {
  it.each([
    'int(0.7 * one * 10.0) == 7',
    'fract(0.7 * one * 10.0) == 0.0 && mod(0.7 * one * 20.0, 2.0) == 0.0',
    'one / 10.0 == 0.1',
    'exp2(3.0 * one) == 8.0 && log2(8.0 * one) == 3.0',
    'roundEven(2.5 * one) == 2.0 && roundEven(-3.5 * one) == -4.0 && roundEven(2.6 * one) == 3.0',
    'floatBitsToInt(one / 3.0) == 0x3eaaaaab && intBitsToFloat(0x40000000 + whole - 1) == 2.0',
    '0x7fffffff + whole == -0x7fffffff - 1 && 0x10001 * whole * 0x7fff0001 == -0x7fffffff',
    '-7 * whole / 2 == -3 && 7 / (whole - 1) == 0 && 7 % (whole - 1) == 0',
    'uint(-whole) / 3u == 0x55555555u && uint(-whole) % 7u == 3u && uint(-whole) >> 31 == 1u',
    'uint(-whole) > 1u && max(uint(-whole), 1u) == 0xffffffffu && float(uint(-whole)) == 4294967296.0',
    'int(1e20 * one) == 0x7fffffff && uint(3e9 * one) == 3000000000u',
    'isinf(1e30 * one * (1e30 * one))',
  ])('%s', async (condition) => {
    const frame = await canvas(1, 1);
    frame.draw(`${OPAQUE} color = vec4(${condition});`);
    expect(frame.pixel()).toEqual([255, 255, 255, 255]);
  });

  it('rounds each step of a vertex shader to 32 bits', async () => {
    const frame = await canvas(1, 1);
    frame.draw('color = vec4(lost);', {
      declarations: 'in float lost;',
      vertex: `in vec4 position; out float lost;
        void main() { gl_Position = position; lost = 1.0 - ((position.w + 1e8 * position.w) - 1e8 * position.w); }`,
      mode: 'points',
      positions: [[0, 0, 0, 1]],
    });
    expect(frame.pixel()[0]).toBe(255);
  });

  it('recomputes what depends on uniforms for each draw', async () => {
    const { rasterizer, pixel } = await canvas(1, 1);
    const program = rasterizer.createProgram({
      vertex: glsl('void main() { gl_Position = vec4(0, 0, 0, 1); }'),
      fragment: glsl('uniform float k; out vec4 color; void main() { color = vec4(sqrt(k) / 255.0); }'),
    });
    for (const k of [9, 49]) {
      rasterizer.draw({ program, mode: 'points', count: 1, depthTest: false, uniforms: { k } });
      expect(pixel()[0]).toBe(Math.sqrt(k));
    }
  });
});

describe('the loop budget', () => {
  const count = (limit) => `${OPAQUE} int n = 0; while (n < ${limit} * whole) n++; color = vec4(n > 0);`;

  it.each([
    ['a plain shader', ''],
    ['a shader with derivatives', 'color += dFdx(sin(color.x * uv.x));'],
  ])('stops %s, which then runs again', async (_, more) => {
    const frame = await canvas(1, 1);
    expect(() => frame.draw(count(LIMITS.loopIterations + 1) + more)).toThrow(
      expect.objectContaining({ code: 'SHADER_LOOP_BUDGET' }),
    );
    frame.draw(count(LIMITS.loopIterations / 4) + more);
    expect(frame.pixel()[0]).toBe(255);
  });
});

describe('derivatives', () => {
  const SIZE = 6;
  const dFdx = (f) => (x, y) => f(x | 1, y) - f(x & ~1, y);
  const dFdy = (f) => (x, y) => f(x, y & ~1) - f(x, y | 1);
  const START = 'vec2 p = floor(gl_FragCoord.xy); float f = p.x * p.x * p.y;';
  const f = (x, y) => x * x * (SIZE - 1 - y);

  async function expectPicture(main, expected, options) {
    const frame = await canvas(SIZE, SIZE);
    frame.draw(`${START} float result; ${main} color = vec4(result / 255.0);`, options);
    expect(frame.channel()).toEqual(rows(SIZE, SIZE, (x, y) => Math.max(0, Math.min(expected(x, y), 255))));
  }

  it('are differences within the row or column of a quad', async () => {
    await expectPicture('result = dFdx(f);', dFdx(f));
    await expectPicture('result = dFdy(f);', dFdy(f));
  });

  it('can depend on each other, around a loop too', async () => {
    let expected = f;
    for (let i = 0; i < 2; i++) {
      const [before, across] = [expected, dFdy(expected)];
      expected = (x, y) => across(x, y) + before(x, y) + dFdx((u, v) => across(u, v) * u)(x, y);
    }
    await expectPicture(
      'for (int i = 0; i < int(min(p.x, 0.0)) + 2; i++) { float d = dFdy(f); f += d + dFdx(d * p.x); } result = f;',
      expected,
    );
  });

  it('are right again after lanes have parted', async () => {
    await expectPicture(
      `float junk = 0.0;
      result = 0.0;
      for (int i = 0; i < int(min(p.x, 0.0)) + 2; i++) {
        result += dFdx(f * float(i + 1));
        for (float j = 0.0; j < p.x; j++) junk += dFdy(f + j);
      }
      result += min(abs(junk), 0.0) + dFdy(f);`,
      (x, y) => 3 * dFdx(f)(x, y) + dFdy(f)(x, y),
    );
  });

  it('come from neighbours that are cut off or discarded', async () => {
    const scissor = { x: 3, y: 1, width: 1, height: 4 };
    const inScissor = (x, y) => x === 3 && y >= 1 && y < 5;
    await expectPicture('result = dFdx(f);', (x, y) => (inScissor(x, y) ? dFdx(f)(x, y) : 0), { scissor });
    await expectPicture('while (p.x == 2.0) discard; result = dFdx(f);', (x, y) => (x === 2 ? 0 : dFdx(f)(x, y)));
  });
});

describe('a long shader', () => {
  const STEPS = 1500;
  const steps = Array.from({ length: STEPS }, (_, i) => `h = (h ^ ${i}) * 31 + (h >> 7);`).join('\n');
  const main = `int h = int(gl_FragCoord.x);
    for (int i = 0; i < 2 + int(gl_FragCoord.y); i++) { ${steps} if (h == 1) discard; if (h == 2) break; }
    color = vec4(float(h & 255) / 255.0);`;

  it('gives the same result although it is cut into functions', async () => {
    const frame = await canvas(3, 1);
    frame.draw(main);
    const hash = (start) => {
      let h = start;
      for (let i = 0; i < 2 * STEPS; i++) h = (Math.imul(h ^ (i % STEPS), 31) + (h >> 7)) | 0;
      return h & 255;
    };
    expect(frame.channel()).toEqual(rows(3, 1, hash));
  });
});

it("copies none of a shader's names into the JavaScript", () => {
  const code = emitJs(
    compileProgram({
      vertex: glsl('in vec4 secretA; out vec4 secretB; void main() { gl_Position = secretB = secretA; }'),
      fragment: glsl(`in vec4 secretB; uniform sampler2D secretC; out vec4 secretD;
        vec4 secretE(vec2 secretF) { return texture(secretC, secretF); }
        void main() { secretD = secretE(secretB.xy); }`),
    }),
  );
  expect(code.fragment).toContain('sampleGradients');
  expect(code.vertex + code.fragment).not.toContain('secret');
});
