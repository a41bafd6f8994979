import type { Blend, DrawCall } from '../../core/backend/index.js';
import type { Span } from './span.js';
import type { JsTarget } from './target.js';

/** For each colour mask, 255 in the byte of every channel that it lets be written. */
const WRITABLE_BYTES = Int32Array.from({ length: 16 }, (_, mask) =>
  [0, 1, 2, 3].reduce((bytes, channel) => (mask & (1 << channel) ? bytes | (255 << (8 * channel)) : bytes), 0),
);

/** Writes a span's colours to the samples that are left in its masks. */
export function writeColors(span: Span, target: JsTarget, { blend, colorMask }: DrawCall): void {
  const { y, start, end, masks, colors } = span;
  const { colors: buffer, samples, width } = target;
  const writable = WRITABLE_BYTES[colorMask];
  const blends = blend !== 'none';

  for (let sample = 0; sample < samples; sample++) {
    const bit = 1 << sample;
    for (let x = start, at = (y * width + start) * samples + sample; x < end; x++, at += samples) {
      if ((masks[x] & bit) === 0) continue;
      const old = buffer[at];
      const color = blends ? combine(colors[x], old, blend) : colors[x];
      buffer[at] = (color & writable) | (old & ~writable);
    }
  }
}

function combine(color: number, old: number, blend: Blend): number {
  const alpha = color >>> 24;
  const weight = blend === 'premultiplied' ? 255 : alpha;
  const oldWeight = blend === 'additive' ? 255 : 255 - alpha;
  return (
    toChannel((color & 255) * weight + (old & 255) * oldWeight) |
    (toChannel(((color >> 8) & 255) * weight + ((old >> 8) & 255) * oldWeight) << 8) |
    (toChannel(((color >> 16) & 255) * weight + ((old >> 16) & 255) * oldWeight) << 16) |
    (toChannel(alpha * 255 + (old >>> 24) * oldWeight) << 24)
  );
}

/** Rounds a sum of products of bytes back to a byte. */
const toChannel = (sum: number): number => Math.min(((sum + 127) / 255) | 0, 255);
