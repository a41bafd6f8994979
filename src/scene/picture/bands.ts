// A large picture is drawn in bands, one after another in one frame, so that only its finished pixels take memory.

import type { Image, Size } from '../../core/image.js';
import { allocate } from '../../core/validate.js';
import type { Rect } from '../../index.js';

/** 256 MB of colours and depths. */
const BAND_SAMPLES = 2 ** 25;
/** Bands start where a whole picture's tiles would, so that every pixel comes out the same. */
const TILE_ROWS = 64;

/** The size of the frame for a picture, both with `supersample` times as many pixels along each side as it will have. */
export function bandOf({ width, height }: Size, samples: number, supersample: number): Size {
  const bands = Math.ceil((width * height * samples) / BAND_SAMPLES);
  const step = TILE_ROWS * supersample;
  return { width, height: Math.min(height, step * Math.ceil(height / bands / step)) };
}

/** `drawBand` is given where the whole picture lies in the frame, and returns the frame, made `supersample` times smaller. */
export function drawInBands(
  picture: Size,
  band: Size,
  supersample: number,
  drawBand: (viewport: Rect) => Image,
): Image {
  if (band.height === picture.height) return drawBand({ x: 0, y: 0, ...picture });
  const [width, height] = [picture.width / supersample, picture.height / supersample];
  const data = allocate('a picture', Uint8ClampedArray, 4 * width * height);
  for (let top = 0; top < picture.height; top += band.height) {
    const start = (4 * width * top) / supersample;
    data.set(drawBand({ x: 0, y: -top, ...picture }).data.subarray(0, data.length - start), start);
  }
  return { width, height, data };
}
