import { afterAll, beforeAll, expect, it } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import { drawRandomFrame } from './random-frames.js';

const FRAMES = Number(process.env.RASTRA_FRAMES ?? 40);
const seeds = Array.from({ length: FRAMES }, (_, i) => FRAMES * Number(process.env.RASTRA_SEED ?? 1) + i);
let rasterizers;

beforeAll(async () => {
  const kinds = [{ backend: 'js' }, { threads: 1 }, { threads: 2 }, { threads: 5 }];
  rasterizers = await Promise.all(kinds.map((kind) => createRasterizer({ width: 1, height: 1, ...kind })));
});
afterAll(() => rasterizers.forEach((r) => void r.dispose()));

/** Blends round in different places on the two back ends, and each may magnify the errors before it. */
function toleranceOf(name, values) {
  if (name === 'depth') return 1e-5;
  if (!/^s?r[gba]*(8|10a2|\d+f) /.test(name)) return 0;
  return values instanceof Float32Array ? 0.01 : 3;
}

it.each(seeds)('random frame %i is the same on any threads and passes, and alike on both back ends', (seed) => {
  const [js, wasm, ...threaded] = rasterizers;
  const expected = drawRandomFrame(wasm, seed);
  const sameRuns = { 'short passes': drawRandomFrame(wasm, seed, true) };
  for (const r of threaded) sameRuns[`${r.threads} threads`] = drawRandomFrame(r, seed);
  const reference = drawRandomFrame(js, seed);

  for (const [name, values] of Object.entries(expected)) {
    for (const [run, results] of Object.entries(sameRuns)) {
      expect(Buffer.from(results[name].buffer).equals(Buffer.from(values.buffer)), `${name}, ${run}`).toBe(true);
    }
    const tolerance = toleranceOf(name, values);
    const scale = (value) => (values instanceof Float32Array ? Math.max(1, Math.abs(value)) : 1);
    const wrong = [...values.keys()].filter(
      (at) => !(Math.abs(values[at] - reference[name][at]) <= tolerance * scale(values[at])),
    );
    const examples = wrong.slice(0, 3).map((at) => `${values[at]} for ${reference[name][at]} at ${at}`);
    expect(wrong.length, `${name}: ${examples}`).toBe(0);
  }
});
