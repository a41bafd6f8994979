import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { corpusPath, describeWithCorpus } from '../../support/corpus.js';
import { loadModel } from '../helpers.js';
import { expectSound, primitivesIn, trianglesIn } from './support.js';

describeWithCorpus("the corpus's glTF files", () => {
  const rows = readFileSync(corpusPath('cases.tsv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'));

  it.each(rows.filter(([path]) => /\.gl(tf|b)$/.test(path)))(
    '%s has %s triangles',
    async (path, triangles, _image, _camera, note) => {
      if (note.includes('must be refused')) return expect(loadModel(corpusPath(path))).rejects.toThrow('supported');
      const model = await loadModel(corpusPath(path));
      expectSound(model);
      expect(trianglesIn(model)).toBe(Number(triangles));
      expect(model.warnings.filter((warning) => !warning.startsWith('extension'))).toEqual([]);
    },
  );

  it("decodes Draco to within its rounding of the plain file's vertices", async () => {
    const load = async (path) => primitivesIn(await loadModel(corpusPath('khronos/CesiumMilkTruck', path)));
    const plain = await load('glTF-Binary/CesiumMilkTruck.glb');
    const packed = await load('glTF-Draco/CesiumMilkTruck.gltf');
    const mean = (primitive, name) => {
      const size = name === 'uvs' ? 2 : 3;
      const sum = primitive.indices.reduce((total, index) => total + Math.abs(primitive[name][size * index + 1]), 0);
      return sum / primitive.indices.length;
    };
    expect(packed).toHaveLength(plain.length);
    for (const [i, primitive] of packed.entries()) {
      for (const name of ['positions', 'normals']) expect(mean(primitive, name)).toBeCloseTo(mean(plain[i], name), 1);
    }
    expect(mean(packed[0], 'uvs')).toBeCloseTo(mean(plain[0], 'uvs'), 2);
  });
});
