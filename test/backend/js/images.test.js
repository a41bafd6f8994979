import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { forAll, int, several } from '../../pipeline/support.js';
import { backend, framebuffer, image, read, rect, surface, write } from './backend.js';

const grey = (values) => values.flatMap((value) => [value, value, value, value]);
const reds = (from, level) => read(from, level).filter((_, at) => at % 4 === 0);

it('starts absent channels at (0, 0, 0, 1) and depth at 1', () => {
  expect(['byte4', 'word4', 'float1', 'word1'].map((layout) => read(image(layout, 1, 1, { channels: 2 })))).toEqual([
    [0, 0, 0, 255],
    [0, 0, 0, 1],
    [1],
    [0],
  ]);
});

it('writes a box upside down, and nothing around it', () => {
  const array = image('word1', 2, 3, { kind: 'array', layers: 2 });
  array.write(
    0,
    { ...rect(1, 1, 1, 2), layer: 1, layers: 1 },
    { data: Int32Array.of(7, 8, 9), start: 2, rowPitch: -2, layerPitch: 0 },
  );
  expect(read(array)).toEqual([0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 0, 7]);
});

it('averages eight texels of a volume, but keeps the layers of an array apart', () => {
  const texels = grey([0, 1, 2, 3, 10, 20, 30, 41]);
  const [volume, array] = ['3d', 'array'].map((kind) =>
    write(image('byte4', 2, 2, { kind, layers: 2, levels: 2 }), texels),
  );
  for (const each of [volume, array]) each.generateMipmaps(0, 1);
  expect([reds(volume, 1), reds(array, 1)]).toEqual([[13], [2, 25]]);
});

it('clears only the scissor, the channels and the stencil bits that it is given', () => {
  const colors = [image('byte4', 2, 2), image('float4', 2, 2, { half: true, channels: 2 })];
  const [depth, stencil] = [image('float1', 2, 2), write(image('word1', 2, 2), Array(4).fill(0x55))];
  backend.clear({
    framebuffer: framebuffer(colors, { depth, stencil }),
    scissor: rect(1, 0, 1, 2),
    colors: [
      [2, 0.5, 1, -1],
      [1.0001, -3, 4, 5],
    ],
    ...{ colorMasks: 0xfb, depth: 0.25, stencil: 0xaa, stencilMask: 0x0f },
  });
  const twice = (...row) => [...row, ...row];
  expect([...colors, depth, stencil].map((each) => read(each))).toEqual([
    twice(0, 0, 0, 0, 255, 128, 0, 0),
    twice(0, 0, 0, 1, 1, -3, 0, 1),
    twice(1, 0.25),
    twice(0x55, 0x5a),
  ]);
});

describe('blit', () => {
  function blit(from, to, fromRect, toRect = fromRect, filter = 'nearest') {
    const scissor = rect(0, 0, to.shape.width, to.shape.height);
    backend.blit({ from: surface(from), to: surface(to), fromRect, toRect, filter, scissor });
    return to;
  }

  it('takes the texel under each centre, and leaves what lies outside the source', () => {
    const source = write(image('word1', 3, 3), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    const length = fc.constantFrom(-8, -4, -2, 2, 4, 4, 8);
    forAll(300, fc.tuple(int(-3, 5), int(-3, 5), length, length), ([x, y, width, height]) => {
      const copy = blit(source, image('word1', 4, 4), rect(x, y, width, height), rect(0, 0, 4, 4));
      const expected = Array.from({ length: 16 }, (_, at) => {
        const [column, row] = [x + (width * ((at % 4) + 0.5)) / 4, y + (height * ((at >> 2) + 0.5)) / 4].map(
          Math.floor,
        );
        return column < 0 || row < 0 || column > 2 || row > 2 ? 0 : 1 + 3 * row + column;
      });
      expect(read(copy)).toEqual(expected);
    });
  });

  it('filters and converts, clamped at the edges', () => {
    const source = write(image('float4', 2, 1), grey([0, 2]));
    expect(reds(blit(source, image('byte4', 4, 1), rect(0, 0, 2, 1), rect(0, 0, 4, 1), 'linear'))).toEqual([
      0, 128, 255, 255,
    ]);
  });

  it.each(['byte4', 'short4', 'word4'])('resolves the samples of %s', (layout) => {
    forAll(50, several(16, int(0, 255)), (samples) => {
      const source = write(image(layout, 1, 1, { samples: 4 }), samples);
      const mean = (c) => Math.round((samples[c] + samples[4 + c] + samples[8 + c] + samples[12 + c]) / 4);
      expect(read(blit(source, image(layout, 1, 1), rect(0, 0, 1, 1)))).toEqual(
        layout === 'word4' ? samples.slice(0, 4) : [0, 1, 2, 3].map(mean),
      );
    });
  });
});
