import { expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { cover, flatProgram } from '../../pipeline/support.js';

const OLD = [0.2, 0.8, 0.4, 0.6];
const TINT = [0.4, 0.6, 0.2, 0.2];
const WEIGHTS = { zero: 0, one: 1, 'source-alpha': TINT[3], 'one-minus-source-alpha': 1 - TINT[3] };
const FUNCTIONS = Object.keys(WEIGHTS).flatMap((source) =>
  Object.keys(WEIGHTS).map((destination) => ({ equation: 'add', source, destination })),
);

it.each([1, 4])('every sum by alpha follows its formula, whichever loop it takes, with %i samples', async (samples) => {
  const r = await createRasterizer({ width: 4, height: 4, samples, backend: 'wasm', threads: 1 });
  onTestFinished(() => r.dispose());
  const call = { program: flatProgram(r), geometry: cover(r), uniforms: { tint: TINT }, depthTest: false };
  for (const color of FUNCTIONS) {
    for (const alpha of FUNCTIONS) {
      const target = r.createRenderTarget({ width: 4, height: 4, samples });
      r.clear({ target, color: OLD });
      r.draw({ ...call, target, blend: { ...color, alpha } });
      const data = target.color.read();
      [color, color, color, alpha].forEach(({ source, destination }, channel) => {
        const wanted = Math.min(1, TINT[channel] * WEIGHTS[source] + OLD[channel] * WEIGHTS[destination]);
        expect(Math.abs(data[channel] - 255 * wanted), JSON.stringify({ color, alpha })).toBeLessThan(1);
      });
      target.dispose();
    }
  }
});
