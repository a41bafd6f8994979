// A contact sheet: frames of one size in rows, from the top left.

import type { Image } from '../../core/image.js';
import { LIMITS } from '../../core/limits.js';
import { allocate, withinLimit } from '../../core/validate.js';
import { backgroundOf } from '../colors.js';
import type { ModelOptions } from './options.js';
import type { Frame } from './picture-renderer.js';

/** Gives one frame in place of all. */
export async function* onOneSheet(frames: AsyncIterable<Frame>, options: ModelOptions): AsyncGenerator<Frame> {
  let sheet: Frame | undefined;
  for await (const frame of frames) {
    const { triangles, warnings, variants, entries, seconds } = frame;
    sheet ??= { ...createSheet(frame, options), triangles, warnings, variants, entries, index: 0, count: 1, seconds };
    place(sheet, frame);
  }
  if (sheet) yield sheet;
}

/** By default the grid is as square as can be. Cells that stay empty show the background. */
function createSheet({ count, ...cell }: Frame, options: ModelOptions): Image {
  const across = typeof options.sheet === 'number' ? Math.min(options.sheet, count) : Math.ceil(Math.sqrt(count));
  const background = backgroundOf('background', options.background);
  const width = withinLimit("the sheet's width", across * cell.width, LIMITS.size);
  const height = withinLimit("the sheet's height", Math.ceil(count / across) * cell.height, LIMITS.size);
  const data = allocate('a sheet', Uint8ClampedArray, 4 * width * height);
  if (background !== 'environment') {
    const [pixel] = new Uint32Array(Uint8Array.from(background, (value) => Math.round(255 * value)).buffer);
    new Uint32Array(data.buffer).fill(pixel);
  }
  return { width, height, data };
}

function place(sheet: Image, { index, width, height, data }: Frame): void {
  const across = sheet.width / width;
  const [left, top] = [(index % across) * width, Math.floor(index / across) * height];
  for (let y = 0; y < height; y++) {
    sheet.data.set(data.subarray(4 * width * y, 4 * width * (y + 1)), 4 * (sheet.width * (top + y) + left));
  }
}
