import { describe, expect, it } from 'vitest';
import { encodeJpeg } from '../../src/formats/image/index.js';
import {
  createPlane,
  loadModel,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PhongMaterial,
  renderFrames,
  renderModel,
  SceneNode,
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

it('spares nothing if a small label shows every texel, however much else shows few', () => {
  const image = makeImage(1, 1, () => [0, 0, 0, 0]);
  const square = (side, scale) =>
    new Mesh({
      shape: createPlane({ width: side, height: side }),
      material: new PhongMaterial({ colorMap: { image, transform: { scale: [scale, scale] } } }),
    });
  const scene = new SceneNode();
  scene.add(square(2, 1), square(0.2, 0.01));
  expect(spareLevels(scene, [frontal()], FRAME)(image, { width: 1000, height: 1000 })).toBe(0);
});

it("tells a material's maps apart by their sizes and their transforms", () => {
  const [color, emissive] = [0, 1].map(() => makeImage(1, 1, () => [0, 0, 0, 0]));
  const material = new PhongMaterial({
    colorMap: { image: color },
    emissive: [1, 1, 1],
    emissiveMap: { image: emissive, transform: { scale: [0.25, 0.25] } },
  });
  const spare = spareLevels(new Mesh({ shape: createPlane({ width: 2, height: 2 }), material }), [frontal()], FRAME);
  const square = (width) => ({ width, height: width });
  expect([spare(color, square(400)), spare(color, square(200)), spare(emissive, square(400))]).toEqual([2, 1, 0]);
});

describe('a picture of a file', async () => {
  const WALL = Buffer.from(
    'mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4',
  );
  const grain = (x, y) => 128 + 50 * Math.sin(x / 9) * Math.cos(y / 7) + 40 * Math.sin(x * x + 3 * y * y);
  const map = await encodeJpeg(makeImage(256, 256, (x, y) => [grain(x, y), grain(x, y), grain(x, y), 255]));
  const files = { 'a.mtl': Buffer.from('newmtl m\nKd 1 1 1\nmap_Kd map'), map };
  const small = { width: 64, height: 64, occlusion: false, threads: 1 };
  const all = async (frames) => {
    const pixels = [];
    for await (const { data } of await frames) pixels.push(Buffer.from(data));
    return Buffer.concat(pixels);
  };
  const one = async (...args) => [await renderModel(...args)];
  /** A loaded model has its maps whole. */
  const ofFileAndWhole = async (render, options) => [
    await all(render(WALL, { ...small, ...options, files })),
    await all(render(await loadModel(WALL, { files }), { ...small, ...options })),
  ];

  it('from afar has smaller maps, and is within 45 dB', async () => {
    const [fromFile, whole] = await ofFileAndWhole(one, { view: 'front' });
    const squares = fromFile.reduce((sum, value, at) => sum + (value - whole[at]) ** 2, 0) / whole.length;
    expect(squares).toBeGreaterThan(0);
    expect(10 * Math.log10(255 ** 2 / squares)).toBeGreaterThan(45);
  });

  it.each([
    ['from close by', one, { eye: [0, 0, 0.5] }],
    ['supersampled', one, { view: 'front', supersample: 4 }],
    ['showing mipmap levels', one, { view: 'front', show: 'mip-levels' }],
    ['on a turntable', renderFrames, { turntable: true, frames: 3 }],
    ['from the side, then the front', renderModel, { view: ['left', 'front'], width: 300, height: 300 }],
  ])('%s has every texel', async (_, render, options) => {
    const [fromFile, whole] = await ofFileAndWhole(render, options);
    expect(fromFile.equals(whole)).toBe(true);
  });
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
