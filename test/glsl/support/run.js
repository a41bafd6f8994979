import { createRasterizer } from '../../../src/index.js';

export const BACKENDS = ['wasm', 'js'];
export const HEADER = '#version 300 es\nprecision highp float;\nprecision highp int;\n';
export const COVERING_VERTEX = `${HEADER}in vec2 position; void main() { gl_Position = vec4(position, 0, 1); }`;
export const COVERING_TRIANGLE = {
  attributes: { position: { data: new Float32Array([-1, -1, 3, -1, -1, 3]), size: 2 } },
};

/** Runs `uint result(int lane)`, which `source` defines, in each pixel of a row, and gives all 32 bits of each result. */
export async function runLanes(backend, source, lanes, uniforms = {}) {
  const rasterizer = await createRasterizer({ width: lanes, height: 1, backend, threads: 1 });
  const fragment = `${HEADER}${source}
    out vec4 color;
    void main() { color = vec4(uvec4(result(int(gl_FragCoord.x))) >> uvec4(0, 8, 16, 24) & 255u) / 255.0; }`;
  const program = rasterizer.createProgram({ vertex: COVERING_VERTEX, fragment });
  rasterizer.clear();
  rasterizer.draw({ program, geometry: rasterizer.createGeometry(COVERING_TRIANGLE), uniforms });
  const { buffer } = rasterizer.readPixels().data;
  rasterizer.dispose();
  return buffer;
}
