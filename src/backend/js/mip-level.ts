import {
  type Format,
  type ImageShape,
  LAYOUTS,
  layersAt,
  SHORT_ONE,
  sizeAt,
  type TexelArray,
} from '../../core/backend/index.js';
import { roundToHalf } from '../../core/half.js';
import { allocate } from '../../core/validate.js';
import { clamp } from './numbers.js';

/** One level of an image: layer after layer, in each the rows from the bottom, and in each pixel its samples. */
export class MipLevel {
  readonly width: number = 0;
  readonly height: number = 0;
  readonly layers: number = 0;
  readonly samples: number = 0;
  readonly format: Format;
  /** Elements of `data` for each sample. */
  readonly length: number = 0;
  /** The stored number that stands for 1. It is above 1 for the layouts that hold only 0..1, in fixed point. */
  readonly one: number = 0;
  /** A bit for each channel that the format has. */
  readonly channelMask: number = 0;
  data: TexelArray;
  /** The same memory. In `byte4` a word is a texel, with red in the low byte. */
  words: Int32Array;

  constructor(shape: ImageShape, level: number) {
    const { layout, channels } = shape.format;
    this.width = sizeAt(shape.width, level);
    this.height = sizeAt(shape.height, level);
    this.layers = layersAt(shape, level);
    this.samples = shape.samples;
    this.format = { ...shape.format };
    this.length = LAYOUTS[layout].length;
    this.one = layout === 'byte4' ? 255 : layout === 'short4' ? SHORT_ONE : 1;
    this.channelMask = (1 << Math.min(channels, this.length)) - 1;

    const elements = this.width * this.height * this.layers * this.samples * this.length;
    const data = allocate<TexelArray>(`a ${shape.width}×${shape.height} image`, LAYOUTS[layout].Words, elements);
    if (layout === 'float1') data.fill(1);
    else if (channels < this.length) for (let alpha = 3; alpha < elements; alpha += 4) data[alpha] = this.one;
    this.data = data;
    this.words = new Int32Array(data.buffer);
  }

  /** The number of a pixel, which without multisampling is that of its texel. */
  indexOf(layer: number, x: number, y: number): number {
    return (Math.imul(Math.imul(layer, this.height) + y, this.width) + x) | 0;
  }

  /** Adds a share of a sample's stored numbers to a sum. */
  add(sample: number, weight: number, sum: Float64Array): void {
    // Zero times an infinite texel would not be zero.
    if (weight === 0) return;
    const { data, length } = this;
    for (let channel = 0; channel < length; channel++) sum[channel] += weight * data[sample * length + channel];
  }

  /** The same for the four texels around a point, which is in texels and is clamped at the edges. */
  addLinear(layer: number, x: number, y: number, weight: number, sum: Float64Array): void {
    const left = Math.floor(x - 0.5);
    const below = Math.floor(y - 0.5);
    for (let row = below; row <= below + 1; row++) {
      for (let column = left; column <= left + 1; column++) {
        const nearness = (1 - Math.abs(x - 0.5 - column)) * (1 - Math.abs(y - 0.5 - row));
        const texel = this.indexOf(layer, clamp(column, 0, this.width - 1), clamp(row, 0, this.height - 1));
        this.add(texel, weight * nearness, sum);
      }
    }
  }

  /** Stores the channels in `mask`, each times `scale`, clamped and rounded to fit the format. */
  store(sample: number, values: ArrayLike<number>, scale: number, mask = 0b1111): void {
    const { data, length, one } = this;
    for (let channel = 0; channel < length; channel++) {
      if ((mask & this.channelMask & (1 << channel)) === 0) continue;
      let value = values[channel] * scale;
      if (one > 1) value = value > 0 ? Math.min(value, one) + 0.5 : 0;
      else if (this.format.half) value = this.format.unsigned && value < 0 ? 0 : roundToHalf(value);
      data[sample * length + channel] = value;
    }
  }

  dispose(): void {
    this.data = this.data.slice(0, 0);
    this.words = new Int32Array(0);
  }
}
