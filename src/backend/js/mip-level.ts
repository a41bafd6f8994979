import type { TextureDescriptor, TextureFormat } from '../../core/backend/index.js';
import { linearToSrgb, srgbToLinear } from '../../core/srgb.js';
import { allocate } from './memory.js';
import { toByte } from './numbers.js';

const UNIT_OF_BYTE = Float64Array.from({ length: 256 }, (_, byte) => byte / 255);
const LINEAR_OF_SRGB = UNIT_OF_BYTE.map(srgbToLinear);

/** The texels of one level of a texture: face after face, and in each the rows from t = 0. */
export class MipLevel {
  readonly width: number = 0;
  readonly height: number = 0;
  readonly format: TextureFormat;
  readonly channels: number;
  readonly bytesPerChannel: 1 | 4 = 1;
  readonly data: Uint8Array | Float32Array;
  /** The same memory. In the eight-bit formats a word is a texel, with red in the low byte. */
  readonly words: Int32Array;
  /** What each byte of red, green or blue stands for. */
  readonly decode: Float64Array;

  constructor({ width, height, faces, format }: TextureDescriptor, level: number) {
    this.width = Math.max(1, width >> level);
    this.height = Math.max(1, height >> level);
    this.format = format;
    this.channels = format === 'depth' ? 1 : 4;
    this.bytesPerChannel = format === 'rgba8' || format === 'srgba8' ? 1 : 4;
    this.data = allocate<Uint8Array | Float32Array>(
      this.bytesPerChannel === 1 ? Uint8Array : Float32Array,
      this.width * this.height * faces * this.channels,
      `a ${width}×${height} texture`,
    );
    this.words = new Int32Array(this.data.buffer);
    this.decode = format === 'srgba8' ? LINEAR_OF_SRGB : UNIT_OF_BYTE;
  }

  indexOf(face: number, x: number, y: number): number {
    return (Math.imul(Math.imul(face, this.height) + y, this.width) + x) | 0;
  }

  /** Fills a face with bilinear samples of the level above, whose texel centres always surround this level's. */
  shrink(above: MipLevel, face: number): void {
    const { width, height, format, channels, data } = this;
    for (let y = 0; y < height; y++) {
      const sourceY = ((y + 0.5) * above.height) / height - 0.5;
      const y0 = Math.floor(sourceY);
      const y1 = Math.min(y0 + 1, above.height - 1);
      for (let x = 0; x < width; x++) {
        const sourceX = ((x + 0.5) * above.width) / width - 0.5;
        const x0 = Math.floor(sourceX);
        const x1 = Math.min(x0 + 1, above.width - 1);
        for (let channel = 0; channel < channels; channel++) {
          const lower = mix(above.read(face, x0, y0, channel), above.read(face, x1, y0, channel), sourceX - x0);
          const upper = mix(above.read(face, x0, y1, channel), above.read(face, x1, y1, channel), sourceX - x0);
          const mean = mix(lower, upper, sourceY - y0);
          const at = this.indexOf(face, x, y) * channels + channel;
          if (this.isSrgb(channel)) data[at] = toByte(linearToSrgb(mean));
          else data[at] = format === 'rgba32f' ? mean : mean + 0.5;
        }
      }
    }
  }

  /** A channel on a scale that can be averaged. */
  private read(face: number, x: number, y: number, channel: number): number {
    const stored = this.data[this.indexOf(face, x, y) * this.channels + channel];
    return this.isSrgb(channel) ? LINEAR_OF_SRGB[stored] : stored;
  }

  private isSrgb(channel: number): boolean {
    return this.format === 'srgba8' && channel < 3;
  }
}

const mix = (from: number, to: number, share: number): number => from * (1 - share) + to * share;
