import { expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { compile } from '../../pipeline/support.js';

// Layers with no perspective, each nearer than the last on the whole, and tilted so that they cut through each other.
const VERTEX = `out float value;
void main() {
  float layer = float(gl_VertexID / 3);
  vec2 corner = vec2(gl_VertexID % 3 == 1 ? 3. : -1., gl_VertexID % 3 == 2 ? 3. : -1.);
  value = sin(float(gl_VertexID));
  gl_Position = vec4(corner, .1 * sin(layer * 2.4) * corner.x - layer * .002, 1);
}`;
const LAST_BITS = `in float value;
void main() { color = vec4(vec3(floatBitsToUint(value) & 255u) / 255., 1); }`;

// A pass ends wherever the bins fill up, which depends on the threads and on earlier frames.
it.each(['none', 'alpha'])('varyings keep their last bit wherever a pass ends, with blend %s', async (blend) => {
  const r = await createRasterizer({ width: 61, height: 2, threads: 1 });
  onTestFinished(() => r.dispose());
  const program = compile(r, VERTEX, LAST_BITS);
  const drawInParts = (layers) => {
    r.clear();
    for (let first = 0; first < 3 * 24; first += 3 * layers) {
      r.draw({ program, first, count: 3 * layers, blend });
      r.readPixels();
    }
    return r.readPixels().data;
  };
  const whole = drawInParts(24);
  expect(new Set(whole).size).toBeGreaterThan(20);
  for (const layers of [1, 3, 8]) expect(drawInParts(layers)).toEqual(whole);
});
