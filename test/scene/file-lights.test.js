import { expect, it } from 'vitest';
import {
  DirectionalLight,
  Environment,
  frameCamera,
  loadModel,
  PerspectiveCamera,
  renderModel,
} from '../../src/scene/index.js';
import { Gltf } from '../formats/gltf/support.js';
import { createStage, expectNear, SIZE } from './support.js';

const BLENDER_LAMP = { type: 'point', intensity: 54351 };
const ACCENT = { type: 'directional', intensity: 0.01 };

/** A grey square that faces its lights. */
function litBy(...lights) {
  const gltf = new Gltf([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0]);
  Object.assign(gltf.primitive, { material: 0, mode: 5 });
  gltf.materials = [{ pbrMetallicRoughness: { baseColorFactor: [0.3, 0.3, 0.3, 1], metallicFactor: 0 } }];
  gltf.extensions = { KHR_lights_punctual: { lights } };
  for (const light of lights.keys()) {
    const node = { translation: [0, 0, 6], extensions: { KHR_lights_punctual: { light } } };
    gltf.scenes[0].nodes.push(gltf.nodes.push(node) - 1);
  }
  return Buffer.from(JSON.stringify(gltf));
}

/** The middle pixel, drawn as the manual shows. */
async function colorOf(bytes, options, change) {
  const [{ draw }, model] = [await createStage(), await loadModel(bytes)];
  const camera = new PerspectiveCamera();
  frameCamera(camera, model.root, { view: 'front' });
  change?.(model);
  return draw(model.root, camera, options)();
}

it('dims all lights by one factor, so a faint blue fill stays faint', async () => {
  const lights = (key) => [
    { type: 'directional', intensity: key },
    { type: 'directional', intensity: key / 100, color: [0, 0, 1] },
  ];
  const dimmed = await colorOf(litBy(...lights(2000)), { environment: null });
  expect(dimmed).toEqual(await colorOf(litBy(...lights(Math.PI)), { environment: null, exposure: 1 }));
  expect(dimmed[2] - dimmed[0]).toBeLessThan(3);
});

it.each([BLENDER_LAMP, ACCENT])('lights a scene as it does a picture, with %j', async (light) => {
  const { data } = await renderModel(litBy(light), { width: SIZE, samples: 1, view: 'front' });
  const color = await colorOf(litBy(light));
  expectNear(color, [...data.subarray((8 * SIZE + 8) * 4).subarray(0, 4)], 1);
  expect(color[0]).toBeGreaterThan(100);
  expect(color[0]).toBeLessThan(225);
});

it('takes an exposure and an environment at their word', async () => {
  expect((await colorOf(litBy(BLENDER_LAMP), { exposure: 1 }))[0]).toBeGreaterThan(250);
  expect((await colorOf(litBy(ACCENT), { environment: null }))[0]).toBeLessThan(10);
  expect((await colorOf(litBy(ACCENT), { environment: new Environment({ intensity: 0 }) }))[0]).toBeLessThan(10);
});

it('can keep the dimming under an exposure', async () => {
  const exposed = (exposure) => colorOf(litBy(BLENDER_LAMP), { exposure, dimFileLights: true });
  const usual = await colorOf(litBy(BLENDER_LAMP));
  expect(await exposed(1)).toEqual(usual);
  expect((await exposed(0.5))[0]).toBeLessThan(usual[0] - 20);
});

it("lets a user's light turn the default lighting off, and does not dim it", async () => {
  const add = (intensity) => (model) => model.root.add(new DirectionalLight({ intensity }));
  expect((await colorOf(litBy(ACCENT), {}, add(0)))[0]).toBeLessThan(10);
  expect((await colorOf(litBy(BLENDER_LAMP), {}, add(100)))[0]).toBeGreaterThan(250);
});

it('does not dim a light that the user has turned down', async () => {
  const turnDown = ({ lights }) => Object.assign(lights[0], { intensity: 20 });
  const bytes = litBy(BLENDER_LAMP);
  expect(await colorOf(bytes, {}, turnDown)).toEqual(await colorOf(bytes, { exposure: 1 }, turnDown));
});
