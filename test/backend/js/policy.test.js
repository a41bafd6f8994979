import { expect, it, onTestFinished, vi } from 'vitest';
import { ArgumentError, createRasterizer } from '../../../src/index.js';

const GLSL = {
  vertex: '#version 300 es\nvoid main() { gl_Position = vec4(0); }',
  fragment: '#version 300 es\nout lowp vec4 color; void main() { color = vec4(1); }',
};

it('names the policy that forbids compiling GLSL to JavaScript, and still takes shader functions', async () => {
  const rasterizer = await createRasterizer({ width: 1, height: 1, backend: 'js' });
  onTestFinished(() => {
    vi.unstubAllGlobals();
    rasterizer.dispose();
  });
  const construct = () => {
    throw new EvalError('forbidden by the page');
  };
  vi.stubGlobal('Function', new Proxy(Function, { construct }));

  expect(() => rasterizer.createProgram(GLSL)).toThrow(ArgumentError);
  expect(() => rasterizer.createProgram(GLSL)).toThrow("'unsafe-eval'");
  const functions = { vertex: () => ({ position: [0, 0, 0, 1] }), fragment: () => [1, 1, 1, 1] };
  expect(() => rasterizer.createProgram(functions)).not.toThrow();
});
