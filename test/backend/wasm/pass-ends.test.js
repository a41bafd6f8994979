import { expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { compile, mesh } from '../../pipeline/support.js';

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

const RAMP = `in vec4 position; out vec3 value;
void main() { gl_Position = position; value = sin(position.xyx * vec3(1, 2, 3)); }`;
const GRADIENT_BITS = `in vec3 value;
void main() { color = vec4(floatBitsToUint(vec4(value.xz, dFdx(value.x), dFdy(value.y))) & 255u) / 255.; }`;

// Scissors one pixel wide leave no quad to one draw.
it.each([1, 1.3])('runs and single pixels get the same varyings and gradients, with a w of %d', async (w) => {
  const r = await createRasterizer({ width: 70, height: 6, threads: 1 });
  onTestFinished(() => r.dispose());
  const position = [
    [-1.1, -1.2, 0, 1],
    [4.3, -1.4, 0, w],
    [-1.2, 3.1, 0, 1],
  ];
  const call = { program: compile(r, RAMP, GRADIENT_BITS), geometry: mesh(r, { position }) };
  r.clear();
  r.draw(call);
  const whole = r.readPixels().data;
  expect(new Set(whole).size).toBeGreaterThan(20);
  r.clear();
  for (let x = 0; x < r.width; x++) r.draw({ ...call, scissor: { x, y: 0, width: 1, height: r.height } });
  expect(r.readPixels().data).toEqual(whole);
});
