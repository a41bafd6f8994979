import fc from 'fast-check';
import { expect, it } from 'vitest';
import { COMPARISONS } from '../../../../src/core/backend/index.js';
import {
  FORM_PACKED,
  FORM_RED,
  FORM_RGB,
  MAX_UNBATCHED_VECTORS,
  TEXTURE_CAN_PACK,
} from '../../../../src/core/shader-abi.js';
import { clamp, sample, texelValue } from './definition.js';
import {
  assertClose,
  below,
  fillRandomly,
  forAll,
  formats,
  int,
  LANES,
  oneOf,
  openImages,
  randomBox,
  randomTexels,
  readLevel,
  shapes,
  texelsFor,
  wholeLevel,
} from './support.js';

const SAMPLED = formats('byte4', 'short4', 'float4', 'word4', 'float1');
const filter = oneOf('linear', 'linear', 'nearest');
const wrap = oneOf('repeat', 'clamp', 'mirror');
const samplers = fc.record({
  magnify: filter,
  minify: filter,
  mipmap: filter,
  wrapS: wrap,
  wrapT: wrap,
  wrapR: wrap,
  minLod: oneOf(-1000, -1000, 0.25, 1),
  maxLod: oneOf(1000, 1000, 1.75),
  compare: oneOf(...Object.keys(COMPARISONS)),
  anisotropy: fc.constant(1),
});
const LINEAR = {
  ...{ magnify: 'linear', minify: 'linear', mipmap: 'linear', wrapS: 'repeat', wrapT: 'repeat', wrapR: 'repeat' },
  ...{ minLod: -1000, maxLod: 1000, compare: 'less', anisotropy: 1 },
};
const NEAREST = { magnify: 'nearest', minify: 'nearest', mipmap: 'nearest' };
const ONE_LEVEL = { kind: '2d', layers: 1, levels: 1, samples: 1, sampled: true };
const FLOATS = { layout: 'float4', channels: 4, half: false };

function viewOptions(random, shape, sampler) {
  const baseLevel = random() < 0.5 ? 0 : below(random, shape.levels);
  const maxLevel = random() < 0.5 ? shape.levels - 1 : baseLevel + below(random, shape.levels - baseLevel);
  return { baseLevel, maxLevel, sampler: shape.format.layout === 'word4' ? { ...sampler, ...NEAREST } : sampler };
}

const floats = (make) => Float32Array.from(LANES, make);
const integers = (make) => Int32Array.from(LANES, make);

/** Positions and levels are multiples of 1/256, so only the weights' products and the sums are rounded. */
function randomPoints(random, { kind, format }) {
  const coordinate = () => (below(random, 3 * 64) - 64) / 64;
  return {
    u: floats(coordinate).map((u) => u + 1 / 256),
    v: floats(coordinate).map((v) => v + 1 / 256),
    layer:
      { '2d': undefined, '3d': floats(coordinate).map((w) => w + 1 / 256) }[kind] ??
      integers(() => below(random, 9) - 1),
    reference:
      format.layout === 'float1' && kind !== '3d' && random() < 0.7
        ? floats(() => below(random, 7) / 4 - 0.25)
        : undefined,
    level: floats(() => below(random, 20) / 4 - 1),
  };
}

function checkSamples({ call }, view, levels, options, points) {
  const { shape } = view.image;
  const { u, v, layer, reference, level } = points;
  const results = call('sampleLevel', view, [u, v, shape.kind === '2d' ? undefined : layer, reference, level]);
  for (const lane of LANES) {
    const point = Object.fromEntries(Object.entries(points).map(([name, lanes]) => [name, lanes?.[lane]]));
    const tolerance = { word4: 0, float4: 1e-6, short4: 1e-4 }[shape.format.layout] ?? 1 / 200;
    assertClose(results[lane], sample(shape, levels, options, point), tolerance, JSON.stringify({ point, options }));
  }
}

it('samples clamped pictures of one level, which have loops of their own, as OpenGL ES defines', () => {
  const images = openImages();
  const flat = shapes(SAMPLED).filter(({ kind }) => kind === '2d');
  forAll(300, fc.tuple(flat, oneOf(NEAREST, {})), ([shape, filters], random) => {
    const image = images.createImage(shape);
    const levels = fillRandomly(random, image);
    const sampler = { ...LINEAR, ...filters, wrapS: 'clamp', wrapT: 'clamp', compare: 'less-equal' };
    const options = viewOptions(random, { ...shape, levels: 1 }, sampler);
    const view = images.createView(image, options);
    checkSamples(images, view, levels, options, randomPoints(random, shape));
    view.dispose();
    image.dispose();
  });
});

