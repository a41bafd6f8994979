import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LAYOUTS, SHORT_ONE } from '../../../../src/core/backend/index.js';
import { roundToHalf } from '../../../../src/core/half.js';
import { srgbToLinear } from '../../../../src/core/srgb.js';
import { clamp, filterAlong, weightedSum } from './definition.js';
import {
  assertClose,
  below,
  fillRandomly,
  forAll,
  formats,
  int,
  oneOf,
  openImages,
  randomBox,
  randomTexels,
  readLevel,
  shapes,
  texelsFor,
  UNITS,
  wholeLevel,
} from './support.js';

const COLORS = ['byte4', 'short4', 'float4'];
const ANY_FORMAT = formats(...Object.keys(LAYOUTS));

/** In rows or in tiles, and wider or higher than one tile now and then. */
const pictures = (format, samples) =>
  fc
    .record({ long: int(1, 140), short: int(1, 7), isWide: fc.boolean(), sampled: fc.boolean(), format, samples })
    .map(({ long, short, isWide, sampled, ...rest }) => ({
      ...{ kind: '2d', layers: 1, levels: 1, width: isWide ? long : short, height: isWide ? short : long, ...rest },
      sampled: sampled && rest.samples === 1 && rest.format.layout !== 'word1',
    }));

function forEachPixel({ width, height, layers = 1 }, visit) {
  for (let z = 0; z < layers; z++) for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) visit(x, y, z);
}

/** What a format stores for a value in its unit, before it is rounded to an integer. */
function fitted({ layout, channels, half }, pixel) {
  return Array.from(pixel, (value, channel) => {
    if (channel >= channels) return channel === 3 ? UNITS[layout] : 0;
    if (layout === 'byte4' || layout === 'short4') return clamp(value, 0, UNITS[layout]);
    return half ? roundToHalf(value) : value;
  });
}

const toleranceOf = ({ layout, half }) => ({ byte4: 0.501, short4: 0.51, float4: half ? 2 ** -10 : 1e-6 })[layout] ?? 0;

function linearSample(texels, x, y, z) {
  const along = (place, size) =>
    filterAlong(place, 'linear').map(([weight, index]) => [weight, clamp(index, 0, size - 1)]);
  return weightedSum(
    along(z, texels.layers).flatMap(([c, k]) =>
      along(y, texels.height).flatMap(([b, j]) =>
        along(x, texels.width).map(([a, i]) => [a * b * c, texels.at(i, j, k)]),
      ),
    ),
  );
}

it('starts blank, and reads back each box that is written, either way up', () => {
  const { createImage } = openImages();
  forAll(300, fc.oneof(pictures(ANY_FORMAT, oneOf(1, 4)), shapes(formats(...COLORS))), (shape, random) => {
    const image = createImage(shape);
    const level = below(random, shape.levels);
    const whole = wholeLevel(shape, level);
    const expected = texelsFor(shape, whole);
    const blank =
      shape.format.layout === 'float1' ? [1] : fitted(shape.format, Array(LAYOUTS[shape.format.layout].length).fill(0));
    expected.data.set(Array.from(expected.data, (_, i) => blank[i % blank.length]));
    const turned = (texels) => ({ ...texels, start: texels.layerPitch - texels.rowPitch, rowPitch: -texels.rowPitch });

    for (const isTurned of [false, true]) {
      const box = { ...randomBox(random, whole), ...(random() < 0.3 && { x: 0, width: whole.width }) };
      const texels = randomTexels(random, shape, box);
      image.write(level, box, isTurned ? turned(texels) : texels);
      forEachPixel(box, (x, y, z) => {
        expected.at(box.x + x, box.y + y, box.layer + z).set(texels.at(x, isTurned ? box.height - 1 - y : y, z));
      });
      const read = texelsFor(shape, box);
      image.read(level, box, isTurned ? turned(read) : read);
      assertClose(read.data, texels.data, 0, 'the box');
    }
    assertClose(readLevel(image, level).data, expected.data, 0, 'the level');
    image.dispose();
  });
});

it('stores sRGB bytes as linear light', () => {
  const format = { layout: 'short4', channels: 4, half: false };
  const shape = { kind: '2d', width: 8, height: 8, layers: 1, levels: 1, samples: 1, sampled: true, format };
  const image = openImages().createImage(shape);
  const data = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  image.write(0, wholeLevel(shape, 0), { data, start: 0, rowPitch: 32, layerPitch: 0 });
  const linear = (byte) => Math.round(SHORT_ONE * (byte % 4 === 3 ? byte / 255 : srgbToLinear(byte / 255)));
  expect([...readLevel(image, 0).data]).toEqual(Array.from(data, linear));
});

