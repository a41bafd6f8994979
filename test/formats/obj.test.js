import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { parseModel } from '../../src/formats/index.js';
import {
  casePath,
  cornersOf,
  countTriangles,
  expectSound,
  loadModel,
  parseObj,
  primitivesOf,
  toBytes,
} from './helpers.js';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const first = async (text) => primitivesOf(await parseObj(text))[0];

describe('OBJ syntax', () => {
  const clean = 'v 0 0 0\nv 1.5 0 0\nv 0 -2 0\nf 1 2 3\n';

  it.each(
    Object.entries({
      clean,
      'a byte order mark': `\ufeff${clean}`,
      'a byte order mark in the middle': clean.replace('v 1.5', '\ufeffv 1.5'),
      'no-break spaces': clean.replaceAll(' ', '\u00a0'),
      CRLF: clean.replaceAll('\n', '\r\n'),
      CR: clean.replaceAll('\n', '\r'),
      'tabs and indents': clean.replaceAll(' ', '\t ').replaceAll('\n', ' \n  '),
      'no last line end': clean.trim(),
      'a DOS end mark and padding': `${clean}\x1a\0\0`,
      'decimal commas': clean.replace('1.5', '1,5'),
      capitals: clean.toUpperCase(),
      'continued lines': clean.replace('f 1 2', 'f 1 \\ \r\n2\\\n').replace('1.5', '\\\n1.5'),
      comments: `# from C:\\models\\\n${clean.replace('0\n', '0# one\n').replace('3\n', '3 # 4\n')}`,
      'other spellings of numbers': 'v -0 .0 0.\nv +15E-1 0e9 0 1\nv 0 -.02e+2 0\nf +1 02 3',
      'negative indices': `${clean.replace('1 2 3', '-3 -2 -1')}v 9 9 9`,
      'a face before its vertices': `f 1 2 3\n${clean.replace('f 1 2 3', '')}`,
      'empty and zero indices': clean.replace('1 2 3', '1// 2/0/0 3/'),
    }),
  )('reads a file with %s', async (_, text) => {
    const model = await parseObj(text);
    expect(primitivesOf(model).map((primitive) => cornersOf(primitive))).toEqual([
      [
        [0, 0, 0],
        [1.5, 0, 0],
        [0, -2, 0],
      ],
    ]);
    expect(model.warnings).toEqual([]);
  });

  it('reads numbers as JavaScript does', async () => {
    const values = fc.sample(fc.float({ noNaN: true, noDefaultInfinity: true }), { seed: 1, numRuns: 1000 });
    const spell = (value) => [String(value), value.toExponential(8), value.toFixed(40)];
    const { positions } = await first(`v 0 0 0\n${values.map((value) => `v ${spell(value).join(' ')}\n`).join('')}`);
    expect(positions.subarray(3).map((value) => value + 0)).toEqual(
      Float32Array.from(values.flatMap(spell), (text) => Number(text) + 0),
    );
  });

  it.each([
    [`${TRIANGLE}f 1 2 4\n`, 'line 4: vertex index 4 is out of range: the file has 3 in all'],
    [`${TRIANGLE}f 1 2 4294967297\n`, 'line 4: vertex index 4294967297'],
    [`${TRIANGLE}\r\n\rf 0 1 2\n`, 'line 6: vertex index 0'],
    [`${TRIANGLE}f 1 \\\n2 -4\n`, 'line 5: vertex index -4'],
    [`${TRIANGLE}vt 0 0\nf 1/1 2/2 3/1\n`, 'line 5: texture coordinate index 2'],
    [`${TRIANGLE}vn 0 0 1\nf 1//1 2//1 3//7\n`, 'line 5: normal index 7'],
    [`${TRIANGLE}f 1 2.5 3\n`, 'line 4: corner 2 is not an index'],
    [`${TRIANGLE}f 1 2 3\nf 1 2`, 'line 5: the file is truncated'],
    ['v 0 0 0\nv 1 2', 'line 2: a vertex needs 3 coordinates'],
    ['', 'empty'],
    ['# nothing\no here\n', 'empty'],
    ['v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3', 'empty'],
    [Buffer.from(TRIANGLE, 'utf16le'), 'UTF-16 with a byte order mark'],
  ])('refuses %j', async (text, message) => {
    await expect(parseObj(text)).rejects.toMatchObject({
      code: 'MODEL_INVALID',
      message: expect.stringContaining(message),
    });
  });

  it('warns once of unknown statements', async () => {
    const { warnings } = await parseObj(`${clean}vp 1\nshadow_obj a\nv1 2 3\nwhat`);
    expect(warnings).toEqual(['line 7: unknown statements are skipped, the first being "v1"']);
  });

  it('refuses a polygon past the limit', async () => {
    const face = `f${' 1'.repeat(LIMITS.polygonCorners + 1)}`;
    await expect(parseObj(TRIANGLE + face)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });

  it('tells the format by content when there is no name', async () => {
    expect(countTriangles(await parseModel(toBytes(`${TRIANGLE}f 1 2 3`)))).toBe(1);
    await expect(parseModel(toBytes('hello!\x1b[2J'))).rejects.toThrow(
      'unknown model format: it starts with "hello!\ufffd[2J"',
    );
  });
});

describe('OBJ geometry', () => {
  it('covers a concave polygon exactly and keeps its winding, in any plane', async () => {
    const radii = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 4, maxLength: 24 });
    const property = fc.asyncProperty(radii, fc.nat(2), fc.constantFrom(1, -1), async (star, axis, turn) => {
      const step = (turn * 2 * Math.PI) / star.length;
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const vertices = star.map((radius, i) => {
        const [x, y] = [radius * Math.cos(i * step), radius * Math.sin(i * step)];
        return `v ${Object.assign([], { [u]: x, [v]: y, [axis]: 0.3 * x }).join(' ')}\n`;
      });
      const corners = cornersOf(await first(`${vertices.join('')}f ${star.map((_, i) => i + 1).join(' ')}`));
      expect(corners.length).toBe(3 * (star.length - 2));
      let area = 0;
      for (let i = 0; i < corners.length; i += 3) {
        const [a, b, c] = corners.slice(i);
        const signed = (turn * ((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]))) / 2;
        expect(signed).toBeGreaterThan(-0.01);
        area += signed;
      }
      const wedges = star.map((radius, i) => (radius * star.at(i - 1) * Math.abs(Math.sin(step))) / 2);
      expect(area).toBeCloseTo(
        wedges.reduce((sum, wedge) => sum + wedge),
        1,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  // Two slopes that meet along the y axis; the first corner of each is on the ridge.
  const roof = (drop, left, right) =>
    `v 0 0 0\nv 0 1 0\nv -1 0 ${-drop}\nv 1 0 ${-drop}\n${left}\nf 1 2 3\n${right}\nf 1 4 2\n`;
  const SHARP = [
    [-0.6, 0, 0.8],
    [0.6, 0, 0.8],
  ];
  const SMOOTH = [
    [0, 0, 1],
    [0, 0, 1],
  ];

  it.each([
    [0.75, 's 1', '', SMOOTH],
    [0.75, 's 1', 'o other\nusemtl none', SMOOTH],
    [0.75, 's 1', 's 2', SHARP],
    [0.75, 's off', '', SHARP],
    [0.75, '', '', SHARP],
    [0.1, '', '', SMOOTH],
    [
      0.1,
      's 0',
      '',
      [
        [-0.0995, 0, 0.995],
        [0.0995, 0, 0.995],
      ],
    ],
  ])('makes normals for a roof of slope %d with %j and %j', async (drop, left, right, expected) => {
    const normals = primitivesOf(await parseObj(roof(drop, left, right))).flatMap((part) => cornersOf(part, 'normals'));
    expect([normals[0], normals[3]]).toEqual(expected);
  });

  it('smooths the tip of a cone of many faces', async () => {
    const rim = Array.from({ length: 100 }, (_, i) => i);
    const vertices = rim.map((i) => `v ${Math.cos((i * Math.PI) / 50)} ${Math.sin((i * Math.PI) / 50)} 0\n`);
    const faces = rim.map((i) => `f 101 ${i + 1} ${((i + 1) % 100) + 1}\n`);
    const normals = cornersOf(
      await first(`${vertices.join('')}v 0 0 1\ns 1\n${faces.join('')}s 2\nf 101 1 2`),
      'normals',
    );
    expect(normals.slice(0, -3).filter((_, i) => i % 3 === 0)).toEqual(rim.map(() => [0, 0, 1]));
  });

  it("keeps the file's normals at unit length, and replaces those with no direction", async () => {
    const primitive = await first(`${TRIANGLE}vn 3 0 4\nvn 0 0 0\nvn nan 0 1\nf 1//1 2//2 3//3`);
    expect(cornersOf(primitive, 'normals')).toEqual([
      [0.6, 0, 0.8],
      [0, 0, 1],
      [0, 0, 1],
    ]);
  });

  it('shares vertices, splits them at a texture seam, and turns v downwards', async () => {
    const primitive = await first(`${TRIANGLE}v 1 1 0\nvt 0 0.25\nvt 1\nf 1/1 2/1 3/1\nf 3/1 2/2 4/1`);
    expect([...primitive.indices]).toEqual([0, 1, 2, 2, 3, 4]);
    expect(cornersOf(primitive, 'uvs').slice(3, 5)).toEqual([
      [0, 0.75],
      [1, 1],
    ]);
  });

  it('ignores indices of an attribute that the file does not have', async () => {
    const model = await parseObj(`${TRIANGLE}f 1/1/1 2/2/2 3/3/3`);
    expectSound(model);
    expect(primitivesOf(model)[0].uvs).toBeUndefined();
    expect(model.warnings).toHaveLength(2);
  });

  it.each(['1 0.4 0', '255 102 0', '1 0.4 0 1'])('reads the vertex colour %s as sRGB', async (color) => {
    const primitive = await first(`v 0 0 0\nv 1 0 0 ${color}\nv 0 1 0 0.5\nf 1 2 3`);
    expect(cornersOf(primitive, 'colors')).toEqual([
      [1, 1, 1, 1],
      [1, 0.1329, 0, 1],
      [1, 1, 1, 1],
    ]);
  });

  it("reads ZBrush's vertex colours", async () => {
    const primitive = await first(`${TRIANGLE}#MRGB ffFF6600ff000000\n#MRGB 000000ffffffffff\nf 1 2 3`);
    expect(cornersOf(primitive, 'colors')).toEqual([
      [1, 0.1329, 0, 1],
      [0, 0, 0, 1],
      [0, 0, 1, 1],
    ]);
  });

  it('reads lines and points, and takes vertices alone for points', async () => {
    const parts = primitivesOf(await parseObj(`${TRIANGLE}l 1 2 3\np 1 2\nl 3 1`));
    expect(parts.map(({ mode, indices }) => [mode, ...indices])).toEqual([
      ['lines', 0, 1, 1, 2, 2, 0],
      ['points', 0, 1],
    ]);
    expect(await first(TRIANGLE)).toMatchObject({ mode: 'points', indices: Uint32Array.of(0, 1, 2) });
  });

  it.each(['nan', '-inf', '1.#IND', '1e39', 'x'])('draws nothing at a vertex with %s', async (value) => {
    const model = await parseObj(`${TRIANGLE}v 0 ${value} 0\ns 1\nf 1 2 4\nf 1 2 3\nl 1 4`);
    expectSound(model);
    expect(primitivesOf(model).map(({ indices }) => [...indices])).toEqual([[0, 1, 2, 0, 0, 0]]);
    expect(cornersOf(primitivesOf(model)[0], 'normals')[0]).toEqual([0, 0, 1]);
    expect(model.warnings).toEqual([expect.stringMatching(/^line 4: .*not a finite number/)]);
  });

  it('makes a node of each object, or of each group if there are no objects', async () => {
    const names = async (text) => (await parseObj(TRIANGLE + text)).nodes.map(({ name }) => name);
    expect(await names('o left wing\ng a\nf 1 2 3\ng b\nf 1 2 3\no Flügel #2\nf 1 2 3')).toEqual([
      'left wing',
      'Flügel #2',
    ]);
    expect(await names('g a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 1 2 3')).toEqual(['a', 'b']);
    expect(await names(Array.from({ length: 2000 }, (_, i) => `o ${i}\nf 1 2 3\n`).join(''))).toEqual(['']);
  });

  it('recentres far-off coordinates before rounding them, whatever unused vertices there are', async () => {
    const model = await parseObj('v 0 0 0\nv 5000000.01 7 0\nv 5000000.03 7 0\nv 5000000.01 7.02 0\nf 2 3 4');
    expect(model.origin).toEqual([5000000.02, 7.01, 0].map((value) => expect.closeTo(value, 7)));
    expect(cornersOf(primitivesOf(model)[0])).toEqual([
      [-0.01, -0.01, 0],
      [0.01, -0.01, 0],
      [-0.01, 0.01, 0],
    ]);
    expect((await parseObj(`${TRIANGLE}f 1 2 3`)).origin).toEqual([0, 0, 0]);
  });

  it.each([
    ['bom', 4],
    ['crlf', 4],
    ['tabs', 4],
    ['continuation', 4],
    ['negative-indices', 4],
    ['concave', 6],
    ['far-away', 36],
  ])('reads the case %s', async (name, triangles) => {
    const model = await loadModel(casePath(`obj/${name}.obj`));
    expectSound(model);
    expect([countTriangles(model), model.warnings]).toEqual([triangles, []]);
  });
});
