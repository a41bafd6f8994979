import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { renderFrames, renderModel } from '../../src/scene/index.js';
import { isVisible, pixelsIn, scratchFolder } from '../cli/support.js';
import { SLIDING_SQUARE, TOWER } from './picture-models.js';

const tower = Buffer.from(TOWER);

/** Left, top, width and height of the visible pixels. */
function boxOf(image) {
  const visible = pixelsIn(image).filter(isVisible);
  const [xs, ys] = [visible.map(({ x }) => x), visible.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) + 1 - left, Math.max(...ys) + 1 - top];
}

async function framesOf(source, options) {
  const frames = [];
  for await (const frame of renderFrames(source, options)) frames.push(frame);
  return frames;
}

describe('renderModel', () => {
  it('gives one picture from bytes, a Blob, a path and URLs', async () => {
    const path = scratchFolder({ 'a b.obj': TOWER })('a b.obj');
    const picture = await renderModel(tower, { width: 16 });
    expect(picture).toMatchObject({ width: 16, height: 16, triangles: 12, warnings: [] });
    const urls = [pathToFileURL(path), URL.createObjectURL(new Blob([tower])), `data:;base64,${btoa(TOWER)}`];
    for (const source of [new Blob([tower]), path, ...urls]) {
      expect(await renderModel(source, { width: 16 })).toEqual(picture);
    }
  });

  it.each([
    [{ view: 'front' }, [8, 0, 16, 32]],
    [{ view: 'right' }, [0, 8, 32, 16]],
    [{ yaw: 0, pitch: 90 }, [12, 0, 8, 32]],
    [{ view: 'front', up: 'z' }, [12, 0, 8, 32]],
    [{ view: 'top', up: 'z' }, [8, 0, 16, 32]],
  ])('looks from %j', async (view, box) => {
    expect(boxOf(await renderModel(tower, { width: 32, orthographic: true, margin: 0, ...view }))).toEqual(box);
  });

  it("takes eye and target in the file's coordinates when z is up", async () => {
    const camera = { eye: [3, -4, 0], target: [3, 0, 0], fov: 90, orthographic: true, up: 'z' };
    expect(boxOf(await renderModel(tower, { width: 32, ...camera }))).toEqual([16, 0, 4, 16]);
  });

  it("uses the file's camera and animation", async () => {
    const box = async (options) => boxOf(await renderModel(SLIDING_SQUARE, { width: 16, ...options }));
    expect(await box({ camera: 0 })).toEqual([4, 4, 8, 8]);
    expect(await box({ camera: 'Close', animation: 'Slide', time: 0.25 })).toEqual([6, 4, 8, 8]);
    expect((await renderModel(tower, { width: 8, time: 1 })).warnings).toEqual([
      expect.stringContaining('no animation'),
    ]);
  });

  it('supersamples with no dark fringe', async () => {
    const picture = await renderModel(SLIDING_SQUARE, { width: 24, samples: 1, supersample: 3, yaw: 30, pitch: 30 });
    const covered = pixelsIn(picture).filter(({ rgba }) => rgba[3] > 0);
    expect(picture.width).toBe(24);
    expect(new Set(covered.map(({ rgba }) => rgba[3])).size).toBeGreaterThan(5);
    expect(new Set(covered.flatMap(({ rgba }) => rgba.slice(0, 3)))).toEqual(new Set([255]));
  });

  it.each([
    [{ widht: 5 }, 'did you mean "width"'],
    [{ width: 0 }, 'width must be'],
    [{ background: 'red' }, '"red"'],
    [{ eye: [1, 2] }, 'eye must be'],
    [{ view: 'top', yaw: 0 }, 'view and yaw'],
    [{ turntable: true }, 'only with "sheet: true"'],
    [{ timeout: 0 }, 'timeout must be'],
    [{ environment: new Uint8Array(4) }, 'the environment cannot be used'],
  ])('refuses %j', async (options, message) => {
    await expect(renderModel(tower, options)).rejects.toThrow(message);
  });
});

describe('renderFrames', () => {
  it.each([
    ['a turntable', tower, { turntable: true }],
    ['an orthographic turntable', tower, { turntable: true, orthographic: true }],
    ['an animation', SLIDING_SQUARE, { animate: true }],
  ])('crops no frame of %s', async (_, source, options) => {
    const frames = await framesOf(source, { width: 48, height: 32, frames: 8, ...options });
    const boxes = frames.map(boxOf);
    expect(frames.map(({ index }) => index)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
    expect(new Set(frames.map(({ data }) => data.join())).size).toBeGreaterThanOrEqual(4);
    for (const [left, top, width, height] of boxes) {
      expect(Math.min(left, top, 48 - left - width, 32 - top - height)).toBeGreaterThan(0);
    }
  });

  it('plays an animation at its own speed', async () => {
    const frames = await framesOf(SLIDING_SQUARE, { width: 16, camera: 0, animate: true, fps: 4 });
    expect([frames.length, frames[0].seconds]).toEqual([8, 0.25]);
    expect(frames.slice(0, 3).map((frame) => boxOf(frame)[0])).toEqual([4, 6, 8]);
  });
});