it('samples every kind and layout as OpenGL ES defines', () => {
  const images = openImages();
  forAll(
    1500,
    fc.tuple(shapes(SAMPLED), fc.array(samplers, { minLength: 2, maxLength: 2 })),
    ([shape, both], random) => {
      const image = images.createImage(shape);
      const levels = fillRandomly(random, image);
      for (const sampler of both) {
        const options = viewOptions(random, shape, sampler);
        const view = images.createView(image, options);
        checkSamples(images, view, levels, options, randomPoints(random, shape));
        view.dispose();
      }
      image.dispose();
    },
  );
});

it('keeps borders true through writes, blits and mipmaps', () => {
  const images = openImages();
  forAll(300, shapes(formats('byte4', 'short4', 'float4', 'float1'), undefined, 4), (shape, random) => {
    const image = images.createImage(shape);
    const other = images.createImage(shape);
    fillRandomly(random, image);
    fillRandomly(random, other);
    const options = { baseLevel: 0, maxLevel: shape.levels - 1, sampler: LINEAR };
    const view = images.createView(image, options);
    view.prepare();
    for (let change = 0; change < 4; change++) {
      const level = below(random, shape.levels);
      const box = randomBox(random, wholeLevel(shape, level));
      const [from, to] = [other, image].map((one) => ({ image: one, level, layer: box.layer }));
      if (random() < 0.5) image.write(level, box, randomTexels(random, shape, box));
      else images.blit({ from, to, fromRect: box, toRect: box, scissor: box, filter: 'nearest' });
    }
    if (shape.format.layout !== 'float1' && random() < 0.3) image.generateMipmaps(0, shape.levels - 1);
    const levels = Array.from({ length: shape.levels }, (_, level) => readLevel(image, level));
    for (let i = 0; i < 6; i++) checkSamples(images, view, levels, options, randomPoints(random, shape));
  });
});

it('fetches texels, with every coordinate clamped', () => {
  const images = openImages();
  forAll(300, fc.tuple(shapes(SAMPLED, ['2d', 'array', '3d']), samplers), ([shape, sampler], random) => {
    const image = images.createImage(shape);
    const levels = fillRandomly(random, image);
    const options = viewOptions(random, shape, sampler);
    const index = () => (random() < 0.1 ? below(random, 2 ** 32) : below(random, 6) - 1);
    const [x, y, layer, level] = [0, 1, 2, 3].map(() => integers(index));
    const view = images.createView(image, options);
    const results = images.call('fetchTexel', view, [x, y, shape.kind === '2d' ? undefined : layer, level]);
    for (const lane of LANES) {
      const texels = levels[clamp(options.baseLevel + level[lane], options.baseLevel, options.maxLevel)];
      const place = [x, y, layer].map((lanes, axis) =>
        clamp(lanes[lane], 0, [texels.width, texels.height, texels.layers][axis] - 1),
      );
      assertClose(results[lane], texelValue(shape, texels, ...place), 1e-7, `at ${place}`);
    }
  });
});

it('takes the level from the longer step, in the base level’s texels', () => {
  const images = openImages();
  forAll(100, shapes(formats('byte4'), ['2d', '3d'], 40), (shape, random) => {
    const options = viewOptions(random, shape, { ...LINEAR, magnify: 'nearest', minLod: 1, maxLod: 1 });
    const view = images.createView(images.createImage(shape), options);
    const { width, height, layers } = wholeLevel(shape, options.baseLevel);
    const step = () =>
      [0, 1, 2].map((axis) => (axis < 2 || shape.kind === '3d' ? floats(() => random() - 0.5) : undefined));
    const [alongX, alongY, bias] = [step(), step(), floats(random)];
    const results = images.call('textureLevel', view, [...alongX, ...alongY, bias]);
    for (const lane of LANES) {
      const length = ([du, dv, dw]) => Math.hypot(du[lane] * width, dv[lane] * height, (dw?.[lane] ?? 0) * layers);
      assertClose(results[lane], [Math.log2(Math.max(length(alongX), length(alongY))) + bias[lane]], 0.005, 'level');
    }
  });
});

