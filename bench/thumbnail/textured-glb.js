// A stand-in for a typical game asset: 15,000 triangles and five 2048² JPEG maps, about 3 MB of them in all.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import encodeJpeg, { init } from '@jsquash/jpeg/encode.js';
import { grid } from '../workloads/parts/mesh.js';
import { generator, tilingNoise } from '../workloads/parts/random.js';
import { ringPoint } from './ring.js';

const SIDE = 2048;
/** What libjpeg writes by default, and so most exporters. */
const JPEG = { quality: 88, baseline: true, progressive: false, quant_table: 0, auto_subsample: false };
const [FLOAT, UNSIGNED_SHORT] = [5126, 5123];

/** Worn, painted panels with seams. Each function gives a texel's red, green and blue from the surface there. */
const MAPS = {
  color: ({ wear, seam, grain, hue }) =>
    (wear > 0.6 ? [170, 165, 160] : [60 + 150 * hue, 90, 190 - 140 * hue]).map(
      (c) => c * (1 - 0.7 * seam) + 22 * grain,
    ),
  metallicRoughness: ({ wear, grain }) => [0, 70 + 110 * wear + 36 * grain, wear > 0.6 ? 255 : 0],
  normal: ({ slopeX, slopeY, grain }) => [128 + 90 * slopeX + 8 * grain, 128 + 90 * slopeY - 8 * grain, 245],
  occlusion: ({ wear, seam, grain }) => Array(3).fill(250 - 150 * seam - 30 * wear + 6 * grain),
  emissive: ({ seam, hue }) => (hue > 0.8 ? [0, 200 * seam, 255 * seam] : [0, 0, 0]),
};

async function encodeMaps(seed) {
  const random = generator(seed);
  const [broad, middling, fine] = [8, 64, 512].map((cells) => tilingNoise(random, cells));
  const hues = Array.from({ length: 128 }, () => random());
  const ridge = (t) => Math.max(0, 1 - 30 * Math.abs((t % 1) - 0.5)) * Math.sign((t % 1) - 0.5);
  const painters = Object.values(MAPS);
  const images = painters.map(() => new Uint8ClampedArray(SIDE * SIDE * 4));
  for (let texel = 0; texel < SIDE * SIDE; texel++) {
    const [u, v] = [(texel % SIDE) / SIDE, Math.floor(texel / SIDE) / SIDE];
    const [slopeX, slopeY] = [ridge(16 * u + 0.5), ridge(8 * v + 0.5)];
    const surface = {
      wear: 0.6 * broad(u, v) + 0.3 * middling(u, v) + 0.1 * fine(u, v),
      grain: fine(v, u) - 0.5 + random(-0.2, 0.2),
      hue: hues[Math.floor(16 * u) + 16 * Math.floor(8 * v)],
      seam: Math.max(Math.abs(slopeX), Math.abs(slopeY)),
      slopeX,
      slopeY,
    };
    for (let map = 0; map < painters.length; map++) {
      const color = painters[map](surface);
      for (let channel = 0; channel < 3; channel++) images[map][4 * texel + channel] = color[channel];
    }
  }
  const wasm = createRequire(import.meta.url).resolve('@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm');
  await init(await WebAssembly.compile(readFileSync(wasm)));
  const files = [];
  for (const data of images) files.push(Buffer.from(await encodeJpeg({ width: SIDE, height: SIDE, data }, JPEG)));
  return files;
}

const padded = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

export async function texturedGlb(seed) {
  const { attributes, indices } = grid(125, 60, (u, v) => ({ ...ringPoint(u, v), uv: [u, v] }));
  const arrays = [attributes.position.data, attributes.normal.data, attributes.uv.data, Uint16Array.from(indices)];
  const parts = [...arrays.map(({ buffer }) => Buffer.from(buffer)), ...(await encodeMaps(seed))];
  let end = 0;
  const bufferViews = parts.map(({ length }) => {
    const view = { buffer: 0, byteOffset: end, byteLength: length };
    end += length + (-length & 3);
    return view;
  });
  const count = arrays[0].length / 3;
  const extreme = (pick) => [0, 1, 2].map((axis) => pick(...arrays[0].filter((_, at) => at % 3 === axis)));
  const maps = Object.keys(MAPS);
  const texture = (name) => ({ index: maps.indexOf(name) });
  const json = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, indices: 3, material: 0 }] }],
    materials: [
      {
        pbrMetallicRoughness: {
          baseColorTexture: texture('color'),
          metallicRoughnessTexture: texture('metallicRoughness'),
        },
        normalTexture: texture('normal'),
        occlusionTexture: texture('occlusion'),
        emissiveTexture: texture('emissive'),
        emissiveFactor: [1, 1, 1],
      },
    ],
    textures: maps.map((_, source) => ({ source })),
    images: maps.map((_, index) => ({ bufferView: arrays.length + index, mimeType: 'image/jpeg' })),
    accessors: [
      { bufferView: 0, componentType: FLOAT, type: 'VEC3', count, min: extreme(Math.min), max: extreme(Math.max) },
      { bufferView: 1, componentType: FLOAT, type: 'VEC3', count },
      { bufferView: 2, componentType: FLOAT, type: 'VEC2', count },
      { bufferView: 3, componentType: UNSIGNED_SHORT, type: 'SCALAR', count: indices.length },
    ],
    bufferViews,
    buffers: [{ byteLength: end }],
  };
  const text = padded(Buffer.from(JSON.stringify(json)), ' ');
  return Buffer.concat([
    ...[Buffer.from('glTF'), words(2, 28 + text.length + end)],
    ...[words(text.length), Buffer.from('JSON'), text],
    ...[words(end), Buffer.from('BIN\0'), ...parts.map((part) => padded(part, 0))],
  ]);
}
