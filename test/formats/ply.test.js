import { describe, expect, it } from 'vitest';
import { parseModel } from '../../src/formats/index.js';
import { memorySideFiles } from '../../src/platform/memory-files.js';
import { cornersOf, countTriangles, expectSound, parseObj, primitivesOf, rgbaPng, toBytes } from './helpers.js';
import { ply } from './mesh-writers.js';

const XYZ = 'float x, float y, float z';
const RGB = 'uchar red, uchar green, uchar blue';
const LIST = 'list uchar int vertex_indices';
// biome-ignore format: one line reads best
const SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]];
const vertex = [XYZ, ...SQUARE];
const face = [LIST, [[0, 1, 2]], [[0, 2, 3]]];
const CORNERS = [0, 1, 2, 0, 2, 3].map((index) => SQUARE[index]);
const TEXT = ply({ vertex, face }).toString();
const BINARY = ply({ vertex, face }, { format: 'binary_little_endian' });

async function parse(contents, files = {}) {
  const model = await parseModel(toBytes(contents), { readSideFile: memorySideFiles(new Map(Object.entries(files))) });
  expectSound(model);
  return model;
}
const primitiveOf = async (elements) => primitivesOf(await parse(ply(elements)))[0];
const verticesWith = (properties, values) => [`${XYZ}, ${properties}`, ...SQUARE.map((xyz) => [...xyz, ...values])];

