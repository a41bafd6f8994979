import { compile, cover, PASS_POSITION } from '../pipeline/support.js';
import { describeAgainstWebGl } from './compare.js';
import { prefixOf, texelsOf, UPLOADS } from './formats.js';
import { COMPARISONS, noise, show } from './scenery.js';

const SMALL = { width: 5, height: 3 };
const KINDS = {
  '2D': { shape: {}, at: 'uv' },
  Cube: { shape: { cube: true }, at: 'direction' },
  '2DArray': { shape: { layers: 3 }, at: 'vec3(uv, p.x + p.y + 1.)' },
  '3D': { shape: { depth: 8 }, at: 'vec3(uv, p.x * .2 + p.y * .3)' },
};
/** SwiftShader filters with weights of few bits. */
const FILTERED = { tolerance: 3 };

/** An 8×8 texture with all its levels, each filled by `make(texels)`. */
function withLevels(r, shape, make, options) {
  const [data, ...mipmaps] = [8, 4, 2, 1].map((size) =>
    shape.cube
      ? Array.from({ length: 6 }, () => make(size * size))
      : make(size * size * (shape.layers ?? (shape.depth ? size : 1))),
  );
  return r.createTexture({ width: 8, height: 8, ...shape, data, mipmaps, levels: 4, ...options });
}

function formats(matches) {
  for (const [prefix, format] of [
    ['', 'rgba32f'],
    ['i', 'rgba32i'],
    ['u', 'rgba32ui'],
  ]) {
    const scene = (r, random) => {
      const program = r.createProgram({
        vertex: `#version 300 es\n${PASS_POSITION}`,
        fragment: `#version 300 es
          uniform highp ${prefix}sampler2D image; out highp ${prefix}vec4 color;
          void main() { color = texture(image, gl_FragCoord.xy / vec2(5, 3)); }`,
      });
      const target = r.createRenderTarget({ ...SMALL, color: { format }, depth: false });
      return UPLOADS.filter((upload) => prefixOf(upload.format) === prefix).map((upload) => {
        const image = r.createTexture({
          ...SMALL,
          format: upload.format,
          filter: 'nearest',
          data: texelsOf(random, upload, 15),
        });
        image.update({ x: 1, y: 1, width: 3, height: 2, data: texelsOf(random, upload, 6) });
        r.draw({ program, geometry: cover(r), uniforms: { image }, target });
        return target.color.read();
      });
    };
    matches(`every format of ${prefix}sampler2D`, scene, { floatTolerance: 3e-3 });
  }
  const filters = (r, random) => {
    const program = compile(
      r,
      PASS_POSITION,
      'uniform sampler2D image; void main() { color = textureLod(image, gl_FragCoord.xy / 8., .5); }',
    );
    const target = r.createRenderTarget({ width: 16, height: 16, color: { format: 'rgba32f' }, depth: false });
    return UPLOADS.filter(({ format }) => !/i$|^depth/.test(format)).map((upload) => {
      const image = withLevels(r, {}, (count) => texelsOf(random, upload, count), { format: upload.format });
      r.draw({ program, geometry: cover(r), uniforms: { image }, target });
      return target.color.read();
    });
  };
  matches('every format that can be filtered', filters, { floatTolerance: 0.01 });
}

