// The framebuffer of the pass that is being recorded, and what the pass is to do with each of its surfaces.

import {
  type Clear,
  type Format,
  type Framebuffer,
  LAYOUTS,
  MAX_COLOR_ATTACHMENTS,
  SHORT_ONE,
  type Surface as SurfaceOf,
} from '../../core/backend/index.js';
import { roundToHalf } from '../../core/half.js';
import type { Heap } from './heap.js';
import type { WasmImage } from './images/index.js';
import { ATTACHMENTS, Attachment, DEPTH_ATTACHMENT, STENCIL_ATTACHMENT, Surface } from './layout.generated.js';

/** What a clear does to one attachment: 16 bytes as they are stored, and which of their bits it writes. */
export interface Fill {
  index: number;
  value: Int32Array;
  mask: Int32Array;
  /** Whether it writes all that a pixel can hold. */
  isWhole: boolean;
}

const surfacesOf = ({ colors, depth, stencil }: Framebuffer): (SurfaceOf | undefined)[] => [
  ...Array.from({ length: MAX_COLOR_ATTACHMENTS }, (_, location) => colors[location]),
  depth,
  stencil,
];

const isSame = (a: SurfaceOf | undefined, b: SurfaceOf | undefined): boolean =>
  a?.image === b?.image && a?.level === b?.level && a?.layer === b?.layer;

export class Attachments {
  /** Of the kernel's Attachment structs. Two Surface structs for each follow them: drawn into, and resolved into. */
  readonly address: number;
  framebuffer: Framebuffer | undefined;
  /** Four bits for each colour: the channels that it has. */
  channels = 0;
  /** Whether colour 0 is of bytes. */
  takesPacked = false;
  /** What draws have done so far: the channels that they write, and a bit for each attachment that they read or write. */
  writtenChannels = 0;
  read = 0;
  written = 0;
  /** Once a resolve is recorded, no more may be drawn in the pass. */
  isResolved = false;
  readonly #heap: Heap;
  #surfaces: (SurfaceOf | undefined)[] = [];
  readonly #resolved: SurfaceOf[] = [];

  constructor(heap: Heap) {
    this.#heap = heap;
    this.address = heap.allocate(ATTACHMENTS * (Attachment.BYTES + 2 * Surface.BYTES), 'attachments').address;
  }

  /** Whether the pass can take more work for a framebuffer. */
  accepts(framebuffer: Framebuffer): boolean {
    if (this.isResolved || !this.framebuffer) return false;
    if (
      framebuffer !== this.framebuffer &&
      surfacesOf(framebuffer).some((surface, index) => !isSame(surface, this.#surfaces[index]))
    ) {
      return false;
    }
    this.framebuffer = framebuffer;
    return true;
  }

  begin(framebuffer: Framebuffer, serial: number): void {
    this.framebuffer = framebuffer;
    this.#surfaces = surfacesOf(framebuffer);
    this.#heap.ints.fill(0, this.#word(0), this.#word(ATTACHMENTS));
    this.channels = 0;
    this.takesPacked = framebuffer.colors[0]?.image.shape.format.layout === 'byte4';
    for (const [index, surface] of this.#surfaces.entries()) {
      if (!surface) continue;
      this.#describe(surface, index, serial);
      if (index < MAX_COLOR_ATTACHMENTS)
        this.channels |= ((1 << surface.image.shape.format.channels) - 1) << (4 * index);
    }
  }

  /** For each attachment that a clear changes. */
  fillsOf({ colors, colorMasks, depth, stencil, stencilMask }: Clear): Fill[] {
    return this.#surfaces.flatMap((surface, index) => {
      if (!surface) return [];
      const { format } = surface.image.shape;
      if (index === DEPTH_ATTACHMENT) return depth === undefined ? [] : fillOf(index, format, [depth], 1);
      if (index === STENCIL_ATTACHMENT) {
        const mask = new Int32Array(4).fill(stencilMask);
        return stencilMask ? { ...fillOf(index, format, [stencil], 1), mask, isWhole: stencilMask === 255 } : [];
      }
      const channels = ((colorMasks & this.channels) >>> (4 * index)) & 15;
      return colors[index] && channels ? fillOf(index, format, colors[index], channels) : [];
    });
  }

