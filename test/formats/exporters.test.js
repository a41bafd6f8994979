// What exporters and scanners write that the formats' definitions do not foresee.
import { describe, expect, it } from 'vitest';
import { parseModel } from '../../src/formats/index.js';
import { renderModel } from '../../src/scene/index.js';
import { cornersOf, parseObj, pixelAt, primitivesOf, toBytes } from './helpers.js';
import { ply } from './mesh-writers.js';

const XYZ = 'float x, float y, float z';
const SQUARE = 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n';
const grid = (count) => Array.from({ length: count }, (_, i) => [(i % 20) / 8, Math.floor(i / 20) / 8, 0]);
const objCloud = (points) => parseObj(points.map((point) => `v ${point.join(' ')}\n`).join(''));
const plyCloud = (points) => parseModel(ply({ vertex: ['double x, double y, double z', ...points] }));

describe('an OBJ face with another for its back', () => {
  const files = { 'a.mtl': toBytes('newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1') };
  const middleOf = async (faces, view) => {
    const model = toBytes(`mtllib a.mtl\n${SQUARE}${SQUARE}${faces}`);
    const [red, , blue] = pixelAt(await renderModel(model, { files, view, width: 8, height: 8 }), 4, 4);
    return red > blue ? 'red' : 'blue';
  };

  it.each([
    ['that shares its vertices', 'usemtl red\nf 1 2 3 4\nusemtl blue\nf 4 3 2 1'],
    ['that has its own, and comes first', 'usemtl blue\nf 6 5 8 7\nusemtl red\nf 1 2 3 4'],
  ])('%s shows each material on its own side', async (_, faces) => {
    expect([await middleOf(faces, 'front'), await middleOf(faces, 'back')]).toEqual(['red', 'blue']);
  });

  it('leaves the other faces with two sides', async () => {
    const model = await parseObj(
      `mtllib a.mtl\n${SQUARE}usemtl red\nf 1 2 3\nf 1 3 4\nusemtl blue\nf 3 2 1\nf 1 3 4`,
      files,
    );
    expect(primitivesOf(model).map(({ material }) => material.doubleSided)).toEqual([false, true, false, true]);
  });
});

it('smooths across faces that are wound the other way, each on its own side', async () => {
  const roof = 'v 0 0 0.25\nv 0 1 0.25\nv -1 0 0\nv 1 0 0\ns 1\nf 1 2 3\nf 1 2 4\n';
  const normals = cornersOf(primitivesOf(await parseObj(roof))[0], 'normals');
  expect([normals[0], normals[3]]).toEqual([
    [0, 0, 1],
    [0, 0, -1],
  ]);
});

it('joins the materials of an OBJ file that has one for each colour', async () => {
  const names = Array.from({ length: 1200 }, (_, i) => i);
  const model = await parseObj(`mtllib a.mtl\n${SQUARE}${names.map((i) => `usemtl m${i}\nf 1 2 3\n`).join('')}`, {
    'a.mtl': names.map((i) => `newmtl m${i}\nKd ${i % 2} 0 1\nd ${i < 1199 ? 1 : 0.5}\n`).join(''),
  });
  const [solid, faint, ...others] = primitivesOf(model);
  expect([solid.material.color, faint.material.opacity, others]).toEqual([[1, 1, 1], 0.5, []]);
  expect(cornersOf(solid, 'colors').slice(2, 4)).toEqual([
    [0, 0, 1, 1],
    [1, 0, 1, 1],
  ]);
});

describe.each([
  ['OBJ', (rows) => objCloud(rows)],
  ['PLY', (rows) => parseModel(ply({ vertex: [`${XYZ}, float red, float green, float blue`, ...rows] }))],
])('float colours in %s', (_, parse) => {
  const firstColor = async (...colors) =>
    cornersOf(primitivesOf(await parse(colors.map((color, i) => [i, 0, 0, ...color])))[0], 'colors')[0];

  it('run to 1 although one overshoots', async () => {
    expect(await firstColor([1, 0.5, 0], [2.1, 0.5, 0])).toEqual([1, 0.214, 0, 1]);
  });

  it('run to 255 although most are dark', async () => {
    expect(await firstColor([255, 0, 0], [0, 1, 1], [1, 0, 0])).toEqual([1, 0, 0, 1]);
  });
});

describe.each([
  ['OBJ', objCloud],
  ['PLY', plyCloud],
])('a point cloud in %s', (_, parse) => {
  it('loses a failed reading at zero, and keeps its detail', async () => {
    const points = grid(400).map(([x, y, z]) => [x + 5e6, y + 5e6, z]);
    const [clean, model] = [await parse(points), await parse([[0, 0, 0], ...points])];
    expect(cornersOf(primitivesOf(model)[0])).toEqual(cornersOf(primitivesOf(clean)[0]));
    expect(model.warnings).toEqual([expect.stringMatching(/stray points.*: 1 in all/)]);
  });

  it.each([
    ['a point that is only a little way off', [...grid(400), [20, 0, 0]]],
    ['a second cluster', [...grid(400), ...grid(20).map(([x, y]) => [x, y, 1000])]],
    ['every one of a few points', [...grid(20), [1000, 0, 0]]],
  ])('keeps %s', async (_, points) => {
    const model = await parse(points);
    expect([primitivesOf(model)[0].indices.length, model.warnings]).toEqual([points.length, []]);
  });
});

it('leaves out the Gaussian splats that are all but invisible', async () => {
  const properties = `${XYZ}, float f_dc_0, float f_dc_1, float f_dc_2, float opacity`;
  const model = await parseModel(
    ply({ vertex: [properties, [0, 0, 0, 1, 1, 1, -9], [1, 0, 0, 1, 1, 1, 0], [0, 1, 0, 1, 1, 1, 5]] }),
  );
  expect(cornersOf(primitivesOf(model)[0])).toEqual([
    [1, 0, 0],
    [0, 1, 0],
  ]);
});

it.each(['ascii', 'binary_little_endian'])(
  'warns of %s PLY rows past the declared count, but not of padding',
  async (format) => {
    const file = ply({ vertex: [XYZ, ...grid(3)] }, { format }).toString('latin1');
    const warningsOf = async (text) => (await parseModel(Buffer.from(text, 'latin1'))).warnings;
    expect(await warningsOf(file.replace('vertex 3', 'vertex 2'))).toEqual([
      expect.stringMatching(/more than its header/),
    ]);
    expect(await warningsOf(`${file}\r\n\0\0`)).toEqual([]);
  },
);

it('names the texture of a PLY file that has no coordinates for it, without its quotes', async () => {
  const { warnings } = await parseModel(
    ply({ vertex: [XYZ, ...grid(3)] }, { comments: ['comment TextureFile "a b.png"'] }),
  );
  expect(warnings).toEqual([expect.stringMatching(/^texture "a b.png" .*no texture coordinates/)]);
});
