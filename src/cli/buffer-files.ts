// Depths, normals and ids as files. What does not fit in a PNG's 16 bits is an error, and is never clipped.

import { crc32 } from 'node:zlib';
import { LimitError } from '../core/errors.js';
import { encodePng16 } from '../formats/image/index.js';
import type { Picture } from '../scene/index.js';
import type { BufferName } from '../scene/picture/options.js';
import { encodeNpy } from './npy.js';
import type { RenderSettings } from './options.js';

const MOST = 65535;
const IEND_BYTES = 12;
const USE_NPY = 'use --buffer-format npy';

export interface BufferFile {
  bytes: Uint8Array;
  /** For depths: the values in one of the model's units. */
  scale?: number;
}

export async function encodeBuffer(picture: Picture, name: BufferName, settings: RenderSettings): Promise<BufferFile> {
  const { width, height } = picture;
  const values = picture[name] as Float32Array | Uint32Array;
  const channels = name === 'normals' ? 3 : 1;
  if (settings.bufferFormat === 'npy') {
    const shape = channels === 1 ? [height, width] : [height, width, channels];
    return { bytes: encodeNpy(values, shape), scale: name === 'depth' ? 1 : undefined };
  }
  const png = (data: Uint16Array) => encodePng16({ width, height, channels, data });
  if (name === 'normals') return { bytes: await png(packNormals(values)) };
  const greatest = (values as Float32Array).reduce((most, value) => Math.max(most, value), 0);
  if (name === 'ids') {
    if (greatest > MOST) throw new LimitError(`an id of ${greatest} does not fit in a 16-bit PNG; ${USE_NPY}`);
    return { bytes: await png(new Uint16Array(values)) };
  }
  const scale = settings.depthScale ?? (greatest > 0 ? Number(`1e${Math.floor(Math.log10(MOST / greatest))}`) : 1);
  return { bytes: withText(await png(packDepths(values, scale)), 'Depth scale', `${scale}`), scale };
}

/** 0 stays for where there is nothing. */
function packDepths(depths: ArrayLike<number>, scale: number): Uint16Array {
  const packed = new Uint16Array(depths.length);
  for (let at = 0; at < depths.length; at++) {
    const value = Math.round(depths[at] * scale);
    if (value < 0 || value > MOST) {
      const subject = `a depth of ${depths[at].toPrecision(4)} times a scale of ${scale}`;
      throw new LimitError(
        `${subject} does not fit in a 16-bit PNG; ${value > 0 ? 'lower --depth-scale, or ' : ''}${USE_NPY}`,
      );
    }
    if (depths[at] !== 0) packed[at] = Math.max(value, 1);
  }
  return packed;
}

/** From -1 to 1 becomes from 0 to 65535. Black, which is no unit vector, stays for where there is nothing. */
function packNormals(normals: ArrayLike<number>): Uint16Array {
  const packed = new Uint16Array(normals.length);
  for (let at = 0; at < normals.length; at += 3) {
    if (!(normals[at] || normals[at + 1] || normals[at + 2])) continue;
    for (let axis = at; axis < at + 3; axis++) packed[axis] = Math.round(((normals[axis] + 1) / 2) * MOST);
  }
  return packed;
}

/** Adds a text chunk at the end of a PNG, so that the file means something without the command's report. */
function withText(png: Uint8Array, keyword: string, text: string): Uint8Array {
  const chunk = Buffer.from(`\0\0\0\0tEXt${keyword}\0${text}\0\0\0\0`, 'latin1');
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([png.subarray(0, -IEND_BYTES), chunk, png.subarray(-IEND_BYTES)]);
}
