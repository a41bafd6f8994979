import fc from 'fast-check';
import { describe, it } from 'vitest';
import { coveredSamples, signedArea } from './coverage-oracle.js';
import { describeBackends, expectPixels, flatProgram, forAll, int, mesh, several, toClip } from './support.js';

const SIZES = [
  [1, 1],
  [1, 7],
  [3, 2],
  [17, 9],
  [64, 64],
  [65, 67],
  [131, 70],
];

/** Often on a pixel's centre or corner, or on a sample's row or column, where the tie rule decides. */
function coordinate(from, to) {
  const anywhere = fc.noBias(int(from * 256, to * 256));
  const snapped = (step, offset) => anywhere.map((value) => Math.floor(value / step) * step + offset);
  return fc.oneof(anywhere, snapped(256, 128), snapped(256, 0), snapped(32, 0));
}

const point = (from, toX, toY = toX) => fc.tuple(coordinate(from, toX), coordinate(from, toY));
const moved = ([[x, y], corners]) => corners.map(([dx, dy]) => [256 * x + dx, 256 * y + dy]);
const around = (centre, reach) => fc.tuple(centre, several(3, point(-reach, reach))).map(moved);
const anyPixel = (width, height) => fc.noBias(fc.tuple(int(0, width), int(0, height)));

const TRIANGLES = {
  tiny: (width, height) => around(anyPixel(width, height), 1),
  small: (width, height) => around(anyPixel(width, height), 4),
  'mid-size': (width, height) => around(anyPixel(width, height), 20),
  large: (width, height) => several(3, point(-40, width + 40, height + 40)),
  huge: (width, height) =>
    fc.tuple(point(0, width, height), point(-1500, 1500), fc.oneof(point(-1500, 1500), point(0, width, height))),
  sliver: (width, height) =>
    fc
      .tuple(several(2, point(-60, width + 60, height + 60)), int(-200, 200), int(-200, 200))
      .map(([[a, b], dx, dy]) => [a, b, [b[0] + dx, b[1] + dy]]),
  'tile-border': () =>
    several(
      3,
      several(
        2,
        fc.tuple(int(0, 2), int(-5, 5)).map(([tile, eighths]) => tile * 64 * 256 + eighths * 32),
      ),
    ),
};

const cases = (triangle) =>
  fc.constantFrom(...SIZES).chain((size) =>
    fc.record({
      size: fc.constant(size),
      triangles: fc.array(triangle(...size), { minLength: 1, maxLength: 6 }),
      cull: fc.constantFrom('none', 'none', 'back', 'front'),
      // Opaque draws and blended ones take different paths.
      blend: fc.constantFrom('none', 'additive'),
    }),
  );

/** A multiple of four, so that the mean of four samples is exact. */
const HIT = 40;

describeBackends('coverage equals the top-left oracle', (open) => {
  describe.each([1, 4])('with %i samples', (samples) => {
    it.each(Object.keys(TRIANGLES))('for %s triangles', async (kind) => {
      const r = await open({ samples });
      const program = flatProgram(r);
      forAll(50, cases(TRIANGLES[kind]), ({ size, triangles, cull, blend }) => {
        r.resize(...size);
        const geometry = mesh(r, { position: triangles.flat().map(([x, y]) => toClip(r, [x / 256, y / 256])) });
        r.clear();
        r.draw({ program, geometry, uniforms: { tint: [HIT / 255, 0, 0, 1] }, cull, blend, depthTest: false });
        geometry.dispose();

        const hits = new Uint8Array(r.width * r.height * samples);
        for (const triangle of triangles) {
          if (cull === (signedArea(triangle) > 0n ? 'back' : 'front')) continue;
          for (const sample of coveredSamples(triangle, r)) hits[sample] = blend === 'none' ? 1 : hits[sample] + 1;
        }
        expectPixels(r.readPixels(), (x, y) => {
          const first = (y * r.width + x) * samples;
          return [(hits.subarray(first, first + samples).reduce((sum, n) => sum + n) * HIT) / samples];
        });
      });
    });
  });
});
