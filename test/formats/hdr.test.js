import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { describe, expect, it } from 'vitest';
import { decodeHdr } from '../../src/formats/index.js';
import { HDR_RUNS, pixelAt, writeHdr } from './helpers.js';

const reds = ({ data }) => [...data].filter((_, i) => i % 4 === 0);
/** An exponent of 136 scales mantissas by 1. */
const flat = (...values) => values.flatMap((red) => [red, 0, 0, 136]);

describe('Radiance HDR', () => {
  it.each([
    ['-Y 2 +X 3', [1, 2, 3, 4, 5, 6]],
    ['+Y 2 +X 3', [4, 5, 6, 1, 2, 3]],
    ['-Y 2 -X 3', [3, 2, 1, 6, 5, 4]],
    ['+X 3 -Y 2', [1, 3, 5, 2, 4, 6]],
    ['-X 3 +Y 2', [6, 4, 2, 5, 3, 1]],
  ])('turns %s upright', (resolution, expected) => {
    const image = decodeHdr(writeHdr(resolution, flat(1, 2, 3, 4, 5, 6)));
    expect([image.width, image.height, reds(image)]).toEqual([3, 2, expected]);
  });

  it('reads runs by channel as three.js does', () => {
    const file = writeHdr('-Y 1 +X 8', HDR_RUNS);
    const theirs = new HDRLoader().setDataType(1015).parse(new Uint8Array(file).buffer).data;
    const ours = decodeHdr(file);
    expect(pixelAt(ours, 7, 0)).toEqual([2, 0.5, 0, 1]);
    for (const [i, value] of ours.data.entries()) expect(value).toBeCloseTo(theirs[i], 1);
  });

  it('reads runs of whole pixels, whose counts go on in base 256', () => {
    const image = decodeHdr(writeHdr('-Y 1 +X 260', [...flat(7), 1, 1, 1, 2, 1, 1, 1, 1, ...flat(9)]));
    expect(reds(image)).toEqual([...Array(259).fill(7), 9]);
  });

  it('undoes every exposure', () => {
    expect(reds(decodeHdr(writeHdr('-Y 1 +X 1', flat(128), 'EXPOSURE=2\r\nEXPOSURE= 4e0\n')))).toEqual([16]);
  });

  it.each([
    [writeHdr('-Y 2 +X 8', HDR_RUNS), 'truncated: it ends in scanline 2'],
    [writeHdr('-Y 1 +X 8', [2, 2, 0, 8, 137, 0]), 'damaged'],
    [writeHdr('-Y 99999 +X 8', []), '8×99999; the limit'],
    [writeHdr('-Y 1 +Y 1', flat(1)), 'its size'],
    [Buffer.from('v/1\x01'), 'not a Radiance HDR image'],
  ])('refuses a broken file: %#', (file, message) => {
    expect(() => decodeHdr(file)).toThrow(message);
  });
});
