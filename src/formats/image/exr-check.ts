// three's loader trusts every count in a file. So the file's layout is checked here, and the loader is given a copy that
// has only the attributes that were checked.

import { concatenate } from './concatenate.js';
import { EXR_PREAMBLE_BYTES, type ExrHeader, exrHeader, nameAt } from './exr-header.js';
import { viewOf } from './headers.js';
import { damaged } from './pixels.js';

const FLAGS = 5;
const [TILED, DEEP, MULTIPART] = [2, 8, 16];
/** By the number of the compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
const BLOCK_ROWS = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
const [PIZ, FIRST_DWA] = [4, 8];
/** A DWA block starts with this many counts of 64 bits. */
const DWA_COUNTS = 11;
const [HALF, FLOAT] = [1, 2];
const CHANNEL_BYTES = 16;
const MAX_CHANNELS = 32;
const TYPES = { channels: 'chlist', compression: 'compression', dataWindow: 'box2i', tiles: 'tiledesc' };

/** Gives the copy, and the most bytes that any part of it may expand to. */
export function checkExr(bytes: Uint8Array): { file: ArrayBuffer; blockBytes: number } {
  const header = exrHeader(viewOf(bytes)) as ExrHeader;
  if (bytes[FLAGS] & (DEEP | MULTIPART)) throw new Error('deep and multi-part files are not supported');
  const kept: Uint8Array[] = [bytes.subarray(0, EXR_PREAMBLE_BYTES)];
  const keep = (name: keyof typeof TYPES, length?: number) => {
    const attribute = header.attributes.get(name);
    if (attribute?.type !== TYPES[name] || (length && attribute.value.byteLength !== length)) throw damaged();
    kept.push(attribute.whole);
    return attribute.value;
  };
  keep('dataWindow');
  const compression = keep('compression', 1).getUint8(0);
  if (!BLOCK_ROWS[compression]) throw new Error(`compression ${compression} is not supported; save it with ZIP or PIZ`);
  const pixelBytes = pixelBytesOf(keep('channels'), compression);
  const tiles = bytes[FLAGS] & TILED ? keep('tiles', 9) : undefined;
  const [width, rows] = tiles ? [0, 4].map((at) => tiles.getUint32(at, true)) : [header.width, BLOCK_ROWS[compression]];
  if (width === 0 || rows === 0) throw damaged();
  // DWA works in squares of 8, and its runs can take twice what they encode.
  const blockBytes = 2 * pixelBytes * (Math.min(width, header.width) + 8) * (Math.min(rows, header.height) + 8);

  const [across, down] = [Math.ceil(header.width / width), Math.ceil(header.height / rows)];
  const view = viewOf(bytes);
  const blocks: Uint8Array[] = [];
  let total = 0;
  for (let index = 0; index < across * down; index++) {
    const start = Number(view.getBigUint64(header.end + 8 * index, true));
    const place = tiles ? [index % across, Math.floor(index / across), 0, 0] : [header.top + index * rows];
    const data = start + 4 * place.length + 4;
    const length = view.getUint32(data - 4, true);
    total += data + length - start;
    if (data + length > bytes.length || total > bytes.length) throw damaged();
    if (place.some((value, at) => view.getInt32(start + 4 * at, true) !== value)) throw damaged();
    const columns = Math.min(width, header.width - (index % across) * width);
    const rawBytes = pixelBytes * columns * Math.min(rows, header.height - Math.floor(index / across) * rows);
    // A block that compression would not have made smaller is stored as it is.
    if (compression === 0 && length < rawBytes) throw damaged();
    if (compression >= FIRST_DWA && length < rawBytes)
      checkDwaBlock(viewOf(bytes.subarray(data, data + length)), blockBytes);
    blocks.push(bytes.subarray(start, data + length));
  }
  // The copy leaves out smaller levels. Its table of offsets is blank, as the loader reads the blocks in order.
  const file = concatenate([...kept, new Uint8Array(1 + 8 * blocks.length), ...blocks]);
  if (tiles) file[kept.reduce((sum, part) => sum + part.length, -1)] = 0;
  return { file: file.buffer, blockBytes };
}

function pixelBytesOf(list: DataView, compression: number): number {
  const types = new Map<string, number>();
  let at = 0;
  for (let name = nameAt(list, at); name; name = nameAt(list, at)) {
    at += name.length + 1;
    const [type, , stepX, stepY] = [0, 4, 8, 12].map((field) => list.getInt32(at + field, true));
    if (types.has(name) || types.size === MAX_CHANNELS)
      throw new Error(`it must have at most ${MAX_CHANNELS} distinct channels`);
    if (![HALF, FLOAT].includes(type) || stepX !== 1 || stepY !== 1)
      throw new Error('its channels must be floats at full size');
    types.set(name, type);
    at += CHANNEL_BYTES;
  }
  if (at + 1 !== list.byteLength) throw damaged();
  if (!types.has('Y') && ![...'RGB'].every((name) => types.has(name)))
    throw new Error('it has no R, G and B channels, and no Y');
  // The loader would give the colours of one layer to another.
  if (compression >= FIRST_DWA && !/^A?(BGR|Y)$/.test([...types.keys()].join('')))
    throw new Error('DWA compression is supported only for a single layer; save it with ZIP or PIZ');
  // The loader takes the channels that it reads to be of one type, and the later compressions read them all.
  const read = compression >= PIZ ? [...types.keys()] : [...'RGBAY'];
  if (new Set(read.flatMap((name) => types.get(name) ?? [])).size > 1) {
    throw new Error('its channels mix floats of 16 and 32 bits');
  }
  return [...types.values()].reduce((sum, type) => sum + (type === HALF ? 2 : 4), 0);
}

/** After its counts comes a list of rules, which starts with its length. Each is a name and two bytes. */
function checkDwaBlock(block: DataView, most: number): void {
  for (let index = 1; index < DWA_COUNTS; index++) if (block.getBigUint64(8 * index, true) > most) throw damaged();
  const start = 8 * DWA_COUNTS;
  const end = start + block.getUint16(start, true);
  for (let at = start + 2; at < end; ) at += nameAt(block, at).length + 3;
}
