import {
  type BackendImage,
  type Box,
  type ImageShape,
  SHORT_ONE,
  type Surface,
  type Texels,
} from '../../core/backend/index.js';
import { srgbToLinear } from '../../core/srgb.js';
import { MipLevel } from './mip-level.js';

const SHORT_OF_SRGB = Uint16Array.from({ length: 256 }, (_, byte) => Math.round(srgbToLinear(byte / 255) * SHORT_ONE));

export class JsImage implements BackendImage {
  readonly shape: ImageShape;
  readonly levels: MipLevel[];
  /** Where its first pixel lies in a framebuffer. Pixel history keeps only one pixel of a frame, in that pixel's place. */
  readonly origin: { x: number; y: number };

  constructor(shape: ImageShape, origin = { x: 0, y: 0 }) {
    this.shape = { ...shape, format: { ...shape.format } };
    this.levels = Array.from({ length: shape.levels }, (_, level) => new MipLevel(shape, level));
    this.origin = origin;
  }

  write(level: number, box: Box, texels: Texels): void {
    const { data, format } = this.levels[level];
    const isSrgb = format.layout === 'short4' && texels.data.BYTES_PER_ELEMENT === 1;
    this.#forEachRow(level, box, texels, (stored, given, length) => {
      data.set(texels.data.subarray(given, given + length), stored);
      if (!isSrgb) return;
      for (let at = stored; at < stored + length; at++)
        data[at] = at % 4 === 3 ? data[at] * (SHORT_ONE / 255) : SHORT_OF_SRGB[data[at]];
    });
  }

  read(level: number, box: Box, texels: Texels): void {
    const { data } = this.levels[level];
    this.#forEachRow(level, box, texels, (stored, given, length) => {
      texels.data.set(data.subarray(stored, stored + length), given);
    });
  }

  generateMipmaps(base: number, last: number): void {
    for (let level = base; level < last; level++) shrink(this.levels[level], this.levels[level + 1]);
  }

  dispose(): void {
    for (const level of this.levels) level.dispose();
  }

  /** Gives where each row of a box starts in the level's array and in the caller's, and its length. */
  #forEachRow(
    level: number,
    box: Box,
    texels: Texels,
    visit: (stored: number, given: number, length: number) => void,
  ): void {
    const mip = this.levels[level];
    const perPixel = mip.samples * mip.length;
    for (let layer = 0; layer < box.layers; layer++) {
      for (let row = 0; row < box.height; row++) {
        const stored = mip.indexOf(box.layer + layer, box.x, box.y + row) * perPixel;
        visit(stored, texels.start + layer * texels.layerPitch + row * texels.rowPitch, box.width * perPixel);
      }
    }
  }
}

/** Makes each texel of a level a linear sample of the level above, at its own centre. */
function shrink(above: MipLevel, level: MipLevel): void {
  const { width, height, layers } = level;
  const sum = new Float64Array(4);
  for (let layer = 0; layer < layers; layer++) {
    // Only a volume has fewer layers than the level above, and so falls between two.
    const z = ((layer + 0.5) * above.layers) / layers - 0.5;
    const near = Math.floor(z);
    for (let y = 0; y < height; y++) {
      const aboveY = ((y + 0.5) * above.height) / height;
      for (let x = 0; x < width; x++) {
        const aboveX = ((x + 0.5) * above.width) / width;
        sum[0] = sum[1] = sum[2] = sum[3] = 0;
        above.addLinear(near, aboveX, aboveY, 1 - (z - near), sum);
        if (z > near) above.addLinear(near + 1, aboveX, aboveY, z - near, sum);
        level.store(level.indexOf(layer, x, y), sum, 1);
      }
    }
  }
}

/** A surface as draws and clears reach it. */
export class Attachment {
  readonly level: MipLevel;
  readonly #firstPixel: number = 0;

  constructor({ image, level, layer }: Surface) {
    const { levels, origin } = image as JsImage;
    this.level = levels[level];
    this.#firstPixel = this.level.indexOf(layer, -origin.x, -origin.y);
  }

  /** The number of a pixel's first sample. */
  sampleAt(x: number, y: number): number {
    const { width, samples } = this.level;
    return Math.imul(this.#firstPixel + Math.imul(y, width) + x, samples);
  }
}
