// A short cut for what most draws do: write one colour as RGBA8, and blend, if at all, by the fragment's alpha. blend.ts has the rule.

import type { BlendFactor, BlendFunction, BlendState } from '../../core/backend/index.js';
import type { ColorWriter } from './blend.js';
import type { Attachment } from './image.js';
import type { Span } from './span.js';

/** The factors that, as bytes, are alpha or 0 (bit 0), taken as it is or from 255 (bit 1). */
const FACTORS: Partial<Record<BlendFactor, number>> = {
  zero: 0b00,
  'source-alpha': 0b01,
  one: 0b10,
  'one-minus-source-alpha': 0b11,
};

const isSumByAlpha = ({ equation, source, destination }: BlendFunction): boolean =>
  equation === 'add' && FACTORS[source] !== undefined && FACTORS[destination] !== undefined;

/** For each colour mask, 255 in the byte of every channel that it lets be written. */
const WRITABLE_BYTES = Int32Array.from({ length: 16 }, (_, mask) =>
  [0, 1, 2, 3].reduce((bytes, channel) => (mask & (1 << channel) ? bytes | (255 << (8 * channel)) : bytes), 0),
);

/** Saturates and rounds. */
const toByte = (value: number): number => (value >= 1 ? 255 : value > 0 ? (value * 255 + 0.5) | 0 : 0);

/** RGBA8, with red in the low byte. */
export const packColor = (color: Float64Array): number =>
  toByte(color[0]) | (toByte(color[1]) << 8) | (toByte(color[2]) << 16) | (toByte(color[3]) << 24);

/** A weighted sum of two bytes, rounded. Times 257 / 65,536 is near enough to dividing by 255 to give the same byte. */
const mix = (a: number, aWeight: number, b: number, bWeight: number): number =>
  Math.min(Math.imul(Math.imul(a, aWeight) + Math.imul(b, bWeight) + 128, 257) >> 16, 255);

/** `weights` has a byte for each of a blend's four factors. */
function blendBytes(color: number, old: number, weights: number): number {
  const weight = weights & 255;
  const oldWeight = (weights >> 8) & 255;
  return (
    mix(color & 255, weight, old & 255, oldWeight) |
    (mix((color >> 8) & 255, weight, (old >> 8) & 255, oldWeight) << 8) |
    (mix((color >> 16) & 255, weight, (old >> 16) & 255, oldWeight) << 16) |
    (mix(color >>> 24, (weights >> 16) & 255, old >>> 24, weights >>> 24) << 24)
  );
}

/** Writes a span's `packedColors`. */
export class ByteWriter implements ColorWriter {
  readonly packs = true;
  readonly #buffer: Attachment;
  readonly #writable: number = 0;
  readonly #blends: boolean = false;
  /** A byte for each factor: 1 if it has alpha in it, and 255 if that is taken from 255. */
  readonly #byAlpha: number = 0;
  readonly #inverted: number = 0;

  static suits({ level }: Attachment, blend: BlendState | undefined): boolean {
    return level.format.layout === 'byte4' && (!blend || (isSumByAlpha(blend.color) && isSumByAlpha(blend.alpha)));
  }

  constructor(buffer: Attachment, mask: number, blend: BlendState | undefined) {
    this.#buffer = buffer;
    this.#writable = WRITABLE_BYTES[mask];
    if (!blend) return;
    this.#blends = true;
    const { color, alpha } = blend;
    for (const [byte, name] of [color.source, color.destination, alpha.source, alpha.destination].entries()) {
      const factor = FACTORS[name] as number;
      if (factor & 1) this.#byAlpha |= 1 << (8 * byte);
      if (factor & 2) this.#inverted |= 255 << (8 * byte);
    }
  }

  write({ y, start, end, masks, packedColors }: Span): void {
    const { words, samples } = this.#buffer.level;
    const writable = this.#writable;
    const blends = this.#blends;
    const byAlpha = this.#byAlpha;
    const inverted = this.#inverted;
    const first = this.#buffer.sampleAt(start, y);
    for (let sample = 0; sample < samples; sample++) {
      const bit = 1 << sample;
      for (let x = start, at = first + sample; x < end; x++, at += samples) {
        if ((masks[x] & bit) === 0) continue;
        const old = words[at];
        let color = packedColors[x];
        if (blends) color = blendBytes(color, old, Math.imul(color >>> 24, byAlpha) ^ inverted);
        words[at] = (color & writable) | (old & ~writable);
      }
    }
  }
}
