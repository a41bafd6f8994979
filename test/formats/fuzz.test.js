import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { RastraError } from '../../src/core/errors.js';
import { decodeHdr, decodeImage, parseModel } from '../../src/formats/index.js';
import { modelPart, PROPERTIES, squareMesh, threeMf, zip, zip64 } from './archive-writers.js';
import {
  expectSound,
  fixture,
  HDR_RUNS,
  imageInCase,
  parseObj,
  primitivesOf,
  rgbaPng,
  toBytes,
  writeHdr,
  writeTga,
} from './helpers.js';
import { asciiStl, binaryStl, ply } from './mesh-writers.js';

const OBJ = `mtllib a.mtl
o thing
v 0 0 0 1 0 0
v 2 0 0
v 2 2 1e-1
v 1 0.5 0
v 0 2 0
vt 0 0
vt 1 1
vn 0 0 1
usemtl m
s 1
f 1/1 2/2 3/1 4/2 5/1
s off
f -1//1 -2//1 \\
 -3//1
l 1 2 3
p 4
`;
const MTL = 'newmtl m\nKd 1 0.5 0\nKe 1 1 1\nKs 1 1 1\nNs 10\nd 0.5\nmap_Kd -s 1 2 -o 1 1 a.png\nbump -bm 2 a.png\n';
const PNG = rgbaPng(5, 5, (x, y) => [x, y, 9, 200]);
const SPLICES = [
  ...'\n\r\t /\\#-.,e019\0\x1b',
  '',
  'nan',
  '1e38',
  '1e-40',
  '1e999',
  '9'.repeat(400),
  '\nf ',
  '\nv ',
  '__proto__',
];

/** The file with a few bytes replaced, inserted or removed. */
function mutated(file) {
  const insertion = fc.oneof(fc.constantFrom(...SPLICES).map(toBytes), fc.uint8Array({ minLength: 1, maxLength: 1 }));
  const edit = fc.tuple(fc.noBias(fc.nat(file.length)), fc.constantFrom(0, 1, 1, 1, 5), insertion);
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => {
    const bytes = [...file];
    for (const [at, removed, inserted] of edits) bytes.splice(at, removed, ...inserted);
    return Uint8Array.from(bytes);
  });
}

function expectClearError(error) {
  expect(error).toBeInstanceOf(RastraError);
  expect(error.code).not.toBe('OUT_OF_MEMORY');
  expect(error.message).not.toMatch(/\p{Cc}/u);
}

