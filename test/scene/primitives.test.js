import { vec3 } from 'gl-matrix';
import { expect, it } from 'vitest';
import { boundsOf, createBox, createPlane, createSphere, createTorus, Mesh } from '../../src/scene/index.js';
import { cross, normalized, subtract } from '../../src/scene/math.js';
import { expectNear } from './support.js';

const { PI } = Math;

it.each([
  ['plane', createPlane({ width: 2, height: 3, segments: 3 }), 6, 0, [1, 1.5, 0]],
  ['box', createBox({ width: 1, height: 2, depth: 3 }), 22, 6, [0.5, 1, 1.5]],
  ['sphere', createSphere({ radius: 2 }), 16 * PI, (32 / 3) * PI, [2, 2, 2]],
  ['torus', createTorus({ radius: 3, tubeRadius: 1 }), 12 * PI * PI, 6 * PI * PI, [4, 1, 4]],
])(
  'a %s has its area, volume and size, faces outwards and shows an image unmirrored',
  (_, shape, area, volume, corner) => {
    const { positions, normals, uvs, indices } = shape;
    const read = (array, vertex, size = 3) => [...array.subarray(vertex * size, (vertex + 1) * size)];
    const sums = { area: 0, volume: 0 };
    for (let first = 0; first < indices.length; first += 3) {
      const corners = [...indices.subarray(first, first + 3)];
      const [a, b, c] = corners.map((vertex) => read(positions, vertex));
      const face = cross(subtract(b, a), subtract(c, a));
      sums.area += Math.hypot(...face) / 2;
      sums.volume += vec3.dot(a, face) / 6;
      expectNear(
        corners.map((vertex) => vec3.dot(normalized(face), read(normals, vertex))),
        [1, 1, 1],
        0.02,
      );
      // v runs down the image.
      const [p, q, r] = corners.map((vertex) => [...read(uvs, vertex, 2), 0]);
      expect(cross(subtract(q, p), subtract(r, p))[2]).toBeLessThan(0);
    }
    expectNear([sums.area], [area], area / 100);
    expectNear([sums.volume], [volume], volume / 100);
    expectNear(boundsOf(new Mesh({ shape })).max, corner);
  },
);

it('refuses sizes that make no shape', () => {
  expect(() => createSphere({ radius: -1 })).toThrow(/radius.*-1/);
  expect(() => createTorus({ segments: 2 })).toThrow(/segments.*2/);
  expect(() => createBox({ widht: 2 })).toThrow(/did you mean "width"/);
});