it('makes each mipmap texel a linear sample of the level before, and leaves other levels alone', () => {
  const { createImage } = openImages();
  forAll(150, shapes(formats(...COLORS), undefined, 20), (shape, random) => {
    const image = createImage(shape);
    const before = fillRandomly(random, image);
    const base = random() < 0.7 ? 0 : below(random, shape.levels);
    const last = base + below(random, shape.levels - base);
    image.generateMipmaps(base, last);
    const after = before.map((_, level) => readLevel(image, level));
    for (const [level, texels] of after.entries()) {
      if (level <= base || level > last) {
        assertClose(texels.data, before[level].data, 0, `level ${level}`);
        continue;
      }
      const above = after[level - 1];
      forEachPixel(texels, (...place) => {
        const centre = ['width', 'height', 'layers'].map((size, i) => ((place[i] + 0.5) * above[size]) / texels[size]);
        const expected = fitted(shape.format, linearSample(above, ...centre));
        assertClose(texels.at(...place), expected, toleranceOf(shape.format), `level ${level} at ${place}`);
      });
    }
  });
});

/** One pixel of the source, or the mean of its samples. */
function resolved({ format: { layout }, samples }, pixel) {
  const { length } = LAYOUTS[layout];
  if (samples === 1 || !COLORS.includes(layout)) return pixel.subarray(0, length);
  const mean = weightedSum([0, 1, 2, 3].map((index) => [1 / 4, pixel.subarray(4 * index, 4 * index + 4)]));
  return layout === 'float4' ? mean : mean.map(Math.round);
}

it('blits as the contract says, and touches nothing else', () => {
  const { createImage, blit } = openImages();
  const pairs = oneOf(COLORS, ...Object.keys(LAYOUTS).map((layout) => [layout])).chain((layouts) =>
    fc.tuple(pictures(formats(...layouts), oneOf(1, 1, 4)), pictures(formats(...layouts), oneOf(1))),
  );
  forAll(700, pairs, ([fromShape, toShape], random) => {
    const [from, to] = [fromShape, toShape].map((shape) => ({ image: createImage(shape), level: 0, layer: 0 }));
    const [[source], [expected]] = [from, to].map(({ image }) => fillRandomly(random, image));
    const scissor = randomBox(random, wholeLevel(toShape, 0));
    const keepsSize = fromShape.samples === 4 || random() < 0.5;
    const mirrored = ([start, length]) => (random() < 0.2 ? [start + length, -length] : [start, length]);
    const ranges = (start, length, size) => {
      const margin = random() < 0.1 ? 2 ** 30 : below(random, 3);
      const toLength = length + 2 * margin;
      const fromRange = [below(random, size) - 1 - margin, keepsSize ? toLength : 1 + below(random, size + 2 * margin)];
      return [mirrored(fromRange), mirrored([start - margin, toLength])];
    };
    const [alongX, alongY] = [
      ranges(scissor.x, scissor.width, source.width),
      ranges(scissor.y, scissor.height, source.height),
    ];
    const [fromRect, toRect] = [0, 1].map((i) => ({
      x: alongX[i][0],
      y: alongY[i][0],
      width: alongX[i][1],
      height: alongY[i][1],
    }));
    const filters = fromShape.samples === 1 && COLORS.includes(fromShape.format.layout) && random() < 0.5;
    blit({ from, to, fromRect, toRect, scissor, filter: filters ? 'linear' : 'nearest' });

    const actual = readLevel(to.image, 0);
    const scale = UNITS[toShape.format.layout] / UNITS[fromShape.format.layout];
    forEachPixel(toShape, (x, y) => {
      const u = fromRect.x + ((x + 0.5 - toRect.x) * fromRect.width) / toRect.width;
      const v = fromRect.y + ((y + 0.5 - toRect.y) * fromRect.height) / toRect.height;
      const places = [
        [x - scissor.x, scissor.width],
        [y - scissor.y, scissor.height],
        [u, source.width],
        [v, source.height],
      ];
      if (places.some(([place, size]) => place < 0 || place >= size)) {
        assertClose(actual.at(x, y), expected.at(x, y), 0, `outside, at ${x}, ${y}`);
        return;
      }
      const pixel = filters
        ? linearSample(source, u, v, 0.5)
        : resolved(fromShape, source.at(Math.floor(u), Math.floor(v)));
      const wanted = fitted(
        toShape.format,
        Array.from(pixel, (value) => value * scale),
      );
      assertClose(actual.at(x, y), wanted, toleranceOf(toShape.format), `at ${x}, ${y}`);
    });
    assertClose(readLevel(from.image, 0).data, source.data, 0, 'the source');
    for (const { image } of [from, to]) image.dispose();
  });
});