function kinds(matches) {
  for (const [kind, { shape, at }] of Object.entries(KINDS)) {
    const strips = (r, type, cases) =>
      cases.forEach(([image, expression], i) => {
        show(r, type, image, expression, {
          scissor: { x: 0, y: (i * 80) / cases.length, width: 96, height: 80 / cases.length },
        });
      });
    for (const format of ['rgba8', 'srgba8', 'rgba16f']) {
      const scene = (r, random) => {
        const make = (count) =>
          format === 'rgba16f' ? Float32Array.from(random.list(4 * count)) : noise(random, count);
        const image = withLevels(r, shape, make, { format });
        const views = [
          { wrap: 'mirror' },
          { baseLevel: 1, wrapR: 'clamp' },
          { maxLevel: 1, wrap: 'clamp' },
          { minLod: 0.5, maxLod: 1.75 },
          { baseLevel: 1, maxLevel: 2, minLod: 0.25 },
          { filter: 'bilinear', baseLevel: 2 },
          { mipFilter: 'nearest' },
          { filter: 'nearest' },
        ];
        strips(
          r,
          `sampler${kind}`,
          views.map((view) => [image.sampledWith(view), `textureLod(image, ${at}, uv.x * 4. - .5)`]),
        );
      };
      // GL leaves the filter at a cube's corners to each implementation.
      const limits = kind === 'Cube' ? { tolerance: 6, outliers: 30 } : { ...FILTERED, outliers: 8 };
      matches(`levels of a ${kind} texture of ${format}`, scene, limits);
    }
    for (const [prefix, format] of [
      ['i', 'rgba8i'],
      ['u', 'rgba8ui'],
    ]) {
      const scene = (r, random) => {
        const Type = prefix === 'i' ? Int8Array : Uint8Array;
        const image = withLevels(r, shape, (count) => new Type(noise(random, count)), { format, mipFilter: 'nearest' });
        const fetch = `texelFetch(image, ivec${kind === '2D' ? '2(uv * 4.)' : '3(uv * 4., 2)'}, 1)`;
        const reads = [
          `textureLod(image, ${at}, floor(uv.x * 4.))`,
          kind === 'Cube' ? `${prefix}vec2(textureSize(image, 1)).xyxy` : fetch,
        ];
        strips(
          r,
          `${prefix}sampler${kind}`,
          reads.map((read) => [image, `vec4(${read} & ${prefix}vec4(255)) / 255.`]),
        );
      };
      matches(`${prefix}sampler${kind}`, scene, { outliers: 8 });
    }
    matches(`generated mipmaps of a ${kind} texture`, (r, random) => {
      const image = withLevels(r, shape, (count) => noise(random, count));
      image.update({ level: 1, x: 1, width: 2, height: 2, layers: 1, data: noise(random, 4) });
      image.sampledWith({ baseLevel: 1, maxLevel: 2 }).generateMipmaps();
      return [0, 1, 2, 3].map((level) => image.read({ level, layers: 1 }));
    });
    if (kind === '3D') continue;
    const shadows = (r, random) => {
      const image = withLevels(r, shape, (count) => Float32Array.from(random.list(count)), { format: 'depth' });
      const read = `texture(image, vec${kind === '2D' ? 3 : 4}(${at}, uv.x))`;
      const views = COMPARISONS.map((compare, i) =>
        image.sampledWith({ compare, filter: i % 3 ? 'bilinear' : 'nearest', baseLevel: i % 2 }),
      );
      strips(
        r,
        `sampler${kind}Shadow`,
        views.map((view) => [view, read]),
      );
    };
    matches(`sampler${kind}Shadow`, shadows, { ...FILTERED, outliers: kind === 'Cube' ? 60 : 8 });
  }
  const trilinearShadows = (r, random) => {
    const image = withLevels(r, {}, (count) => Float32Array.from(random.list(count)), {
      format: 'depth',
      filter: 'trilinear',
    });
    show(r, 'sampler2DShadow', image, 'textureLod(image, vec3(uv, .5), uv.x * 3.)');
  };
  matches('shadows between levels', trilinearShadows, FILTERED);

  // GL leaves the samples to each implementation. Without anisotropy, these stripes blur to grey and differ by 100.
  const slanted = (r) => {
    const data = Uint8Array.from({ length: 4 * 64 * 64 }, (_, at) => ((at >> 2) & 4 ? 255 : 0));
    const image = r.createTexture({ width: 64, height: 64, data, anisotropy: 16 });
    show(r, 'sampler2D', image, 'texture(image, uv * vec2(1, 12))');
  };
  matches('anisotropy', slanted, { tolerance: 24 });
}

describeAgainstWebGl('textures against WebGL2', (matches) => {
  formats(matches);
  kinds(matches);
});
