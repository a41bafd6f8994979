import type { Comparison, TextureView, ViewOptions } from '../../../core/backend/index.js';
import type { JsSampler } from '../../../core/js-shader.js';
import { Level, Texture, Wrap } from '../layout.generated.js';
import { type Engine, Stored } from '../stored.js';
import type { WasmImage } from './image.js';
import { KernelSampler } from './kernel-sampler.js';
import { KERNEL_LAYOUTS } from './texel-layout.js';

const WRAPS = { repeat: Wrap.Repeat, clamp: Wrap.Clamp, mirror: Wrap.Mirror } as const;
/** More than the bits of 1. */
const ALL_DEPTHS = 2 ** 30;
/** By how the reference compares with a depth: from its bits to those of the first that passes, and how many do. */
const PASSING_DEPTHS: Record<Comparison, [offset: number, length: number]> = {
  never: [1, 0],
  less: [1, ALL_DEPTHS],
  equal: [0, 1],
  'less-equal': [0, ALL_DEPTHS + 1],
  greater: [-ALL_DEPTHS, ALL_DEPTHS],
  'not-equal': [1, 2 ** 32 - 1],
  'greater-equal': [-ALL_DEPTHS, ALL_DEPTHS + 1],
  always: [-ALL_DEPTHS, 2 * ALL_DEPTHS + 1],
};

/** The kernel's `Texture` struct. */
export class WasmView extends Stored implements TextureView {
  readonly image: WasmImage;
  readonly needsLevel: boolean;
  /** Whether assembly/raster/sprites.ts can sample it. */
  readonly suitsSprites: boolean;
  /** A bit for each level whose borders it reads. */
  readonly #borderedLevels: number;
  readonly #sampleRows: number;

  /** `sampleRows` is the address of SAMPLE_BYTES for its JsSampler. */
  constructor(engine: Engine, sampleRows: number, image: WasmImage, { baseLevel, maxLevel, sampler }: ViewOptions) {
    const levels = image.layout.levels.slice(baseLevel, maxLevel + 1);
    super(engine, Texture.BYTES + (levels.length + 1) * Level.BYTES, 'a sampler');
    const { kind, format } = image.shape;
    const { magnify, minify } = sampler;
    const [base] = levels;
    const [wrapS, wrapT] = [sampler.wrapS, sampler.wrapT].map((wrap) =>
      kind === 'cube' ? Wrap.Seamless : WRAPS[wrap],
    );
    const anisotropy = minify === 'linear' && kind !== '3d' ? Math.floor(sampler.anisotropy) : 1;
    const needsLevel = levels.length > 1 || magnify !== minify || anisotropy > 1;
    const readsBorders = [magnify, minify].includes('linear') && Math.min(wrapS, wrapT) < Wrap.Clamp;
    const isUsualComparison = sampler.compare === 'less-equal' && !sampler.unclampedReference;
    const isDirect = kind === '2d' && !needsLevel && wrapS === Wrap.Clamp && wrapT === Wrap.Clamp;
    const isTiling = kind === '2d' && !needsLevel && wrapS === Wrap.Repeat && wrapT === Wrap.Repeat;
    const isPlainNearest = isDirect && magnify === 'nearest' && /byte|float/.test(format.layout);
    const [passingOffset, passingLength] = PASSING_DEPTHS[sampler.compare];

    this.image = image;
    this.needsLevel = needsLevel;
    const wrapsByBits = (wrap: Wrap, size: number) =>
      wrap === Wrap.Clamp || (wrap === Wrap.Repeat && !(size & (size - 1)));
    this.suitsSprites =
      format.layout === 'byte4' && !needsLevel && wrapsByBits(wrapS, base.width) && wrapsByBits(wrapT, base.height);
    this.#borderedLevels = readsBorders ? ((1 << levels.length) - 1) << baseLevel : 0;
    this.#sampleRows = sampleRows;
    this.setFields({
      [Texture.width]: base.width,
      [Texture.height]: base.height,
      [Texture.layers]: base.layers,
      [Texture.levels]: levels.length,
      [Texture.mipmapNearest]: sampler.mipmap === 'nearest',
      [Texture.needsLevel]: needsLevel,
      [Texture.wrapS]: wrapS,
      [Texture.wrapT]: wrapT,
      [Texture.wrapR]: WRAPS[sampler.wrapR],
      [Texture.magnifyNearest]: magnify === 'nearest',
      [Texture.minifyNearest]: minify === 'nearest',
      [Texture.texels]: image.address + base.start,
      [Texture.layout]: KERNEL_LAYOUTS[format.layout],
      [Texture.canPack]: format.layout === 'byte4' && kind !== '3d' && anisotropy <= 1 && !isPlainNearest,
      [Texture.isVolume]: kind === '3d',
      [Texture.isPlainNearest]: isPlainNearest,
      [Texture.isPlainFloats]: isDirect && magnify === 'linear' && format.layout === 'float4',
      [Texture.isPlainBytes]: (isDirect || isTiling) && magnify === 'linear' && format.layout === 'byte4',
      [Texture.isUsualShadow]: isDirect && magnify === 'linear' && format.layout === 'float1' && isUsualComparison,
      [Texture.passingOffset]: passingOffset,
      [Texture.passingLength]: passingLength,
      [Texture.unclampedReference]: sampler.unclampedReference ?? false,
    });

    const { ints, floats } = engine.heap;
    floats[this.address / 4 + Texture.minLod] = sampler.minLod;
    floats[this.address / 4 + Texture.maxLod] = sampler.maxLod;
    floats[this.address / 4 + Texture.anisotropy] = anisotropy;
    for (const [index, { width, height, start }] of [...levels, levels[levels.length - 1]].entries()) {
      const at = (this.address + Texture.BYTES + index * Level.BYTES) / 4;
      floats[at + Level.width] = width * 256;
      floats[at + Level.height] = height * 256;
      ints[at + Level.pitch] = width + 2;
      ints[at + Level.start] = (start - base.start) / image.layout.pixelBytes;
    }
  }

  /** Call it for each draw that samples it, once the passes that write its image have run. */
  prepare(): void {
    this.image.fillBorders(this.#borderedLevels);
  }

  jsSampler(): JsSampler {
    this.image.finish();
    this.prepare();
    return new KernelSampler(this.engine, this.#sampleRows, this);
  }
}
