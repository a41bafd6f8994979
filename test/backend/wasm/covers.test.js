import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { COVER, compile, forAll, int, mesh, real, several } from '../../pipeline/support.js';

const VERTEX = 'in vec4 position; out vec2 uv; void main() { gl_Position = position; uv = position.xy; }';
const shader = (body) => `uniform float tone; in vec2 uv; void main() { color = vec4(tone, ${body}, .6); }`;
// The second needs whole quads.
const FRAGMENTS = [shader('uv * .5 + .5'), shader('abs(dFdx(sin(9. * uv))) * 4.')];

/** Few planes, so that layers often tie, or differ only by how their corners round. */
const plane = fc.tuple(fc.constantFrom(0, 0.1, 1e-7), fc.constantFrom(0, -0.07), fc.constantFrom(0, 1e-7, 0.3, -0.3));
const whole = real(1, 1.5).map((size) => COVER.map((corner) => corner.map((value) => value * size)));
const layer = fc.record({
  corners: fc.oneof({ arbitrary: whole, weight: 5 }, several(3, several(2, real(-2, 2)))),
  plane,
});
const draw = fc.record({
  layers: fc.array(layer, { minLength: 1, maxLength: 11 }),
  program: int(0, 1),
  tone: real(0, 1),
  state: fc.constantFrom(
    {},
    {},
    { depthTest: 'less-equal' },
    { depthTest: 'less-equal' },
    { depthTest: false },
    { depthTest: 'greater' },
    { blend: 'alpha' },
    { scissor: { x: 0, y: 0, width: 100, height: 64 } },
  ),
  clearsDepth: fc.constantFrom(false, false, false, false, 0.55),
});

// A stencil test that always passes keeps a draw from every shortcut for whole tiles.
it.each([
  [1, 134, 70],
  [1, 67, 65],
  [4, 134, 70],
])('triangles that cover tiles give what each sample tested in turn gives: %i samples, %i×%i', async (...size) => {
  const [samples, width, height] = size;
  const r = await createRasterizer({ width, height, samples, stencil: true, threads: 1 });
  onTestFinished(() => r.dispose());
  const programs = FRAGMENTS.map((fragment) => compile(r, VERTEX, fragment));
  const frame = (draws, depth, extra) => {
    r.clear({ depth });
    for (const { layers, program, tone, state, clearsDepth } of draws) {
      const position = layers.flatMap(({ corners, plane: [dx, dy, z] }) =>
        corners.map(([x, y]) => [x, y, z + dx * x + dy * y]),
      );
      const geometry = mesh(r, { position });
      if (clearsDepth) r.clear({ color: false, depth: clearsDepth });
      r.draw({ program: programs[program], geometry, uniforms: { tone }, cull: 'none', ...state, ...extra });
    }
    return Buffer.concat([r.readPixels(), r.readDepth()].map(({ data }) => Buffer.from(data.buffer)));
  };
  const frames = fc.tuple(fc.array(draw, { minLength: 1, maxLength: 4 }), fc.constantFrom(1, 1, 0.5));
  forAll(200, frames, ([draws, depth]) => {
    expect(frame(draws, depth).equals(frame(draws, depth, { stencil: { pass: 'increment' } }))).toBe(true);
  });
});
