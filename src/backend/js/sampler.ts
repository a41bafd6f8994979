// Texture lookups: OpenGL ES 3.0, section 3.8.10, and EXT_texture_filter_anisotropic.

import {
  COMPARISONS,
  type TexelFilter,
  type TextureView,
  type ViewOptions,
  type Wrap,
} from '../../core/backend/index.js';
import { isOffCorner, texelAcrossSeam, texelsAtCorner } from '../../core/cube.js';
import type { JsSampler } from '../../core/js-shader.js';
import type { JsImage } from './image.js';
import type { MipLevel } from './mip-level.js';
import { clamp, passes, saturate } from './numbers.js';

// An engine tests a number faster than a string, or even a boolean.
const NEAREST = 0;
const LINEAR = 1;
const FILTERS: Record<TexelFilter, number> = { nearest: NEAREST, linear: LINEAR };
const REPEAT = 0;
const CLAMP = 1;
const MIRROR = 2;
const WRAPS: Record<Wrap, number> = { repeat: REPEAT, clamp: CLAMP, mirror: MIRROR };

const repeat = (coordinate: number): number => coordinate - Math.floor(coordinate);
const mirror = (coordinate: number): number => 1 - Math.abs(2 * repeat(coordinate / 2) - 1);

const PER_BYTE = 1 / 255;

/** The square of the longer of a pixel's two steps through the texture, in texels. */
const squaredStep = new Float32Array(1);
const squaredStepBits = new Int32Array(squaredStep.buffer);
/** Where a lookup's level of detail comes from. */
const GIVEN = 0;
const FROM_STEP = 1;

export function viewOf(image: JsImage, options: ViewOptions): TextureView {
  const sampler = new TextureSampler(image, options);
  return { image, jsSampler: () => sampler, dispose() {} };
}

/** Every filter is a weighted sum of texels, which builds up in `red`, `green`, `blue` and `alpha`. */
class TextureSampler implements JsSampler {
  readonly width: number = 0;
  readonly height: number = 0;
  readonly layers: number = 0;
  readonly levels: number = 0;
  readonly mipmapNearest: boolean;
  readonly needsLevel: boolean;
  readonly minLod: number = NaN;
  readonly maxLod: number = NaN;

  u = NaN;
  v = NaN;
  layer = NaN;
  reference = NaN;
  level = NaN;
  dudx = NaN;
  dvdx = NaN;
  dudy = NaN;
  dvdy = NaN;
  bias = NaN;

  red = NaN;
  green = NaN;
  blue = NaN;
  alpha = NaN;

  readonly #mips: readonly MipLevel[];
  readonly #isCube: boolean;
  readonly #isVolume: boolean;
  readonly #wrapS: number = REPEAT;
  readonly #wrapT: number = REPEAT;
  readonly #wrapR: number = REPEAT;
  readonly #magnify: number = LINEAR;
  readonly #minify: number = LINEAR;
  readonly #anisotropy: number = 1;
  readonly #orderings: number = 0;
  readonly #unclampedReference: boolean = false;

  // The lookup in progress: its place from 0 to 1, its layer, and the share of the sum that is being added.
  #s = NaN;
  #t = NaN;
  #layer = 0;
  #weight = NaN;
  /** Whether texels are compared with `reference`, and the outcomes summed. */
  #compares = false;

  constructor({ shape, levels }: JsImage, { baseLevel, maxLevel, sampler }: ViewOptions) {
    this.#mips = levels.slice(baseLevel, maxLevel + 1);
    this.#isCube = shape.kind === 'cube';
    this.#isVolume = shape.kind === '3d';
    this.#wrapS = this.#isCube ? CLAMP : WRAPS[sampler.wrapS];
    this.#wrapT = this.#isCube ? CLAMP : WRAPS[sampler.wrapT];
    this.#wrapR = WRAPS[sampler.wrapR];
    this.#magnify = FILTERS[sampler.magnify];
    this.#minify = FILTERS[sampler.minify];
    this.#anisotropy = this.#minify === LINEAR && !this.#isVolume ? Math.floor(sampler.anisotropy) : 1;
    this.#orderings = COMPARISONS[sampler.compare];
    this.#unclampedReference = sampler.unclampedReference ?? false;

    this.width = this.#mips[0].width;
    this.height = this.#mips[0].height;
    this.layers = this.#mips[0].layers;
    this.levels = this.#mips.length;
    this.mipmapNearest = sampler.mipmap === 'nearest';
    this.needsLevel = this.levels > 1 || sampler.minify !== sampler.magnify || this.#anisotropy > 1;
    this.minLod = sampler.minLod;
    this.maxLod = sampler.maxLod;
  }

  fetchTexel(x: number, y: number, layer: number, level: number): void {
    const mip = this.#mips[clamp(level, 0, this.levels - 1)];
    const texel = mip.indexOf(clamp(layer, 0, mip.layers - 1), clamp(x, 0, mip.width - 1), clamp(y, 0, mip.height - 1));
    this.#begin(false);
    this.#addTexel(mip, texel, 1);
  }