  /** Has each tile start with the fill's value, in place of being loaded. */
  clearFirst({ index, value }: Fill): void {
    this.#heap.ints.set(value, this.#word(index) + Attachment.clearValue);
    this.#heap.ints[this.#word(index) + Attachment.clears] = 1;
    this.read |= 1 << index;
  }

  /** Has each tile end with a resolve, if `from` is one of the surfaces and has no resolve yet. */
  resolveLast(from: SurfaceOf, to: SurfaceOf, serial: number): boolean {
    const index = this.#surfaces.findIndex((surface) => isSame(surface, from));
    if (index < 0 || this.#heap.ints[this.#word(index) + Attachment.resolved]) return false;
    this.#heap.ints[this.#word(index) + Attachment.resolved] = this.#describe(to, ATTACHMENTS + index, serial);
    this.#resolved.push(to);
    this.read |= 1 << index;
    this.isResolved = true;
    return true;
  }

  /** Tells the kernel which surfaces the pass has a use for. */
  seal(): void {
    const { ints } = this.#heap;
    for (const [index, surface] of this.#surfaces.entries()) {
      const at = this.#word(index);
      const isWritten =
        (this.written >> index) & 1 || (index < MAX_COLOR_ATTACHMENTS && (this.writtenChannels >>> (4 * index)) & 15);
      if (!surface || !(isWritten || (this.read >> index) & 1)) continue;
      ints[at + Attachment.surface] = this.#surfaceAt(index);
      ints[at + Attachment.isWritten] = isWritten ? 1 : 0;
      if (isWritten || ints[at + Attachment.clears]) (surface.image as WasmImage).markDrawn(surface.level);
    }
    for (const { image, level } of this.#resolved) (image as WasmImage).markDrawn(level);
  }

  end(): void {
    this.framebuffer = undefined;
    this.#surfaces = [];
    this.#resolved.length = this.writtenChannels = this.read = this.written = 0;
    this.isResolved = false;
  }

  #word(index: number): number {
    return (this.address + index * Attachment.BYTES) / 4;
  }

  #surfaceAt(place: number): number {
    return 4 * this.#word(ATTACHMENTS) + place * Surface.BYTES;
  }

  #describe({ image, level, layer }: SurfaceOf, place: number, serial: number): number {
    const stored = image as WasmImage;
    stored.usedIn = stored.writtenIn = serial;
    stored.describe(level, layer, this.#surfaceAt(place));
    return this.#surfaceAt(place);
  }
}

/** `channels` has a bit for each of the format's that is written. */
function fillOf(index: number, format: Format, values: ArrayLike<number>, channels: number): Fill {
  const { layout, half, unsigned } = format;
  const { Words, length } = LAYOUTS[layout];
  const one = layout === 'byte4' ? 255 : layout === 'short4' ? SHORT_ONE : 0;
  const [value, mask] = [new Int32Array(4), new Int32Array(4)];
  const words = new Words(value.buffer);
  const maskBytes = new Uint8Array(mask.buffer);
  for (let at = 0; at < words.length; at++) {
    const channel = at % length;
    let number = channel < format.channels ? values[channel] : Number(channel === 3);
    if (unsigned && number < 0) number = 0;
    words[at] = one ? Math.round(one * (number > 0 ? Math.min(number, 1) : 0)) : half ? roundToHalf(number) : number;
    if (channels & (1 << channel))
      maskBytes.fill(255, at * Words.BYTES_PER_ELEMENT, (at + 1) * Words.BYTES_PER_ELEMENT);
  }
  return { index, value, mask, isWhole: channels === (1 << format.channels) - 1 };
}