it('gives a sound model or a clear error for any damaged OBJ and MTL', async () => {
  const property = fc.asyncProperty(mutated(toBytes(OBJ)), mutated(toBytes(MTL)), (obj, mtl) =>
    parseObj(obj, { 'a.mtl': mtl, 'a.png': PNG }).then(expectSound, expectClearError),
  );
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

const FACETS = [
  [0, 0, 0, 1, 0, 0, 0, 1, 0],
  [0, 0, 1, 2, 1, 1, 4, 0, 1],
];
const ELEMENTS = {
  vertex: [
    'float x, float y, double z, float nx, float ny, float nz, uchar r, uchar g, uchar b, float alpha',
    ...[
      [0, 0],
      [2, 1],
      [4, 0],
      [2, 4],
    ].map((xy) => [...xy, 0, 0, 0, 1, 9, 99, 255, 0.5]),
  ],
  face: [
    'list uchar int vertex_indices, list uchar float texcoord, int texnumber',
    [[0, 1, 2, 3], [0, 0, 1, 0, 1, 1, 0, 1], 0],
  ],
  tristrips: ['list int int vertex_indices', [[0, 1, 2, -1, 1, 2, 3]]],
  edge: ['int vertex1, int vertex2, float red, float green, float blue', [0, 1, 1, 0, 0]],
};

it.each([
  ['ASCII STL', 'a.stl', toBytes(asciiStl([FACETS[0], [...FACETS[1], 2, 4, 1]]))],
  ['binary STL', 'a.stl', binaryStl(FACETS, { header: 'COLOR=abcd', attributes: [1, 2] })],
  ['ASCII PLY', 'a.ply', ply(ELEMENTS, { comments: ['comment TextureFile a.png'] })],
  ['binary PLY', 'a.ply', ply(ELEMENTS, { format: 'binary_big_endian' })],
  ['PLY with packed colours', 'a.ply', ply({ vertex: ['float x, float y, float z, float rgba', [0, 0, 0, 2e-38]] })],
  ['zip', 'a.zip', zip({ 'a/a.obj': OBJ, 'a/a.mtl': MTL, 'a.png': PNG })],
  ['zip64', 'a.zip', zip64('a.stl', binaryStl(FACETS))],
  ['gzip', 'a.obj.gz', gzipSync(OBJ)],
])('gives a sound model or a clear error for any damaged %s', async (_, name, file) => {
  expectSound(await parseModel(file, { name }));
  const property = fc.asyncProperty(mutated(file), (bytes) =>
    parseModel(bytes, { name }).then(expectSound, expectClearError),
  );
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

const PACKAGE = {
  '3D/main.model': modelPart(
    `${PROPERTIES}
    <object id="10" pid="6" pindex="0">${squareMesh('pid="9" p1="0" p2="1" p3="2"')}</object>
    <object id="11" pid="7" pindex="0">${squareMesh('pid="5" p1="0" p2="1" p3="2"', 'pid="8" p1="0"')}</object>
    <object id="1"><components>
      <component objectid="10" transform="1 0 0 0 1 0 0 0 1 2 0 0"/><component objectid="11"/>
      <component objectid="1" p:path="/3D/b.model"/>
    </components></object>`,
  ),
  '3D/b.model': modelPart(`<object id="1">${squareMesh()}</object>`, '', 'unit="inch"'),
  '3D/a.png': PNG,
  'Metadata/model_settings.config': `<config><object id="1"><part id="10" subtype="normal_part"/></object>
    <object id="10"><volume firstid="1" lastid="1"><metadata key="modifier" value="1"/></volume></object></config>`,
  'Metadata/PrusaSlicer3_project.json': '{"objects":[{"id":11,"volumes":[{"id":1,"type":"ModelPart"}]}]}',
};

// The part is damaged before it is packed, or else its checksum would refuse nearly every one.
it.each([
  ['3D/main.model', 500],
  ['3D/b.model', 200],
  ['Metadata/model_settings.config', 100],
  ['Metadata/PrusaSlicer3_project.json', 100],
])('gives a sound model or a clear error for a 3MF with any damaged %s', async (path, numRuns) => {
  async function expectSoundPackage(bytes) {
    const model = await parseModel(threeMf('', { ...PACKAGE, [path]: bytes }));
    for (const { material } of primitivesOf(model)) await material?.colorMap?.image.decode();
    expectSound(model);
  }
  await expectSoundPackage(PACKAGE[path]);
  const property = fc.asyncProperty(mutated(toBytes(PACKAGE[path])), (bytes) =>
    expectSoundPackage(bytes).catch(expectClearError),
  );
  await fc.assert(property, { seed: 1, numRuns });
});

it('gives finite pixels or a clear error for any damaged HDR', async () => {
  const file = writeHdr('-Y 2 +X 8', [...HDR_RUNS, 200, 9, 9, 255, 1, 1, 1, 7], 'EXPOSURE=0.5\n');
  const expectFinite = ({ data }) => void expect(data.every(Number.isFinite)).toBe(true);
  const property = fc.asyncProperty(mutated(file), (bytes) =>
    Promise.resolve(bytes).then(decodeHdr).then(expectFinite, expectClearError),
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

it.each([
  ['PNG', PNG],
  ['WebP', imageInCase('webp-lossy')],
  ['KTX2', imageInCase('ktx2-etc1s')],
  ['JPEG', fixture('progressive.jpg')],
  ['TGA', writeTga({ width: 2, height: 2, type: 9, bits: 8, palette: [1, 2, 3, 4, 5, 6], pixels: [0x81, 1, 1, 0, 1] })],
])('gives an image or a clear error for any damaged %s, and still decodes afterwards', async (_, file) => {
  const before = await decodeImage(file);
  const expectImage = ({ width, height, data }) => {
    expect(data.length).toBe(4 * width * height);
  };
  const property = fc.asyncProperty(mutated(file), (bytes) => decodeImage(bytes).then(expectImage, expectClearError));
  await fc.assert(property, { seed: 1, numRuns: 100 });
  expect(await decodeImage(file)).toEqual(before);
});