  sampleLevel(compares: boolean): void {
    this.#begin(compares);
    this.#addPoint(GIVEN);
  }

  sampleGradients(compares: boolean): void {
    this.#begin(compares);
    if (this.needsLevel === false) {
      this.#addPoint(GIVEN);
      return;
    }
    const { width, height } = this;
    const squaredX = (this.dudx * width) ** 2 + (this.dvdx * height) ** 2;
    const squaredY = (this.dudy * width) ** 2 + (this.dvdy * height) ** 2;
    squaredStep[0] = Math.max(squaredX, squaredY);
    if (this.#anisotropy > 1) this.#addFootprint(squaredX, squaredY);
    else this.#addPoint(FROM_STEP);
  }

  /** Adding anything to -0 gives exactly that thing, even another -0. */
  #begin(compares: boolean): void {
    this.red = this.green = this.blue = this.alpha = -0;
    this.#weight = 1;
    if (compares !== this.#compares) this.#compares = compares;
  }

  /** A pixel that sees a long, thin piece of the texture takes several points along it, from a finer level. */
  #addFootprint(squaredX: number, squaredY: number): void {
    const longer = Math.sqrt(Math.max(squaredX, squaredY));
    const shorter = Math.sqrt(Math.min(squaredX, squaredY));
    // Points less than a texel apart would add nothing.
    const ratio = clamp(longer / Math.max(shorter, 1), 1, this.#anisotropy) || 1;
    const points = Math.ceil(ratio - 1 / 16);
    const { u, v } = this;
    const du = squaredX > squaredY ? this.dudx : this.dudy;
    const dv = squaredX > squaredY ? this.dvdx : this.dvdy;
    squaredStep[0] = (longer / ratio) ** 2;
    for (let point = 0; point < points; point++) {
      const along = points > 1 ? (point / (points - 1) - 0.5) * (1 - 1 / ratio) : 0;
      this.u = u + along * du;
      this.v = v + along * dv;
      this.#weight = 1 / points;
      this.#addPoint(FROM_STEP);
    }
  }

  /** Picks the filter, and the one or two levels to read at (u, v). It calls little, since fractions passed on cost memory. */
  #addPoint(levelSource: number): void {
    const { u, v, levels, minLod, maxLod } = this;
    const wrapS = this.#wrapS;
    const wrapT = this.#wrapT;
    this.#s = saturate(wrapS === REPEAT ? repeat(u) : wrapS === MIRROR ? mirror(u) : u);
    this.#t = saturate(wrapT === REPEAT ? repeat(v) : wrapT === MIRROR ? mirror(v) : v);
    if (this.layers > 1) this.#layer = clamp(this.layer | 0, 0, this.layers - 1);

    let { level } = this;
    if (levelSource === FROM_STEP) {
      // The level is log2 of the step. A float's exponent and a cubic in its mantissa give that to within 0.001.
      const bits = squaredStepBits[0];
      const mantissa = (bits & 0x7fffff) * 2 ** -23;
      const curve = mantissa * (1 - mantissa) * (0.42286 - 0.15922 * mantissa);
      level = 0.5 * (((bits >> 23) & 255) - 127 + mantissa + curve) + this.bias;
    }
    if (!(level > minLod)) level = minLod;
    if (level > maxLod) level = maxLod;
    if (!(level > 0)) {
      this.#addLevel(0, this.#magnify);
      return;
    }

    if (level > levels - 1) level = levels - 1;
    if (this.mipmapNearest === true) level = Math.ceil(level - 0.5);
    // Counting up is quicker than rounding down: the processor guesses the count, and reads texels before it is known.
    let finer = 0;
    while (finer + 1 <= level) finer++;
    if (level > finer) {
      const weight = this.#weight;
      this.#weight = weight * (level - finer);
      this.#addLevel(finer + 1, this.#minify);
      this.#weight = weight - this.#weight;
    }
    this.#addLevel(finer, this.#minify);
  }

  #addLevel(level: number, filter: number): void {
    const mip = this.#mips[level];
    if (this.#isVolume === true) this.#addSlices(mip, filter);
    else if (filter === LINEAR) this.#addBilinear(mip);
    else this.#addNearest(mip);
  }

  /** In a volume, `layer` is a third coordinate, and is filtered as the others are. */
  #addSlices(mip: MipLevel, filter: number): void {
    const { layers } = mip;
    const r = this.layer;
    const z = saturate(this.#wrapR === REPEAT ? repeat(r) : this.#wrapR === MIRROR ? mirror(r) : r) * layers;
    if (filter === NEAREST) {
      this.#layer = Math.min(z | 0, layers - 1);
      this.#addNearest(mip);
      return;
    }
    const weight = this.#weight;
    for (let slice = Math.floor(z - 0.5), last = slice + 1; slice <= last; slice++) {
      this.#layer = (this.#wrapR === REPEAT ? (slice + layers) % layers : clamp(slice, 0, layers - 1)) | 0;
      this.#weight = weight * (1 - Math.abs(z - 0.5 - slice));
      this.#addBilinear(mip);
    }
    this.#weight = weight;
  }