it('reads only the view’s own levels, whatever the operands', () => {
  const images = openImages();
  const WILD = [NaN, Infinity, -Infinity, 3e38, -3e38, 1, -0, -1e-30, 1 - 2 ** -24, 2 ** 31];
  forAll(500, fc.tuple(shapes(oneOf(FLOATS)), samplers, int(1, 16)), ([shape, sampler, anisotropy], random) => {
    const options = viewOptions(random, shape, { ...sampler, anisotropy, minLod: WILD[below(random, WILD.length)] });
    const image = images.createImage(shape);
    const first = image.address / 4;
    images.heap.floats.fill(9, first, first + image.layout.bytes / 4);
    for (let level = options.baseLevel; level <= options.maxLevel; level++) {
      const texels = texelsFor(shape, wholeLevel(shape, level));
      texels.data.fill(0.5);
      image.write(level, wholeLevel(shape, level), texels);
    }
    const view = images.createView(image, options);
    const wild = () =>
      random() < 0.5 ? floats(() => WILD[below(random, WILD.length)]) : integers(() => below(random, 2 ** 32));
    const place = [wild(), wild(), wild(), undefined];
    const results = [
      images.call('sampleLevel', view, [...place, wild()]),
      images.call('sampleGradients', view, [...place, wild(), wild(), wild(), wild(), wild()]),
      images.call('fetchTexel', view, [wild(), wild(), wild(), wild()]),
    ];
    expect(new Set(results.flat(2))).toEqual(new Set([0.5]));
  });
});

it('gives the same samples when a batch reuses the levels and taps of the lookup before', () => {
  const images = openImages();
  const spread = (step) => floats((lane) => ((lane * step) % 1) - 0.4);
  const place = [spread(0.37), spread(0.61), integers((lane) => lane % 3), undefined];
  const gradients = [spread(0.13), spread(0.29), spread(0.07), spread(0.03)];
  const settings = fc.record({
    shape: shapes(formats('byte4', 'float4'), ['2d', 'cube', 'array']),
    sampler: samplers,
    anisotropy: oneOf(1, 1, 4),
    baseLevel: int(0, 1),
    bias: oneOf(undefined, spread(0.83)),
    name: oneOf('sampleGradients', 'sampleGradients', 'sampleLevel', 'fetchTexel'),
  });
  forAll(400, fc.tuple(settings, settings), ([first, other], random) => {
    const withOneOf = (from, to) => {
      const key = Object.keys(from)[below(random, Object.keys(from).length)];
      return { ...from, [key]: key === 'sampler' ? withOneOf(from.sampler, to.sampler) : to[key] };
    };
    const changed =
      random() < 0.5 ? withOneOf(first, other) : { ...first, sampler: withOneOf(first.sampler, other.sampler) };
    const lookups = [first, changed, first].map(({ shape, sampler, anisotropy, baseLevel, bias, name }) => {
      const image = images.createImage(shape);
      fillRandomly(random, image);
      const maxLevel = shape.levels - 1;
      const options = { baseLevel: Math.min(baseLevel, maxLevel), maxLevel, sampler: { ...sampler, anisotropy } };
      const view = images.createView(image, options);
      const operands = { sampleGradients: [...place, ...gradients, bias], sampleLevel: [...place, gradients[0]] };
      return (vectors) => images.call(name, view, operands[name] ?? place, vectors);
    });
    const alone = lookups.map((lookUp) => lookUp(MAX_UNBATCHED_VECTORS));
    expect(lookups.map((lookUp) => lookUp(MAX_UNBATCHED_VECTORS + 1))).toEqual(alone);
  });
});

it('gives fewer channels, and packed bytes, as it gives all four', () => {
  const images = openImages();
  forAll(200, fc.tuple(shapes(formats('byte4'), ['2d', 'cube', 'array']), samplers), ([shape, sampler], random) => {
    const image = images.createImage(shape);
    fillRandomly(random, image);
    const view = images.createView(image, viewOptions(random, shape, sampler));
    const operands = [floats(random), floats(random), integers(() => below(random, 6)), undefined, floats(random)];
    const [all, red, rgb, packed] = [undefined, FORM_RED, FORM_RGB, FORM_PACKED].map((form) =>
      images.call('sampleLevel', view, operands, 2, form),
    );
    expect(red.map(([value]) => value)).toEqual(all.map(([value]) => value));
    expect(rgb.map((texel) => texel.slice(0, 3))).toEqual(all.map((texel) => texel.slice(0, 3)));
    if (!images.heap.ints[(view.address + TEXTURE_CAN_PACK) / 4]) return;
    for (const lane of LANES) {
      const bytes = [0, 8, 16, 24].map((shift) => ((packed[lane][0] >> shift) & 255) / 255);
      assertClose(bytes, all[lane], 0.5001 / 255, 'packed');
    }
  });
});

