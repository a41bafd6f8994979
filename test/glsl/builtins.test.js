import { describe, expect, test } from 'vitest';
import { lowerProgram } from '../../src/glsl/link/index.js';
import { BACKENDS, COVERING_VERTEX, HEADER, runLanes } from './support/run.js';

const LANES = 101;
const spread = (low, high) => Float32Array.from({ length: LANES }, (_, i) => low + ((high - low) * i) / (LANES - 1));

/** An expression in `x`, the range of `x`, and its definition. */
const CURVES = [
  ['radians(x)', -400, 400, (x) => (x * Math.PI) / 180],
  ['degrees(x)', -7, 7, (x) => (x * 180) / Math.PI],
  ['tan(x)', -1.4, 1.4, Math.tan],
  ['asin(x)', -1, 1, Math.asin],
  ['acos(x)', -1, 1, Math.acos],
  ['atan(x)', -30, 30, Math.atan],
  ['atan(x, 0.7)', -3, 3, (x) => Math.atan2(x, 0.7)],
  ['atan(x, -0.7)', -3, 3, (x) => Math.atan2(x, -0.7)],
  ['atan(-2.0, x)', -5, 5, (x) => Math.atan2(-2, x)],
  ['sinh(x)', -5, 5, Math.sinh],
  ['sinh(x) * 1e3', -0.001, 0.001, (x) => Math.sinh(x) * 1e3],
  ['cosh(x)', -5, 5, Math.cosh],
  ['tanh(x)', -2, 2, Math.tanh],
  ['tanh(x)', -500, 500, Math.tanh],
  ['asinh(x)', -5, 5, Math.asinh],
  ['asinh(x)', -1e4, 1e4, Math.asinh],
  ['asinh(x)', -3e38, 3e38, Math.asinh],
  ['acosh(x)', 1, 50, Math.acosh],
  ['acosh(x)', 1, 3e38, Math.acosh],
  ['atanh(x)', -0.95, 0.95, Math.atanh],
  ['exp(x)', -8, 8, Math.exp],
  ['log(x)', 0.01, 90, Math.log],
  ['inversesqrt(x)', 0.01, 90, (x) => x ** -0.5],
  ...[-3, 0.01, 0.5, 2.2, 5, 32].map((y) => [`pow(x, float(${y}))`, y < 0 ? 0.5 : 0, 1.5, (x) => x ** y]),
  ['pow(1.5, x)', -9, 9, (x) => 1.5 ** x],
  ['sign(x) + 2.0 * step(1.0, x)', -2, 2, (x) => Math.sign(x) + (x < 1 ? 0 : 2)],
  ['mod(x, 7.0)', -350, 350, () => 0],
  ['mod(x, -3.0)', -12.5, 12.5, (x) => x + 3 * Math.floor(x / -3)],
  ['roundEven(x)', -25, 25, (x) => (x % 1 ? 2 * Math.round(x / 2) : x)],
  ['modf(x, whole) * 100.0 + whole', -12.5, 12.5, (x) => (x % 1) * 100 + Math.trunc(x)],
  ['smoothstep(1.0, 3.0, x)', 1, 3, (x) => 3 * ((x - 1) / 2) ** 2 - 2 * ((x - 1) / 2) ** 3],
  ['float(isinf(1.0 / x)) + float(isnan(sqrt(x))) * 2.0', -2, 2, (x) => (x === 0 ? 1 : x < 0 ? 2 : 0)],
  ['float(abs(int(x)) * 2 + sign(int(x)))', -50, 50, (x) => Math.abs(x) * 2 + Math.sign(x)],
  ['refract(vec2(sin(x), -cos(x)), vec2(0, 1), 1.5).x', 0, 1.5, (x) => (1.5 * Math.sin(x) > 1 ? 0 : 1.5 * Math.sin(x))],
  ['(inverse(M4(x)) * M4(x) * vec4(1, 2, x, 4)).z', -1, 1, (x) => x],
  ['determinant(mat3(1, 2, x, 0, 3, 4, 5, 1, 2))', -2, 2, (x) => 42 - 15 * x],
  ['unpackHalf2x16(packHalf2x16(vec2(1, x))).y', -50, 50, (x) => x],
];

