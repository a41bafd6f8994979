import { expect, it } from 'vitest';
import { IDENTITY } from '../../../src/formats/gltf/transforms.js';
import { Gltf } from './support.js';

const NOT_FINITE = Array(16).fill(Number.NaN);

function withOneJoint(matrices) {
  const gltf = new Gltf();
  gltf.primitive.attributes.JOINTS_0 = gltf.accessor(new Uint8Array(12), 'VEC4');
  gltf.primitive.attributes.WEIGHTS_0 = gltf.accessor(Array(3).fill([1, 0, 0, 0]).flat(), 'VEC4');
  gltf.nodes = [{ mesh: 0, skin: 0, children: [1] }, {}];
  gltf.skins = [{ joints: [1], inverseBindMatrices: gltf.accessor(matrices.flat(), 'MAT4') }];
  return gltf.parse();
}

it('only the inverse bind matrices that have a joint must be finite', async () => {
  const { nodes } = await withOneJoint([IDENTITY, NOT_FINITE]);
  expect([...nodes[0].skin.inverseBindMatrices]).toEqual(IDENTITY);
  await expect(withOneJoint([NOT_FINITE, IDENTITY])).rejects.toThrow('holds NaN, which is not a finite number');
});
