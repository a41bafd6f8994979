import { describe, expect, it, vi } from 'vitest';
import {
  createSphere,
  DirectionalLight,
  Mesh,
  OrthographicCamera,
  PbrMaterial,
  PointLight,
  SpotLight,
} from '../../src/scene/index.js';
import { createStage, expectNear, group, mapOf, SIZE, square } from './support.js';

const SHADOWS = { shadows: true, shadowMapSize: 256 };
const LIGHTS = {
  directional: () => new DirectionalLight({ position: [-4, 0, 4] }).lookAt([0, 0, 0]),
  spot: () => new SpotLight({ position: [-4, 0, 4], intensity: 30, innerAngle: 20, outerAngle: 25 }).lookAt([0, 0, 0]),
  point: () => new PointLight({ position: [-4, 0, 4], intensity: 30 }),
};
/** Out of view. Its shadow falls on the upper half of the square, around x = 0. */
const caster = (material) => square(material, { position: [-2, 0.3, 2], scale: [0.3, 0.25, 1] });
const row = (pixel, y) => Array.from({ length: SIZE }, (_, x) => pixel(x, y)[0]);

describe.each(['wasm', 'js'])('shadows on %s', (backend) => {
  it.each(Object.keys(LIGHTS))('fall from a %s light where they should, and nowhere else', async (kind) => {
    const { draw } = await createStage(backend);
    const light = LIGHTS[kind]();
    const scene = group(square(), caster(), light);
    const [plain, shadowed] = [draw(scene), draw(scene, undefined, SHADOWS)];
    expect(shadowed(8, 5)[0]).toBe(0);
    light.castShadow = false;
    const lit = draw(scene, undefined, SHADOWS);
    expect(lit(8, 5)).toEqual(plain(8, 5));
    expect(lit(8, 5)[0]).toBeGreaterThan(100);
    for (const y of [9, 12, 15]) expectNear(row(shadowed, y), row(lit, y), 0);
  });

  it('leave no acne on a curved surface', async () => {
    const { draw } = await createStage(backend);
    const scene = group(new Mesh({ shape: createSphere({ radius: 1 }) }), LIGHTS.directional());
    const [plain, shadowed] = [draw(scene), draw(scene, undefined, SHADOWS)];
    for (let y = 0; y < SIZE; y++) expectNear(row(shadowed, y), row(plain, y), 3);
  });

  it('pass through the holes of a masked caster', async () => {
    const { draw } = await createStage(backend);
    const colorMap = { ...mapOf([0, 0, 0, 0], [0, 0, 0, 255]), filter: 'nearest' };
    const pixel = draw(
      group(square(), caster({ colorMap, alphaMode: 'mask' }), LIGHTS.directional()),
      undefined,
      SHADOWS,
    );
    expect([pixel(6, 5)[0] > 100, pixel(9, 5)[0]]).toEqual([true, 0]);
  });

  it('are drawn again when a mesh or the light moves, but not the camera', async () => {
    const { draw, rasterizer } = await createStage(backend);
    const [blocker, light] = [caster(), LIGHTS.directional()];
    const scene = group(square(), blocker, light);
    const clears = vi.spyOn(rasterizer, 'clear');
    const mapsDrawn = (camera) => {
      draw(scene, camera, SHADOWS);
      return clears.mock.calls.filter(([{ target }]) => target !== rasterizer.frame).length;
    };
    expect([mapsDrawn(), mapsDrawn(new OrthographicCamera({ position: [1, 0, 5] }))]).toEqual([1, 1]);
    blocker.position = [0, 0, 1];
    expect(mapsDrawn()).toBe(2);
    light.rotate([0, 1, 0], 5);
    expect([mapsDrawn(), mapsDrawn()]).toEqual([3, 3]);
  });

  it('lie on the ground as see-through black, under the model only', async () => {
    const { draw } = await createStage(backend);
    const ball = new Mesh({ shape: createSphere(), material: new PbrMaterial(), position: [0, 0.5, 0] });
    const camera = (pitch) => new OrthographicCamera().orbit({ target: [0, 0, 0], distance: 5, yaw: 0, pitch });
    const pixel = draw(ball, camera(20), { groundShadow: true });
    expect(draw(ball, camera(20))(8, 8)[3]).toBe(0);
    expect(pixel(8, 8).slice(0, 3)).toEqual([0, 0, 0]);
    expect(pixel(8, 8)[3]).toBeGreaterThan(50);
    expect([pixel(0, 8)[3], pixel(8, 15)[3], pixel(8, 4)[3]]).toEqual([0, 0, 255]);
    expect(draw(ball, camera(-20), { groundShadow: true })(8, 8)[3]).toBe(0);
  });
});