describe('PLY', () => {
  it.each([
    ['a float, with alpha 0', 'float rgb', new Float32Array(Uint32Array.of(0x00ff0000).buffer)[0], [1, 0, 0, 1]],
    ['a float, with alpha 255', 'float rgb', new Float32Array(Uint32Array.of(0xff00ff00).buffer)[0], [0, 1, 0, 1]],
    ['an integer that is declared a float', 'float rgb', 0xffff00ff, [1, 0, 1, 1]],
    ['a signed integer', 'int rgba', 0xff0000ff | 0, [0, 0, 1, 1]],
    ['an integer with alpha', 'uint rgba', 0x33ffff00, [1, 1, 0, 0.2]],
  ])('reads a colour packed in %s', async (_, property, value, color) => {
    expect(cornersOf(await primitiveOf({ vertex: verticesWith(property, [value]) }), 'colors')[0]).toEqual(color);
  });

  it('keeps the bits of a packed colour that is NaN as a float', async () => {
    const file = ply({ vertex: verticesWith('uint rgb', [0xffff00ff]) }, { format: 'binary_big_endian' });
    const model = await parse(Buffer.from(file.toString('latin1').replace('uint rgb', 'float rgb'), 'latin1'));
    expect(cornersOf(primitivesOf(model)[0], 'colors')[0]).toEqual([1, 0, 1, 1]);
  });

  describe.each(['ascii', 'binary_little_endian', 'binary_big_endian'])('%s', (format) => {
    it.each(['\n', '\r\n', '\r'])('reads any types, order and extra data, with %j line ends', async (lineEnd) => {
      const elements = {
        camera: ['uchar starts_like_lf, list ushort double k', [10, [1, 2]]],
        face: ['char flags, list int ushort vertex_index, uint id', [-1, [0, 1, 2], 7], [1, [0, 2, 3], 8]],
        vertex: ['short Z, float quality, double y, uint x', ...SQUARE.map(([x, y, z]) => [z, 0.5, y, x])],
      };
      const model = await parse(ply(elements, { format, lineEnd, comments: ['Made by end_header', 'obj_info a'] }));
      expect(cornersOf(primitivesOf(model)[0])).toEqual(CORNERS);
      expect(cornersOf(primitivesOf(model)[0], 'normals')).toEqual(Array(6).fill([0, 0, 1]));
      expect(model.warnings).toEqual([]);
    });
  });

  it.each([
    ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
    ['a byte order mark and blank lines', `\ufeff${TEXT.replaceAll('\n', '\n\n')}`],
    ['a row over two lines', TEXT.replace('3 0 1 2', '3\n0 1 2')],
    ['no last line end', TEXT.trim()],
  ])('reads text with %s', async (_, contents) => {
    expect(cornersOf(primitivesOf(await parse(contents))[0])).toEqual(CORNERS);
  });

  it.each([
    [RGB, [255, 128, 0]],
    ['float r, float g, float b, float a', [1, 128 / 255, 0, 1]],
    ['float diffuse_red, float diffuse_green, float diffuse_blue', [255, 128, 0]],
    ['ushort red, ushort green, ushort blue', [65535, 128 * 257, 0]],
    ['float f_dc_0, float f_dc_1, float f_dc_2', [9, 0.00695, -9]],
    [`${RGB}, uchar alpha`, [255, 128, 0, 0]],
  ])('reads %s as opaque sRGB', async (properties, values) => {
    const primitive = await primitiveOf({ vertex: verticesWith(properties, values), face });
    expect([cornersOf(primitive, 'colors')[0], primitive.material]).toEqual([[1, 0.2159, 0, 1], undefined]);
  });

  it('makes no holes where alpha was left at 0 or 1', async () => {
    const rows = SQUARE.map((xyz, i) => [...xyz, 255, 0, 0, [255, 0, 1, 255][i]]);
    const primitive = await primitiveOf({ vertex: [`${XYZ}, ${RGB}, uchar alpha`, ...rows], face });
    expect(cornersOf(primitive, 'colors')).toEqual(Array(6).fill([1, 0, 0, 1]));
  });

  it('blends where alpha is below 1', async () => {
    const primitive = await primitiveOf({ vertex: verticesWith(`${RGB}, uchar alpha`, [0, 0, 0, 51]), face });
    expect([cornersOf(primitive, 'colors')[0][3], primitive.material.alphaMode]).toEqual([0.2, 'blend']);
  });

  it("keeps each face's colour up to its edges", async () => {
    const colored = [`${LIST}, ${RGB}`, [[0, 1, 2], 255, 0, 0], [[0, 2, 3], 0, 0, 255]];
    const primitive = await primitiveOf({ vertex: verticesWith(RGB, [192, 192, 192]), face: colored });
    expect(cornersOf(primitive, 'colors')).toEqual([...Array(3).fill([1, 0, 0, 1]), ...Array(3).fill([0, 0, 1, 1])]);
  });

  it('winds strips one way, and leaves out the triangles that join them', async () => {
    const primitive = await primitiveOf({
      vertex,
      tristrips: ['list int int vertex_indices', [[0, 1, 3, 2, 2, -1, 0, 1, 2]]],
    });
    expect(cornersOf(primitive, 'normals')).toEqual(Array(9).fill([0, 0, 1]));
  });

  it('cuts a concave face along its inner diagonal', async () => {
    const dart = [XYZ, [0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 4, 0]];
    const primitive = await primitiveOf({ vertex: dart, face: [LIST, [[0, 1, 2, 3]]] });
    expect(cornersOf(primitive).filter(([x]) => x === 2)).toHaveLength(4);
  });

  it("reads each face's texture and coordinates", async () => {
    const uvs = [0, 0, 1, 0, 1, 0.25];
    const textured = [`${LIST}, list uchar float texcoord, int texnumber`, [[0, 1, 2], uvs, 1], [[0, 2, 3], uvs, 0]];
    const file = ply(
      { vertex, face: textured },
      { comments: ['comment TextureFile gone.png', 'comment TextureFile My Map.png'] },
    );
    const model = await parse(file, { 'My Map.png': rgbaPng(1, 1, () => [1, 2, 3, 255]) });
    const [first, second] = primitivesOf(model);
    expect(cornersOf(first, 'uvs').flat()).toEqual([0, 1, 1, 1, 1, 0.75]);
    expect([first.material.colorMap.image.name, second.material]).toEqual(['My Map.png', undefined]);
    expect(model.warnings).toEqual([expect.stringContaining('gone.png')]);
  });

  it('reads s and t', async () => {
    const primitive = await primitiveOf({ vertex: verticesWith('float s, float t', [0.5, 0.25]), face });
    expect(cornersOf(primitive, 'uvs')[0]).toEqual([0.5, 0.75]);
  });

  it('draws edges as lines', async () => {
    const primitive = await primitiveOf({ vertex, edge: ['int vertex1, int vertex2', [1, 3]] });
    expect([primitive.mode, cornersOf(primitive)]).toEqual(['lines', [SQUARE[1], SQUARE[3]]]);
  });

  it('draws vertices alone as points, recentred, without those that are not numbers', async () => {
    const far = SQUARE.map((xyz) => xyz.map((value) => 1e9 + value));
    const model = await parse(ply({ vertex: ['double x, double y, double z', ...far, [0, 'nan', 0]], face: [LIST] }));
    const [points] = primitivesOf(model);
    expect([points.mode, cornersOf(points)]).toEqual(['points', SQUARE.map(([x, y]) => [x - 0.5, y - 0.5, 0])]);
    expect(model.warnings).toEqual([expect.stringContaining('1 in all')]);
  });

  it.each([
    [TEXT.replace('0 2 3', '0 2 4'), 'face 1: vertex index 4 is out of range: the file has 4'],
    [TEXT.replace('0 2 3', '0 2 4294967297'), 'index 4294967297'],
    [TEXT.replace('3 0 2 3', '-3 0 2 3'), 'a list cannot have -3 values'],
    [TEXT.replace('1 1 0', '1 1'), 'line 12: it has fewer values'],
    [TEXT.replace('vertex 4', 'vertex 100000000'), 'truncated: it declares a count of 100000000 for "vertex"'],
    [TEXT.replace('vertex 4', 'vertex 4000000000'), 'a count of 4000000000 for "vertex"; the limit'],
    [TEXT.replace('float y', 'constructor y'), 'line 5: unknown property type "constructor"'],
    [TEXT.replace('float x', 'float w'), 'no property "x"'],
    [TEXT.replace('ascii', 'morse'), 'format is "morse"'],
    [TEXT.slice(0, 60), 'truncated'],
    [TEXT.slice(0, -4), 'truncated'],
    [BINARY.subarray(0, -1), 'truncated: it declares a count of 2 for "face", but holds 1'],
    [ply({ vertex: [XYZ] }), 'empty'],
  ])('refuses a broken file: %#', async (contents, message) => {
    await expect(parse(contents)).rejects.toThrow(message);
  });
});

describe('large concave polygons', () => {
  const count = 2 ** 15;
  const coil = Array.from({ length: count }, (_, i) => `v ${Math.cos(i) + i / 9} ${Math.sin(i)} 0\n`).join('');
  const polygon = `f ${Array.from({ length: count }, (_, i) => i + 1).join(' ')}\n`;

  it('are drawn up to a limit on the work in all', async () => {
    expect(countTriangles(await parseObj(coil + polygon))).toBe(count - 2);
    await expect(parseObj(coil + polygon.repeat(3))).rejects.toThrow('too many large concave polygons');
  });
});
