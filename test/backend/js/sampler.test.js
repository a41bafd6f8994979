import { describe, expect, it } from 'vitest';
import { SHORT_ONE } from '../../../src/core/backend/index.js';
import { backend, image, write } from './backend.js';

const SAMPLER = {
  ...{ magnify: 'linear', minify: 'linear', mipmap: 'linear', wrapS: 'clamp', wrapT: 'clamp', wrapR: 'clamp' },
  ...{ minLod: -1000, maxLod: 1000, compare: 'less-equal', anisotropy: 1 },
};

/** A texture whose level 0 has these values in all four channels. */
function texture(width, height, values, settings = {}) {
  const { format = 'byte4', kind = '2d', layers = 1, levels = 1, baseLevel = 0, srgb, ...sampler } = settings;
  const texels = values.flatMap((value) => Array(format === 'float1' ? 1 : 4).fill(value));
  const made = write(image(format, width, height, { kind, layers, levels }), srgb ? Uint8Array.from(texels) : texels);
  made.generateMipmaps(0, levels - 1);
  return backend.createView(made, { baseLevel, maxLevel: levels - 1, sampler: { ...SAMPLER, ...sampler } }).jsSampler();
}

function sample(sampler, u, v, level = 0, layer = 0) {
  Object.assign(sampler, { u, v, level, layer }).sampleLevel(false);
  return sampler.red;
}

describe.each([
  ['byte4', 255],
  ['short4', SHORT_ONE],
  ['float4', 1],
])('%s', (format, scale) => {
  const values = [10, 200, 70];
  // The wrap functions of OpenGL ES 3.0, on texel indices.
  const modulo = (i, n) => ((i % n) + n) % n;
  const WRAPS = {
    repeat: (i) => modulo(i, 3),
    clamp: (i) => Math.max(0, Math.min(i, 2)),
    mirror: (i) => Math.min(modulo(i, 6), 5 - modulo(i, 6)),
  };

  it.each(Object.keys(WRAPS))('filters with %s along each axis', (wrap) => {
    const texel = (i) => values[WRAPS[wrap](i)];
    const wide = texture(3, 1, values, { format, wrapS: wrap });
    const tall = texture(1, 3, values, { format, wrapT: wrap });
    const deep = texture(1, 1, values, { format, kind: '3d', layers: 3, wrapR: wrap });
    const blocky = texture(3, 1, values, { format, wrapS: wrap, magnify: 'nearest' });
    for (let u = -2.513; u < 2.5; u += 0.07) {
      const i = Math.floor(u * 3 - 0.5);
      const expected = texel(i) + (u * 3 - 0.5 - i) * (texel(i + 1) - texel(i));
      expect(sample(wide, u, 0.3) * scale).toBeCloseTo(expected, 6);
      expect(sample(tall, 0.3, u) * scale).toBeCloseTo(expected, 6);
      expect(sample(deep, 0.3, 0.3, 0, u) * scale).toBeCloseTo(expected, 6);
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

  it('counts levels from the base, and clamps the level before it picks a filter', () => {
    const at = (settings, level) =>
      Math.round(sample(texture(4, 1, [0, 40, 80, 120], { format, levels: 3, ...settings }), 0.2, 0, level) * scale);
    expect([at({ baseLevel: 1 }, 0), at({ baseLevel: 1 }, 1), at({ minLod: 1.5 }, 0)]).toEqual([20, 60, 40]);
    expect(at({ maxLod: 0, magnify: 'nearest' }, 2)).toBe(0);
  });

  it('keeps stripes that run along the longer step, given anisotropy', () => {
    const stripes = Array.from({ length: 64 }, (_, at) => (at & 8 ? 200 : 0));
    const at = (anisotropy) => {
      const sampler = texture(8, 8, stripes, { format, levels: 4, anisotropy });
      Object.assign(sampler, { u: 0.5, v: 1.5 / 8, dudx: 0.5, dvdx: 0, dudy: 0, dvdy: 1 / 8, bias: 0 }).sampleGradients(
        false,
      );
      return Math.round(sampler.red * scale);
    };
    expect([at(1), at(4)]).toEqual([100, 200]);
  });

  it('reads only its own texels, whatever it is asked', () => {
    const odd = [NaN, Infinity, -Infinity, 1e30, -1e-30, 1];
    const kinds = ['array', '3d', 'cube'];
    for (const [wrap, kind] of Object.keys(WRAPS).flatMap((wrap) => kinds.map((kind) => [wrap, kind]))) {
      const settings = { format, kind, layers: 6, levels: 2, wrapS: wrap, wrapT: wrap, wrapR: wrap, anisotropy: 4 };
      const sampler = texture(3, 3, Array(54).fill(51), settings);
      for (const u of odd)
        for (const v of odd)
          for (const other of odd) {
            expect(sample(sampler, u, v, other, kind === '3d' ? other : 9) * scale).toBeCloseTo(51);
            Object.assign(sampler, { dudx: u, dvdx: v, dudy: other, dvdy: 0, bias: other }).sampleGradients(false);
            expect(sampler.red * scale).toBeCloseTo(51);
          }
      sampler.fetchTexel(-5, 2 ** 31 - 1, 7, 40);
      expect(sampler.red * scale).toBeCloseTo(51);
    }
  });
});

it('filters sRGB texels and builds their mipmaps in linear light, but not their alpha', () => {
  const sampler = texture(2, 1, [0, 255], { format: 'short4', srgb: true, levels: 2 });
  expect(sample(sampler, 0.5, 0.5)).toBeCloseTo(0.5, 6);
  expect(sample(sampler, 0.5, 0.5, 1)).toBeCloseTo(0.5, 2);
  expect(sampler.alpha * 255).toBeCloseTo(127.5, 6);
});

it('compares depths before it filters them', () => {
  const sampler = texture(2, 1, [0.2, 0.8], { format: 'float1' });
  Object.assign(sampler, { u: 0.375, v: 0.5, level: 0, reference: 0.5 }).sampleLevel(true);
  expect(sampler.red).toBe(0.25);
});

it('filters across the seams of a cube', () => {
  const faces = [0, 40, 80, 120, 160, 200].flatMap((value) => Array(4).fill(value));
  const sampler = texture(2, 2, faces, { kind: 'cube', layers: 6 });
  const midEdges = [
    [0, 0.5],
    [1, 0.5],
    [0.5, 0],
    [0.5, 1],
  ];
  // Around +x lie +z, -z, +y and -y.
  expect(midEdges.map(([u, v]) => Math.round(sample(sampler, u, v) * 255))).toEqual([80, 100, 40, 60]);
});

it('gives the integers of a layer as they are', () => {
  const nearest = { magnify: 'nearest', minify: 'nearest', mipmap: 'nearest' };
  const sampler = texture(1, 1, [2 ** 31 - 1, -(2 ** 31)], { format: 'word4', kind: 'array', layers: 2, ...nearest });
  expect([-3, 1].map((layer) => sample(sampler, 0, 0, 0, layer))).toEqual([2 ** 31 - 1, -(2 ** 31)]);
});
