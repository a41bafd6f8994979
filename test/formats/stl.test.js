import { describe, expect, it } from 'vitest';
import { parseModel } from '../../src/formats/index.js';
import { casePath, cornersOf, countTriangles, expectSound, loadModel, primitivesOf, toBytes } from './helpers.js';
import { asciiStl, binaryStl } from './mesh-writers.js';

const TRIANGLES = [
  [0, 0, 0, 1, 0, 0, 0, 1.5, 0],
  [0, 0, -1, 0, 2, 0, 1, 0, 0.25],
];
const ASCII = asciiStl(TRIANGLES);
const BINARY = binaryStl(TRIANGLES);
const parse = (contents, name) => parseModel(toBytes(contents), { name });
const primitiveOf = async (contents) => primitivesOf(await parse(contents))[0];

describe('STL', () => {
  it.each([
    ['binary', BINARY],
    ['binary that starts with "solid"', binaryStl(TRIANGLES, { header: 'solid part\nfacet normal' })],
    [
      'binary with "solid" and a line end after it',
      Buffer.concat([binaryStl(TRIANGLES, { header: 'solid' }), toBytes('\r\n')]),
    ],
    ['binary with a count of zero', binaryStl(TRIANGLES, { count: 0 })],
    ['binary with blanks for attributes', binaryStl(TRIANGLES, { attributes: [0x2020, 0x2020] })],
    ['ASCII', ASCII],
    ['upper case, with CRLF', ASCII.toUpperCase().replaceAll('\n', '\r\n')],
    ['CR and tabs', ASCII.replaceAll('\n', '\r').replaceAll(' ', '\t')],
    ['one line', ASCII.replaceAll('\n', ' ')],
    ['several solids', asciiStl([TRIANGLES[0]]) + asciiStl([]) + asciiStl([TRIANGLES[1]])],
    ['keywords and zeros in the name', ASCII.replaceAll('part', 'vertex facet 1\0\0')],
    ['normals that are not numbers', ASCII.replaceAll('normal 0 0 1', 'normal -1.#IND nan nan')],
    ['"end solid"', ASCII.replace('endsolid', 'end solid')],
    ['UTF-16', Buffer.from(`\ufeff${ASCII}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${ASCII}`, 'utf16le').swap16()],
  ])('reads %s, whatever its name', async (_, contents) => {
    for (const name of ['a.STL', undefined]) {
      const model = await parse(contents, name);
      expect(primitivesOf(model)).toEqual([{ mode: 'triangles', positions: Float32Array.from(TRIANGLES.flat()) }]);
      expect(model.warnings).toEqual([]);
    }
  });

  it('goes by content where the name is wrong', async () => {
    expect(countTriangles(await parse(BINARY, 'a.obj'))).toBe(2);
    expect(countTriangles(await parse(ASCII, 'a.ply'))).toBe(2);
  });

  it.each([
    [binaryStl(TRIANGLES, { count: 1 }), '50 bytes after the 1 triangles'],
    [ASCII.slice(0, ASCII.indexOf('endsolid')), 'no "endsolid"'],
    [binaryStl([[Number.NaN, ...TRIANGLES[0].slice(1)], TRIANGLES[1]]), 'not a finite number'],
    [ASCII.replace('1.5', '1e99'), 'not a finite number'],
  ])('warns of what it leaves out: %#', async (contents, warning) => {
    const model = await parse(contents);
    expectSound(model);
    expect(model.warnings).toEqual([expect.stringContaining(warning)]);
  });

  it.each([
    [BINARY.subarray(0, -10), 'declares 2 triangles, but holds 1'],
    [binaryStl(TRIANGLES, { header: 'solid'.padEnd(80) }).subarray(0, -10), 'declares 2 triangles'],
    [BINARY.subarray(0, 60), 'truncated'],
    [binaryStl([]), 'empty'],
    [asciiStl([]), 'empty'],
    [ASCII.slice(0, ASCII.indexOf('0.25') + 3), 'truncated'],
    [ASCII.slice(0, ASCII.indexOf('1.5')), 'truncated'],
    [ASCII.replace('vertex 1 0 0\n', ''), 'line 6: a facet needs 3 vertices, but has 2'],
    [ASCII.replace('vertex 1 0 0\n', 'vertex 1 0\n'), 'line 5: a vertex needs 3 coordinates'],
  ])('refuses a broken file: %#', async (contents, message) => {
    await expect(parse(contents, 'a.stl')).rejects.toThrow(message);
  });

  it('refuses an overstated count before allocating', async () => {
    await expect(loadModel(casePath('refused/overstated.stl'))).rejects.toThrow('declares 4000000000 triangles');
  });

  it('cuts a longer loop into triangles', async () => {
    const dart = await primitiveOf(asciiStl([[0, 0, 0, 2, 1, 0, 4, 0, 0, 2, 4, 0]]));
    expect(cornersOf(dart).filter(([x]) => x === 2)).toHaveLength(4);
  });

  it('keeps the detail of far-off coordinates', async () => {
    const model = await parse(asciiStl([TRIANGLES[0].map((value) => value + 1e9)]));
    expect(cornersOf(primitivesOf(model)[0])[2]).toEqual([-0.5, 0.75, 0]);
    expect(model.origin).toEqual([1e9 + 0.5, 1e9 + 0.75, 1e9]);
  });

  it.each([
    ['VisCAM', '', [0xfc00, 0x801f]],
    ['MeshLab', 'COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f \x7f\x7f\x7f \x7f\x7f\x7f', [0x801f, 0xfc00]],
    ['Materialise', 'COLOR=\0\0\xff\xff', [0x001f, 0x8000]],
  ])('reads %s colours', async (_, header, attributes) => {
    const colors = cornersOf(await primitiveOf(binaryStl(TRIANGLES, { header, attributes })), 'colors');
    expect(colors).toEqual([...Array(3).fill([1, 0, 0, 1]), ...Array(3).fill([0, 0, 1, 1])]);
  });

  it('sorts many triangles of few colours into a primitive for each', async () => {
    const triangles = Array.from({ length: 300 }, (_, i) => TRIANGLES[i % 3 ? 1 : 0]);
    const attributes = triangles.map((_, i) => (i % 3 ? 0x801f : 0xfc00));
    const [blue, red] = primitivesOf(await parse(binaryStl(triangles, { attributes })));
    expect([blue.material.color, [...blue.positions]]).toEqual([[0, 0, 1], Array(200).fill(TRIANGLES[1]).flat()]);
    expect([red.material.color, [...red.positions]]).toEqual([[1, 0, 0], Array(100).fill(TRIANGLES[0]).flat()]);
  });

  it("gives a part of one colour a material, and takes the header's colour for attributes of zero", async () => {
    const primitive = await primitiveOf(binaryStl(TRIANGLES, { header: 'COLOR=\0\xff\0\xff' }));
    expect([primitive.colors, primitive.material.color]).toEqual([undefined, [0, 1, 0]]);
  });
});
