import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LimitError, ModelError, RastraError } from '../../../src/core/errors.js';
import { parseModel } from '../../../src/formats/index.js';
import { casePath } from '../helpers.js';
import { expectSound, Gltf } from './support.js';

const many = (length, make) => Array.from({ length }, (_, i) => make(i));

async function expectRefused(Type, message, change) {
  const gltf = new Gltf();
  Object.assign(gltf, change(gltf));
  const error = await gltf.parse().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Type);
  expect(error.message).toContain(message);
}

const zeros = (gltf, count) => gltf.accessors.push({ componentType: 5126, type: 'VEC3', count }) - 1;
const meshOf = (...primitives) => ({ meshes: [{ primitives }] });

describe('a faulty file', () => {
  it.each([
    ['version "1.0"', () => ({ asset: { version: '1.0' }, nodes: {} })],
    ['minVersion is "2.1"', () => ({ asset: { version: '2.1', minVersion: '2.1' } })],
    ['"EXT_new"', () => ({ extensionsRequired: ['EXT_new'] })],
    ['empty', () => ({ nodes: [{}] })],
    ['nodes[0].mesh has index 4, but there are 1 meshes', () => ({ nodes: [{ mesh: 4 }] })],
    ['scenes[0].nodes has index -1', () => ({ scenes: [{ nodes: [-1] }] })],
    ['POSITION has index 9', () => meshOf({ attributes: { POSITION: 9 } })],
    [
      'index 3, but there are 3',
      (g) => meshOf({ ...g.primitive, indices: g.accessor(Uint8Array.of(0, 1, 3), 'SCALAR') }),
    ],
    ['2 elements of NORMAL', (g) => meshOf({ attributes: { POSITION: 0, NORMAL: zeros(g, 2) } })],
    ['count of 1000000000', (g) => ({ accessors: [{ ...g.accessors[0], count: 1e9 }] })],
    ['buffers[0] is truncated', () => ({ buffers: [{ uri: 'data:;base64,AAAA', byteLength: 36 }] })],
    ['cannot read buffer "gone.bin"', () => ({ buffers: [{ uri: 'gone.bin', byteLength: 36 }] })],
    ['cycle', () => ({ nodes: [{ children: [1] }, { children: [2] }, { children: [1] }] })],
    ['two parents', () => ({ nodes: many(200, (i) => ({ children: i < 198 ? [i + 1, i + 2] : [] })) })],
    ['scale must be 3 numbers, not [1, 2]', () => ({ nodes: [{ mesh: 0, scale: [1, 2] }] })],
  ])('is refused with: %s', (message, change) => expectRefused(ModelError, message, change));
});

describe('a small file that asks for much', () => {
  const instanced = (TRANSLATION) => ({ EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } });
  const packed = { buffer: 0, byteLength: 36, count: 1e9, byteStride: 12, mode: 'ATTRIBUTES' };
  it.each([
    ['an accessor of zeros', 'bytes', (g) => meshOf({ attributes: { POSITION: zeros(g, 3e8) } })],
    ['instances', 'copies', (g) => ({ nodes: [{ mesh: 0, extensions: instanced(zeros(g, 1e6)) }] })],
    ['meshopt', 'bytes', () => ({ bufferViews: [{ extensions: { EXT_meshopt_compression: packed } }] })],
    [
      'one mesh in many nodes',
      'vertices',
      (g) => ({
        ...meshOf({ attributes: { POSITION: zeros(g, 3e5) } }),
        nodes: many(1e3, () => ({ mesh: 0 })),
        scenes: [],
      }),
    ],
    [
      'many primitives in many nodes',
      'copies',
      (g) => ({ ...meshOf(...many(1e3, () => g.primitive)), nodes: many(1e3, () => ({ mesh: 0 })), scenes: [] }),
    ],
    [
      'one accessor in many morph targets',
      'bytes',
      (g) => meshOf({ attributes: { POSITION: zeros(g, 3e5) }, targets: many(1e3, () => ({ POSITION: 1 })) }),
    ],
  ])('is refused: %s', (_, unit, change) => expectRefused(LimitError, unit, change));

  it('is refused: Draco', async () => {
    // A sequential mesh of one raw triangle, which claims 2²⁸ points with float positions.
    const header = [...Buffer.from('DRACO'), 2, 2, 1, 0, 0, 0];
    const connectivity = [1, 0x80, 0x80, 0x80, 0x80, 1, 1, ...new Uint8Array(Uint32Array.of(0, 1, 2).buffer)];
    const bytes = Uint8Array.of(...header, ...connectivity, 1, 1, 0, 9, 3, 0, 0, 0, ...new Uint8Array(64));
    const draco = (g) => ({ KHR_draco_mesh_compression: { bufferView: g.view(bytes), attributes: { POSITION: 0 } } });
    await expectRefused(LimitError, 'draco', (g) => meshOf({ ...g.primitive, extensions: draco(g) }));
  });
});

describe('a damaged file gives a sound model or a RastraError', () => {
  const read = (name) => readFileSync(casePath(`gltf/${name}`));
  const files = readdirSync(casePath('gltf'))
    .filter((name) => name.endsWith('.glb'))
    .map(read)
    .filter(({ length }) => length < 20_000);
  const settings = { seed: 4, numRuns: Number(process.env.RASTRA_FUZZ_RUNS ?? 1000) };
  const survives = (bytes) =>
    parseModel(bytes, { name: 'model.glb' }).then(expectSound, (error) => {
      if (!(error instanceof RastraError)) throw error;
    });
  const withBytes = (file, edits) => {
    const bytes = Uint8Array.from(file);
    for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
    return survives(bytes);
  };
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { minLength: 1, maxLength: 3 });

  it('when cut anywhere', async () => {
    const file = read('skin.glb');
    for (let length = 4; length < file.length; length += 7) {
      await expect(parseModel(file.subarray(0, length))).rejects.toThrow('truncated');
    }
  });

  it('with bytes changed', () => fc.assert(fc.asyncProperty(fc.constantFrom(...files), edits, withBytes), settings));

  it('with compressed bytes changed', () => {
    const compressed = fc.constantFrom(read('draco.glb'), read('meshopt.glb'));
    return fc.assert(fc.asyncProperty(compressed, edits, withBytes), { ...settings, numRuns: settings.numRuns / 5 });
  });

  it('with JSON values changed', () => {
    const values = fc.constantFrom(null, -1, 0, 1, 2, 5, 0.5, 1e9, 1e300, 5121, '', 'VEC4', 'constructor', [], [0], {});
    const withValue = (file, place, value) => {
      const end = 20 + file.readUInt32LE(12);
      const json = JSON.parse(file.subarray(20, end));
      json.buffers[0].uri = `data:;base64,${file.subarray(end + 8).toString('base64')}`;
      const slots = Object.keys(json).map((key) => [json, key]);
      for (const [owner, key] of slots) {
        if (typeof owner[key] === 'object') slots.push(...Object.keys(owner[key]).map((inner) => [owner[key], inner]));
      }
      const [owner, key] = slots[place % slots.length];
      owner[key] = value;
      return survives(Buffer.from(JSON.stringify(json)));
    };
    return fc.assert(fc.asyncProperty(fc.constantFrom(...files), fc.noBias(fc.nat()), values, withValue), settings);
  });
});
