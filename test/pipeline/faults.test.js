import { expect, it } from 'vitest';
import { describeBackends } from './support.js';

const ENDLESS = 'while (value.x < 9.0) value.y += 1.0;';
const VERTEX = (more) => `#version 300 es
  out vec4 value;
  void main() { value = vec4(gl_VertexID, 0, 0, 1); gl_Position = value; gl_PointSize = 2.0; ${more} }`;
const FRAGMENT =
  '#version 300 es\nprecision highp float; in vec4 value; out vec4 color; void main() { color = value; }';
const overBudget = expect.objectContaining({ code: 'SHADER_LOOP_BUDGET' });

describeBackends("a shader's fault", (open) => {
  it('is thrown once, and before its feedback is read', async () => {
    const r = await open();
    const program = r.createProgram({ vertex: VERTEX(ENDLESS), fragment: FRAGMENT, feedback: { varyings: ['value'] } });
    const buffer = r.createBuffer({ byteLength: 16 });
    expect(() => {
      r.draw({ program, mode: 'points', count: 1, feedback: [buffer], rasterize: false });
      buffer.read();
    }).toThrow(overBudget);
    expect(() => r.readPixels()).not.toThrow();
  });

  it.each([
    ['after another', 5, ['for (int i = 0; i < 900; i++) color.x += value.w;', 'while (color.y < 9.0) color.x++;']],
    ['inside another', 5, ['for (int i = 0; i < 100; i++)', 'do color.x++; while (color.y < 9.0);']],
    ['around a short one', 4, ['while (color.y < 9.0)', 'for (int i = 0; i < 200; i++) color.x++;']],
    ['numbered 0', 0, ['#line 0', 'while (color.y < 9.0) color.x++;']],
  ])('names the line of an endless loop %s', async (_, line, loops) => {
    const r = await open();
    const fragment = FRAGMENT.replace('color = value;', ['', 'color = value;', ...loops].join('\n'));
    const program = r.createProgram({ vertex: VERTEX('gl_Position.x = 0.0;'), fragment });
    const message = expect.stringContaining(`fragment shader, line ${line}:`);
    expect(() => {
      r.draw({ program, mode: 'points', count: 1 });
      r.readPixels();
    }).toThrow(expect.objectContaining({ line, message }));
  });

  it('is thrown by the end of its frame, whatever it was drawn into', async () => {
    const r = await open();
    const program = r.createProgram({ vertex: VERTEX(ENDLESS), fragment: FRAGMENT });
    const target = r.createRenderTarget({ width: 2, height: 2 });
    expect(() => {
      r.draw({ program, mode: 'points', count: 1, target });
      r.readPixels();
    }).toThrow(overBudget);
    r.clear();
    expect(() => r.readPixels()).not.toThrow();
  });
});