/** Constant expressions and their values, worked out from the specification. */
const CONSTANTS = [
  ['cross(vec3(1, 2, 3), vec3(4, 5, 7))', [-1, 5, -3]],
  ['reflect(vec2(3, -4), vec2(0, 1))', [3, 4]],
  ['faceforward(vec2(1, 2), vec2(0, 1), vec2(0, 1))', [-1, -2]],
  ['distance(vec2(1, 1), vec2(4, 5))', [5]],
  ['mix(vec2(1, 2), vec2(3, 4), bvec2(true, false))', [3, 2]],
  ['outerProduct(vec3(1, 2, 3), vec2(10, 20))[1]', [20, 40, 60]],
  ['transpose(mat2x3(1, 2, 3, 4, 5, 6))[2]', [3, 6]],
  ['inverse(mat2(1, 2, 3, 4))', [-2, 1, 1.5, -0.5]],
  ['mat3x2(1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 2, 0, 1, 3)', [11, 14, 18, 22]],
  ['vec2(1, 10) * mat3x2(1, 2, 3, 4, 5, 6)', [21, 43, 65]],
  ['matrixCompMult(mat2(1, 2, 3, 4), mat2(2))', [2, 0, 0, 8]],
  ['clamp(uvec2(1, 0xffffffffu), 2u, 9u)', [2, 9]],
  ['equal(uvec2(packHalf2x16(vec2(1, -2)), packHalf2x16(vec2(1e9, 6e-8))), uvec2(0xc0003c00u, 0x17c00u))', [1, 1]],
  ['packHalf2x16(vec2(2049, 2051)) == 0x68026800u', [1]],
  ['unpackHalf2x16(0xfc000200u)', [2 ** -15, Number.NEGATIVE_INFINITY]],
  ['equal(uvec2(packSnorm2x16(vec2(-2, 1)), packUnorm2x16(vec2(0.5, 2))), uvec2(0x7fff8001u, 0xffff8000u))', [1, 1]],
  ['unpackSnorm2x16(0x7fff8000u), unpackUnorm2x16(0xffff0000u)', [-1, 1, 0, 1]],
];

/** What docs/shaders.md promises where GLSL promises nothing. The compiler cannot know that `zero` is 0. */
const CORNERS = [
  ['max(zero / zero, 0.5)', 0.5],
  ['min(0.5, zero / zero)', 0.5],
  ['max(0.5, 0.0 / 0.0)', 0.5],
  ['clamp(sqrt(zero - 1.0), 0.25, 1.0)', 0.25],
  ['(1.0 / zero) * 0.0', 0],
  ['pow(zero, zero)', 1],
  ['pow(zero - 2.0, 3.0)', -8],
  ['pow(zero - 2.0, zero + 3.0)', 0],
  ['tanh(-1.0 / zero)', -1],
  ['exp(zero + 100.0)', Number.POSITIVE_INFINITY],
  ['exp(-1.0 / zero)', 0],
  ['acos(zero + 1.1)', 0],
  ['atan(zero, zero)', 0],
  ['float(7 / int(zero))', 0],
  ['float(uint(zero - 1.0))', 0],
];

describe.each(BACKENDS)('on %s', (backend) => {
  test.each(CORNERS)('%s is %d', async (expression, wanted) => {
    const source = `uniform float zero; uint result(int lane) { return floatBitsToUint(${expression}); }`;
    expect(new Float32Array(await runLanes(backend, source, 1))[0]).toBe(wanted);
  });

  test.each(CURVES)('%s from %d to %d', async (expression, low, high, definition) => {
    const inputs = spread(low, high);
    const source = `
      #define M4(x) mat4(4, x, 1, 0, 1, 5, 2, x, 0, 1, 6, 2, x, 2, 1, 7)
      uniform float inputs[${LANES}];
      uint result(int lane) { float whole, x = inputs[lane]; return floatBitsToUint(${expression}); }`;
    const results = new Float32Array(await runLanes(backend, source, LANES, { inputs }));
    for (const [i, x] of inputs.entries()) {
      const wanted = definition(x);
      expect(Math.abs(results[i] - wanted), `at ${x}`).toBeLessThan(2e-5 * Math.max(0.25, Math.abs(wanted)));
    }
  });
});

test.each(CONSTANTS)('%s folds', (expression, wanted) => {
  const padding = ', 0'.repeat(4 - wanted.length);
  const fragment = `${HEADER}const vec4 value = vec4(${expression}${padding}); out vec4 color; void main() { color = value; }`;
  const { body } = lowerProgram({ vertex: COVERING_VERTEX, fragment }).fragment;
  expect(body.slice(0, wanted.length).map(({ value }) => value.immediate)).toEqual(wanted);
});
