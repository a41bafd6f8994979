import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  BLUE,
  compile,
  cover,
  describeBackends,
  expectPixels,
  forAll,
  GREEN,
  int,
  painter,
  picture,
  pixel,
  RED,
  real,
  several,
  WHITE,
} from './support.js';

const WRAPS = {
  repeat: (i, size) => ((i % size) + size) % size,
  clamp: (i, size) => Math.min(Math.max(i, 0), size - 1),
  mirror: (i, size) => size - 0.5 - Math.abs(WRAPS.repeat(i, 2 * size) - size + 0.5),
};
const CLAMPED = { wrapS: 'clamp', wrapT: 'clamp' };
const mix = (a, b, t) => a.map((value, i) => value + (b[i] - value) * t);

function texel(level, { wrapS, wrapT }, x, y) {
  return pixel(level, WRAPS[wrapS](x, level.width), WRAPS[wrapT](y, level.height));
}

/** Undefined too near a texel's border for the answer to be certain. */
function nearest(level, wraps, u, v) {
  const [x, y] = [u * level.width, v * level.height];
  if ([x, y].some((value) => Math.abs(value - Math.round(value)) < 0.01)) return undefined;
  return texel(level, wraps, Math.floor(x), Math.floor(y));
}

function bilinear(level, wraps, u, v) {
  const [x, y] = [u * level.width - 0.5, v * level.height - 0.5];
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const row = (at) => mix(texel(level, wraps, left, at), texel(level, wraps, left + 1, at), x - left);
  return mix(row(top), row(top + 1), y - top);
}

