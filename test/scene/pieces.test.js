import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cross, subtract } from '../../src/scene/math.js';
import { piecesOf } from '../../src/scene/mesh/pieces.js';

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const pointWithin = (size) => fc.tuple(...Array(3).fill(fc.integer({ min: -size, max: size })));
const TRIANGLE = fc
  .tuple(pointWithin(12), fc.array(pointWithin(5), { minLength: 3, maxLength: 3 }))
  .map(([middle, corners]) => corners.map((corner) => subtract(middle, corner)));

/** Whether the triangle lies strictly between the two points. */
function isBetween([a, b, c], from, to) {
  const volume = (p, q, r, s) => dot(cross(subtract(q, p), subtract(r, p)), subtract(s, p));
  const sides = [volume(from, to, a, b), volume(from, to, b, c), volume(from, to, c, a)];
  const isThrough = sides.every((side) => side > 1e-6) || sides.every((side) => side < -1e-6);
  return isThrough && volume(a, b, c, from) * volume(a, b, c, to) < -1e-6;
}

it('gives each triangle once, and none before one of another piece that it hides', () => {
  let hidden = 0;
  const property = fc.property(
    fc.array(TRIANGLE, { minLength: 4, maxLength: 10 }),
    pointWithin(30),
    (triangles, eye) => {
      const pieces = piecesOf({ positions: Float32Array.from(triangles.flat(2)) }, eye, 256)?.map((ranges) =>
        ranges.flatMap(({ first, count }) => triangles.slice(first / 3, (first + count) / 3)),
      );
      if (!pieces) return;
      expect([pieces.flat().length, new Set(pieces.flat()).size]).toEqual([triangles.length, triangles.length]);
      for (const [at, piece] of pieces.entries()) {
        for (const point of piece.flat()) {
          const hides = (triangle) => isBetween(triangle, eye, point);
          expect(pieces.slice(0, at).flat().some(hides)).toBe(false);
          hidden += pieces
            .slice(at + 1)
            .flat()
            .some(hides);
        }
      }
    },
  );
  fc.assert(property, { seed: 4, numRuns: 400 });
  expect(hidden).toBeGreaterThan(50);
});
