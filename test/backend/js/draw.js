import { createRasterizer } from '../../../src/index.js';

export const glsl = (body) => `#version 300 es\nprecision highp float;\nprecision highp int;\n${body}`;

/** One triangle that covers the frame. `uv` runs from (0, 0) at the bottom left to (1, 1) at the top right. */
const COVER = `
  out vec2 uv;
  void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
  }`;

/** A rasterizer on the TypeScript back end, with short ways to draw and to read. */
export async function canvas(width, height, samples = 1) {
  const rasterizer = await createRasterizer({ width, height, samples, backend: 'js' });
  return {
    rasterizer,

    /** `main` is the body of a fragment shader that writes `color`. `positions` are in clip space. */
    draw(main, { declarations = 'in vec2 uv;', vertex = COVER, positions, ...options } = {}) {
      const fragment = glsl(`out vec4 color;\n${declarations}\nvoid main() {\n${main}\n}`);
      const program = rasterizer.createProgram({ vertex: glsl(vertex), fragment });
      const position = positions && { data: Float32Array.from(positions.flat()), size: 4 };
      const shape = position ? { geometry: rasterizer.createGeometry({ attributes: { position } }) } : { count: 3 };
      rasterizer.draw({ program, depthTest: false, cull: 'none', ...shape, ...options });
    },

    /** Rows from the top, of one channel. */
    channel(index = 0) {
      const { data } = rasterizer.readPixels();
      return rows(width, height, (x, y) => data[(y * width + x) * 4 + index]);
    },

    pixel(x = 0, y = 0) {
      return [
        ...rasterizer
          .readPixels()
          .data.subarray((y * width + x) * 4)
          .subarray(0, 4),
      ];
    },
  };
}

export const rows = (width, height, at) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => at(x, y)));