  #addNearest(mip: MipLevel): void {
    const x = Math.min((this.#s * mip.width) | 0, mip.width - 1);
    const y = Math.min((this.#t * mip.height) | 0, mip.height - 1);
    this.#addTexel(mip, mip.indexOf(this.#layer, x, y), this.#weight);
  }

  /** The four texels whose centres surround the point, each weighted by how near it is. */
  #addBilinear(mip: MipLevel): void {
    const { width, height, words } = mip;
    const x = this.#s * width + 0.5;
    const y = this.#t * height + 0.5;
    let right = x | 0;
    let above = y | 0;
    let left = (right - 1) | 0;
    let below = (above - 1) | 0;

    const upper = this.#weight * (y - above);
    const lower = this.#weight - upper;
    const w10 = lower * (x - right);
    const w00 = lower - w10;
    const w11 = upper * (x - right);
    const w01 = upper - w11;

    if (left < 0 || below < 0 || right === width || above === height) {
      if (this.#isCube) {
        this.#addCubeTexel(mip, left, below, w00);
        this.#addCubeTexel(mip, right, below, w10);
        this.#addCubeTexel(mip, left, above, w01);
        this.#addCubeTexel(mip, right, above, w11);
        return;
      }
      // One step off the edge, mirroring is the same as clamping.
      if (left < 0) left = this.#wrapS === REPEAT ? width - 1 : 0;
      if (below < 0) below = this.#wrapT === REPEAT ? height - 1 : 0;
      if (right === width) right = this.#wrapS === REPEAT ? 0 : width - 1;
      if (above === height) above = this.#wrapT === REPEAT ? 0 : height - 1;
    }
    const lowerRow = mip.indexOf(this.#layer, 0, below);
    const upperRow = mip.indexOf(this.#layer, 0, above);
    const i00 = (lowerRow + left) | 0;
    const i10 = (lowerRow + right) | 0;
    const i01 = (upperRow + left) | 0;
    const i11 = (upperRow + right) | 0;

    if (mip.one !== 255) {
      this.#addTexel(mip, i00, w00);
      this.#addTexel(mip, i10, w10);
      this.#addTexel(mip, i01, w01);
      this.#addTexel(mip, i11, w11);
      return;
    }

    // The same sum written out for RGBA8, in which most of a textured frame's time goes.
    const a = words[i00];
    const b = words[i10];
    const c = words[i01];
    const d = words[i11];
    this.red += ((a & 255) * w00 + (b & 255) * w10 + ((c & 255) * w01 + (d & 255) * w11)) * PER_BYTE;
    this.green +=
      (((a >> 8) & 255) * w00 + ((b >> 8) & 255) * w10 + (((c >> 8) & 255) * w01 + ((d >> 8) & 255) * w11)) * PER_BYTE;
    this.blue +=
      (((a >> 16) & 255) * w00 + ((b >> 16) & 255) * w10 + (((c >> 16) & 255) * w01 + ((d >> 16) & 255) * w11)) *
      PER_BYTE;
    this.alpha += ((a >>> 24) * w00 + (b >>> 24) * w10 + ((c >>> 24) * w01 + (d >>> 24) * w11)) * PER_BYTE;
  }

  /** Adds a texel that may be one step off its face. */
  #addCubeTexel(mip: MipLevel, x: number, y: number, weight: number): void {
    const texels =
      isOffCorner(x, y, mip.width) && mip.format.layout !== 'float1'
        ? texelsAtCorner(this.#layer, x, y, mip.width)
        : [texelAcrossSeam(this.#layer, x, y, mip.width)];
    for (const texel of texels) this.#addTexel(mip, mip.indexOf(texel.face, texel.x, texel.y), weight / texels.length);
  }

  #addTexel({ data, length, one }: MipLevel, texel: number, weight: number): void {
    // Zero times an infinite texel would not be zero.
    if (weight === 0) return;
    if (length === 1) {
      const depth = data[texel];
      const reference = this.#unclampedReference ? this.reference || 0 : saturate(this.reference);
      const lit = this.#compares && passes(this.#orderings, Math.fround(reference), depth);
      this.red += weight * (this.#compares ? Number(lit) : depth);
      this.green = this.blue = 0;
      this.alpha = 1;
      return;
    }
    const scale = weight / one;
    this.red += scale * data[4 * texel];
    this.green += scale * data[4 * texel + 1];
    this.blue += scale * data[4 * texel + 2];
    this.alpha += scale * data[4 * texel + 3];
  }
}
