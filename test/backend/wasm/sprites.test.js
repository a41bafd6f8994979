import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import {
  BLACK,
  COVER,
  compile,
  cover,
  expectPixels,
  flatProgram,
  forAll,
  GREEN,
  int,
  mesh,
  real,
  several,
} from '../../pipeline/support.js';

const VERTEX = `in vec4 position; in vec2 place; in vec4 paint; in float map;
out vec2 uv; out vec4 tint; out float id;
void main() { gl_Position = vec4(position.xyz, 1) * position.w; uv = place; tint = paint; id = map; }`;
const shaderOf = (
  ending,
) => `in vec2 uv; in vec4 tint; in float id; uniform sampler2D first, second; uniform float fade, zero;
void main() {
  vec4 texel;
  if (id < .5) texel = texture(first, uv);
  else texel = texture(second, uv);
  color = texel * tint * fade ${ending};
}`;

const MULTIPLY = { source: 'destination-color', destination: 'one-minus-source-alpha' };
const bytes = (length, seed) => Uint8Array.from({ length }, (_, i) => Math.imul(i + seed, (i + 7) * 0x9e3779b1) >>> 24);

/** Gives functions that draw triangles by a shader that the kernel can stand in for, and by its twin, which it cannot. */
async function open(options) {
  const r = await createRasterizer({ width: 75, height: 70, threads: 1, ...options });
  onTestFinished(() => r.dispose());
  const drawer =
    (program) =>
    (triangles, maps, { fade = 1, parts = 1, ...state } = {}) => {
      const [first, second] = maps.map((map, i) =>
        r.createTexture({ data: bytes(4 * map.width * map.height, i), ...map }),
      );
      const corners = triangles.flat();
      const column = (name) => [name, corners.map((corner) => [corner[name]].flat())];
      const geometry = mesh(r, Object.fromEntries(['position', 'place', 'paint', 'map'].map(column)));
      r.clear({ color: [0.2, 0.4, 0.6, 0.8] });
      for (let count = corners.length / parts, at = 0; at < corners.length; at += count) {
        r.draw({
          program,
          geometry,
          first: at,
          count,
          uniforms: { first, second, fade, zero: 0 },
          cull: 'none',
          ...state,
        });
        r.readPixels();
      }
      for (const resource of [first, second, geometry]) resource.dispose();
      return r.readPixels().data;
    };
  return ['', '+ zero'].map((ending) => drawer(compile(r, VERTEX, shaderOf(ending))));
}

const largestDifference = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

/** Mostly `usual`. */
const seldom = (usual, other) => fc.oneof({ arbitrary: usual, weight: 7 }, other);
const wrap = fc.constantFrom('clamp', 'clamp', 'repeat', 'repeat', 'mirror');
const size = fc.constantFrom(1, 2, 5, 16, 64);
const map = fc.record({
  width: size,
  height: size,
  wrapS: wrap,
  wrapT: wrap,
  filter: seldom(fc.constant('bilinear'), fc.constant('trilinear')),
});
const tint = several(4, seldom(real(0, 1), real(-0.2, 1.5)));
const triangle = fc
  .tuple(fc.constantFrom(0.1, 1, 1, 30), real(-1, 1), real(-1, 1), tint, int(0, 1))
  .chain(([reach, x, y, paint, map]) => {
    const position = fc.tuple(
      real(x - reach, x + reach),
      real(y - reach, y + reach),
      real(-1, 1),
      seldom(fc.constant(2), real(1, 3)),
    );
    const place = several(2, real(-1, 2));
    return several(3, fc.record({ position, place, paint: seldom(fc.constant(paint), tint), map: fc.constant(map) }));
  });
const state = fc.record({
  blend: fc.constantFrom('alpha', 'premultiplied', 'additive', MULTIPLY),
  depthTest: fc.boolean(),
  fade: seldom(fc.constant(1), real(0, 2)),
});

describe.each([1, 4])('sprites, with %i samples', (samples) => {
  it('have the colours that their shader gives', async () => {
    const [draw, drawByShader] = await open({ samples });
    let differing = 0;
    forAll(200, fc.tuple(several(2, triangle), several(2, map), state), (call) => {
      const difference = largestDifference(draw(...call), drawByShader(...call));
      expect(difference).toBeLessThanOrEqual(4);
      if (difference > 0) differing++;
    });
    // Rounding shows that the kernel did stand in.
    expect(differing).toBeGreaterThan(20);
  });

  it('keep their bytes, whatever shares their batch', async () => {
    const [draw] = await open({ samples });
    forAll(60, fc.tuple(several(6, triangle), several(2, map), state), ([triangles, maps, state]) => {
      expect(largestDifference(draw(triangles, maps, state), draw(triangles, maps, { ...state, parts: 6 }))).toBe(0);
    });
  });
});

/** It covers the view, in which the coordinates run from `from` to 1 more. */
const whole = (from = 0, changes = {}) => [
  COVER.map(([x, y]) => ({
    position: [x, y, 0, 1],
    place: [from + (x + 1) / 2, from + (y + 1) / 2],
    paint: [1, 1, 1, 1],
    map: 0,
    ...changes,
  })),
];

it.each([
  ['nearest', 75, 70],
  ['bilinear', 75, 70],
  ['nearest', 25, 14],
])('a %s map of %i × %i gives its very texels', async (filter, width, height) => {
  const [draw, drawByShader] = await open();
  const call = [whole(), Array(2).fill({ width, height, filter, wrap: 'clamp' }), { blend: 'alpha' }];
  expect(largestDifference(draw(...call), drawByShader(...call))).toBe(0);
});

it.each([
  ['far coordinates', whole(4096)],
  ['infinite coordinates', whole(Infinity)],
  ['coordinates that are NaN', whole(NaN)],
  ['a tint that is NaN', whole(0, { paint: [NaN, 1, 1, 1] })],
  ['an infinite choice of map', whole(0, { map: Infinity })],
  ['a choice of map that is NaN', whole(0, { map: NaN })],
])('the shader itself is run for %s', async (_, triangles) => {
  const [draw, drawByShader] = await open();
  const call = [
    triangles,
    Array(2).fill({ width: 16, height: 16, filter: 'bilinear', wrap: 'repeat' }),
    { blend: 'alpha' },
  ];
  expect(largestDifference(draw(...call), drawByShader(...call))).toBe(0);
});

it.each([1, 4])('a stencil that passes one pixel of one tile clips sprites to it, with %i samples', async (samples) => {
  const r = await createRasterizer({ width: 130, height: 70, samples, stencil: true, threads: 1 });
  onTestFinished(() => r.dispose());
  const call = { program: flatProgram(r), geometry: cover(r), depthTest: false, blend: 'additive' };
  r.clear({ color: [0, 0, 0, 1], stencil: 0 });
  r.clear({ color: false, stencil: 1, scissor: { x: 127, y: 63, width: 1, height: 1 } });
  r.draw({ ...call, uniforms: { tint: [1, 0, 0, 1] }, stencil: { compare: 'equal', reference: 2 } });
  r.draw({ ...call, uniforms: { tint: [0, 1, 0, 1] }, stencil: { compare: 'equal', reference: 1 } });
  expectPixels(r.readPixels(), (x, y) => (x === 127 && y === 63 ? GREEN : BLACK));
});
