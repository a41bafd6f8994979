import { ArgumentError } from '../../core/errors.js';
import type { Image } from '../../core/image.js';
import { checkImage, checkSides } from './encode.js';

export interface GifOptions {
  width: number;
  height: number;
  /** Play for ever, which is the default, or once. */
  loop?: boolean;
}

export interface GifEncoder {
  /** Compresses a frame during the call, to be shown for `seconds`. Pixels with alpha below 128 are transparent. */
  addFrame(image: Image, seconds: number): void;
  finish(): Uint8Array<ArrayBuffer>;
}

/** Delays are in hundredths of a second. Browsers show a shorter one than this for a tenth. */
const MIN_DELAY = 2;
const MAX_DELAY = 65535;

/** Starts an animated GIF, which takes its frames one at a time. */
export async function createGifEncoder({ width, height, loop = true }: GifOptions): Promise<GifEncoder> {
  checkSides(width, height);
  const { GIFEncoder, Palette, TRANSPARENT } = await import('./gif-palette.js');
  const gif = GIFEncoder();
  const indices = new Uint8Array(width * height);
  let firstPalette: InstanceType<typeof Palette> | undefined;
  let palette = firstPalette;
  /** What rounding has left of the delays so far, so that the whole keeps its length. */
  let owed = 0;
  return {
    addFrame(image, seconds) {
      checkImage(image);
      if (image.width !== width || image.height !== height) {
        throw new ArgumentError(`a frame of a ${width}×${height} GIF cannot be ${image.width}×${image.height}`);
      }
      if (!(Number.isFinite(seconds) && seconds >= 0)) {
        throw new ArgumentError(`a frame's time must be a number of seconds, not ${seconds}`);
      }
      // Every change of palette flickers a little, so one is kept while it serves.
      if (!palette?.suits(image)) palette = new Palette(image);
      palette.dither(image, indices);
      const wanted = Math.min(Math.max(100 * seconds, MIN_DELAY), MAX_DELAY) + owed;
      const delay = Math.round(wanted);
      owed = wanted - delay;
      gif.writeFrame(indices, width, height, {
        palette: palette === firstPalette ? undefined : palette.table,
        transparent: true,
        transparentIndex: TRANSPARENT,
        delay: 10 * delay,
        repeat: loop ? 0 : -1,
      });
      firstPalette ??= palette;
    },
    finish() {
      if (!palette) throw new ArgumentError('a GIF needs at least one frame');
      gif.finish();
      return gif.bytes();
    },
  };
}
