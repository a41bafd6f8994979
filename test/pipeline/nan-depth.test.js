import { expect, test } from 'vitest';
import { createRasterizer } from '../../src/index.js';

const vertex = `#version 300 es
  void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
const fragment = `#version 300 es
  precision highp float;
  uniform highp uint bits;
  out vec4 color;
  void main() { color = vec4(1); gl_FragDepth = uintBitsToFloat(bits); }`;

test.each(['wasm', 'js'])('a NaN depth of either sign is 0 on %s', async (backend) => {
  const r = await createRasterizer({ width: 1, height: 1, backend });
  const program = r.createProgram({ vertex, fragment });
  for (const bits of [0x7fc00000, 0xffc00000]) {
    r.clear();
    r.draw({ program, count: 3, uniforms: { bits } });
    expect(r.readDepth().data[0]).toBe(0);
  }
});
