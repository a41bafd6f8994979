import { expect, test } from 'vitest';
import { coverViewport, openContext, useProgram } from './open-context.js';

test('gl_DepthRange is listed once among the active uniforms, and has no location', () => {
  const { gl } = openContext();
  const program = useProgram(
    gl,
    'void main() { gl_Position = vec4(gl_DepthRange.near); }',
    'void main() { gl_FragColor = vec4(gl_DepthRange.far); }',
  );
  const length = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
  const names = Array.from({ length }, (_, index) => gl.getActiveUniform(program, index).name);
  expect(names).toEqual(['gl_DepthRange.near', 'gl_DepthRange.far', 'gl_DepthRange.diff']);
  expect(gl.getUniformLocation(program, names[0])).toBeNull();
});

test.each([
  [1, 1],
  [2, 8],
])('in WebGL %i, GLSL ES 1.00 has a gl_MaxDrawBuffers of %i', (version, count) => {
  const { gl } = openContext({ version });
  useProgram(
    gl,
    'attribute vec4 place; void main() { gl_Position = place; }',
    'void main() { gl_FragColor = vec4(gl_MaxDrawBuffers) / 255.0; }',
  );
  coverViewport(gl);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  expect(pixel[0]).toBe(count);
});
