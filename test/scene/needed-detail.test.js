import { describe, expect, it } from 'vitest';
import { encodeJpeg } from '../../src/formats/image/index.js';
import {
  createPlane,
  loadModel,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PhongMaterial,
} from '../../src/scene/index.js';
import { openModel } from '../../src/scene/load.js';
import { spareLevels } from '../../src/scene/model/needed-detail.js';
import { fixture, makeImage, pixelAt } from '../formats/helpers.js';

const FRAME = { width: 100, height: 100 };
/** A square of side 2 fills its view. */
const frontal = (height = 2) => new OrthographicCamera({ height, position: [0, 0, 5] });

function spareOf({ width, height = width, map, cameras = [frontal()], ...options }) {
  const image = makeImage(1, 1, () => [0, 0, 0, 0]);
  const material = new PhongMaterial({ colorMap: { image, ...map } });
  const mesh = new Mesh({ shape: createPlane({ width: 2, height: 2 }), material, ...options });
  return spareLevels(mesh, cameras, FRAME)(image, { width, height });
}

it.each([
  ['a texel a pixel', { width: 100 }, 0],
  ['one and a half', { width: 150 }, 0],
  ['two', { width: 200 }, 1],
  ['three', { width: 300 }, 1],
  ['many', { width: 4000 }, 2],
  ['many along one side, which anisotropic filtering reads', { width: 800, height: 100 }, 0],
  ['the same without it', { width: 800, height: 100, map: { anisotropy: 1 } }, 2],
  ['a map that repeats', { width: 100, map: { transform: { scale: [2, -2] } } }, 1],
  ['a corner of a map', { width: 400, map: { transform: { scale: [0.25, 0.25] } } }, 0],
  ['a map without mipmaps', { width: 4000, map: { filter: 'bilinear' } }, 0],
  ['a mesh that is scaled up', { width: 400, scale: [4, 4, 4] }, 0],
  ['the closer of two views', { width: 400, cameras: [frontal(), frontal(1)] }, 1],
  ['a mesh out of view', { width: 100, position: [9, 0, 0] }, 2],
  [
    'a mesh that reaches behind the eye',
    { width: 4000, cameras: [new PerspectiveCamera({ position: [0, 0, 0.1] }).lookAt([0.5, 0, 0])] },
    0,
  ],
])('spares the right levels for %s', (_, scene, expected) => {
  expect(spareOf(scene)).toBe(expected);
});

describe("a model's image", () => {
  const OBJ = Buffer.from('mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3');
  const filesOf = (statement, image) => ({ 'a.mtl': Buffer.from(`newmtl m\n${statement} map`), map: image });
  const mapOf = ({ root }, key) => [...root.traverse()].find((node) => node instanceof Mesh).material[key].image;

  it.each([
    ['map_Kd', 'colorMap', 8],
    ['bump', 'normalMap', 32],
    ['map_d', 'opacityMap', 32],
  ])('in %s, the %s, is decoded at side %i when two levels are spare', async (statement, key, side) => {
    const jpeg = await encodeJpeg(makeImage(32, 32, (x) => [8 * x, 8 * x, 8 * x, 255]));
    const { model, materials } = await openModel(OBJ, { files: filesOf(statement, jpeg) });
    materials.limitDetail(() => 2);
    await materials.fillImages([]);
    expect(mapOf(model, key).width).toBe(side);
  });

  it.each([
    ['map_Kd', 'colorMap', 200],
    ['norm', 'normalMap', 147],
  ])('of floats in %s, the %s, has the byte %i', async (statement, key, blue) => {
    const model = await loadModel(OBJ, { files: filesOf(statement, fixture('ramps/zip.exr')) });
    expect(pixelAt(mapOf(model, key), 0, 0)[2]).toBe(blue);
  });
});
