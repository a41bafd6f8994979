import type { Clear, Rect, Surface } from '../../core/backend/index.js';
import { Attachment } from './image.js';

export function clear({ framebuffer, scissor, colors, colorMasks, depth, stencil, stencilMask }: Clear): void {
  for (const [location, surface] of framebuffer.colors.entries()) {
    const color = colors[location];
    if (surface && color) fill(surface, scissor, color, colorMasks >> (4 * location));
  }
  if (framebuffer.depth && depth !== undefined) fill(framebuffer.depth, scissor, [depth], 1);
  if (framebuffer.stencil && stencilMask !== 0) fillBits(framebuffer.stencil, scissor, stencil, stencilMask);
}

/** Sets the channels in `mask`. */
function fill(surface: Surface, { x, y, width, height }: Rect, values: ArrayLike<number>, mask: number): void {
  const attachment = new Attachment(surface);
  const { level } = attachment;
  const { data, length, channelMask } = level;
  const first = attachment.sampleAt(x, y);
  const count = width * level.samples;
  const rowsAreAlike = (mask & channelMask) === channelMask;
  for (let row = y; row < y + height; row++) {
    const start = attachment.sampleAt(x, row);
    if (rowsAreAlike && row > y) data.copyWithin(start * length, first * length, (first + count) * length);
    else for (let sample = start; sample < start + count; sample++) level.store(sample, values, level.one, mask);
  }
}

/** Sets the bits in `mask`. */
function fillBits(surface: Surface, { x, y, width, height }: Rect, value: number, mask: number): void {
  const attachment = new Attachment(surface);
  const { words } = attachment.level;
  for (let row = y; row < y + height; row++) {
    const end = attachment.sampleAt(x + width, row);
    for (let at = attachment.sampleAt(x, row); at < end; at++) words[at] = (value & mask) | (words[at] & ~mask);
  }
}
