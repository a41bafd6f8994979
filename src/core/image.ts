export interface Size {
  width: number;
  height: number;
}

/** RGBA, top row first; fit for `new ImageData(data, width, height)`. Pixel (x, y) has its centre at (x + 0.5, y + 0.5). */
export interface Image {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** Linear light, top row first, with three or four numbers a pixel. Decoders give four, and an alpha of 1. */
export interface HdrImage {
  width: number;
  height: number;
  data: Float32Array;
}

/** Red, green, blue and alpha, each from 0 to 1. */
export type Color = readonly [number, number, number, number];
