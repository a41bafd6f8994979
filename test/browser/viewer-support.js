import { expect } from 'vitest';

/** With reduced motion nothing moves by itself, so that pictures can be compared. */
export const STILL = { viewport: { width: 640, height: 600 }, reducedMotion: 'reduce' };
export const PATIENTLY = { timeout: 120_000 };

export const figure = (page, label) => page.textContent(`dt:text-is("${label}") + dd`);
export const expectFigure = (page, label) => expect.poll(() => figure(page, label), PATIENTLY);

/** Does `action`, waits for the full-size frame that follows, and returns the canvas's pixels. */
export async function pictureAfter(page, action) {
  await action?.();
  const { width, height, base64 } = await page.evaluate(async () => {
    const canvas = document.querySelector('canvas');
    // Input is delivered before one frame's callbacks, and may be drawn only by the next one's.
    for (let frame = 0; frame < 3 || canvas.width < canvas.clientWidth; frame++)
      await new Promise(requestAnimationFrame);
    const { width, height, data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return { width, height, base64: new Uint8Array(data.buffer).toBase64() };
  });
  return { width, height, data: new Uint8Array(Buffer.from(base64, 'base64')) };
}

export async function firstPicture(page) {
  await expectFigure(page, 'Frame time').toMatch(/^\d+\.\d ms$/);
  return pictureAfter(page);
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

/** Drops files, given as text by name, as a file manager does. */
export function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.querySelector('canvas').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, files);
}

export const SQUARE_OBJ = 'mtllib red.mtl\nusemtl red\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n';
export const RED_MTL = 'newmtl red\nKd 1 0 0\n';

/** A triangle that slides along x for a thousand seconds. */
export function slidingGltf() {
  const floats = new Float32Array([...[0, 0, 0, 1, 0, 0, 0, 1, 0], ...[0, 1000], ...[0, 0, 0, 50, 0, 0]]);
  const accessor = (first, count, type) => ({ bufferView: 0, byteOffset: 4 * first, componentType: 5126, count, type });
  return JSON.stringify({
    asset: { version: '2.0' },
    buffers: [{ byteLength: floats.byteLength, uri: `data:;base64,${Buffer.from(floats.buffer).toString('base64')}` }],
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
  });
}
