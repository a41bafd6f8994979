// A user's program that touches every entry, and every part that loads on demand.
import { createRasterizer } from 'rastra';
import { createImage, fillRect } from 'rastra/2d';
import { pixelHistory } from 'rastra/debug';
import { decodeImage, encodePng, renderModel } from 'rastra/scene';

const SHADERS = {
  vertex: `#version 300 es
    in vec2 position;
    void main() { gl_Position = vec4(position, 0, 1); }`,
  fragment: `#version 300 es
    precision highp float;
    out vec4 color;
    void main() { color = vec4(0, 1, 0.2, 1); }`,
};
const VIEW = { width: 128, height: 128, eye: [0, 0, 2], target: [0, 0, 0], fov: 90 };

const pixel = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x)).subarray(0, 4)];

async function drawTriangle(options, canvas) {
  const r = await createRasterizer({ width: 256, height: 256, ...options });
  const program = r.createProgram(SHADERS);
  const geometry = r.createGeometry({ attributes: { position: { data: [-1, -1, 1, -1, 0, 1], size: 2 } } });
  const drawFrame = () => {
    r.clear({ color: [0, 0, 0, 1] });
    r.draw({ program, geometry });
  };
  const outcomes = pixelHistory(r, 128, 128, drawFrame).fragments.map(({ outcome }) => outcome);
  const context = canvas?.getContext('2d', { willReadFrequently: true });
  if (canvas) r.present(canvas);
  const image = context?.getImageData(0, 0, 256, 256) ?? r.readPixels();
  return { inside: pixel(image, 128, 128), outside: pixel(image, 0, 0), threads: r.threads, outcomes };
}

/** `models` are paths or URLs. */
export async function drawEverything(models, canvas) {
  const flat = createImage(2, 1);
  fillRect(flat, 1, 0, 1, 1, [1, 0, 0, 1]);
  const pictures = [];
  for (const model of models) {
    const picture = await renderModel(model, VIEW);
    pictures.push({ left: pixel(picture, 48, 48), right: pixel(picture, 80, 48), warnings: picture.warnings });
  }
  return {
    wasm: await drawTriangle({ threads: 2 }, canvas),
    js: await drawTriangle({ backend: 'js' }, canvas),
    flat: [...(await decodeImage(await encodePng(flat))).data],
    error: await createRasterizer({ width: -1, height: 1 }).catch(({ name }) => name),
    pictures,
  };
}
