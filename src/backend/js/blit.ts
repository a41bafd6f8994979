import type { Blit } from '../../core/backend/index.js';
import type { JsImage } from './image.js';
import type { MipLevel } from './mip-level.js';

/** Copies a rectangle from one surface to another: stretched, converted, or resolved from four samples to one. */
export function blit({ from, to, fromRect, toRect, filter, scissor }: Blit): void {
  const source = (from.image as JsImage).levels[from.level];
  const target = (to.image as JsImage).levels[to.level];
  const sourceX = (x: number) => fromRect.x + ((x + 0.5 - toRect.x) * fromRect.width) / toRect.width;
  const sourceY = (y: number) => fromRect.y + ((y + 0.5 - toRect.y) * fromRect.height) / toRect.height;

  let left = scissor.x;
  let right = scissor.x + scissor.width;
  while (left < right && !isWithin(sourceX(left), source.width)) left++;
  while (left < right && !isWithin(sourceX(right - 1), source.width)) right--;

  const isStretched = fromRect.width !== toRect.width || Math.abs(fromRect.height) !== Math.abs(toRect.height);
  const copyRow = isStretched ? undefined : rowCopier(source, target);
  const isColor = source.length === 4 && source.format.layout !== 'word4';
  const averaged = isColor ? source.samples : 1;
  const sum = new Float64Array(4);

  for (let y = scissor.y; y < scissor.y + scissor.height; y++) {
    if (!isWithin(sourceY(y), source.height)) continue;
    const sourceRow = source.indexOf(from.layer, 0, Math.floor(sourceY(y)));
    const targetRow = target.indexOf(to.layer, 0, y);
    if (copyRow) {
      copyRow(source, sourceRow + Math.floor(sourceX(left)), target, targetRow + left, right - left);
      continue;
    }
    for (let x = left; x < right; x++) {
      sum[0] = sum[1] = sum[2] = sum[3] = -0;
      const first = (sourceRow + Math.floor(sourceX(x))) * source.samples;
      if (filter === 'linear' && source.samples === 1) source.addLinear(from.layer, sourceX(x), sourceY(y), 1, sum);
      else for (let sample = 0; sample < averaged; sample++) source.add(first + sample, 1 / averaged, sum);
      target.store(targetRow + x, sum, target.one / source.one);
    }
  }
}

const isWithin = (place: number, size: number): boolean => place >= 0 && place < size;

type RowCopier = (source: MipLevel, from: number, target: MipLevel, to: number, pixels: number) => void;

/** The two blits that frames are made of have a quicker way, to the same result. */
function rowCopier({ format, samples }: MipLevel, { format: wanted }: MipLevel): RowCopier | undefined {
  if (format.layout !== wanted.layout || format.channels > wanted.channels || format.half !== wanted.half) return;
  if (format.unsigned !== wanted.unsigned) return;
  if (samples === 1) return copyPixels;
  return format.layout === 'byte4' ? resolveBytes : undefined;
}

const copyPixels: RowCopier = ({ data, length }, from, target, to, pixels) =>
  target.data.set(data.subarray(from * length, (from + pixels) * length), to * length);

const resolveBytes: RowCopier = ({ words }, from, { words: resolved }, to, pixels) => {
  // A word has room for the sums of two channels at once. Each starts at 2, so that dividing by 4 rounds.
  const TWO_CHANNELS = 0x00ff00ff;
  for (let pixel = 0; pixel < pixels; pixel++) {
    let redBlue = 0x00020002;
    let greenAlpha = 0x00020002;
    for (let sample = 4 * (from + pixel), end = sample + 4; sample < end; sample++) {
      redBlue += words[sample] & TWO_CHANNELS;
      greenAlpha += (words[sample] >> 8) & TWO_CHANNELS;
    }
    resolved[to + pixel] = ((redBlue >> 2) & TWO_CHANNELS) | (((greenAlpha >> 2) & TWO_CHANNELS) << 8);
  }
};
