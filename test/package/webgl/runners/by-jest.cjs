const { readFileSync } = require('node:fs');
const { expect, test } = globalThis;

require('./dom.cjs')({ test, expect });

test('rastra/webgl is the function of headless-gl, with the classes that were installed', () => {
  const createContext = require('rastra/webgl');
  expect(createContext(1, 1, { threads: 2 })).toBeInstanceOf(WebGLRenderingContext);
  expect(createContext.WebGLRenderingContext).toBe(WebGLRenderingContext);
});

test('the other entries work', async () => {
  const rasterizer = await require('rastra').createRasterizer({ width: 1, height: 1, threads: 2 });
  expect(require('rastra/debug').pixelHistory(rasterizer, 0, 0, () => {}).fragments).toEqual([]);
  rasterizer.dispose();
  expect(require('rastra/2d').createImage(2, 1).data).toHaveLength(8);
  const { decodeImage, renderModel } = require('rastra/scene');
  expect((await decodeImage(readFileSync('texels.png'))).width).toBe(2);
  for (const model of JSON.parse(readFileSync('models.json', 'utf8'))) {
    const file = readFileSync(model);
    for (const source of [model, file, file.buffer.slice(file.byteOffset, file.byteOffset + file.length)]) {
      const { data, warnings } = await renderModel(source, { width: 16, height: 16 });
      expect([warnings, new Set(data).size > 8]).toEqual([[], true]);
    }
  }
}, 120_000);
