import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { expect } from 'vitest';
import { parseModel } from '../../src/formats/index.js';
import { openModelFile } from '../../src/platform/files.js';
import { memorySideFiles } from '../../src/platform/memory-files.js';

export const toBytes = (contents) => (typeof contents === 'string' ? new TextEncoder().encode(contents) : contents);
export const casePath = (path) => fileURLToPath(new URL(`../cases/${path}`, import.meta.url));
export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export function parseObj(text, files = {}) {
  const entries = Object.entries(files).map(([path, contents]) => [path, toBytes(contents)]);
  return parseModel(toBytes(text), { name: 'model.obj', readSideFile: memorySideFiles(new Map(entries)) });
}

export async function loadModel(path, options) {
  const file = await openModelFile(path, options);
  return parseModel(file.bytes, file);
}

export const primitivesOf = ({ nodes }) =>
  nodes.flatMap(({ mesh, children = [] }) => [...(mesh?.primitives ?? []), ...primitivesOf({ nodes: children })]);

const indicesOf = ({ indices, positions }) => indices ?? new Uint32Array(positions.length / 3).map((_, i) => i);

export function countTriangles(model) {
  return primitivesOf(model).reduce(
    (sum, primitive) => sum + (primitive.mode === 'triangles' ? indicesOf(primitive).length / 3 : 0),
    0,
  );
}

/** An attribute's value at each index, rounded to four places. */
export function cornersOf(primitive, attribute = 'positions') {
  const size = { positions: 3, normals: 3, uvs: 2, colors: 4 }[attribute];
  return [...indicesOf(primitive)].map((index) =>
    [...primitive[attribute].subarray(size * index, size * index + size)].map(
      (value) => Math.round(value * 1e4) / 1e4 + 0,
    ),
  );
}

/** What the model's type promises. */
export function expectSound(model) {
  expect(primitivesOf(model).length).toBeGreaterThan(0);
  expect(model.origin.every(Number.isFinite)).toBe(true);
  expect(model.warnings.join()).not.toMatch(/\p{Cc}/u);
  for (const primitive of primitivesOf(model)) {
    const { mode, positions, normals, uvs, colors, material } = primitive;
    const indices = indicesOf(primitive);
    const count = positions.length / 3;
    expect(indices.length % { points: 1, lines: 2, triangles: 3 }[mode]).toBe(0);
    expect(new Set(indices).size).toBe(count);
    expect(indices.every((index) => index < count)).toBe(true);
    for (const [values, size] of [
      [positions, 3],
      [normals, 3],
      [uvs, 2],
      [colors, 4],
    ]) {
      if (values) expect([values.length, values.every(Number.isFinite)]).toEqual([size * count, true]);
    }
    const isUnit = (_, i) => i % 3 !== 0 || Math.abs(Math.hypot(...normals.subarray(i, i + 3)) - 1) < 1e-5;
    if (normals) expect(normals.every(isUnit)).toBe(true);
    // JSON writes NaN and infinities as null.
    expect(JSON.stringify(material ?? {})).not.toMatch(/[:,[]null/);
  }
}

export function makeImage(width, height, pixelAt) {
  const data = new Uint8ClampedArray(4 * width * height);
  for (let i = 0; i < width * height; i++) data.set(pixelAt(i % width, Math.floor(i / width)), 4 * i);
  return { width, height, data };
}

export const pixelAt = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];

const uint32 = (value) => [value >>> 24, (value >>> 16) & 255, (value >>> 8) & 255, value & 255];

export function pngChunk(type, data) {
  const body = [...toBytes(type), ...data];
  let crc = -1;
  for (const byte of body) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return [...uint32(data.length), ...body, ...uint32(~crc)];
}

/** First column and row, and the steps between columns and rows. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** A PNG file written from the specification. `samplesAt` gives a pixel's samples as stored. */
export function writePng({ width, height, colorType, depth, interlaced = false, chunks = [], samplesAt }) {
  const rows = [];
  for (const [left, top, stepX, stepY] of interlaced ? ADAM7 : [[0, 0, 1, 1]]) {
    for (let y = top; samplesAt && left < width && y < height; y += stepY) {
      let bits = '';
      for (let x = left; x < width; x += stepX) {
        for (const sample of samplesAt(x, y)) bits += sample.toString(2).padStart(depth, '0');
      }
      rows.push(0, ...bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2)));
    }
  }
  return Uint8Array.from([
    ...[0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10],
    ...pngChunk('IHDR', [...uint32(width), ...uint32(height), depth, colorType, 0, 0, Number(interlaced)]),
    ...chunks.flat(),
    ...pngChunk('IDAT', deflateSync(Uint8Array.from(rows))),
    ...pngChunk('IEND', []),
  ]);
}

export const rgbaPng = (width, height, samplesAt) => writePng({ width, height, colorType: 6, depth: 8, samplesAt });

export function writeTga({ width, height, type, bits, descriptor = 0, palette = [], pixels }) {
  const colorMap = palette.length ? [1, type, 0, 0, palette.length / 3, 0, 24] : [0, type, 0, 0, 0, 0, 0];
  const size = [width & 255, width >> 8, height & 255, height >> 8];
  return Uint8Array.from([0, ...colorMap, 0, 0, 0, 0, ...size, bits, descriptor, ...palette, ...pixels]);
}

export const writeHdr = (resolution, bytes, header = '') =>
  Uint8Array.from([...toBytes(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n${header}\n${resolution}\n`), ...bytes]);

/** A scanline of eight pixels, with runs in each channel. */
export const HDR_RUNS = [2, 2, 0, 8, 3, 200, 210, 220, 133, 128, 136, 32, 136, 0, 136, 130];

/** The first image of a GLB file among the cases. */
export function imageInCase(name) {
  const glb = readFileSync(casePath(`images/${name}.glb`));
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const { images, bufferViews } = JSON.parse(glb.subarray(20, jsonEnd));
  const { byteOffset = 0, byteLength } = bufferViews[images[0].bufferView];
  return new Uint8Array(glb.subarray(jsonEnd + 8 + byteOffset).subarray(0, byteLength));
}
