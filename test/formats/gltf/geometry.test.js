import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { describe, expect, it } from 'vitest';
import { casePath, loadModel } from '../helpers.js';
import { expectSound, Gltf, nodesIn, TRIANGLE, trianglesIn } from './support.js';

const row = (count) => Array.from({ length: count }, (_, i) => [i, i % 2, 0]).flat();

describe('primitive modes', () => {
  it.each([
    [1, 'lines', [0, 1, 2, 3]],
    [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]],
    [3, 'lines', [0, 1, 1, 2, 2, 3, 3, 4]],
    [4, 'triangles', [0, 1, 2]],
    [5, 'triangles', [0, 1, 2, 2, 1, 3, 2, 3, 4]],
    [6, 'triangles', [0, 1, 2, 0, 2, 3, 0, 3, 4]],
  ])('unrolls mode %i', async (number, mode, corners) => {
    const gltf = new Gltf(row(5));
    gltf.primitive.mode = number;
    const primitive = await gltf.parsePrimitive();
    expect([primitive.mode, [...primitive.indices]]).toEqual([mode, corners]);
  });

  it('keeps only the vertices in use, and takes 65535 for one', async () => {
    const gltf = new Gltf(row(65536));
    gltf.primitive.indices = gltf.accessor(Uint16Array.of(65535, 0, 7), 'SCALAR');
    expect([...(await gltf.parsePrimitive()).positions]).toEqual([65535, 1, 0, 0, 0, 0, 7, 1, 0]);
  });

  it('counts a triangle with a NaN vertex, but gives it no area', async () => {
    const model = await new Gltf([9, 9, 9, Number.NaN, 0, 0, 8, 8, 8, ...TRIANGLE]).parse();
    const { positions, indices } = model.nodes[0].mesh.primitives[0];
    expect([[...positions], [...indices]]).toEqual([TRIANGLE, [0, 1, 2, 0, 0, 0]]);
    expect(model.warnings).toEqual([expect.stringContaining('not finite')]);
  });
});

describe('accessors', () => {
  it('reads interleaved, unaligned and normalised numbers', async () => {
    const gltf = new Gltf();
    const bytes = Buffer.alloc(22);
    [-32768, 32767, 0, 0, 0, 0, 0, 0, -32767].forEach((value, i) => {
      bytes.writeInt16LE(value, 1 + 7 * Math.floor(i / 3) + 2 * (i % 3));
    });
    const bufferView = gltf.view(bytes, { byteStride: 7 });
    gltf.accessors[0] = { bufferView, byteOffset: 1, componentType: 5122, normalized: true, count: 3, type: 'VEC3' };
    expect([...(await gltf.parsePrimitive()).positions]).toEqual([-1, 1, 0, 0, 0, 0, 0, 0, -1]);
  });

  it('applies sparse values to an accessor with no buffer view', async () => {
    const gltf = new Gltf();
    delete gltf.accessors[0].bufferView;
    gltf.accessors[0].sparse = {
      count: 2,
      indices: { bufferView: gltf.view(Uint8Array.of(1, 2)), componentType: 5121 },
      values: { bufferView: gltf.view(Float32Array.from(TRIANGLE.slice(3))) },
    };
    expect([...(await gltf.parsePrimitive()).positions]).toEqual(TRIANGLE);
  });

  it('gives colours an alpha, and normals unit length', async () => {
    const gltf = new Gltf();
    Object.assign(gltf.primitive.attributes, {
      COLOR_0: gltf.accessor(Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255), 'VEC3', { normalized: true }),
      NORMAL: gltf.accessor([0, 2, 0, 0, 0, 0, Number.NaN, 0, 0], 'VEC3'),
    });
    const { colors, normals } = await gltf.parsePrimitive();
    expect([...colors]).toEqual([1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1]);
    expect([...normals]).toEqual([0, 1, 0, 0, 0, 1, 0, 0, 1]);
  });

  it('scales the weights of all sets together', async () => {
    const gltf = new Gltf();
    const each = (values) => gltf.accessor([values, values, values].flat(), 'VEC4');
    Object.assign(gltf.primitive.attributes, {
      JOINTS_0: each([0, 9, 9, 9]),
      WEIGHTS_0: each([3, 0, 0, 0]),
      JOINTS_1: each([1, 9, 9, 9]),
      WEIGHTS_1: each([1, 0, 0, 0]),
    });
    gltf.nodes = [{ mesh: 0, skin: 0 }, { children: [2] }, {}];
    gltf.skins = [{ joints: [1, 2] }];
    const model = await gltf.parse();
    expectSound(model);
    expect(model.nodes[0].mesh.primitives[0].influences.map(({ weights }) => weights[0])).toEqual([0.75, 0.25]);
  });

  it('moves a far-off mesh to zero, and says where that belongs', async () => {
    const { meshOrigin, mesh } = nodesIn(await new Gltf(TRIANGLE.map((value) => 4e6 + 2 * value)).parse())[0];
    expect(meshOrigin).toEqual([4e6 + 1, 4e6 + 1, 4e6]);
    expect([...mesh.primitives[0].positions]).toEqual([-1, -1, 0, 1, -1, 0, -1, 1, 0]);
  });
});

describe('compression', () => {
  it.each(['draco', 'meshopt'])('decodes %s', async (name) => {
    const model = await loadModel(casePath(`gltf/${name}.glb`));
    expectSound(model);
    expect([trianglesIn(model), model.warnings]).toEqual([120, []]);
  });

  it("undoes meshopt's filters, and never reads the fallback buffer", async () => {
    await MeshoptEncoder.ready;
    const filtered = MeshoptEncoder.encodeFilterExp(Float32Array.from(TRIANGLE), 3, 12, 16);
    const gltf = new Gltf();
    const packed = gltf.bufferViews[gltf.view(MeshoptEncoder.encodeGltfBuffer(filtered, 3, 12, 'ATTRIBUTES'))];
    gltf.buffers[0].uri = 'missing.bin';
    gltf.bufferViews[0].extensions = {
      EXT_meshopt_compression: { ...packed, count: 3, byteStride: 12, mode: 'ATTRIBUTES', filter: 'EXPONENTIAL' },
    };
    expect([...(await gltf.parsePrimitive()).positions]).toEqual(TRIANGLE);
  });
});