it('takes differences across quads itself, to the same bits as when it is given them', () => {
  const images = openImages();
  const kinds = shapes(formats('byte4', 'float4'), ['2d', 'array'], 40);
  forAll(200, fc.tuple(kinds, samplers, oneOf(1, 8)), ([shape, sampler, anisotropy], random) => {
    const image = images.createImage(shape);
    fillRandomly(random, image);
    const view = images.createView(image, viewOptions(random, shape, { ...sampler, anisotropy }));
    const spread = random() ** 3;
    const uv = [0, 1].map(() => floats(() => (random() < 0.02 ? NaN : spread * random())));
    const across = uv.map((lanes) => floats((lane) => lanes[lane | 1] - lanes[lane & ~1]));
    const up = uv.map((lanes) => floats((lane) => lanes[lane & ~2] - lanes[lane | 2]));
    const [place, bias] = [[...uv, integers(() => 0), undefined], floats(random)];
    expect(images.call('sampleGradients', view, [...place, ...Array(4).fill(), bias])).toEqual(
      images.call('sampleGradients', view, [...place, ...across, ...up, bias]),
    );
  });
});

it('samples clamped floats to the same bits whether or not a NaN elsewhere in the batch sends it the general way', () => {
  const images = openImages();
  const shape = { ...ONE_LEVEL, width: 8, height: 4, format: FLOATS };
  const sampler = { ...LINEAR, wrapS: 'clamp', wrapT: 'clamp' };
  forAll(200, fc.tuple(oneOf(1, 8), oneOf(1, 8)), (grids, random) => {
    const image = images.createImage(shape);
    const texels = randomTexels(random, shape, wholeLevel(shape, 0));
    for (let i = 0; i < 40; i++) texels.data[below(random, texels.data.length)] = -0;
    texels.at(7, 3).fill(NaN);
    image.write(0, wholeLevel(shape, 0), texels);
    const view = images.createView(image, { baseLevel: 0, maxLevel: 0, sampler });
    const [u, v] = grids.map((grid, axis) => floats(() => (below(random, 5 * grid) / grid - 0.5) / (8 >> axis)));
    const lookUp = (us, vs) => images.call('sampleLevel', view, [us, vs, undefined, undefined, us]).slice(0, 7);
    expect(lookUp(u.with(7, 0.9), v.with(7, 0.8))).toEqual(lookUp(u, v));
  });
});

it('lets no infinite texel into a sample that gives it no weight', () => {
  const images = openImages();
  const shape = { ...ONE_LEVEL, width: 2, height: 2, format: FLOATS };
  const image = images.createImage(shape);
  const texels = texelsFor(shape, wholeLevel(shape, 0));
  texels.data.fill(Infinity).fill(3, 0, 4).fill(5, 4, 8);
  image.write(0, wholeLevel(shape, 0), texels);
  const u = Float32Array.of(0.25, 0.5, 0.75, 1, 0.25, 0.25, 0.75, 0.75);
  const reds = (wrapS) => {
    const view = images.createView(image, { baseLevel: 0, maxLevel: 0, sampler: { ...LINEAR, wrapS, wrapT: 'clamp' } });
    return images.call('sampleLevel', view, [u, floats(() => 0.1), undefined, undefined, u]).map(([red]) => red);
  };
  expect(reds('repeat')).toEqual([3, 4, 5, 4, 3, 3, 5, 5]);
  expect(reds('clamp')).toEqual([3, 4, 5, 5, 3, 3, 5, 5]);
});

it('with anisotropy, blurs stripes along a long step and keeps them across it', () => {
  const images = openImages();
  const shape = { ...ONE_LEVEL, width: 64, height: 64, levels: 7, format: FLOATS };
  const image = images.createImage(shape);
  const texels = texelsFor(shape, wholeLevel(shape, 0));
  // Red changes from column to column, and green from row to row.
  for (let y = 0; y < 64; y++) for (let x = 0; x < 64; x++) texels.at(x, y).set([x % 2, y % 2]);
  image.write(0, wholeLevel(shape, 0), texels);
  image.generateMipmaps(0, 6);
  const lookUp = (anisotropy, texelsAlongX, texelsAlongY) => {
    const sampler = images
      .createView(image, { baseLevel: 0, maxLevel: 6, sampler: { ...LINEAR, anisotropy } })
      .jsSampler();
    Object.assign(sampler, { u: 21.5 / 64, v: 21.5 / 64, dudx: texelsAlongX / 64, dvdy: texelsAlongY / 64 });
    sampler.sampleGradients(false);
    return [sampler.red, sampler.green].map((value) => Math.round(100 * value) / 100);
  };
  expect(lookUp(1, 8, 1)).toEqual([0.5, 0.5]);
  expect(lookUp(4, 8, 1)).toEqual([0.5, 0.5]);
  expect(lookUp(8, 8, 1)).toEqual([0.5, 1]);
  expect(lookUp(16, 1, 8)).toEqual([1, 0.5]);
  expect(lookUp(16, 1.001, 1)).toEqual([1, 1]);
  expect(lookUp(16, 0.9, 0.1)).toEqual([1, 1]);
});
