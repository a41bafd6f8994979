import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { parseModel } from '../../src/formats/index.js';
import { loadModel } from '../../src/scene/index.js';
import { scratchFolder } from '../platform/helpers.js';
import { zip, zip64 } from './archive-writers.js';
import { countTriangles, pixelAt, primitivesOf, rgbaPng, toBytes } from './helpers.js';

const obj = (faces = 1) => `v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n${'f 1/1 2/1 3/1\n'.repeat(faces)}`;
const TEXTURED = `mtllib a.mtl\nusemtl m\n${obj()}`;
const mtl = (texture) => `newmtl m\nmap_Kd ${texture}`;
const png = (red) => rgbaPng(1, 1, () => [red, 0, 0, 255]);
const redOf = async (model) => pixelAt(await primitivesOf(model)[0].material.colorMap.image.decode(), 0, 0)[0];
const FIELDS = { flags: [8, 2], method: [10, 2], checksum: [16, 4], size: [24, 4], start: [42, 4] };

/** Overwrites a field of the last entry in a zip's directory. */
function withField(file, name, value) {
  const [offset, bytes] = FIELDS[name];
  file.writeUIntLE(value, file.lastIndexOf('PK\x01\x02') + offset, bytes);
  return file;
}

describe('a zip', () => {
  it.each([
    ['under a folder', { 'top/a.obj': TEXTURED, 'top/a.mtl': mtl('a.png'), 'top/a.png': png(7), 'a.png': png(1) }],
    ['with backslashes and other case', { 'x\\A.OBJ': TEXTURED, 'x\\A.MTL': mtl('m/a.png'), 'X\\M\\A.png': png(7) }],
    ['by a unique name', { 'source/a.obj': TEXTURED, 'source/a.mtl': mtl('C:\\a.png'), 'maps/a.png': png(7) }],
    [
      'beside what macOS adds',
      { 'a.obj': TEXTURED, '._a.glb': 'x', '__MACOSX/a.png': 'x', 'a.mtl': mtl('a.png'), 'm/a.png': png(7) },
    ],
    [
      'round an inner zip',
      { 'source/a.zip': zip({ 'a.obj': TEXTURED, 'a.mtl': mtl('a.png') }), 'textures/a.png': png(7) },
    ],
    ['for a gzipped model', { 'a.obj.gz': gzipSync(TEXTURED), 'a.mtl': mtl('a.png'), 'a.png': png(7) }],
  ])('has side files %s', async (_, files) => {
    const model = await parseModel(zip(files));
    expect([await redOf(model), model.warnings]).toEqual([7, []]);
  });

  it('matches a name in a code page', async () => {
    const file = zip({ 'a.obj': TEXTURED, 'a.mtl': mtl('grün.png'), 'gr#n.png': png(7) });
    const inCodePage437 = Buffer.from(file.toString('latin1').replaceAll('gr#n', 'gr\x81n'), 'latin1');
    expect(await redOf(await parseModel(inCodePage437))).toBe(7);
  });

  it('does not guess between namesakes, in an archive or in memory', async () => {
    const files = { 'a.obj': toBytes(TEXTURED), 'a.mtl': toBytes(mtl('a.png')), 'x/a.png': png(1) };
    expect((await loadModel('a.obj', { files })).warnings).toEqual([]);
    files['y/a.png'] = png(2);
    for (const { warnings } of [await loadModel(zip(files)), await loadModel('a.obj', { files })]) {
      expect(warnings).toEqual([expect.stringContaining('2 files elsewhere have its name')]);
    }
  });

  it('is not left by a path, while a gzipped model has its folder', async () => {
    const at = scratchFolder('m/a.zip');
    writeFileSync(at('m/a.png'), png(1));
    for (const path of ['a.png', '../a.png', at('m/a.png')]) {
      writeFileSync(at('m/a.zip'), zip({ 'a.obj': TEXTURED, 'a.mtl': mtl(path) }));
      const { warnings, inputs } = await loadModel(at('m/a.zip'));
      expect([warnings, inputs]).toEqual([[expect.stringContaining('not found in the archive')], [at('m/a.zip')]]);
    }
    writeFileSync(at('m/a.mtl'), mtl('a.png'));
    writeFileSync(at('m/a.obj.gz'), gzipSync(TEXTURED));
    expect((await loadModel(at('m/a.obj.gz'))).inputs).toContain(at('m/a.png'));
  });

  it('is read in its 64-bit form', async () => {
    expect(countTriangles(await parseModel(zip64('a.obj', obj())))).toBe(1);
  });

  describe('of several models', () => {
    const file = zip({
      'a/part.obj': obj(1),
      'b/part.obj': obj(2),
      'Whole.obj': obj(3),
      'more.zip': zip({ 'c.obj': obj(4) }),
    });

    it('gives the largest, and names the others', async () => {
      expect(await loadModel(file)).toMatchObject({
        triangles: 3,
        entries: ['Whole.obj', 'b/part.obj', 'a/part.obj', 'more.zip'],
        warnings: [expect.stringMatching(/"Whole.obj" is loaded.*--entry.*"b\/part.obj", "a\/part.obj"/)],
      });
    });

    it.each([
      ['a/part.obj', 1],
      ['b\\part.obj', 2],
      ['whole.OBJ', 3],
      ['more.zip', 4],
      ['more.zip/c.obj', 4],
    ])('gives the entry %s', async (entry, triangles) => {
      expect(await loadModel(file, { entry })).toMatchObject({ triangles, warnings: [] });
    });

    it.each([
      [file, 'part.obj', /any of: "a\/part.obj", "b\/part.obj"/],
      [file, 'gone.obj', /no entry "gone.obj".*"Whole.obj"/],
      [toBytes(obj()), 'a.obj', /not a zip/],
      [file, 1, /entry must be a string/],
    ])('refuses a wrong entry (%#)', (bytes, entry, message) =>
      expect(loadModel(bytes, { entry })).rejects.toThrow(message),
    );
  });

  const one = () => zip({ 'a.obj': obj(100) });
  it.each([
    ['encrypted', withField(one(), 'flags', 1), /"a.obj".*encrypted/],
    ['packed with LZMA', withField(one(), 'method', 14), /LZMA/],
    ['damaged', withField(one(), 'checksum', 1), /checksum/],
    ['larger than stated', withField(one(), 'size', 50), /50 bytes/],
    ['smaller than stated', withField(one(), 'size', 5000), /5000 bytes/],
    ['a bomb', withField(one(), 'size', 2 ** 30), /unpacks to more than \d+ bytes, the limit/],
    ['overlapping', withField(zip({ 'a.obj': obj(), 'b.obj': obj() }), 'start', 0), /overlap/],
    ['cut short', one().subarray(0, -30), /truncated/],
    ['empty', zip({}), /no model/],
    ['five deep', [1, 2, 3, 4].reduce((inner) => zip({ 'a.zip': inner }), one()), /4 deep/],
    ['of a faulty model', zip({ 'a.obj': 'v 0 0 0\nf 1 2 3' }), /in "a.obj": /],
  ])('is refused if %s', (_, file, message) => expect(parseModel(file)).rejects.toThrow(message));

  it('unpacks only what is used', async () => {
    const file = withField(zip({ 'a.obj': obj(), 'video.bin': 'x' }), 'size', 2 ** 31);
    expect(countTriangles(await parseModel(file))).toBe(1);
  });

  it('earns no pixels by padding that packs to nothing', async () => {
    const huge = Buffer.from(png(1));
    for (const side of [16, 20]) huge.writeUInt32BE(9000, side);
    const padding = Buffer.alloc(2 ** 18, ' ');
    const model = await parseModel(
      zip({ 'a.obj': TEXTURED + padding, 'a.mtl': mtl('a.png'), 'a.png': Buffer.concat([huge, padding]) }),
    );
    await primitivesOf(model)[0].material.colorMap.image.decode();
    expect(model.warnings).toEqual([expect.stringMatching(/81000000 pixels; the limit for files of \d{3,4} bytes/)]);
  });
});

describe('gzip', () => {
  it('is read in several members, with padding, twice over and at a URL', async () => {
    const members = Buffer.concat([gzipSync(obj(9000)), gzipSync('f 1/1 2/1 3/1'), Buffer.alloc(9)]);
    expect((await loadModel(`data:;base64,${gzipSync(members).toString('base64')}`)).triangles).toBe(9001);
  });

  it('is refused if cut short', () => expect(parseModel(gzipSync(obj()).subarray(0, -9))).rejects.toThrow('truncated'));

  it('is refused past the limit, whatever length it states', async () => {
    const mebibyte = gzipSync(Buffer.alloc(2 ** 20));
    const bomb = gzipSync(Buffer.concat(Array(4096).fill(mebibyte)));
    const limit = LIMITS.unpackedBytes.base + LIMITS.unpackedBytes.perFileByte * bomb.length;
    await expect(parseModel(bomb)).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining(`${limit}`),
    });
  });
});
