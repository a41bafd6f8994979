import { expect, it, onTestFinished } from 'vitest';
import { roundToHalf } from '../../../src/core/half.js';
import { createRasterizer } from '../../../src/index.js';
import { compile, cover, PASS_POSITION } from '../../pipeline/support.js';

const SIZE = { width: 16, height: 6 };
const USUAL = [
  0,
  2 ** -25,
  3 * 2 ** -25,
  6.1e-5,
  0.1,
  1 + 2 ** -11,
  1 + 3 * 2 ** -11,
  2 - 2 ** -12,
  2049,
  65490,
  65504,
];
const ODD = [-0, -1e-9, -0.1, 65519, 65520, -65520, 3e38, Infinity, -Infinity, Number.NaN];

// A row of a batch is rounded by a shorter way if it has only usual values.
it.each([1, 4])(
  'a shader’s colours are rounded to halves whatever shares their batch, with %i samples',
  async (samples) => {
    const r = await createRasterizer({ ...SIZE, backend: 'wasm', threads: 1 });
    onTestFinished(() => r.dispose());
    const program = compile(
      r,
      PASS_POSITION,
      'uniform highp sampler2D map; void main() { color = texelFetch(map, ivec2(gl_FragCoord.xy), 0); }',
    );
    const target = r.createRenderTarget({ ...SIZE, samples, color: { format: 'rgba16f' } });
    for (const values of [USUAL, ...ODD.map((odd) => [...USUAL, odd, 1])]) {
      const data = Float32Array.from({ length: 4 * SIZE.width * SIZE.height }, (_, i) => values[i % values.length]);
      const map = r.createTexture({ ...SIZE, format: 'rgba32f', filter: 'nearest', data });
      r.draw({ target, program, geometry: cover(r), uniforms: { map }, depthTest: false });
      expect([...target.color.read()]).toEqual([...map.read()].map(roundToHalf));
    }
  },
);
