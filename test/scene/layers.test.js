// The material extensions against their definitions, which are integrated numerically where light comes from all around.

import { describe, expect, it, vi } from 'vitest';
import { linearToSrgb, srgbToLinear } from '../../src/core/srgb.js';
import { AmbientLight, createSphere, DirectionalLight, Mesh, PbrMaterial } from '../../src/scene/index.js';
import { createStage, expectNear, group, mapOf, panorama, SIZE, SQUARE } from './support.js';

const RAW = { toneMapping: 'none' };
const BLACK = { color: [0, 0, 0], specularIntensity: 0 };
const WHITE = [1, 1, 1];
const { PI, sin, cos, sqrt, exp, hypot } = Math;

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const unit = (vector) => vector.map((part) => part / hypot(...vector));
const halfway = (light, eye) => unit(light.map((part, axis) => part + eye[axis]));
const mix = (from, to, share) => from + (to - from) * share;
const schlick = (headOn, cosine) => mix(headOn, 1, (1 - cosine) ** 5);
/** From the square's frame, in which the normal is z, to the world, where it is turned about y. */
const turned = ([x, y, z], angle) => [x * cos(angle) + z * sin(angle), y, z * cos(angle) - x * sin(angle)];
const eyeAt = (angle) => turned([0, 0, 1], -angle);

const pbr = (material, angle = 0, shape = SQUARE) =>
  new Mesh({ shape, material: new PbrMaterial(material) }).rotate([0, 1, 0], (angle * 180) / PI);
const sunFrom = (position, intensity = 1) => new DirectionalLight({ position, intensity }).lookAt([0, 0, 0]);
function expectLight(pixel, linear, tolerance = 1.5) {
  const wanted = Array.isArray(linear) ? linear : [linear, linear, linear];
  expectNear(
    pixel,
    wanted.map((value) => 255 * linearToSrgb(value)),
    tolerance,
  );
}

/** Each BRDF is times the cosine at the light. */
function ggx(light, eye, [alongX, alongY]) {
  const [x, y, z] = halfway(light, eye);
  const distribution = 1 / (PI * alongX * alongY * ((x / alongX) ** 2 + (y / alongY) ** 2 + z * z) ** 2);
  const stretched = (vector) => hypot(alongX * vector[0], alongY * vector[1], vector[2]);
  return (0.5 * distribution * light[2]) / (light[2] * stretched(eye) + eye[2] * stretched(light));
}

function charlie(light, eye, roughness) {
  const alpha = roughness ** 2;
  const [a, b, c, d, e] = [
    [21.5473, 25.3245],
    [3.82987, 3.32435],
    [0.19823, 0.16801],
    [-1.9776, -1.27393],
    [-4.32054, -4.85967],
  ].map(([rough, smooth]) => mix(rough, smooth, (1 - alpha) ** 2));
  const curve = (x) => a / (1 + b * x ** c) + d * x + e;
  const lambda = (x) => exp(x < 0.5 ? curve(x) : 2 * curve(0.5) - curve(1 - x));
  const distribution = ((2 + 1 / alpha) * (1 - halfway(light, eye)[2] ** 2) ** (0.5 / alpha)) / (2 * PI);
  return distribution / ((1 + lambda(eye[2]) + lambda(light[2])) * 4 * eye[2]);
}

function overHemisphere(integrand, steps = 100) {
  let sum = 0;
  for (let ring = 0.5; ring < steps; ring++) {
    const slant = (ring * PI) / 2 / steps;
    for (let step = 0.5; step < 2 * steps; step++) {
      const around = (step * PI) / steps;
      sum += sin(slant) * integrand([sin(slant) * cos(around), sin(slant) * sin(around), cos(slant)]);
    }
  }
  return (sum * PI * PI) / 2 / steps ** 2;
}

