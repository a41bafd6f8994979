import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { renderModel } from '../../src/scene/index.js';
import { bandOf } from '../../src/scene/picture/bands.js';
import { runInNode } from '../support/process.js';

vi.mock('../../src/scene/picture/bands.js', { spy: true });

const CASES = join(import.meta.dirname, '../cases');

it.each([
  ['framing/tall-box.glb', { groundShadow: true, shadows: true }],
  ['framing/tall-box.glb', { background: 'environment', supersample: 2, wireframe: 'overlay' }],
  ['gltf/points.glb', {}],
  ['depth/lines-on-face.glb', { backend: 'js' }],
])('draws %s in bands as it does whole, with %o', async (model, look) => {
  const options = { width: 90, height: 150, ...look };
  const whole = await renderModel(join(CASES, model), options);
  vi.mocked(bandOf).mockImplementationOnce(({ width }, _, supersample) => ({ width, height: 64 * supersample }));
  const banded = await renderModel(join(CASES, model), options);
  expect(Buffer.from(banded.data).equals(Buffer.from(whole.data))).toBe(true);
  expect(new Set(whole.data).size).toBeGreaterThan(1);
});

it('draws a picture of the largest size', async () => {
  const output = await runInNode(`const model = ${JSON.stringify(join(CASES, 'framing/tall-box.glb'))};
    const { data } = await scene.renderModel(model, { width: 16384, height: 16384 });
    console.log([0, 4000, 8192, 12000].map((y) => data[4 * (16384 * y + 8192) + 3]).join(), peakMegabytes() < 2500);`);
  expect(output).toBe('0,255,255,255 true');
});
