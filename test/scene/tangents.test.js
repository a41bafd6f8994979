import { expect, it } from 'vitest';
import { withTangents } from '../../src/scene/mesh/tangents.js';
import { expectNear, SQUARE } from './support.js';

const cornerTangents = ({ indices, tangents }) =>
  [...indices].map((vertex) => [...tangents.subarray(vertex * 4, vertex * 4 + 4)]);

it.each([[[0, 1, 2, 0, 2, 3]], [[0, 2, 1, 0, 2, 3]]])('points along +u whatever the winding: %j', (indices) => {
  const shape = withTangents({ ...SQUARE, indices: new Uint8Array(indices) });
  expect(shape.positions).toHaveLength(12);
  for (const tangent of cornerTangents(shape)) expectNear(tangent, [1, 0, 0, 1]);
});

it('splits the vertices on the seam of a mirrored texture', () => {
  const shape = withTangents({
    ...SQUARE,
    positions: new Float32Array([0, -1, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0]),
    uvs: new Float32Array([0, 1, 1, 0.5, 0, 0, 1, 0.5]),
  });
  expectNear(
    cornerTangents(shape).flat(),
    [1, 1, 1, -1, -1, -1].flatMap((side) => [side, 0, 0, side]),
  );
});

it('gives a unit tangent in the surface where the texture has no direction', () => {
  for (const [x, y, z] of cornerTangents(withTangents({ ...SQUARE, uvs: new Float32Array(8) }))) {
    expectNear([Math.hypot(x, y), z], [1, 0]);
  }
});
