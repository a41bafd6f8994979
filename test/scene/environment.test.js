import { describe, expect, it } from 'vitest';
import { srgbToLinear } from '../../src/core/srgb.js';
import { Environment, Mesh, OrthographicCamera, PbrMaterial } from '../../src/scene/index.js';
import { createStage, panorama, SQUARE } from './support.js';

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const LAMPS = [
  [0.8, 0.6, 0],
  [-0.48, 0.6, 0.64],
];
const light = (...way) => 0.1 + 4 * LAMPS.filter((lamp) => dot(lamp, way) > 0.97).length;

/** The mean of the light over a sphere of directions, weighted by a lobe. */
function integrate(lobe) {
  const count = 20_000;
  let [sum, total] = [0, 0];
  for (let at = 0; at < count; at++) {
    const y = 1 - (2 * at + 1) / count;
    const way = [Math.sqrt(1 - y * y) * Math.cos(at * 2.399963), y, Math.sqrt(1 - y * y) * Math.sin(at * 2.399963)];
    sum += lobe(way) * light(...way);
    total += lobe(way);
  }
  return sum / total;
}

function ggx(roughness, cosine) {
  const alphaSquared = roughness ** 4;
  const masking = cosine + Math.sqrt(alphaSquared + (1 - alphaSquared) * cosine ** 2);
  return cosine > 0 ? cosine / (masking * (1 + ((alphaSquared - 1) * (1 + cosine)) / 2) ** 2) : 0;
}

describe('the light of an environment with soft boxes', () => {
  const normals = [
    [0, 0, 1],
    [1, 0, 0],
    [0, 0.6, 0.8],
    [0.6, -0.8, 0],
    [-0.6, 0, -0.8],
  ];
  it.each([
    ['a matte surface', { specularIntensity: 0 }, (cosine) => Math.max(cosine, 0), 0.04],
    ['a rough metal', { metallic: 1, roughness: 1 }, (cosine) => ggx(1, cosine), 0.06],
    ['a satin metal', { metallic: 1, roughness: 0.6 }, (cosine) => ggx(0.6, cosine), 0.12],
    ['a glossy metal', { metallic: 1, roughness: 0.35 }, (cosine) => ggx(0.35, cosine), 0.3],
  ])('is near the integral on %s', async (_, options, lobe, tolerance) => {
    const { draw } = await createStage();
    const environment = panorama((...way) => Array(3).fill(light(...way)));
    for (const normal of normals) {
      const face = new Mesh({ shape: SQUARE, material: new PbrMaterial(options) }).lookAt(
        normal.map((value) => -value),
      );
      const camera = new OrthographicCamera({ position: normal }).lookAt([0, 0, 0]);
      const [red] = draw(face, camera, { environment, toneMapping: 'none' })();
      const wanted = integrate((way) => lobe(dot(way, normal)));
      expect(Math.abs(srgbToLinear(red / 255) / wanted - 1), `facing ${normal}`).toBeLessThan(tolerance);
    }
  });
});

it('filters a map anisotropically, unless it says not to', async () => {
  const { draw } = await createStage();
  const data = Uint8ClampedArray.from({ length: 4 * 8 * 64 }, (_, at) => (at % 4 === 3 || at & 8 ? 255 : 0));
  const contrast = (anisotropy) => {
    const material = new PbrMaterial({ unlit: true, colorMap: { image: { width: 8, height: 64, data }, anisotropy } });
    const pixel = draw(new Mesh({ shape: SQUARE, material }), undefined, { environment: new Environment() });
    return pixel(6, 8)[0] - pixel(2, 8)[0];
  };
  expect(contrast(undefined)).toBe(255);
  expect(contrast(1)).toBeLessThan(10);
});
