// Flattens the layers of a 3MF property into one colour, or one image.

import type { Image } from '../../core/image.js';
import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';
import type { ImageDecoder, ModelImage } from '../model.js';
import type { PropertyLayer, Rgba } from './properties.js';

export interface FlatLayer {
  source: Rgba | ModelImage;
  multiplies?: boolean;
}

const LINEAR_BYTES = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

function blend(below: number[], color: Rgba, multiplies = false): void {
  for (let channel = 0; channel < 3; channel++) {
    below[channel] += multiplies ? below[channel] * (color[channel] - 1) : color[3] * (color[channel] - below[channel]);
  }
  if (!multiplies) below[3] += color[3] * (1 - below[3]);
}

/** Only a material can be seen through. Some programs write alpha 0 for all, and nobody means an invisible print. */
export function flattenColors(layers: PropertyLayer[]): Rgba {
  let result: number[] | undefined;
  for (const layer of layers) {
    if (layer.texture) continue;
    if (result) blend(result, layer.color, layer.multiplies);
    else result = [...layer.color.slice(0, 3), (layer.isMaterial && layer.color[3]) || 1];
  }
  return result ?? [1, 1, 1, 1];
}

/** An opaque image, as large as the largest of the layers. They all have the same texture coordinates. */
export function flattenImages(layers: FlatLayer[]): ModelImage {
  const images = layers.flatMap(({ source }) => ('decode' in source ? [source] : []));
  const largest = images.reduce((a, b) => (b.pixels > a.pixels ? b : a));
  if (layers.length === 1) return largest;

  async function decode(decoder?: ImageDecoder): Promise<Image | undefined> {
    const decoded = new Map<Rgba | ModelImage, Image | undefined>();
    for (const image of new Set(images)) decoded.set(image, await image.decode(decoder));
    // The largest file may be damaged, or be decoded at a smaller size.
    const usable = [...decoded.values()].filter((image) => image !== undefined);
    if (usable.length === 0) return undefined;
    return paint(
      usable.reduce((a, b) => (b.data.length > a.data.length ? b : a)),
      layers.flatMap(({ source, multiplies }): PaintedLayer[] => {
        const image = decoded.get(source);
        if (image) return [{ image, color: [0, 0, 0, 0], multiplies }];
        return 'decode' in source ? [] : [{ color: [...source], multiplies }];
      }),
    );
  }
  return { name: largest.name, pixels: largest.pixels, decode };
}

interface PaintedLayer {
  /** If there is one, `color` holds its texel for the pixel at hand. */
  image?: Image;
  color: number[];
  multiplies?: boolean;
}

function paint({ width, height }: Image, layers: PaintedLayer[]): Image {
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  const result = [0, 0, 0, 1];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const u = ((pixel % width) + 0.5) / width;
    const v = (Math.floor(pixel / width) + 0.5) / height;
    for (const layer of layers) {
      const { image, color, multiplies } = layer;
      if (image) readTexel(image, u, v, color);
      if (layer !== layers[0]) blend(result, color, multiplies);
      else for (let channel = 0; channel < 3; channel++) result[channel] = color[channel];
    }
    for (let channel = 0; channel < 3; channel++) data[4 * pixel + channel] = 255 * linearToSrgb(result[channel]);
  }
  return { width, height, data };
}

function readTexel({ width, height, data }: Image, u: number, v: number, color: number[]): void {
  const at = 4 * (Math.floor(v * height) * width + Math.floor(u * width));
  for (let channel = 0; channel < 3; channel++) color[channel] = LINEAR_BYTES[data[at + channel]];
  color[3] = data[at + 3] / 255;
}