/** The linear colour that a film on a base reflects head-on: Airy's formula under Wyman's fit of the CIE's curves. */
function filmColor(film, base, thickness) {
  const [top, bottom] = [(1 - film) / (1 + film), (film - base) / (film + base)];
  const [sums, whites] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let wavelength = 380; wavelength < 780; wavelength++) {
    const bell = (peak, below, above) => exp(-0.5 * ((wavelength - peak) / (wavelength < peak ? below : above)) ** 2);
    const fringe = 2 * top * bottom * cos((4 * PI * film * thickness) / wavelength);
    const reflected = (top ** 2 + bottom ** 2 + fringe) / (1 + (top * bottom) ** 2 + fringe);
    const curves = [
      1.056 * bell(599.8, 37.9, 31) + 0.362 * bell(442, 16, 26.7) - 0.065 * bell(501.1, 20.4, 26.2),
      0.821 * bell(568.8, 46.9, 40.5) + 0.286 * bell(530.9, 16.3, 31.1),
      1.217 * bell(437, 11.8, 36) + 0.681 * bell(459, 26, 13.8),
    ];
    for (const [at, curve] of curves.entries()) {
      sums[at] += curve * reflected;
      whites[at] += curve;
    }
  }
  // The extension balances the fringes' mean to white, and leaves the fringes in equal-energy light.
  const mean = (top ** 2 + bottom ** 2 - 2 * (top * bottom) ** 2) / (1 - (top * bottom) ** 2);
  const fringes = sums.map((sum, at) => sum / whites[at] - mean);
  return [
    [3.2405, -1.5371, -0.4985],
    [-0.9693, 1.876, 0.0416],
    [0.0556, -0.204, 1.0572],
  ].map((row) => mean + dot(row, fringes));
}

const LAYERS = {
  clearcoat: { clearcoat: 0.9, clearcoatRoughness: 0.5 },
  sheen: { sheenColor: WHITE, sheenRoughness: 0.6 },
  anisotropy: { anisotropy: 0.8, metallic: 1 },
  iridescence: { iridescence: 1, iridescenceIor: 1.8 },
  diffuseTransmission: { diffuseTransmission: 0.6 },
};

