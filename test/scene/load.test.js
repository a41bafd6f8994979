import { expect, it } from 'vitest';
import { boundsOf, encodePng, loadModel, Mesh } from '../../src/scene/index.js';
import { createStage, expectNear, mapOf } from './support.js';

const text = (content) => new TextEncoder().encode(content);
const CORNERS = 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvn 0 0 1\n';
const TEXTURED = 'f 1/1 2/1 3/1 4/1';
const materialOf = ({ root }) => [...root.traverse()].find((node) => node instanceof Mesh).material;

function loadPainted(faces, statements, image) {
  const files = {
    'set/model.obj': text(`mtllib model.mtl\nusemtl paint\n${CORNERS}${faces}`),
    'set/model.mtl': new Blob([`newmtl paint\n${statements}`]),
    'set/map.png': image,
  };
  return loadModel('set/model.obj', { files });
}

it('loads bytes, an ArrayBuffer or a Blob, and refuses anything else', async () => {
  const bytes = text(CORNERS + TEXTURED);
  for (const source of [bytes, bytes.slice().buffer, new Blob([bytes])]) {
    expect(await loadModel(source)).toMatchObject({ triangles: 2, warnings: [] });
  }
  await expect(loadModel(42)).rejects.toThrow(/must be a path.*42/);
  await expect(loadModel('absent.obj', { files: {} })).rejects.toThrow(/absent\.obj/);
});

it("keeps a far-off model in the file's coordinates", async () => {
  const { root } = await loadModel(text('v 5000000.1 0 0\nv 5000000.2 0 0\nv 5000000.1 0.1 0\nf 1 2 3'));
  expectNear([boundsOf(root).min[0], boundsOf(root).max[0]], [5000000.1, 5000000.2]);
});

it('blends only if the colour map has alpha', async () => {
  const { draw } = await createStage('wasm');
  for (const alpha of [255, 102]) {
    const model = await loadPainted(TEXTURED, 'map_Kd map.png', await encodePng(mapOf([255, 0, 0, alpha]).image));
    expect(materialOf(model).alphaMode).toBe(alpha < 255 ? 'blend' : undefined);
    expect(draw(model.root)().slice(1)).toEqual([0, 0, alpha]);
  }
});

it('warns of a broken image and draws without it, but decodes none that cannot show', async () => {
  const broken = (await encodePng(mapOf([0, 0, 0, 255]).image)).subarray(0, 40);
  const used = await loadPainted(TEXTURED, 'map_Kd map.png\nmap_Ke map.png', broken);
  expect(used.warnings).toEqual([expect.stringContaining('map.png')]);
  expect(materialOf(used)).toMatchObject({ colorMap: undefined, emissive: [0, 0, 0] });
  expect((await loadPainted('f 1 2 3 4', 'map_Kd map.png', broken)).warnings.join()).not.toContain('decoded');
});

it('lights a face alike however it is wound', async () => {
  const { draw } = await createStage('wasm');
  const pixels = [];
  for (const face of ['1 2 3 4', '4 3 2 1', '1//1 2//1 3//1 4//1', '4//1 3//1 2//1 1//1']) {
    pixels.push(draw((await loadModel(text(`${CORNERS}f ${face}`))).root)());
  }
  expect(pixels[0][0]).toBeGreaterThan(150);
  expect(pixels).toEqual(Array(4).fill(pixels[0]));
});
