import { expect, it } from 'vitest';
import { createRasterizer } from '../../src/index.js';

const VERTEX = `#version 300 es
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
  gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}`;

async function draw(backend, lookup) {
  const rasterizer = await createRasterizer({ width: 37, height: 30, backend, threads: 1 });
  const data = Uint8Array.from({ length: 1024 }, (_, at) => at * 73);
  const map = rasterizer.createTexture({ width: 16, height: 16, data, filter: 'bilinear' });
  const fragment = `#version 300 es
    precision highp float;
    uniform sampler2D map;
    uniform int taps;
    in vec2 uv;
    out vec4 color;
    void main() {
      color = vec4(0.0);
      for (int tap = 0; tap < taps; tap++) {
        vec2 at = uv + 0.01 * float(tap);
        color += ${lookup} / float(taps);
      }
    }`;
  const program = rasterizer.createProgram({ vertex: VERTEX, fragment });
  rasterizer.draw({ program, count: 3, uniforms: { map, taps: 5 } });
  const pixels = rasterizer.readPixels().data;
  rasterizer.dispose();
  return pixels;
}

// Each trip passes new coordinates at the same address, which the sampler must not take for the last ones.
it.each(['texture(map, at)', 'textureLod(map, at, 0.0)'])('both back ends agree on %s in a loop', async (lookup) => {
  const [kernel, reference] = [await draw('wasm', lookup), await draw('js', lookup)];
  expect(Math.max(...kernel.map((byte, at) => Math.abs(byte - reference[at])))).toBeLessThanOrEqual(2);
});
