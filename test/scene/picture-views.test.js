import { describe, expect, it } from 'vitest';
import { decodeImage, encodePng, loadModel, renderFrames, renderModel } from '../../src/scene/index.js';
import { pixelsIn } from '../cli/support.js';
import { serve } from '../support/server.js';
import { SLIDING_SQUARE, TOWER } from './picture-models.js';

const tower = Buffer.from(TOWER);
const SMALL = { width: 12, height: 8, occlusion: false };
const colorsIn = (...area) => pixelsIn(...area).map(({ rgba }) => rgba);

describe('a list of views', () => {
  const view = ['front', 'back', 'iso'];

  it('gives what each view does alone, with its own side of a section', async () => {
    const pictures = await renderModel(tower, { ...SMALL, view, section: 'z' });
    for (const [index, name] of view.entries()) {
      const alone = await renderModel(tower, { ...SMALL, view: name, section: 'z' });
      expect(pictures[index]).toEqual({ ...alone, view: name });
    }
  });

  it('names a view that is blank', async () => {
    const [{ warnings }] = await renderModel(SLIDING_SQUARE, { ...SMALL, view: ['front', 'top'], orthographic: true });
    expect(warnings).toEqual([expect.stringMatching(/^the top view is blank/)]);
  });

  it('goes on a sheet in rows, with the background in an empty cell', async () => {
    const options = { ...SMALL, view, background: '#102030' };
    const [sheet, pictures] = [
      await renderModel(tower, { ...options, sheet: true }),
      await renderModel(tower, options),
    ];
    expect([sheet.width, sheet.height]).toEqual([24, 16]);
    for (const [index, picture] of pictures.entries()) {
      expect(colorsIn(sheet, [12 * (index % 2), 8 * (index >> 1), 12, 8])).toEqual(colorsIn(picture));
    }
    expect(colorsIn(sheet, [12, 8, 12, 8])).toEqual(Array(96).fill([16, 32, 48, 255]));
    await expect(renderModel(tower, { width: 200, turntable: true, frames: 90, sheet: 90 })).rejects.toThrow(/limit/);
  });
});

it.each([[[1, 1, 1, 0]], [[0.9, 0.5, 0.1, 0.1]]])(
  'warns of a blank picture on the background %j',
  async (background) => {
    const { warnings } = await renderModel(tower, { ...SMALL, background, eye: [0, 0, 9], target: [0, 0, 10] });
    expect(warnings).toEqual([expect.stringContaining('blank')]);
  },
);

describe('a loaded model', () => {
  const OWN = { ...SMALL, camera: 0 };

  it('is drawn as its file is, and keeps its pose and warnings', async () => {
    const model = await loadModel(SLIDING_SQUARE);
    model.pose({ time: 0.25 });
    const posed = await renderModel(SLIDING_SQUARE, { ...OWN, time: 0.25 });
    expect(await renderModel(model, { ...OWN, time: 0.5 })).toEqual(
      await renderModel(SLIDING_SQUARE, { ...OWN, time: 0.5 }),
    );
    for await (const _ of renderFrames(model, { ...OWN, animate: true, frames: 2, section: 'x=99' })) {
      expect(await renderModel(model, OWN)).toEqual(posed);
    }
    expect(model.warnings).toEqual([]);
    model.rest();
    expect(await renderModel(model, OWN)).toEqual(await renderModel(SLIDING_SQUARE, OWN));
  });

  it('is drawn in another animation than it is posed in, and can still be put at rest', async () => {
    const gltf = JSON.parse(SLIDING_SQUARE);
    const channels = [{ sampler: 0, target: { node: 1, path: 'translation' } }];
    gltf.animations.push({ ...gltf.animations[0], name: 'Pan', channels });
    const file = Buffer.from(JSON.stringify(gltf));
    const model = await loadModel(file);
    model.pose({ animation: 'Slide', time: 1 });
    const panned = { ...SMALL, eye: [0, 0, 5], target: [0, 0, 0], animation: 'Pan' };
    expect(await renderModel(model, panned)).toEqual(await renderModel(file, panned));
    model.rest();
    expect(await renderModel(model, OWN)).toEqual(await renderModel(file, OWN));
  });

  it('refuses the options of loading', async () => {
    await expect(renderModel(await loadModel(tower), { up: 'z' })).rejects.toThrow('give "up" to loadModel');
  });
});

describe('a signal', () => {
  it('ends the wait for a download', async () => {
    const controller = new AbortController();
    const { origin } = await serve(() => controller.abort('gone'));
    await expect(renderModel(`${origin}/a.obj`, { signal: controller.signal })).rejects.toBe('gone');
  });

  it('is heard between frames', async () => {
    const options = { ...SMALL, turntable: true, frames: 10_000, sheet: true, signal: AbortSignal.timeout(300) };
    await expect(renderModel(tower, options)).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});

it('stops a frame at its time limit', async () => {
  await expect(renderModel(tower, { timeLimit: 1e-9 })).rejects.toMatchObject({ code: 'TIME_LIMIT' });
});

it('takes its light from a PNG, and gives a file', async () => {
  const environment = await encodePng({
    width: 2,
    height: 1,
    data: Uint8ClampedArray.of(0, 200, 0, 255, 0, 200, 0, 255),
  });
  const picture = await renderModel(tower, { ...SMALL, environment, format: 'png' });
  const [[red, green]] = colorsIn(await decodeImage(picture.bytes), [6, 4, 1, 1]);
  expect(green).toBeGreaterThan(red + 50);
});
