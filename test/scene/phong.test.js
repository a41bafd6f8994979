// Pixels against the lighting equations, worked out here in float64.
import { describe, it } from 'vitest';
import { linearToSrgb, srgbToLinear } from '../../src/core/srgb.js';
import { AmbientLight, DirectionalLight, PerspectiveCamera, PointLight, SpotLight } from '../../src/scene/index.js';
import { createStage, expectNear, group, mapOf, SIZE, SQUARE, square } from './support.js';

const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
const plus = (a, b, factor = 1) => a.map((value, axis) => value + b[axis] * factor);
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
const sunFrom = (position) => new DirectionalLight({ position }).lookAt([0, 0, 0]);
const expectLight = (pixel, linear) =>
  expectNear(pixel, [...linear.map((value) => 255 * linearToSrgb(Math.min(value, 1))), 255], 1.5);
const expectGrey = (pixel, linear) => expectLight(pixel, [linear, linear, linear]);

describe.each(['wasm', 'js'])('PhongMaterial on %s', (backend) => {
  it('adds up every kind of light at every pixel', async () => {
    const { draw } = await createStage(backend);
    const [color, specular, shininess] = [[0.7, 0.4, 0.1], [0.2, 0.3, 0.4], 20];
    const [eye, sun, bulb, spot] = [
      [0, 0, 1],
      [1, 2, 3],
      [-0.5, 0.2, 1],
      [0.4, -0.3, 2],
    ];
    const scene = group(
      square({ color, specular, shininess, emissive: [0, 0, 0.05] }),
      new SpotLight({ position: spot, intensity: 2, innerAngle: 10, outerAngle: 30 }),
      new AmbientLight({ intensity: 0.1 }),
      new PointLight({ position: bulb, intensity: 0.4 }),
      new DirectionalLight({ position: sun, intensity: 0.3 }).lookAt([0, 0, 0]),
    );
    const pixel = draw(scene, new PerspectiveCamera({ position: eye, fov: 90 }));
    const [inner, outer] = [10, 30].map((degrees) => Math.cos((degrees * Math.PI) / 180));
    for (let index = 0; index < SIZE * SIZE; index++) {
      const [x, y] = [index % SIZE, Math.floor(index / SIZE)];
      const point = [((x + 0.5) / SIZE) * 2 - 1, 1 - ((y + 0.5) / SIZE) * 2, 0];
      const [toEye, toBulb, toSpot] = [eye, bulb, spot].map((place) => plus(place, point, -1));
      const cone = Math.min(1, Math.max(0, (unit(toSpot)[2] - outer) / (inner - outer))) ** 2;
      let total = plus([0, 0, 0.05], color, 0.1);
      for (const [toLight, power] of [
        [sun, 0.3],
        [toBulb, 0.4 / dot(toBulb, toBulb)],
        [toSpot, (2 * cone) / dot(toSpot, toSpot)],
      ]) {
        const highlight = unit(plus(unit(toLight), unit(toEye)))[2] ** shininess;
        total = plus(total, plus(color, specular, highlight), power * unit(toLight)[2]);
      }
      expectLight(pixel(x, y), total);
    }
  });

  it('shows every unlit value exactly, from a factor or a map', async () => {
    const { draw } = await createStage(backend);
    for (let value = 0; value < 256; value += 2) {
      const rgba = [value, value + 1, 255 - value, 255];
      expectNear(
        draw(square({ unlit: true, color: rgba.slice(0, 3).map((byte) => srgbToLinear(byte / 255)) }))(),
        rgba,
        0,
      );
      expectNear(draw(square({ unlit: true, colorMap: mapOf(rgba) }))(), rgba, 0);
    }
  });

  it('filters colour maps in linear light', async () => {
    const { draw } = await createStage(backend);
    const colorMap = {
      ...mapOf([0, 0, 0, 255], [255, 255, 255, 255]),
      transform: { scale: [0, 0], offset: [0.5, 0.5] },
    };
    expectGrey(draw(square({ unlit: true, colorMap }))(), 0.5);
  });

  it('multiplies factors by vertex colours and by maps, each in its own place', async () => {
    const { draw } = await createStage(backend);
    const stripes = { ...mapOf([255, 255, 255, 255], [0, 0, 0, 255]), filter: 'nearest' };
    const shifted = { ...stripes, transform: { scale: [1, 1], offset: [0.5, 0] } };
    const shape = { ...SQUARE, colors: new Float32Array(16).map((_, at) => [0.5, 1, 1, 1][at % 4]) };
    const material = {
      color: [0.8, 0, 0],
      colorMap: stripes,
      specular: [0, 0.6, 0],
      specularMap: shifted,
      emissive: [0, 0, 0.3],
      emissiveMap: stripes,
    };
    const pixel = draw(group(square(material, { shape }), new DirectionalLight()));
    expectLight(pixel(2, 8), [0.4, 0, 0.3]);
    expectLight(pixel(13, 8), [0, 0.6, 0]);
  });

  it.each(['tangent', 'object'])('turns and mirrors a %s-space normal map with its node', async (normalSpace) => {
    const { draw } = await createStage(backend);
    const texel = [190, 160, 220, 255];
    const [x, y, z] = unit(texel.slice(0, 3).map((byte) => byte / 127.5 - 1));
    const toLight = unit([1, 2, 4]);
    const mesh = (options) => square({ normalMap: mapOf(texel), normalSpace, doubleSided: true }, options);
    for (const [node, normal] of [
      [mesh(), [x, y, z]],
      [mesh({ shape: { ...SQUARE, normals: undefined } }), [x, y, z]],
      [mesh().rotate([0, 0, 1], 90), [-y, x, z]],
      [mesh({ scale: [-1, 1, 1] }), [-x, y, z]],
      [mesh().rotate([0, 1, 0], 180), [x, -y, z]],
    ]) {
      expectGrey(draw(group(node, sunFrom(toLight)))(), dot(normal, toLight));
    }
  });

  it('keeps normals at right angles to a stretched surface, at any size', async () => {
    const { draw } = await createStage(backend);
    for (const size of [1e-12, 1, 1e12]) {
      const stretched = group(square().rotate([0, 1, 0], 45));
      stretched.scale = [2 * size, size, size];
      const camera = new PerspectiveCamera({ position: [0, 0, 5 * size] });
      expectGrey(draw(group(stretched, new DirectionalLight()), camera)(), unit([1, 0, 2])[2]);
    }
  });
});
