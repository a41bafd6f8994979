import { expect, onTestFinished } from 'vitest';
import { createRasterizer } from '../../src/index.js';
import {
  Environment,
  Mesh,
  OrthographicCamera,
  PhongMaterial,
  SceneNode,
  SceneRenderer,
} from '../../src/scene/index.js';

export const SIZE = 16;

/** From -1 to 1 in x and y, facing +z, with an image upright on it. */
export const SQUARE = {
  positions: new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]),
  normals: new Float32Array([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]),
  uvs: new Float32Array([0, 1, 1, 1, 1, 0, 0, 0]),
  indices: new Uint16Array([0, 1, 2, 0, 2, 3]),
};

export const square = (material, options) =>
  new Mesh({ shape: SQUARE, material: new PhongMaterial(material), ...options });
export const group = (...nodes) => new SceneNode().add(...nodes);

/** A map of one row of texels. */
export const mapOf = (...texels) => ({
  image: { width: texels.length, height: 1, data: new Uint8ClampedArray(texels.flat()) },
});

/** `light` gives the colour from a direction. */
export function panorama(light, options) {
  const [width, height] = [128, 64];
  const data = new Float32Array(width * height * 3);
  for (let at = 0; at < width * height; at++) {
    const longitude = 2 * Math.PI * (((at % width) + 0.5) / width - 0.5);
    const fromTop = (Math.PI * (Math.floor(at / width) + 0.5)) / height;
    data.set(
      light(Math.cos(longitude) * Math.sin(fromTop), Math.cos(fromTop), Math.sin(longitude) * Math.sin(fromTop)),
      at * 3,
    );
  }
  return new Environment({ image: { width, height, data }, ...options });
}

/** A renderer for the length of a test. `draw` gives a function from x and y to a pixel; by default SQUARE fills it. */
export async function createStage(backend) {
  const rasterizer = await createRasterizer({ width: SIZE, height: SIZE, backend });
  onTestFinished(() => rasterizer.dispose());
  const renderer = new SceneRenderer(rasterizer);
  function draw(scene, camera = new OrthographicCamera({ position: [0, 0, 5] }), options = undefined) {
    renderer.render(scene, camera, options);
    const { data } = renderer.readPixels();
    return (x = SIZE / 2, y = SIZE / 2) => [...data.subarray((y * SIZE + x) * 4, (y * SIZE + x + 1) * 4)];
  }
  return { rasterizer, renderer, draw };
}

export function expectNear(actual, wanted, tolerance = 1e-6) {
  const worst = Math.max(...wanted.map((value, index) => Math.abs(actual[index] - value)));
  expect(worst, `[${actual}] should be [${wanted}]`).toBeLessThanOrEqual(tolerance);
}
