import fc from 'fast-check';
import { describe, expect, onTestFinished } from 'vitest';
import { createRasterizer } from '../../src/index.js';

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const BLACK = [0, 0, 0, 255];
export const WHITE = [255, 255, 255, 255];

/** Runs a suite on each back end. It is given `open(options)`, for a rasterizer that lasts until the test ends. */
export function describeBackends(name, suite) {
  describe.each(['js', 'wasm'])(`${name} [%s]`, (backend) => {
    suite(async (options) => {
      const r = await createRasterizer({ width: 4, height: 4, backend, ...options });
      onTestFinished(() => r.dispose());
      return r;
    }, backend);
  });
}

/** A property test that runs the same cases every time, unless $RASTRA_SEED names others. */
export function forAll(numRuns, arbitrary, check) {
  fc.assert(fc.property(arbitrary, check), { numRuns, seed: Number(process.env.RASTRA_SEED ?? 1) });
}

export const int = (min, max) => fc.integer({ min, max });
/** Evenly spread, unlike `fc.double`, which favours values near zero. */
export const real = (min, max) => fc.noBias(int(0, 2 ** 16)).map((n) => min + ((max - min) * n) / 2 ** 16);
export const several = (length, arbitrary) => fc.array(arbitrary, { minLength: length, maxLength: length });

const HEADER = '#version 300 es\nprecision highp float; precision highp int;\n';

export function compile(r, vertex, fragment) {
  return r.createProgram({ vertex: HEADER + vertex, fragment: `${HEADER}out vec4 color;\n${fragment}` });
}

export const PASS_POSITION = 'in vec4 position; void main() { gl_Position = position; }';

/** Draws `position` in the colour `tint`. */
export function flatProgram(r) {
  return compile(r, PASS_POSITION, 'uniform vec4 tint; void main() { color = tint; }');
}

/** Geometry from an array of points for each attribute. */
export function mesh(r, points, indices) {
  const attributes = Object.entries(points).map(([name, values]) => [
    name,
    { data: Float32Array.from(values.flat()), size: values[0].length },
  ]);
  return r.createGeometry({ attributes: Object.fromEntries(attributes), indices });
}

/** A triangle that covers the whole view. */
export const COVER = [
  [-1, -1],
  [3, -1],
  [-1, 3],
];

export function cover(r, z = 0) {
  return mesh(r, { position: COVER.map(([x, y]) => [x, y, z]) });
}

/** Returns a function that covers the frame with a fragment shader. Its `uv` runs from 0 to 1, from the bottom left. */
export function painter(r, fragment) {
  const vertex = 'in vec4 position; out vec2 uv; void main() { gl_Position = position; uv = position.xy * .5 + .5; }';
  const program = compile(r, vertex, `in vec2 uv;\n${fragment}`);
  const geometry = cover(r);
  return (uniforms, options) => {
    r.draw({ program, geometry, uniforms, depthTest: false, ...options });
    return (options?.target ?? r).readPixels(undefined, options?.face);
  };
}

/** From pixels, y down, to clip space. */
export function toClip({ width, height }, [x, y], z = 0, w = 1) {
  return [((2 * x) / width - 1) * w, (1 - (2 * y) / height) * w, z * w, w];
}

export const unit = (bytes) => bytes.map((byte) => byte / 255);

export function pixel({ width, data }, x = 0, y = 0) {
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}

/** The rows of an image as text: each pixel is the letter of its colour, `.` for black, or `?`. */
export function picture(image) {
  const letters = { [RED]: 'R', [GREEN]: 'G', [BLUE]: 'B', [WHITE]: 'W', [BLACK]: '.' };
  return Array.from({ length: image.height }, (_, y) =>
    Array.from({ length: image.width }, (_, x) => letters[pixel(image, x, y)] ?? '?').join(''),
  );
}

/** Compares each pixel with the leading channels that `expected(x, y)` gives, unless it gives nothing. */
export function expectPixels({ width, height, data }, expected, tolerance = 0) {
  const wrong = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width && wrong.length < 4; x++) {
      const want = expected(x, y);
      if (want?.some((value, channel) => !(Math.abs(data[4 * (y * width + x) + channel] - value) <= tolerance))) {
        wrong.push(`(${x}, ${y}) is ${pixel({ width, data }, x, y)}, not ${want}`);
      }
    }
  }
  expect(wrong).toEqual([]);
}