describe.each(['wasm', 'js'])('material layers on %s', (backend) => {
  async function createViewer() {
    const { draw, rasterizer } = await createStage(backend);
    const see = (...nodes) => draw(group(...nodes), undefined, RAW)();
    return { draw, rasterizer, see };
  }

  it("reflects the integral of a non-metal's microfacets", async () => {
    const { see } = await createViewer();
    for (const roughness of [0.3, 0.6, 1]) {
      for (const angle of [0, 0.8, 1.3]) {
        const eye = eyeAt(angle);
        const wanted = overHemisphere(
          (light) => schlick(0.04, dot(eye, halfway(light, eye))) * ggx(light, eye, [roughness ** 2, roughness ** 2]),
        );
        const seen = see(pbr({ color: [0, 0, 0], roughness }, angle), new AmbientLight({ intensity: 3 }));
        // Up to 6% of it is light that has bounced again.
        expect(Math.abs(srgbToLinear(seen[0] / 255) / (3 * wanted) - 1.02)).toBeLessThan(0.08);
      }
    }
  });

  it.each(['clearcoat', 'sheen', 'anisotropy', 'diffuseTransmission'])(
    'keeps all light in a white furnace with %s',
    async (layer) => {
      const { draw } = await createViewer();
      const options = { ...RAW, environment: panorama(() => [0.4, 0.4, 0.4]), background: 'environment' };
      const pixel = draw(pbr(LAYERS[layer], 0, createSphere({ radius: 0.9 })), undefined, options);
      for (let x = 0; x < SIZE; x++) expectLight(pixel(x, 8), 0.4, 2.5);
    },
  );

  it('puts a coat over the base and its emission', async () => {
    const { see } = await createViewer();
    const [angle, light] = [1.1, unit([0.8, 0.1, 0.5])];
    const eye = eyeAt(angle);
    const coated = { ...BLACK, clearcoat: 0.7, clearcoatRoughness: 0.4 };
    const wanted = 0.7 * schlick(0.04, dot(eye, halfway(light, eye))) * PI * ggx(light, eye, [0.16, 0.16]);
    expectLight(see(pbr(coated, angle), sunFrom(turned(light, angle))), wanted);
    const glowing = pbr({ ...BLACK, clearcoat: 1, emissive: [0.8, 0.8, 0.8] }, 1.3);
    expectLight(see(glowing, new AmbientLight({ intensity: 0 })), 0.8 * (1 - schlick(0.04, cos(1.3))));
  });

  it("bends a coat by its own normal map, and not by the base's", async () => {
    const { see } = await createViewer();
    const coated = { ...BLACK, clearcoat: 1, clearcoatRoughness: 0.4 };
    const slope = mapOf([166, 140, 249, 255]);
    const sun = () => sunFrom([0.5, 0.2, 1]);
    expect(see(pbr({ ...coated, normalMap: slope }), sun())).toEqual(see(pbr(coated), sun()));
    const bare = { color: [0, 0, 0], roughness: 0.4, normalMap: slope, normalScale: 0.8 };
    const bent = see(pbr({ ...coated, clearcoatNormalMap: slope, clearcoatNormalScale: 0.8 }), sun());
    expectNear(bent, see(pbr(bare), sun()), 1);
    expect(bent[0]).toBeGreaterThan(see(pbr(coated), sun())[0] + 30);
  });

  it("follows the sheen's BRDF, and its integral", async () => {
    const { see } = await createViewer();
    for (const sheenRoughness of [0.3, 0.6, 1]) {
      for (const angle of [0.6, 1.2]) {
        const [eye, light] = [eyeAt(angle), unit([-0.8, 0.3, 0.4])];
        const velvet = () => pbr({ ...BLACK, sheenColor: WHITE, sheenRoughness }, angle);
        expectLight(see(velvet(), sunFrom(turned(light, angle))), PI * charlie(light, eye, sheenRoughness));
        const albedo = overHemisphere((from) => charlie(from, eye, sheenRoughness), 40);
        expectNear([srgbToLinear(see(velvet(), new AmbientLight())[0] / 255)], [albedo], 0.02);
      }
    }
  });

  it('colours a thin film as interference over the spectrum does', async () => {
    const { see } = await createViewer();
    for (const [iridescenceIor, ior] of [
      [1.3, 2],
      [2, 1.5],
    ]) {
      for (const thickness of [100, 250, 400]) {
        const film = { iridescence: 1, iridescenceIor, iridescenceThicknessRange: [0, thickness] };
        const seen = see(pbr({ color: [0, 0, 0], roughness: 0, ior, ...film }), new AmbientLight({ intensity: 3 }));
        const wanted = filmColor(iridescenceIor, ior, thickness).map((part) => Math.max(part, 0));
        expectNear(
          seen.map((level) => srgbToLinear(level / 255) / 3),
          wanted,
          0.015,
        );
      }
    }
  });

  it('stretches a highlight along the tangent, with or without uvs', async () => {
    const { see } = await createViewer();
    const brushed = { color: [0, 0, 0], roughness: 0.3, anisotropy: 0.6 };
    const alphas = [mix(0.09, 1, 0.36), 0.09];
    const light = unit([0.6, 0.1, 1]);
    for (const shape of [SQUARE, { positions: SQUARE.positions, indices: SQUARE.indices }]) {
      for (const anisotropyRotation of [0, 30, 90]) {
        const [c, s] = [cos, sin].map((part) => part((anisotropyRotation * PI) / 180));
        const inFrame = [c * light[0] + s * light[1], c * light[1] - s * light[0], light[2]];
        const wanted = 3 * 0.04 * PI * ggx(inFrame, [0, 0, 1], alphas);
        expectLight(see(pbr({ ...brushed, anisotropyRotation }, 0, shape), sunFrom(light, 3)), wanted);
      }
    }
  });

  it('stretches the reflection of an environment as the integral does', async () => {
    const { draw } = await createViewer();
    const sky = (x, y) => 0.1 + 0.8 * x * x * (x > 0 ? 1 : 0.3) + 0.1 * y;
    const environment = panorama((x, y) => Array(3).fill(sky(x, y)));
    const alphas = [mix(0.09, 1, 0.49), 0.09];
    for (const angle of [0, 0.5, -0.5]) {
      for (const anisotropyRotation of [0, 90]) {
        const lobe = (light) => ggx(light, eyeAt(angle), anisotropyRotation ? alphas.toReversed() : alphas);
        const wanted = overHemisphere((light) => lobe(light) * sky(...turned(light, angle))) / overHemisphere(lobe);
        const brushed = pbr({ metallic: 1, roughness: 0.3, anisotropy: 0.7, anisotropyRotation }, angle);
        expectLight(draw(brushed, undefined, { ...RAW, environment })(), wanted, 8);
      }
    }
  });

  it('lets light from behind through a translucent surface, less what its volume absorbs', async () => {
    const { see } = await createViewer();
    const leaf = { specularIntensity: 0, diffuseTransmission: 0.4, diffuseTransmissionColor: [1, 0.5, 0.25] };
    expectLight(see(pbr(leaf), sunFrom([0, 0, 1])), 0.6);
    expectLight(see(pbr(leaf), sunFrom([sqrt(3), 0, -1])), [0.2, 0.1, 0.05]);
    const wax = pbr({ ...leaf, thickness: 0.5, attenuationColor: [0.5, 1, 1], attenuationDistance: 0.5 });
    wax.scale = [2, 2, 2];
    expectLight(see(wax, sunFrom([0, 0, -1])), [0.1, 0.2, 0.1]);
  });

  it('shows a light behind rough glass as wide as its reflection would be', async () => {
    const { draw } = await createViewer();
    const light = unit([0.4, 0, 1]);
    const frosted = pbr({ transmission: 1, roughness: 0.6, specularIntensity: 0 });
    const pixel = draw(group(frosted, sunFrom(light.with(2, -light[2]), 0.3)), undefined, {
      ...RAW,
      background: [0, 0, 0, 1],
    });
    expectLight(pixel(), 0.3 * PI * ggx(light, [0, 0, 1], [0.36, 0.36]));
  });

  const TEXEL = [51, 102, 153, 204];
  const [RED, GREEN, BLUE, ALPHA] = TEXEL.map((level) => level / 255);
  const COLOR = [RED, GREEN, BLUE].map(srgbToLinear);
  it.each([
    ['roughnessMap', { roughness: 1 }, { roughness: GREEN }],
    ['metallicMap', { metallic: 1 }, { metallic: BLUE }],
    ['specularIntensityMap', { ior: 3 }, { specularIntensity: ALPHA }],
    ['specularColorMap', { ior: 3 }, { specularColor: COLOR }],
    ['clearcoatMap', { ...LAYERS.clearcoat, clearcoat: 1 }, { clearcoat: RED }],
    ['clearcoatRoughnessMap', { clearcoat: 1, clearcoatRoughness: 1 }, { clearcoatRoughness: GREEN }],
    ['sheenColorMap', LAYERS.sheen, { sheenColor: COLOR }],
    ['sheenRoughnessMap', { ...LAYERS.sheen, sheenRoughness: 1 }, { sheenRoughness: ALPHA }],
    ['iridescenceMap', LAYERS.iridescence, { iridescence: RED }],
    ['iridescenceThicknessMap', LAYERS.iridescence, { iridescenceThicknessRange: [0, mix(100, 400, GREEN)] }],
    [
      'anisotropyMap',
      { anisotropy: 1 },
      { anisotropy: BLUE, anisotropyRotation: (Math.atan2(2 * GREEN - 1, 2 * RED - 1) * 180) / PI },
    ],
    ['diffuseTransmissionMap', { diffuseTransmission: 1 }, { diffuseTransmission: ALPHA }],
    ['diffuseTransmissionColorMap', { diffuseTransmission: 1 }, { diffuseTransmissionColor: COLOR }],
    ['transmissionMap', { transmission: 1 }, { transmission: RED }],
  ])('reads its channel of %s', async (key, material, factors) => {
    const { draw } = await createViewer();
    const lights = () => [sunFrom([1, 0.2, 0.3]), sunFrom([-0.2, 0.3, 1], 0.5), sunFrom([0, 0, -1], 0.3)];
    const seen = (more) =>
      draw(group(pbr({ color: [0.1, 0.1, 0.1], ...material, ...more }, 0.6), ...lights()), undefined, {
        ...RAW,
        background: [0, 0, 0, 1],
      })();
    expectNear(seen({ [key]: mapOf(TEXEL) }), seen(factors), 1);
    expect(seen({})).not.toEqual(seen(factors));
  });

  it('draws every map at once, each in its own place, and reads a packed image once', async () => {
    const { draw, rasterizer } = await createViewer();
    const compile = vi.spyOn(rasterizer, 'createProgram');
    const all = Object.assign({}, ...Object.values(LAYERS), {
      metallic: 0.3,
      transmission: 0.3,
      thickness: 1,
      attenuationDistance: 1,
      attenuationColor: [0.5, 1, 1],
      dispersion: 1,
      emissive: [0.1, 0, 0],
      alphaMode: 'opaque',
    });
    const keys = Object.keys(new PbrMaterial()).filter((key) => key.endsWith('Map'));
    const suns = Array.from({ length: 8 }, (_, x) => sunFrom([x, 1, 8], 0.1));
    const packed = mapOf([150, 160, 240, 230]);
    const options = {
      shadows: true,
      occlusion: true,
      environment: panorama(() => [0.4, 0.4, 0.4]),
      background: [0, 0, 0, 1],
    };
    const seen = (mapAt) => {
      const maps = Object.fromEntries(keys.map((key, at) => [key, mapAt(at)]));
      const pixel = draw(group(pbr({ ...all, ...maps }), ...suns), undefined, options)();
      const [{ fragment }] = compile.mock.calls.findLast(([{ fragment }]) => fragment.includes('#define SHEEN 1'));
      return { pixel, lookups: new Set(fragment.match(/(?<=_TEXEL )texture.*/g)).size };
    };
    const apart = seen((at) => ({ image: { ...packed.image }, transform: { offset: [at, 0] } }));
    const together = seen(() => packed);
    expect(together.pixel).toEqual(apart.pixel);
    expect(together.pixel[1]).toBeGreaterThan(60);
    // One as sRGB, and one as it is.
    expect(together.lookups).toBe(2);
  }, 60_000);

  it('compiles no layer that is not in use', async () => {
    const { see, rasterizer } = await createViewer();
    const compile = vi.spyOn(rasterizer, 'createProgram');
    see(pbr({ clearcoatMap: mapOf(TEXEL), sheenRoughness: 1, transmission: 1, metallic: 1 }), new AmbientLight());
    expect(compile.mock.calls.map(([{ fragment }]) => fragment).join()).not.toMatch(/KHR_materials|void transmit/);
  });
});

it.each([
  [{ sheenColor: [1, 1] }, /sheenColor/],
  [{ attenuationDistance: 0 }, /attenuationDistance.*above 0/],
  [{ iridescenceThicknessRange: 400 }, /iridescenceThicknessRange/],
])('refuses %j', (options, message) => {
  expect(() => new PbrMaterial(options).check()).toThrow(message);
});
