import { describe, expect, it } from 'vitest';
import { JsBuffer } from '../../../src/backend/js/buffer.js';
import { canvas, rows } from './draw.js';

const passing = (declarations = '', main = '') =>
  `in vec4 position; ${declarations} void main() { gl_Position = position; ${main} }`;
const PLAIN = { vertex: passing(), declarations: '' };
const cover = (z) => [
  [-1, -1, z, 1],
  [3, -1, z, 1],
  [-1, 3, z, 1],
];
/** The clip position of a point of a square frame, in pixels from its top left. */
const at = (size, x, y) => [(2 * x) / size - 1, 1 - (2 * y) / size, 0, 1];
const picture = (channel) => channel.map((row) => row.map((value) => (value ? '#' : '.')).join(''));

describe('interpolation', () => {
  // A floor at y = -1 that reaches behind the eye. At height v on the screen it is -1/v away.
  const floor = [
    [-100, -5],
    [100, -5],
    [0, 200],
  ].map(([x, distance]) => [x, -1, distance - 0.2, distance]);
  const vertex = passing('out float away; flat out int last;', 'away = position.w; last = 0x7fa00001 + gl_VertexID;');
  const declarations = 'in float away; flat in int last;';
  const distanceAt = (y) => -1 / (1 - (2 * (y + 0.5)) / 16);

  it.each([
    ['a varying', 'away / 20.0', (distance) => distance / 20],
    ['gl_FragCoord.w', 'gl_FragCoord.w', (distance) => 1 / distance],
    ['gl_FragCoord.z', 'gl_FragCoord.z', (distance) => 1 - 0.1 / distance],
    ['a flat integer', 'float(last == 0x7fa00003)', () => 1],
  ])('gives %s on a triangle cut by the near plane', async (_, expression, expected) => {
    const frame = await canvas(1, 16);
    frame.draw(`color = vec4(${expression});`, { vertex, declarations, positions: floor });
    const column = frame.channel().flat();
    expect(column.slice(0, 8)).toEqual(Array(8).fill(0));
    for (let y = 8; y < 16; y++) expect(Math.abs(column[y] - 255 * expected(distanceAt(y)))).toBeLessThan(1.5);
    expect(frame.rasterizer.takeCounters()).toEqual({ triangles: 1, clipped: 1, culled: 0, fragments: 8 });
  });

  it('keeps a centroid varying inside a partly covered pixel', async () => {
    const frame = await canvas(1, 1, 4);
    frame.draw('color = vec4(plain, inside, 1, 1);', {
      vertex: passing('out float plain; centroid out float inside;', 'plain = inside = position.x * 0.5 + 0.5;'),
      declarations: 'in float plain; centroid in float inside;',
      positions: [at(1, 0.75, -4), at(1, 0.75, 4), at(1, 4, 0)],
    });
    // Only the sample at x = 7/8 is covered.
    expect(frame.pixel()).toEqual([32, 56, 64, 64]);
  });
});

describe('depth', () => {
  it.each([
    ['never', '...'],
    ['less', '#..'],
    ['equal', '.#.'],
    ['less-equal', '##.'],
    ['greater', '..#'],
    ['not-equal', '#.#'],
    ['greater-equal', '.##'],
    ['always', '###'],
  ])('compares by %s, before or after the shader', async (depthTest, expected) => {
    for (const late of [false, true]) {
      const frame = await canvas(3, 1);
      frame.draw('color = vec4(0);', { ...PLAIN, positions: cover(0), depthTest: true });
      for (const x of [0, 1, 2]) {
        frame.draw(`color = vec4(1); ${late ? `gl_FragDepth = ${x + 1}.0 / 4.0;` : ''}`, {
          ...PLAIN,
          positions: cover(late ? 0.9 : (x - 1) / 2),
          scissor: { x, y: 0, width: 1, height: 1 },
          depthTest,
        });
      }
      expect(picture(frame.channel())).toEqual([expected]);
    }
  });

  it('is left alone by a discarded fragment', async () => {
    const frame = await canvas(2, 1);
    frame.draw('if (uv.x < 0.5) discard; color = vec4(1);', { depthTest: true });
    expect([...frame.rasterizer.readDepth().data]).toEqual([1, 0.5]);
  });
});

describe('blending', () => {
  const source = [1, 0.6, 0, 0.2];
  const old = [0.4, 0.4, 0.8, 0.6];

  it.each([
    [{ blend: 'alpha' }, (s, d, channel) => s * (channel < 3 ? 0.2 : 1) + d * 0.8],
    [{ blend: 'premultiplied' }, (s, d) => s + d * 0.8],
    [{ blend: 'additive' }, (s, d, channel) => s * (channel < 3 ? 0.2 : 1) + d],
    [{ colorMask: [true, false, false, true] }, (s, d, channel) => (channel % 3 ? d : s)],
  ])('follows %o', async (state, formula) => {
    const frame = await canvas(1, 1);
    frame.rasterizer.clear({ color: old });
    frame.draw(`color = vec4(${source});`, state);
    const expected = source.map((s, channel) => Math.round(255 * Math.min(formula(s, old[channel], channel), 1)));
    expect(frame.pixel()).toEqual(expected);
  });
});

describe('lines and points', () => {
  it.each([
    [0.5, 3.5, '###.'],
    [3.5, 0.5, '.###'],
  ])('draws the first pixel of a line from %d to %d and not the last', async (from, to, expected) => {
    const frame = await canvas(4, 4);
    frame.draw('color = vec4(1);', { ...PLAIN, mode: 'lines', positions: [at(4, from, 1.5), at(4, to, 1.5)] });
    expect(picture(frame.channel())).toEqual(['....', expected, '....', '....']);
  });

  it('cuts a line at the far plane', async () => {
    const frame = await canvas(4, 1);
    const positions = [
      [-1, 0, 0, 1],
      [1, 0, 2, 1],
    ];
    frame.draw('color = vec4(1);', { ...PLAIN, mode: 'lines', positions });
    expect(picture(frame.channel())).toEqual(['##..']);
  });

  it('starts gl_PointCoord at the top left', async () => {
    const frame = await canvas(4, 4);
    const vertex = passing('', 'gl_PointSize = 2.0;');
    frame.draw('color = vec4(gl_PointCoord, 0, 1);', { ...PLAIN, vertex, mode: 'points', positions: [at(4, 1, 1)] });
    expect(frame.channel(0)).toEqual(rows(4, 4, (x, y) => (x < 2 && y < 2 ? [64, 191][x] : 0)));
    expect(frame.channel(1)).toEqual(rows(4, 4, (x, y) => (x < 2 && y < 2 ? [64, 191][y] : 0)));
  });
});

it('reports an allocation that fails', () => {
  expect(() => new JsBuffer(2 ** 50)).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
});
