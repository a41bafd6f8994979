// A short cut for what most draws do: write RGBA8, and blend, if at all, by the fragment's alpha. blend.ts has the rule.

import type { BlendFactor, BlendFunction, BlendState } from '../../core/backend/index.js';
import type { ColorWriter } from './blend.js';
import type { Attachment } from './image.js';
import type { Span } from './span.js';

/** The factors that, as bytes, are `(alpha & low byte) ^ high byte`. */
const FACTORS: Partial<Record<BlendFactor, number>> = {
  zero: 0x0000,
  one: 0xff00,
  'source-alpha': 0x00ff,
  'one-minus-source-alpha': 0xffff,
};

const weightOf = (factor: number, alpha: number): number => (alpha & factor) ^ (factor >> 8);

const isSumByAlpha = ({ equation, source, destination }: BlendFunction): boolean =>
  equation === 'add' && FACTORS[source] !== undefined && FACTORS[destination] !== undefined;

/** For each colour mask, 255 in the byte of every channel that it lets be written. */
const WRITABLE_BYTES = Int32Array.from({ length: 16 }, (_, mask) =>
  [0, 1, 2, 3].reduce((bytes, channel) => (mask & (1 << channel) ? bytes | (255 << (8 * channel)) : bytes), 0),
);

/** Saturates and rounds. */
const toByte = (value: number): number => (value >= 1 ? 255 : value > 0 ? (value * 255 + 0.5) | 0 : 0);

/** Rounds a sum of products of bytes back to a byte. */
const sumToByte = (sum: number): number => Math.min(((sum + 127) / 255) | 0, 255);

export class ByteWriter implements ColorWriter {
  readonly #buffer: Attachment;
  readonly #location: number = 0;
  readonly #writable: number = 0;
  readonly #blends: boolean = false;
  readonly #ofSource: number = 0;
  readonly #ofDestination: number = 0;
  readonly #ofSourceAlpha: number = 0;
  readonly #ofDestinationAlpha: number = 0;

  static suits({ level }: Attachment, blend: BlendState | undefined): boolean {
    return level.format.layout === 'byte4' && (!blend || (isSumByAlpha(blend.color) && isSumByAlpha(blend.alpha)));
  }

  constructor(buffer: Attachment, location: number, mask: number, blend: BlendState | undefined) {
    this.#buffer = buffer;
    this.#location = location;
    this.#writable = WRITABLE_BYTES[mask];
    if (!blend) return;
    this.#blends = true;
    this.#ofSource = FACTORS[blend.color.source] as number;
    this.#ofDestination = FACTORS[blend.color.destination] as number;
    this.#ofSourceAlpha = FACTORS[blend.alpha.source] as number;
    this.#ofDestinationAlpha = FACTORS[blend.alpha.destination] as number;
  }

  write({ y, start, end, masks, colors, colorsPerPixel }: Span): void {
    const { words, samples } = this.#buffer.level;
    const writable = this.#writable;
    const blends = this.#blends;
    let first = this.#buffer.sampleAt(start, y);
    let red = start * colorsPerPixel + 4 * this.#location;
    for (let x = start; x < end; x++, first += samples, red += colorsPerPixel) {
      let mask = masks[x];
      if (mask === 0) continue;
      const color =
        toByte(colors[red]) |
        (toByte(colors[red + 1]) << 8) |
        (toByte(colors[red + 2]) << 16) |
        (toByte(colors[red + 3]) << 24);
      for (let at = first; mask !== 0; at++, mask >>= 1) {
        if ((mask & 1) === 0) continue;
        const old = words[at];
        words[at] = ((blends ? this.#blend(color, old) : color) & writable) | (old & ~writable);
      }
    }
  }

  #blend(color: number, old: number): number {
    const alpha = color >>> 24;
    const weight = weightOf(this.#ofSource, alpha);
    const oldWeight = weightOf(this.#ofDestination, alpha);
    const alphaSum =
      alpha * weightOf(this.#ofSourceAlpha, alpha) + (old >>> 24) * weightOf(this.#ofDestinationAlpha, alpha);
    return (
      sumToByte((color & 255) * weight + (old & 255) * oldWeight) |
      (sumToByte(((color >> 8) & 255) * weight + ((old >> 8) & 255) * oldWeight) << 8) |
      (sumToByte(((color >> 16) & 255) * weight + ((old >> 16) & 255) * oldWeight) << 16) |
      (sumToByte(alphaSum) << 24)
    );
  }
}
