// Reads a TIFF file's first image a strip or a tile at a time, and expands each no further than its pixels reach.

import { unpremultiply } from '../../core/alpha.js';
import { fromHalf } from '../../core/half.js';
import type { Image, Size } from '../../core/image.js';
import { concatenate } from './concatenate.js';
import { jpegSize, viewOf } from './headers.js';
import {
  type Allocate,
  allocateLasting,
  blankImage,
  type DecodeOptions,
  damaged,
  floatEncoder,
  inksToRgba,
} from './pixels.js';
import { EXPANDERS, readSamples } from './tiff-compression.js';
import { TiffTags } from './tiff-tags.js';

const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE, CMYK, YCBCR] = [0, 1, 2, 3, 5, 6];
/** The samples that make a colour. */
const COLOR_SAMPLES: Record<number, number> = {
  [WHITE_IS_ZERO]: 1,
  [BLACK_IS_ZERO]: 1,
  [RGB]: 3,
  [PALETTE]: 1,
  [CMYK]: 4,
};
const [PREMULTIPLIED_ALPHA, STRAIGHT_ALPHA] = [1, 2];
const [UNSIGNED, FLOAT] = [1, 3];
const DEPTHS: Record<number, number[]> = { [UNSIGNED]: [1, 2, 4, 8, 16, 32], [FLOAT]: [16, 32] };
const JPEG = 7;
const SEPARATE_PLANES = 2;
const MAX_SAMPLES = 8;
/** A tile may be larger than a small image. */
const MAX_SPARE_TILE_SIDE = 1024;

/** A strip or a tile, of one sample or of all. A tile may reach past the image. */
interface Block extends Size {
  left: number;
  top: number;
  plane: number;
  source: Uint8Array;
}

export async function decode(bytes: Uint8Array, allocate: Allocate, options: DecodeOptions): Promise<Image> {
  const tags = new TiffTags(viewOf(bytes));
  const image = blankImage({ width: tags.first('width'), height: tags.first('height') }, allocate);
  const photometric = tags.first('photometric', BLACK_IS_ZERO);
  const planes = tags.first('planarConfiguration', 1) === SEPARATE_PLANES ? tags.first('samplesPerPixel', 1) : 1;
  const blocks = blocksOf(bytes, tags, image, planes);
  if (tags.first('compression', 1) === JPEG) {
    if (planes > 1 || tags.has('extraSamples') || ![BLACK_IS_ZERO, RGB, YCBCR].includes(photometric)) {
      throw new Error('JPEG compression is supported only for plain grey and RGB');
    }
    for (const block of blocks) await readJpegBlock(block, tags.bytes('jpegTables'), image);
    return image;
  }
  const colors = COLOR_SAMPLES[photometric];
  if (!colors) throw new Error(`photometric interpretation ${photometric} is not supported; save it as RGB`);
  const alpha = colors < 4 ? tags.first('extraSamples', 0) : 0;
  const hasAlpha = alpha === PREMULTIPLIED_ALPHA || alpha === STRAIGHT_ALPHA;
  const channels = [0, 1, 2, 3].slice(0, colors).concat(hasAlpha ? 3 : []);
  image.data.fill(255);
  const read = blockReader(tags, channels, planes, image, (channel) => {
    const isIndex = photometric === PALETTE && channel === 0;
    return isIndex ? (index) => index : sampleEncoder(tags, channel === 3 ? { isData: true } : options);
  });
  for (const block of blocks) read(block);
  toRgba(image.data, photometric, tags);
  if (alpha === PREMULTIPLIED_ALPHA) unpremultiply(image.data);
  return image;
}

function* blocksOf(bytes: Uint8Array, tags: TiffTags, image: Size, planes: number): Generator<Block> {
  const isTiled = tags.has('tileWidth');
  const width = isTiled ? tags.first('tileWidth') : image.width;
  const rows = isTiled ? tags.first('tileLength') : Math.min(tags.first('rowsPerStrip', 0) || Infinity, image.height);
  const fits = (side: number, whole: number) => side > 0 && side <= whole + MAX_SPARE_TILE_SIDE;
  if (!fits(width, image.width) || !fits(rows, image.height)) throw damaged();
  let [index, total] = [0, 0];
  for (let plane = 0; plane < planes; plane++) {
    for (let top = 0; top < image.height; top += rows) {
      for (let left = 0; left < image.width; left += width, index++) {
        const start = tags.at(isTiled ? 'tileOffsets' : 'stripOffsets', index);
        const source = bytes.subarray(start, start + tags.at(isTiled ? 'tileByteCounts' : 'stripByteCounts', index));
        // Blocks that overlap could have a small file read any number of times.
        total += source.length;
        if (total > bytes.length) throw damaged();
        yield { left, top, width, height: rows, plane, source };
      }
    }
  }
}

