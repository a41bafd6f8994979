import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { createRasterizer } from '../../../src/index.js';
import { forAll, int, painter, several } from '../../pipeline/support.js';

const wrap = fc.constantFrom('repeat', 'clamp', 'mirror');
const wraps = fc.oneof(
  wrap.map((all) => [all, all, all]),
  several(3, wrap),
);
// The bits of a factor for the coordinates: 1, 3.3, -0.25, 1e30, both infinities and both NaNs.
const scale = fc.constantFrom(0x3f8, 0x405, 0xbe8, 0x715, 0x7f8, 0xff8, 0x7fc, 0xffc).map((bits) => bits << 20);

// With two filters a texture needs its level of detail, and so is sampled the general way.
it.each([
  ['sampler2D', 'xy', 'rgba'],
  ['sampler2D', 'xy', 'rrrr'],
  ['sampler3D', 'xyz', 'rgba'],
  ['sampler3D', 'xyz', 'rrrr'],
])('a linear %s of one level gives the bits of the general way: at %s, %s', async (type, axes, channels) => {
  const r = await createRasterizer({ width: 4, height: 4, threads: 1 });
  onTestFinished(() => r.dispose());
  const target = r.createRenderTarget({ width: 37, height: 22, color: { format: 'rgba32f' } });
  const paint = painter(
    r,
    `uniform highp ${type} map; uniform int scale;
    void main() {
      vec3 at = (vec3(uv, uv.x * uv.y) * 1.6 - .3) * intBitsToFloat(scale);
      color = textureLod(map, at.${axes}, 0.).${channels};
    }`,
  );
  forAll(
    100,
    fc.tuple(several(3, int(1, 9)), wraps, scale),
    ([[width, height, slices], [wrapS, wrapT, wrapR], scale]) => {
      const depth = type === 'sampler3D' ? slices : undefined;
      const data = Uint8Array.from({ length: 4 * width * height * (depth ?? 1) }, (_, i) => i * i * 37 + 91 * i + 255);
      const options = { width, height, depth, data, wrapS, wrapT, wrapR, magFilter: 'linear', mipFilter: 'none' };
      const [direct, general] = ['linear', 'nearest'].map((minFilter) => {
        paint({ map: r.createTexture({ ...options, minFilter }), scale }, { target });
        return Buffer.from(target.color.read().buffer);
      });
      expect(direct.some(Boolean)).toBe(true);
      expect(direct.equals(general)).toBe(true);
    },
  );
});
