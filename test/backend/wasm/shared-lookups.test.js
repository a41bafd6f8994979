import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { forAll, int, painter, real, several } from '../../pipeline/support.js';

const CHOICES = {
  width: [8, 16],
  height: [8, 5],
  format: ['rgba8', 'srgba8', 'rgba32f'],
  magFilter: ['linear', 'nearest'],
  minFilter: ['linear', 'nearest'],
  mipFilter: ['linear', 'nearest', 'none'],
  wrapS: ['repeat', 'clamp', 'mirror'],
  wrapT: ['repeat', 'clamp', 'mirror'],
  anisotropy: [1, 4, 16],
};
const choice = (name) => fc.constantFrom(...CHOICES[name]);
const settings = fc.record(Object.fromEntries(Object.keys(CHOICES).map((name) => [name, choice(name)])));
const oneChange = fc.oneof(...Object.keys(CHOICES).map((name) => fc.record({ [name]: choice(name) })));

// Lookups at the same coordinates share their levels and texel addresses if their textures are alike.
it('textures that differ in one setting give the same samples together as alone', async () => {
  const r = await createRasterizer({ width: 16, height: 12, threads: 1 });
  onTestFinished(() => r.dispose());
  const declarations = 'uniform float scale; uniform sampler2D a, b, c;';
  const red = (name) => `texture(${name}, (uv - .3) * vec2(scale, 1. + 9. * uv.y)).r`;
  const together = painter(
    r,
    `${declarations} void main() { color = vec4(${red('a')}, ${red('b')}, ${red('c')}, 1); }`,
  );
  const alone = painter(r, `${declarations} void main() { color = vec4(${red('a')}); }`);
  const channel = ({ data }, index) => data.filter((_, at) => at % 4 === index);

  forAll(250, fc.tuple(settings, several(3, oneChange), real(0.5, 9), int(1, 99)), ([base, changes, scale, seed]) => {
    const [a, b, c] = changes.map((change, index) => {
      const options = { ...base, ...change };
      const bytes = Uint8Array.from({ length: 4 * options.width * options.height }, (_, i) => i * i * seed + i + index);
      const data = options.format === 'rgba32f' ? Float32Array.from(bytes, (byte) => byte / 255) : bytes;
      return r.createTexture({ ...options, data });
    });
    const image = together({ scale, a, b, c });
    for (const [index, texture] of [a, b, c].entries()) {
      expect(channel(image, index)).toEqual(channel(alone({ scale, a: texture }), 0));
    }
  });
});

// The sampler packs such a colour itself, if it can.
it('a shader that is only a lookup gives what one that goes on from the lookup does', async () => {
  const r = await createRasterizer({ width: 16, height: 12, threads: 1 });
  onTestFinished(() => r.dispose());
  const declarations = 'uniform float zero; uniform sampler2D a;';
  const only = painter(r, `${declarations} void main() { color = texture(a, uv); }`);
  const longer = painter(r, `${declarations} void main() { color = texture(a, uv) + zero; }`);
  const targets = [undefined, r.createRenderTarget({ width: 5, height: 3, color: { format: 'rgba32f' } })];

  forAll(200, fc.tuple(settings, fc.constantFrom(...targets), int(1, 99)), ([options, target, seed]) => {
    const [width, height] = [3 * options.width, 3 * options.height];
    const bytes = Uint8Array.from({ length: 4 * width * height }, (_, i) => i * i * seed + i);
    const data = options.format === 'rgba32f' ? Float32Array.from(bytes, (byte) => byte / 255) : bytes;
    const a = r.createTexture({ ...options, width, height, data });
    const expected = longer({ a, zero: 0 }, { target }).data;
    const errors = Array.from(only({ a }, { target }).data, (value, i) => Math.abs(value - expected[i]));
    // Halves may be rounded either way.
    expect(Math.max(...errors)).toBeLessThanOrEqual(target ? 0 : 1);
  });
});
