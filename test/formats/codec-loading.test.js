import { expect, it, vi } from 'vitest';
import { renderModel } from '../../src/scene/index.js';
import { Gltf } from './gltf/support.js';

vi.mock('../../src/formats/image/ktx2.js', () => {
  throw new EvalError('forbidden by the page');
});

it('a codec that cannot be loaded costs its texture, and not the model', async () => {
  const header = Buffer.alloc(104);
  header.write('\xabKTX 20\xbb', 'latin1');
  for (const side of [20, 24]) header.writeUInt32LE(4, side);
  const gltf = new Gltf();
  gltf.primitive.attributes.TEXCOORD_0 = gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2');
  gltf.primitive.material = 0;
  gltf.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
  gltf.textures = [{ source: 0 }];
  gltf.images = [{ uri: 'a.ktx2' }];
  const picture = await renderModel(Buffer.from(JSON.stringify(gltf)), { files: { 'a.ktx2': header }, width: 8 });
  expect(picture.warnings).toEqual([expect.stringContaining('"a.ktx2" is left out: the KTX2 image cannot be decoded')]);
});
