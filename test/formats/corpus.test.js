import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { corpusPath, describeWithCorpus } from '../support/corpus.js';
import { countTriangles, expectSound, loadModel, primitivesOf } from './helpers.js';

describeWithCorpus("the corpus's OBJ, STL and PLY files", () => {
  const rows = readFileSync(corpusPath('cases.tsv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'));

  it.each(rows.filter(([path]) => /\.(obj|stl|ply)$/i.test(path)))(
    '%s has %s triangles',
    async (path, triangles, _image, _camera, note) => {
      if (note === 'no geometry') return expect(loadModel(corpusPath(path))).rejects.toThrow('empty');
      const model = await loadModel(corpusPath(path));
      expectSound(model);
      expect(countTriangles(model)).toBe(Number(triangles));
      for (const { material } of primitivesOf(model)) await material?.colorMap?.image.decode();
      if (!note.includes('absent'))
        expect(model.warnings.filter((warning) => warning.startsWith('texture'))).toEqual([]);
    },
  );
});
