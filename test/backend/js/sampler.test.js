import { describe, expect, it } from 'vitest';
import { JsTexture } from '../../../src/backend/js/texture.js';

/** A texture whose level 0 has these values in all four channels. */
function texture(width, height, values, settings = {}) {
  const descriptor = {
    ...{ width, height, faces: 1, format: 'rgba8', levels: 1, compare: 'less-equal' },
    ...{ magnify: 'linear', minify: 'linear', mipmap: 'linear', wrapS: 'clamp', wrapT: 'clamp' },
    ...settings,
  };
  const made = new JsTexture(descriptor);
  const Texels = descriptor.format.endsWith('8') ? Uint8Array : Float32Array;
  const texels = Texels.from(values.flatMap((value) => Array(descriptor.format === 'depth' ? 1 : 4).fill(value)));
  const perFace = texels.length / descriptor.faces;
  for (let face = 0; face < descriptor.faces; face++)
    made.write(face, 0, { x: 0, y: 0, width, height }, texels.subarray(face * perFace, (face + 1) * perFace));
  made.generateMipmaps();
  return made.sampler;
}

function sample(sampler, u, v, level = 0, face = 0) {
  Object.assign(sampler, { u, v, level, face }).sampleColor();
  return sampler.red;
}

describe.each([
  ['rgba8', 255],
  ['rgba32f', 1],
])('%s', (format, scale) => {
  const values = [10, 200, 70];
  // The wrap functions of OpenGL ES 3.0, on texel indices.
  const modulo = (i, n) => ((i % n) + n) % n;
  const WRAPS = {
    repeat: (i) => modulo(i, 3),
    clamp: (i) => Math.max(0, Math.min(i, 2)),
    mirror: (i) => Math.min(modulo(i, 6), 5 - modulo(i, 6)),
  };

  it.each(Object.keys(WRAPS))('filters with %s along either axis', (wrap) => {
    const texel = (i) => values[WRAPS[wrap](i)];
    const wide = texture(3, 1, values, { format, wrapS: wrap });
    const tall = texture(1, 3, values, { format, wrapT: wrap });
    const blocky = texture(3, 1, values, { format, wrapS: wrap, magnify: 'nearest' });
    for (let u = -2.513; u < 2.5; u += 0.07) {
      const i = Math.floor(u * 3 - 0.5);
      const expected = texel(i) + (u * 3 - 0.5 - i) * (texel(i + 1) - texel(i));
      expect(sample(wide, u, 0.3) * scale).toBeCloseTo(expected, 6);
      expect(sample(tall, 0.3, u) * scale).toBeCloseTo(expected, 6);
      expect(sample(blocky, u, 0.3) * scale).toBeCloseTo(texel(Math.floor(u * 3)), 6);
    }
  });

  it('blends or picks mipmap levels', () => {
    const levelsAt = (mipmap, levels) => {
      const sampler = texture(2, 2, [0, 40, 80, 120], { format, levels: 2, mipmap });
      return levels.map((level) => Math.round(sample(sampler, 0.25, 0.25, level) * scale));
    };
    expect(levelsAt('linear', [-1, 0.25, 1, 9])).toEqual([0, 15, 60, 60]);
    expect(levelsAt('nearest', [0.5, 0.51, 9])).toEqual([0, 60, 60]);
  });

  it('reads only its own texels, whatever it is asked', () => {
    const odd = [NaN, Infinity, -Infinity, 1e30, -1e-30, 1];
    for (const wrap of Object.keys(WRAPS)) {
      const sampler = texture(3, 2, Array(6).fill(51), { format, levels: 2, wrapS: wrap, wrapT: wrap });
      for (const u of odd)
        for (const v of odd) for (const level of odd) expect(sample(sampler, u, v, level, 9) * scale).toBeCloseTo(51);
      sampler.fetchTexel(-5, 2 ** 31 - 1, 40);
      expect(sampler.red * scale).toBeCloseTo(51);
    }
  });
});

it('filters sRGB texels and builds their mipmaps in linear light, but not their alpha', () => {
  const sampler = texture(2, 1, [0, 255], { format: 'srgba8', levels: 2 });
  expect(sample(sampler, 0.5, 0.5)).toBeCloseTo(0.5, 6);
  expect(sample(sampler, 0.5, 0.5, 1)).toBeCloseTo(0.5, 2);
  expect(sampler.alpha * 255).toBeCloseTo(128, 6);
});

it('compares depths before it filters them', () => {
  const sampler = texture(2, 1, [0.2, 0.8], { format: 'depth' });
  Object.assign(sampler, { u: 0.375, v: 0.5, face: 0, reference: 0.5 }).sampleShadow();
  expect(sampler.red).toBe(0.25);
});

it('filters across the seams of a cube', () => {
  const faces = [0, 40, 80, 120, 160, 200].flatMap((value) => Array(4).fill(value));
  const sampler = texture(2, 2, faces, { faces: 6 });
  const midEdges = [
    [0, 0.5],
    [1, 0.5],
    [0.5, 0],
    [0.5, 1],
  ];
  // Around +x lie +z, -z, +y and -y.
  expect(midEdges.map(([u, v]) => Math.round(sample(sampler, u, v) * 255))).toEqual([80, 100, 40, 60]);
});
