import type { BackendTexture, Rect, Target, TextureDescriptor } from '../../core/backend/index.js';
import { allocate } from './memory.js';
import { MipLevel } from './mip-level.js';
import { Sampler } from './sampler.js';

export class JsTexture implements BackendTexture {
  readonly sampler: Sampler;
  private readonly descriptor: TextureDescriptor;
  private readonly levels: MipLevel[];

  constructor(descriptor: TextureDescriptor) {
    this.descriptor = { ...descriptor };
    this.levels = Array.from({ length: descriptor.levels }, (_, level) => new MipLevel(descriptor, level));
    this.sampler = new Sampler(descriptor, this.levels);
  }

  write(face: number, level: number, region: Rect, texels: Uint8Array | Float32Array): void {
    const mip = this.levels[level];
    const rowLength = region.width * mip.channels;
    for (let row = 0; row < region.height; row++) {
      const start = mip.indexOf(face, region.x, region.y + row) * mip.channels;
      mip.data.set(texels.subarray(row * rowLength, (row + 1) * rowLength), start);
    }
  }

  copy(face: number, source: Target): void {
    const { width, height, format } = this.descriptor;
    const base = this.levels[0];
    const rowLength = width * base.channels;
    const picture = allocate<Float32Array | Uint8ClampedArray>(
      format === 'depth' ? Float32Array : Uint8ClampedArray,
      height * rowLength,
      `a copy of a ${width}×${height} frame`,
    );
    if (picture instanceof Float32Array) source.readDepth(picture);
    else source.readColor(picture);

    for (let y = 0; y < height; y++) {
      const row = picture.subarray(y * rowLength, (y + 1) * rowLength);
      const start = base.indexOf(face, 0, height - 1 - y) * base.channels;
      base.data.set(format === 'rgba32f' ? Float32Array.from(row, (byte) => byte / 255) : row, start);
    }
  }

  generateMipmaps(): void {
    for (let level = 1; level < this.levels.length; level++) {
      for (let face = 0; face < this.descriptor.faces; face++) this.levels[level].shrink(this.levels[level - 1], face);
    }
  }

  dispose(): void {
    this.levels.length = 0;
  }
}
