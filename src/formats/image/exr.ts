/// <reference path="./three.d.ts" />
import { EXRLoader } from 'three/examples/jsm/loaders/EXRLoader.js';
import type { HdrImage, Image } from '../../core/image.js';
import { room } from './exr-bounds.js';
import { checkExr } from './exr-check.js';
import { type Allocate, blankImage, type DecodeOptions, damaged, floatEncoder } from './pixels.js';

/** three's `FloatType`. */
const FLOAT_TYPE = 1015;
/** The largest half float. It stands in for the infinity that a bright sun often rounds to. */
const MAX_HALF = 65504;

/** Linear RGBA, premultiplied, bottom row first. */
function readFloats(bytes: Uint8Array): HdrImage {
  const { file, blockBytes } = checkExr(bytes);
  try {
    room.bytes = new Uint8Array(blockBytes);
    return new EXRLoader().setDataType(FLOAT_TYPE).parse(file);
  } catch (cause) {
    throw damaged({ cause });
  } finally {
    room.bytes = new Uint8Array();
  }
}

export async function decode(bytes: Uint8Array, allocate: Allocate, options: DecodeOptions): Promise<Image> {
  const { width, height, data: floats } = readFloats(bytes);
  const image = blankImage({ width, height }, allocate);
  const encode = floatEncoder(options);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = 4 * width * (height - 1 - y); x < width; x++, from += 4, to += 4) {
      const alpha = floats[from + 3];
      const scale = alpha > 0 && alpha < 1 && !options.isData ? 1 / alpha : 1;
      for (let channel = 0; channel < 3; channel++) image.data[to + channel] = encode(scale * floats[from + channel]);
      image.data[to + 3] = 255 * alpha;
    }
  }
  return image;
}

export function decodeLight(bytes: Uint8Array): HdrImage {
  const { width, height, data } = readFloats(bytes);
  const rowAt = (y: number) => data.subarray(4 * width * y, 4 * width * (y + 1));
  for (let y = 0; 2 * y + 1 < height; y++) {
    const upper = rowAt(y).slice();
    rowAt(y).set(rowAt(height - 1 - y));
    rowAt(height - 1 - y).set(upper);
  }
  for (let at = 0; at < data.length; at++) {
    if (at % 4 === 3) data[at] = 1;
    else if (data[at] === Infinity) data[at] = MAX_HALF;
    else if (!(data[at] >= 0)) data[at] = 0;
  }
  return { width, height, data };
}