type Encode = (sample: number) => number;

/** Gives a function that puts sample n of each pixel of a block, as a byte, in channel `channels[n]` of the image. */
function blockReader(
  tags: TiffTags,
  channels: number[],
  planes: number,
  { width, height, data }: Image,
  encoderOf: (channel: number) => Encode,
): (block: Block) => void {
  const [compression, bits, count] = [
    tags.first('compression', 1),
    tags.first('bitsPerSample', 1),
    tags.first('samplesPerPixel', 1),
  ];
  const expand = EXPANDERS[compression];
  if (!expand) throw new Error(`compression ${compression} is not supported (supported: LZW, Deflate, PackBits, JPEG)`);
  if (!DEPTHS[tags.first('sampleFormat', UNSIGNED)]?.includes(bits) || count < channels.length || count > MAX_SAMPLES) {
    throw new Error(`its pixels, ${count} samples of ${bits} bits, are of a kind that is not supported`);
  }
  const step = count / planes;
  const format = { bits, step, predictor: tags.first('predictor', 1), isLittleEndian: tags.isLittleEndian };
  const encoders = channels.map(encoderOf);
  let [buffer, samples] = [new Uint8Array(), new Uint32Array()];

  return (block) => {
    const rowBytes = Math.ceil((block.width * step * bits) / 8);
    const [columns, rows] = [Math.min(block.width, width - block.left), Math.min(block.height, height - block.top)];
    // The first block is the largest.
    if (buffer.length === 0) [buffer, samples] = [new Uint8Array(rows * rowBytes), new Uint32Array(block.width * step)];
    if (expand(block.source, buffer.subarray(0, rows * rowBytes)) < rows * rowBytes) throw damaged();
    for (let y = 0; y < rows; y++) {
      readSamples(buffer.subarray(y * rowBytes, (y + 1) * rowBytes), format, samples);
      for (let sample = block.plane; sample < Math.min(block.plane + step, channels.length); sample++) {
        const [encode, from] = [encoders[sample], sample - block.plane];
        const to = 4 * ((block.top + y) * width + block.left) + channels[sample];
        for (let x = 0; x < columns; x++) data[to + 4 * x] = encode(samples[from + step * x]);
      }
    }
  };
}

function sampleEncoder(tags: TiffTags, options: DecodeOptions): Encode {
  const bits = tags.first('bitsPerSample', 1);
  const scale = 255 / (2 ** bits - 1);
  if (tags.first('sampleFormat', UNSIGNED) === UNSIGNED) return (sample) => scale * sample;
  const encode = floatEncoder(options);
  if (bits === 16) return (sample) => encode(fromHalf(sample));
  const word = new Uint32Array(1);
  const float = new Float32Array(word.buffer);
  return (sample) => {
    word[0] = sample;
    return encode(float[0]);
  };
}

function toRgba(data: Uint8ClampedArray, photometric: number, tags: TiffTags): void {
  if (photometric === RGB) return;
  if (photometric === CMYK) {
    for (let at = 0; at < data.length; at++) data[at] = 255 - data[at];
    inksToRgba(data);
    return;
  }
  const entries = 2 ** tags.first('bitsPerSample', 1);
  if (photometric === PALETTE && entries > 256) throw new Error('a palette of more than 256 colours is not supported');
  for (let channel = 2; channel >= 0; channel--) {
    const table = new Uint8ClampedArray(256).map((_, value) => {
      if (photometric === PALETTE) return tags.at('colorMap', channel * entries + (value % entries)) >> 8;
      return photometric === WHITE_IS_ZERO ? 255 - value : value;
    });
    for (let at = 0; at < data.length; at += 4) data[at + channel] = table[data[at]];
  }
}

/** Each block is a JPEG file that leaves out the tables, which are one too. */
async function readJpegBlock({ left, top, source, ...block }: Block, tables: Uint8Array, image: Image): Promise<void> {
  const file = tables.length > 0 ? concatenate([tables.subarray(0, -2), source.subarray(2)]) : source;
  const [columns, rows] = [Math.min(block.width, image.width - left), Math.min(block.height, image.height - top)];
  const size = jpegSize(viewOf(file));
  if (size?.width !== block.width || size.height < rows || size.height > block.height) throw damaged();
  const { data } = await (await import('./jpeg.js')).decode(file, allocateLasting, {});
  for (let y = 0; y < rows; y++) {
    const start = 4 * y * block.width;
    image.data.set(data.subarray(start, start + 4 * columns), 4 * ((top + y) * image.width + left));
  }
}
