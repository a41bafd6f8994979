import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

/** With reduced motion nothing moves by itself, so that pictures can be compared. */
export const STILL = { viewport: { width: 640, height: 600 }, reducedMotion: 'reduce' };
export const PATIENTLY = { timeout: 120_000 };

export const figure = (page, label) => page.textContent(`dt:text-is("${label}") + dd`);
export const expectFigure = (page, label) => expect.poll(() => figure(page, label), PATIENTLY);

/** Does `action`, waits for the picture to come to rest, and returns the canvas's pixels. */
export async function pictureAfter(page, action) {
  await action?.();
  const { width, height, base64 } = await page.evaluate(async () => {
    const canvas = document.querySelector('canvas');
    // Input is delivered before one frame's callbacks, and may be drawn only by the next one's.
    for (let frame = 0; frame < 3 || canvas.ariaBusy !== 'false'; frame++) await new Promise(requestAnimationFrame);
    const { width, height, data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return { width, height, base64: new Uint8Array(data.buffer).toBase64() };
  });
  return { width, height, data: new Uint8Array(Buffer.from(base64, 'base64')) };
}

export async function firstPicture(page) {
  await expectFigure(page, 'Frame time').toMatch(/^\d+\.\d ms$/);
  return pictureAfter(page);
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'rastra-viewer-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `openView` is the one of `describeDemo`. */
export async function openStill(openView, options) {
  const { page, errors } = await openView('viewer', { ...STILL, ...options });
  onTestFinished(() => expect(errors).toEqual([]));
  return { page, first: await firstPicture(page) };
}

/** Counts the frames that reach the canvas while `frames` animation frames pass. */
export function framesDrawn(page, frames) {
  return page.evaluate(async (frames) => {
    const context = document.querySelector('canvas').getContext('2d');
    let drawn = 0;
    context.putImageData = () => drawn++;
    for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
    delete context.putImageData;
    return drawn;
  }, frames);
}

/** The mean red, green and blue of what the model covers. */
export function meanColor(picture) {
  const covered = pixelsOf(picture).filter((pixel) => pixel >>> 24 === 255);
  return [0, 8, 16].map((shift) => covered.reduce((sum, pixel) => sum + ((pixel >> shift) & 255), 0) / covered.length);
}

export function expectMostly(channel, picture) {
  const color = meanColor(picture);
  const [wanted] = color.splice(['red', 'green', 'blue'].indexOf(channel), 1);
  expect(wanted).toBeGreaterThan(100 + color[0] + color[1]);
}

export const pixelsOf = ({ data }) => new Uint32Array(data.buffer);

/** The share of a picture that the model covers. */
export function coverage(picture) {
  return pixelsOf(picture).filter((pixel) => pixel >>> 24 === 255).length / (picture.width * picture.height);
}

/** The mean x of what the model covers. */
export function middleX(picture) {
  let [sum, count] = [0, 0];
  for (const [at, pixel] of pixelsOf(picture).entries()) {
    if (pixel) [sum, count] = [sum + (at % picture.width), count + 1];
  }
  return sum / count;
}

/** Waits for what is being opened, and returns the picture. */
export async function settled(page) {
  await page.locator('.stage .status:empty').waitFor({ state: 'attached' });
  return pictureAfter(page);
}

/** Drops files, given as text or bytes by name, as a file manager does. Returns the picture that follows. */
export async function drop(page, files) {
  const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString('base64')]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of files) dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
    document.querySelector('canvas').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, encoded);
  return settled(page);
}

export const TRIANGLE_OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
export const SQUARE_OBJ = 'mtllib red.mtl\nusemtl red\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n';
export const RED_MTL = 'newmtl red\nKd 1 0 0\n';

/** Corners, key times and translations. */
export const slidingBuffer = (way) =>
  Buffer.from(new Float32Array([...[0, 0, 0, 1, 0, 0, 0, 1, 0], ...[0, 10], ...[0, 0, 0, way, 0, 0]]).buffer);

/** A triangle that slides `way` along x in ten seconds. `more` replaces parts of the file. */
export function slidingGltf(way, more) {
  const floats = slidingBuffer(way);
  const accessor = (first, count, type) => ({ bufferView: 0, byteOffset: 4 * first, componentType: 5126, count, type });
  return JSON.stringify({
    asset: { version: '2.0' },
    buffers: [{ byteLength: floats.byteLength, uri: `data:;base64,${floats.toString('base64')}` }],
    bufferViews: [{ buffer: 0, byteLength: floats.byteLength }],
    accessors: [accessor(0, 3, 'VEC3'), accessor(9, 2, 'SCALAR'), accessor(11, 2, 'VEC3')],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    animations: [
      {
        name: 'Slide',
        samplers: [{ input: 1, output: 2 }],
        channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
      },
    ],
    ...more,
  });
}
