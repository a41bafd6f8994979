import type { DrawCall } from '../../core/backend.js';
import { toByte } from './numbers.js';

/** Writes fragments' colours into a colour buffer. */
export class Blender {
  private colors: Int32Array = new Int32Array(0);
  private mode: DrawCall['blend'] = 'none';
  /** 255 in the byte of each channel that may not be written. */
  private locked = 0;

  bind(colors: Int32Array, { blend, colorMask }: DrawCall): void {
    this.colors = colors;
    this.mode = blend;
    this.locked = 0;
    for (let channel = 0; channel < 4; channel++)
      if (!(colorMask & (1 << channel))) this.locked |= 255 << (8 * channel);
  }

  /** `mask` has a bit for each sample to write, counting from `firstSample`. */
  write(color: Float64Array, firstSample: number, mask: number): void {
    const { colors, mode, locked } = this;
    const red = toByte(color[0]);
    const green = toByte(color[1]);
    const blue = toByte(color[2]);
    const alpha = toByte(color[3]);

    for (let at = firstSample, left = mask; left !== 0; at++, left >>= 1) {
      if (!(left & 1)) continue;
      const old = colors[at];
      let result = red | (green << 8) | (blue << 16) | (alpha << 24);
      if (mode !== 'none') {
        const weight = mode === 'premultiplied' ? 255 : alpha;
        const oldWeight = mode === 'additive' ? 255 : 255 - alpha;
        result =
          toChannel(red * weight + (old & 255) * oldWeight) |
          (toChannel(green * weight + ((old >> 8) & 255) * oldWeight) << 8) |
          (toChannel(blue * weight + ((old >> 16) & 255) * oldWeight) << 16) |
          (toChannel(alpha * 255 + (old >>> 24) * oldWeight) << 24);
      }
      colors[at] = (result & ~locked) | (old & locked);
    }
  }
}

/** Rounds a sum of products of bytes back to a byte. */
const toChannel = (sum: number): number => Math.min(((sum + 127) / 255) | 0, 255);