function mipChain(level) {
  if (level.width === 1 && level.height === 1) return [level];
  const [width, height] = [Math.max(1, level.width >> 1), Math.max(1, level.height >> 1)];
  const texels = Array.from({ length: width * height }, (_, i) =>
    bilinear(level, CLAMPED, ((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height),
  );
  return [level, ...mipChain({ width, height, data: Uint8ClampedArray.from(texels.flat()) })];
}

function trilinear(levels, wraps, u, v, lod) {
  const level = Math.min(Math.max(lod, 0), levels.length - 1);
  const [finer, coarser] = [Math.floor, Math.ceil].map((round) => bilinear(levels[round(level)], wraps, u, v));
  return mix(finer, coarser, level % 1);
}

const image = fc.tuple(int(1, 19), int(1, 19)).chain(([width, height]) =>
  fc.record({
    width: fc.constant(width),
    height: fc.constant(height),
    data: fc.noBias(fc.uint8Array({ minLength: 4 * width * height, maxLength: 4 * width * height })),
  }),
);
const wrap = fc.constantFrom(...Object.keys(WRAPS));
const sampled = fc.record({
  image,
  wraps: fc.record({ wrapS: wrap, wrapT: wrap }),
  scaleAndOffset: several(4, real(-3, 3)),
  lod: real(-1, 5),
});
const solid = (color, texels) => Uint8Array.from(Array(texels).fill(color).flat());
const SAMPLE = 'uniform sampler2D map; void main() { color = texture(map, uv); }';

/** A varying used as it is and a computed coordinate take different paths. */
const COORDINATES = { 'a varying': 'moved', 'a computed coordinate': 'uv * transform.xy + transform.zw' };

describeBackends('sampling', (open) => {
  describe.each(Object.keys(COORDINATES))('at %s', (kind) => {
    /** Checks `lookUp`, GLSL that reads `map` at `st`, against `oracle`. */
    async function check(filter, lookUp, oracle, tolerance) {
      const r = await open({ width: 13, height: 11 });
      const geometry = cover(r);
      const program = compile(
        r,
        `in vec4 position; uniform vec4 transform; out vec2 uv, moved;
        void main() { gl_Position = position; uv = position.xy * .5 + .5; moved = uv * transform.xy + transform.zw; }`,
        `in vec2 uv, moved; uniform vec4 transform; uniform sampler2D map; uniform float lod;
        void main() { vec2 st = ${COORDINATES[kind]}; color = ${lookUp}; }`,
      );
      forAll(40, sampled, ({ image, wraps, scaleAndOffset: transform, lod }) => {
        const map = r.createTexture({ ...image, ...wraps, filter });
        r.draw({ program, geometry, uniforms: { map, transform, lod }, depthTest: false });
        const [du, dv] = [transform[0] / r.width, transform[1] / r.height];
        const footprint = Math.max(Math.abs(du) * image.width, Math.abs(dv) * image.height);
        const level = lookUp.includes('Lod') ? lod : Math.log2(footprint);
        const levels = mipChain(image);
        const expected = (x, y) =>
          oracle(levels, wraps, (x + 0.5) * du + transform[2], (r.height - y - 0.5) * dv + transform[3], level);
        expectPixels(r.readPixels(), expected, tolerance);
      });
    }

    it('nearest', () => check('nearest', 'texture(map, st)', ([top], ...rest) => nearest(top, ...rest), 0));
    it('bilinear', () => check('bilinear', 'texture(map, st)', ([top], ...rest) => bilinear(top, ...rest), 2));
    it('trilinear, at a given level', () => check('trilinear', 'textureLod(map, st, lod)', trilinear, 3));
    // GL lets the level be approximate; this allows about a twentieth of one.
    it('trilinear, at the level of its footprint', () => check('trilinear', 'texture(map, st)', trilinear, 10));
  });

  it('has its first row at t = 0, and keeps its own copy', async () => {
    const r = await open({ width: 2, height: 2 });
    const data = Uint8Array.from([RED, GREEN, BLUE, WHITE].flat());
    const map = r.createTexture({ width: 2, height: 2, data });
    data.fill(0);
    expect(picture(painter(r, SAMPLE)({ map }))).toEqual(['BW', 'RG']);
  });

  it('filters magnification and minification separately', async () => {
    const r = await open({ width: 4, height: 1 });
    const paint = painter(r, SAMPLE);
    const options = { height: 1, magFilter: 'nearest', minFilter: 'linear', mipFilter: 'none' };
    const stripes = (width) => r.createTexture({ ...options, width, data: solid([...RED, ...GREEN], width / 2) });
    expect(picture(paint({ map: stripes(2) }))).toEqual(['RRGG']);
    expectPixels(paint({ map: stripes(8) }), () => [127.5, 127.5, 0], 1);
  });

  it('takes mipmaps that are supplied, and updates to them', async () => {
    const r = await open({ width: 1, height: 1 });
    const paint = painter(r, 'uniform sampler2D map; uniform float l; void main() { color = textureLod(map, uv, l); }');
    const mipmaps = [solid(GREEN, 4), solid(BLUE, 1)];
    const map = r.createTexture({ width: 4, height: 4, data: solid(RED, 16), mipmaps, mipFilter: 'nearest' });
    expect([0.3, 0.8, 2, 9].map((l) => pixel(paint({ map, l })))).toEqual([RED, GREEN, BLUE, BLUE]);
    map.update({ data: solid(WHITE, 4), level: 1 });
    expect([0, 1, 2].map((l) => pixel(paint({ map, l })))).toEqual([RED, WHITE, BLUE]);
  });

  it('updates a rectangle and its mipmaps, after the draws made before', async () => {
    const r = await open({ width: 2, height: 2 });
    const map = r.createTexture({ width: 2, height: 2, data: solid(RED, 4) });
    const program = compile(
      r,
      'in vec4 position; void main() { gl_Position = position; }',
      'uniform sampler2D map; void main() { color = texelFetch(map, ivec2(gl_FragCoord.xy), 0); }',
    );
    r.draw({ program, geometry: cover(r), uniforms: { map } });
    map.update({ data: solid(GREEN, 2), x: 1 });
    expect(picture(r.readPixels())).toEqual(['RR', 'RR']);
    expect(picture(painter(r, SAMPLE)({ map }))).toEqual(['RG', 'RG']);
    const coarsest = painter(r, 'uniform sampler2D map; void main() { color = textureLod(map, uv, 1.); }');
    expectPixels(coarsest({ map }), () => [127.5, 127.5, 0], 1);
  });

  it('decodes sRGB before filtering', async () => {
    const r = await open({ width: 1, height: 1 });
    const data = Uint8Array.of(0, 128, 255, 128, 255, 128, 255, 128);
    const map = r.createTexture({ width: 2, height: 1, data, format: 'srgba8', filter: 'bilinear' });
    expectPixels(painter(r, SAMPLE)({ map }), () => [127.5, 55, 255, 128], 1);
  });

  it('keeps floats outside 0..1', async () => {
    const r = await open({ width: 1, height: 1 });
    const data = Float32Array.of(100, -20, 0, 255, 300, -40, 0, 255);
    const map = r.createTexture({ width: 2, height: 1, data, format: 'rgba32f' });
    const paint = painter(r, 'uniform sampler2D map; void main() { color = abs(texture(map, uv)) / 255.; }');
    expect(pixel(paint({ map }))).toEqual([200, 30, 0, 255]);
  });

  it('picks the face of a cube map', async () => {
    const r = await open({ width: 1, height: 1 });
    const data = [0, 1, 2, 3, 4, 5].map((face) => solid([face, 0, 0, 255], 4));
    const map = r.createTexture({ width: 2, height: 2, cube: true, data });
    const paint = painter(r, 'uniform samplerCube map; uniform vec3 to; void main() { color = texture(map, to); }');
    for (let face = 0; face < 6; face++) {
      expect(pixel(paint({ map, to: [0, 0, 0].with(face >> 1, face & 1 ? -1 : 1) }))[0]).toBe(face);
    }
  });

  it('compares depths through a shadow sampler', async () => {
    const r = await open({ width: 2, height: 1 });
    const paint = painter(
      r,
      'uniform highp sampler2DShadow map; void main() { color = vec4(texture(map, vec3(uv, .5)), 0, 0, 1); }',
    );
    const depths = { width: 2, height: 1, format: 'depth', data: Float32Array.of(0.25, 0.75) };
    expect(picture(paint({ map: r.createTexture(depths) }))).toEqual(['.R']);
    expect(picture(paint({ map: r.createTexture({ ...depths, compare: 'greater' }) }))).toEqual(['R.']);
  });
});
