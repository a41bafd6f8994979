import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fillPolygon, fillRect, fillTriangle, sampleTriangle } from '../../src/2d/index.js';
import { createRasterizer } from '../../src/index.js';
import { compile, PASS_POSITION } from '../pipeline/support.js';
import { drawn, forAll, HEIGHT, INK, int, picture, real, several, stepsOf, WIDTH } from './support.js';

const half = int(-10, 50).map((n) => n / 2);
const tenth = int(-50, 250).map((n) => n / 10);
const huge = fc.tuple(real(-1, 1), fc.constantFrom(1e3, 1e9, 1e18, 1e200)).map(([n, scale]) => n * scale);
const POINTS = { halves: several(2, half), tenths: several(2, tenth), 'huge values': several(2, fc.oneof(half, huge)) };

/** Casts a ray to the left of each centre, in exact integers. */
function rayCast(rings, fillRule) {
  const exact = (point) => point.map((n) => BigInt(n * 2 ** 80));
  const edges = rings.flatMap((ring) => ring.map((point, i) => [...exact(point), ...exact(ring.at(i - 1))]));
  return picture((column, row) => {
    const [x, y] = exact([column + 0.5, row + 0.5]);
    let winding = 0;
    for (const [x0, y0, x1, y1] of edges) {
      if (y0 <= y === y1 <= y) continue;
      const direction = y1 > y0 ? 1n : -1n;
      if (((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) * direction >= 0n) winding += Number(direction);
    }
    return fillRule === 'nonzero' ? winding : winding % 2;
  });
}

describe.each(Object.entries(POINTS))('with coordinates in %s', (_, point) => {
  it.each(['evenodd', 'nonzero'])('fillPolygon matches ray casting under %s', (fillRule) => {
    forAll(150, fc.array(fc.array(point, { maxLength: 8 }), { minLength: 1, maxLength: 3 }), (rings) => {
      expect(drawn((image) => fillPolygon(image, rings, INK, { fillRule }))).toBe(rayCast(rings, fillRule));
    });
  });

  it('fillTriangle matches ray casting', () => {
    forAll(300, several(3, point), (triangle) => {
      expect(drawn((image) => fillTriangle(image, triangle, INK))).toBe(rayCast([triangle]));
    });
  });
});

describe('fillTriangle', () => {
  it.each(['top-left', 'offscreen-point'])('covers each pixel of a fan once under %s', (edgeRule) => {
    // Spokes run along rows, columns and diagonals of centres, and through the off-screen point.
    const rim = [
      [-1, -1],
      [6.5, -9],
      [40, -1],
      [40, 6.5],
      [40, 40],
      [6.5, 40],
      [-9, 22],
      [-9, 6.5],
    ];
    for (const hub of [
      [6.5, 6.5],
      [3.5, 3.5],
      [6.5, 2.5],
      [0.5, 0.5],
      [7.3, 4.1],
    ]) {
      const fan = rim.map((point, i) => (i % 2 ? [hub, point, rim.at(i - 1)] : [hub, rim.at(i - 1), point]));
      const pictures = fan.map((triangle) => drawn((image) => fillTriangle(image, triangle, INK, { edgeRule })));
      const once = picture((x, y) => pictures.filter((text) => text[y * (WIDTH + 1) + x] === '#').length === 1);
      expect(once).toBe(picture(() => true));
    }
  });

  it('gives an edge to the side that the off-screen point is on', () => {
    const corner = [
      [0.5, 0.5],
      [2.5, 2.5],
      [0.5, 2.5],
    ].map(([x, y]) => [x + 1, y]);
    const fill = (edgeRule) => drawn((image) => fillTriangle(image, corner, INK, { edgeRule }), 4, 3);
    expect(fill('top-left')).toBe('....\n.#..\n....');
    expect(fill('offscreen-point')).toBe('....\n..#.\n..##');
  });

  it.each(['top-left', 'offscreen-point'])('agrees with sampleTriangle under %s', (edgeRule) => {
    forAll(100, several(3, POINTS.halves), (triangle) => {
      const sampled = picture((x, y) => sampleTriangle(triangle, x + 0.5, y + 0.5, edgeRule)?.covered);
      expect(drawn((image) => fillTriangle(image, triangle, INK, { edgeRule }))).toBe(sampled);
    });
    expect(
      sampleTriangle(
        [
          [0, 0],
          [0, 8],
          [8, 0],
        ],
        1,
        2,
        edgeRule,
      ).barycentrics,
    ).toEqual([5 / 8, 2 / 8, 1 / 8]);
  });

  it('covers what the pipeline covers', async () => {
    const r = await createRasterizer({ width: 16, height: 16, backend: 'js' });
    const program = compile(r, PASS_POSITION, 'void main() { color = vec4(1); }');
    forAll(200, several(3, POINTS.halves), (triangle) => {
      const data = Float32Array.from(triangle.flatMap(([x, y]) => [x / 8 - 1, 1 - y / 8]));
      r.clear({ color: [0, 0, 0, 0] });
      r.draw({ program, geometry: r.createGeometry({ attributes: { position: { data, size: 2 } } }), cull: 'none' });
      expect(drawn((image) => fillTriangle(image, triangle, INK), 16, 16)).toBe(
        drawn((image) => r.readPixels(image), 16, 16),
      );
    });
    r.dispose();
  });
});

it('fillPolygon reports its tables', () => {
  const steps = stepsOf((image, onStep) =>
    fillPolygon(
      image,
      [
        [
          [4, 0],
          [8, 2],
          [4, 4],
          [0, 2],
        ],
      ],
      INK,
      { onStep },
    ),
  );
  expect(steps.map(({ edgeTable }) => edgeTable.length)).toEqual([2, 2, 0, 0]);
  expect(steps.map(({ activeEdges }) => activeEdges.map(({ x }) => x).join())).toEqual(['3,5', '1,7', '1,7', '3,5']);
  expect(steps[1].spans).toEqual([{ y: 1, left: 1, right: 7 }]);
});

it('fillRect covers the centres in its half-open box', () => {
  forAll(400, several(4, fc.oneof(half, half, tenth, huge)), ([left, top, width, height]) => {
    const within = (pixel, start, size) => pixel + 0.5 >= start && pixel + 0.5 < start + size;
    const expected = picture((x, y) => within(x, left, width) && within(y, top, height), WIDTH, HEIGHT);
    expect(drawn((image) => fillRect(image, left, top, width, height, INK))).toBe(expected);
  });
});
