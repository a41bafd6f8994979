// The files in fixtures/ramps were written by ImageMagick and by OpenEXR, from the picture that `ramps` defines.
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { RastraError } from '../../src/core/errors.js';
import { srgbToLinear } from '../../src/core/srgb.js';
import { decodeForUpload, decodeImage, decodePanorama, encodeJpeg, encodePng } from '../../src/formats/image/index.js';
import { fixture, HDR_RUNS, makeImage, writeHdr } from './helpers.js';

const NAMES = readdirSync(new URL('fixtures/ramps', import.meta.url));
const LOSSY = /565|palette|jpeg|jpg|avif|dwa|b44/;

const read = (name) => Buffer.from(fixture(`ramps/${name}`));
const ramps = (hasAlpha, width = 37, height = 35) =>
  makeImage(width, height, (x, y) => [6 * x, 7 * y, 200 - 3 * x - 2 * y, hasAlpha ? 255 - 4 * x : 255]);
const errorsOf = (a, b) => Array.from(a, (value, at) => Math.abs(value - b[at]));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe.each(NAMES)('%s', (name) => {
  it('shows the picture that it was made from, and prints nothing', async () => {
    const warn = vi.spyOn(console, 'warn');
    const { width, height, data } = await decodeImage(read(name));
    expect([width, height]).toEqual([37, 35]);
    const errors = errorsOf(data, ramps(name.startsWith('alpha')).data);
    expect(Math.max(...errors)).toBeLessThanOrEqual(LOSSY.test(name) ? 24 : 2);
    expect(mean(errors)).toBeLessThan(LOSSY.test(name) ? 3 : 0.5);
    expect(warn).not.toHaveBeenCalled();
  });

  it('is refused when half of it is missing', async () => {
    const file = read(name);
    await expect(decodeImage(file.subarray(0, file.length / 2))).rejects.toThrow(/damaged|truncated|no header/);
  });

  it('gives an image or a clear error however it is damaged', async () => {
    const file = read(name);
    // Headers lie at the start, or in a TIFF file at the end.
    const place = fc.oneof(
      fc.nat(file.length - 1),
      fc.nat(Math.min(600, file.length - 1)),
      fc.nat(300).map((back) => file.length - 1 - back),
    );
    const edits = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(edits, async (changes) => {
      const bytes = Uint8Array.from(file);
      for (const [at, value] of changes) bytes[at] = value;
      const result = await decodeImage(bytes).catch((error) => error);
      if (result instanceof Error) expect(result).toBeInstanceOf(RastraError);
      else expect(result.data.length).toBe(4 * result.width * result.height);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

it.each([
  ['plain.bmp', (file) => file.writeUInt32LE(100000, 18)],
  ['lzw.tif', (file) => file.writeUInt16LE(60000, file.readUInt32LE(4) + 10)],
  ['zip.exr', (file) => file.writeUInt32LE(100000, file.indexOf('dataWindow') + 29)],
  ['plain.avif', (file) => file.writeUInt32BE(100000, file.indexOf('ispe') + 8)],
])('refuses %s by its header when it is too wide', async (name, widen) => {
  const file = read(name);
  widen(file);
  await expect(decodeImage(file)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

it('refuses an EXR whose layers share DWA compression', async () => {
  await expect(decodeImage(fixture('dwaa-two-views.exr'))).rejects.toThrow('single layer; save it with ZIP');
});

it('reads a BMP from the top down when its height is negative', async () => {
  const file = read('plain.bmp');
  file.writeInt32LE(-35, 22);
  expect((await decodeImage(file)).data.slice(0, 4 * 37)).toEqual(ramps().data.slice(-4 * 37));
});

it.each(['zip.exr', 'float.tif'])('leaves the floats of %s linear when they are data', async (name) => {
  const expected = ramps().data.map((value) => 255 * srgbToLinear(value / 255));
  const { data } = await decodeForUpload(read(name), { isData: true });
  expect(Math.max(...errorsOf(data, expected))).toBeLessThanOrEqual(1);
});

describe('decodePanorama', () => {
  it.each([
    ['EXR', () => read('piz.exr')],
    ['PNG', () => encodePng(ramps(true))],
  ])('gives the light in %s, top row first and opaque', async (_, file) => {
    const light = Float32Array.from(ramps().data, (value) => srgbToLinear(value / 255));
    expect(Math.max(...errorsOf((await decodePanorama(await file())).data, light))).toBeLessThan(0.001);
  });

  it('reads Radiance HDR, and refuses what is no image', async () => {
    expect((await decodePanorama(writeHdr('-Y 1 +X 8', HDR_RUNS))).data[0]).toBe(200 / 64);
    await expect(decodePanorama(Buffer.from('hello'))).rejects.toThrow('unknown image format');
  });
});

describe('JPEG', () => {
  it.each([
    [32, 1, 16],
    [32, 2, 8],
    [30, 2, 15],
    [31, 2, 31],
  ])('of side %i, halved up to %i times, has side %i and the mean colours', async (side, halvings, expected) => {
    const file = await encodeJpeg(ramps(false, side, side), { quality: 100 });
    const { width, height, data } = await decodeForUpload(file, { halvings, isData: true });
    expect([width, height]).toEqual([expected, expected]);
    const centre = (at) => (at + 0.5) * (side / expected) - 0.5;
    const means = makeImage(width, height, (x, y) => [
      6 * centre(x),
      7 * centre(y),
      200 - 3 * centre(x) - 2 * centre(y),
      255,
    ]);
    expect(Math.max(...errorsOf(data, means.data))).toBeLessThanOrEqual(3);
  });

  it.each([
    [false, 188],
    [true, 128],
  ])('averages black and white lines as a mipmap does, where isData is %s', async (isData, grey) => {
    const file = await encodeJpeg(
      makeImage(16, 16, (x) => [...Array(3).fill(255 * (x % 2)), 255]),
      { quality: 100 },
    );
    const { data } = await decodeForUpload(file, { halvings: 1, isData });
    expect(Math.max(...errorsOf(data, makeImage(8, 8, () => [grey, grey, grey, 255]).data))).toBeLessThanOrEqual(2);
  });

  it('passes over stray bytes between its parts', async () => {
    const file = fixture('baseline.jpg');
    const flawed = Buffer.concat([file.subarray(0, 20), Buffer.from([1, 2, 3]), file.subarray(20)]);
    expect(await decodeImage(flawed)).toEqual(await decodeImage(file));
  });
});
