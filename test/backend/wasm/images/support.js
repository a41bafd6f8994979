import fc from 'fast-check';
import { onTestFinished } from 'vitest';
import { Heap } from '../../../../src/backend/wasm/heap.js';
import { createImageMethods } from '../../../../src/backend/wasm/images/index.js';
import { compileKernel, instantiateKernel } from '../../../../src/backend/wasm/kernel.js';
import { LAYOUTS, layersAt, SHORT_ONE, sizeAt } from '../../../../src/core/backend/index.js';
import { roundToHalf } from '../../../../src/core/half.js';
import { FORM_PACKED, FORM_RGBA, ROW_BYTES } from '../../../../src/core/shader-abi.js';

export const int = (min, max) => fc.integer({ min, max });
export const oneOf = (...values) => fc.constantFrom(...values);

/** The same cases every time, unless $RASTRA_SEED names others. `check` is also given a source of numbers from 0 to 1. */
export function forAll(numRuns, arbitrary, check) {
  const property = fc.property(arbitrary, fc.noShrink(fc.noBias(int(1, 2 ** 31 - 2))), (value, seed) => {
    let state = seed;
    check(value, () => {
      state = (state * 48271) % (2 ** 31 - 1);
      return state / 2 ** 31;
    });
  });
  fc.assert(property, { numRuns, seed: Number(process.env.RASTRA_SEED ?? 1) });
}

export const below = (random, count) => Math.floor(random() * count);

/** A kernel with images but no passes, until the test ends. */
export function openImages() {
  const heap = new Heap();
  onTestFinished(() => heap.release(true));
  const kernel = instantiateKernel(compileKernel(), heap.memory);
  kernel.attachThread(0, heap.allocateZeroed(kernel.attachThread(0, 0), 'a thread').address);
  const rows = heap.allocate(16 * ROW_BYTES, 'rows').address;

  /**
   * Calls a texture function. An operand is a typed array of eight lanes, or undefined for the address 0. Gives the four
   * channels of each of those lanes.
   */
  function call(name, view, operands, vectors = 2, form = FORM_RGBA) {
    view.prepare();
    const addresses = operands.map((lanes, index) => {
      const address = rows + (4 + index) * ROW_BYTES;
      if (lanes) heap.ints.set(new Int32Array(lanes.buffer), address / 4);
      return lanes ? address : 0;
    });
    kernel[name](view.address, ...addresses, rows, vectors, form);
    const words = view.image.shape.format.layout === 'word4' || form === FORM_PACKED ? heap.ints : heap.floats;
    return LANES.map((lane) => [0, 1, 2, 3].map((channel) => words[(rows + channel * ROW_BYTES) / 4 + lane]));
  }
  return { heap, call, ...createImageMethods({ heap, kernel, pending: { serial: 0, flush() {}, reportFault() {} } }) };
}

export const LANES = [0, 1, 2, 3, 4, 5, 6, 7];
export const UNITS = { byte4: 255, short4: SHORT_ONE, float4: 1, word4: 1, float1: 1, word1: 1 };

export const formats = (...layouts) =>
  fc
    .record({ layout: oneOf(...layouts), channels: oneOf(4, 4, 1, 2, 3), half: fc.boolean() })
    .map(({ layout, channels, half }) => ({
      layout,
      channels: Math.min(channels, LAYOUTS[layout].length),
      half: half && layout === 'float4',
    }));

/** Of sampled images with all their levels. */
export const shapes = (format, kinds = ['2d', 'cube', 'array', '3d'], largest = 9) =>
  fc
    .record({ kind: oneOf(...kinds), width: int(1, largest), height: int(1, largest), layers: int(1, 6), format })
    .map(({ kind, width, height, layers, format }) => {
      const shape = {
        kind,
        width,
        height: kind === 'cube' ? width : height,
        layers: { '2d': 1, cube: 6 }[kind] ?? layers,
      };
      const levels = 32 - Math.clz32(Math.max(width, shape.height, kind === '3d' ? layers : 1));
      return { ...shape, levels, format, samples: 1, sampled: true };
    });

export const wholeLevel = (shape, level) => ({
  x: 0,
  y: 0,
  layer: 0,
  width: sizeAt(shape.width, level),
  height: sizeAt(shape.height, level),
  layers: layersAt(shape, level),
});

export function randomBox(random, whole) {
  const range = (size) => {
    const start = below(random, size);
    return [start, 1 + below(random, size - start)];
  };
  const [[x, width], [y, height], [layer, layers]] = [whole.width, whole.height, whole.layers].map(range);
  return { x, y, layer, width, height, layers };
}

/** The texels of a box, tightly packed, with `at(x, y, layer)` for a view of one pixel. */
export function texelsFor({ format, samples }, { width, height, layers }) {
  const { Words, length } = LAYOUTS[format.layout];
  const size = length * samples;
  const data = new Words(size * width * height * layers);
  const at = (x, y, layer = 0) => data.subarray(size * (x + width * (y + height * layer))).subarray(0, size);
  return { data, start: 0, rowPitch: size * width, layerPitch: size * width * height, width, height, layers, at };
}

export function randomTexels(random, shape, box) {
  const texels = texelsFor(shape, box);
  const { layout, channels, half } = shape.format;
  const value = {
    byte4: () => below(random, 256),
    short4: () => below(random, SHORT_ONE + 1),
    float4: () => (half ? roundToHalf : Number)(1.5 * random() - 0.25),
    word4: () => below(random, 2 ** 32),
    float1: () => below(random, 5) / 4,
    word1: () => below(random, 256),
  }[layout];
  for (let i = 0; i < texels.data.length; i++) {
    const channel = i % LAYOUTS[layout].length;
    texels.data[i] = channel < channels ? value() : channel === 3 ? UNITS[layout] : 0;
  }
  return texels;
}

export function readLevel(image, level) {
  const box = wholeLevel(image.shape, level);
  const texels = texelsFor(image.shape, box);
  image.read(level, box, texels);
  return texels;
}

/** Fills every level, and gives their texels. */
export function fillRandomly(random, image) {
  return Array.from({ length: image.shape.levels }, (_, level) => {
    const box = wholeLevel(image.shape, level);
    const texels = randomTexels(random, image.shape, box);
    image.write(level, box, texels);
    return texels;
  });
}

/** `expect` is too slow for so many numbers. */
export function assertClose(actual, expected, tolerance, where) {
  if (expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance)) return;
  throw new Error(`${where}: got ${[...actual]}, expected ${[...expected]}`);
}
