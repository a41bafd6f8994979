import type { TexelFilter, TextureDescriptor, Wrap } from '../../core/backend/index.js';
import { isOffCorner, texelAcrossSeam, texelsAtCorner } from '../../core/cube.js';
import type { JsSampler } from '../../core/js-shader.js';
import type { MipLevel } from './mip-level.js';
import { clamp, OUTCOMES, passes, saturate } from './numbers.js';

// Numbers compare faster than strings.
const NEAREST = 0;
const LINEAR = 1;
const FILTERS: Record<TexelFilter, number> = { nearest: NEAREST, linear: LINEAR };
const REPEAT = 0;
const CLAMP = 1;
const MIRROR = 2;
const WRAPS: Record<Wrap, number> = { repeat: REPEAT, clamp: CLAMP, mirror: MIRROR };

const repeat = (coordinate: number): number => coordinate - Math.floor(coordinate);
const mirror = (coordinate: number): number => 1 - Math.abs(2 * repeat(coordinate / 2) - 1);

/** Every filter is a weighted sum of texels, which builds up in `red`, `green`, `blue` and `alpha`. */
export class Sampler implements JsSampler {
  readonly width: number = 0;
  readonly height: number = 0;
  readonly levels: number = 0;
  readonly needsLevel: boolean;

  u = NaN;
  v = NaN;
  face = 0;
  level = NaN;
  reference = NaN;

  red = NaN;
  green = NaN;
  blue = NaN;
  alpha = NaN;

  private readonly faces: number = 1;
  private readonly wrapS: number = REPEAT;
  private readonly wrapT: number = REPEAT;
  private readonly magnify: number = LINEAR;
  private readonly minify: number = LINEAR;
  private readonly mipmap: number = LINEAR;
  private readonly mips: readonly MipLevel[];
  /** The share of the sum that the level being filtered has. */
  private weight = NaN;
  /** Whether texels are compared with `reference`, and the outcomes summed. */
  private comparing = false;
  private readonly outcomes: number;

  constructor(descriptor: TextureDescriptor, mips: readonly MipLevel[]) {
    const { width, height, faces, levels, wrapS, wrapT, magnify, minify, mipmap, compare } = descriptor;
    this.faces = faces;
    this.wrapS = faces === 6 ? CLAMP : WRAPS[wrapS];
    this.wrapT = faces === 6 ? CLAMP : WRAPS[wrapT];
    this.magnify = FILTERS[magnify];
    this.minify = FILTERS[minify];
    this.mipmap = FILTERS[mipmap];
    this.width = width;
    this.height = height;
    this.levels = levels;
    this.needsLevel = levels > 1 || minify !== magnify;
    this.mips = mips;
    this.outcomes = OUTCOMES[compare];
  }

  get mipmapNearest(): boolean {
    return this.mipmap === NEAREST;
  }

  sampleColor(): void {
    const { magnify, minify, mipmap } = this;
    this.begin();
    if (!(this.level > 0)) {
      this.addLevel(0, magnify);
      return;
    }
    const level = Math.min(this.level, this.levels - 1);
    const wanted = mipmap === NEAREST ? Math.ceil(level - 0.5) : level;
    // Counting up is quicker than rounding down: the processor guesses the count, and reads texels before it is known.
    let finer = 0;
    while (finer + 1 <= wanted) finer++;
    if (mipmap === LINEAR && level > finer) {
      this.weight = level - finer;
      this.addLevel(finer + 1, minify);
      this.weight = 1 - this.weight;
    }
    this.addLevel(finer, minify);
  }

  sampleShadow(): void {
    this.begin();
    this.reference = Math.fround(saturate(this.reference));
    this.comparing = true;
    this.addLevel(0, this.magnify);
    this.comparing = false;
  }

  fetchTexel(x: number, y: number, level: number): void {
    const mip = this.mips[clamp(level, 0, this.levels - 1)];
    this.red = this.green = this.blue = this.alpha = 0;
    this.addTexel(mip, mip.indexOf(0, clamp(x, 0, mip.width - 1), clamp(y, 0, mip.height - 1)), 1);
  }

  /** Brings the coordinates into 0..1, and starts the sum. */
  private begin(): void {
    const { u, v, face, wrapS, wrapT, faces } = this;
    this.u = saturate(wrapS === REPEAT ? repeat(u) : wrapS === MIRROR ? mirror(u) : u);
    this.v = saturate(wrapT === REPEAT ? repeat(v) : wrapT === MIRROR ? mirror(v) : v);
    if (face !== 0) this.face = clamp(face, 0, faces - 1);
    this.red = this.green = this.blue = this.alpha = 0;
    this.weight = 1;
  }

  private addLevel(level: number, filter: number): void {
    if (filter === LINEAR) this.addBilinear(this.mips[level]);
    else this.addNearest(this.mips[level]);
  }

  private addNearest(mip: MipLevel): void {
    const x = Math.min((this.u * mip.width) | 0, mip.width - 1);
    const y = Math.min((this.v * mip.height) | 0, mip.height - 1);
    this.addTexel(mip, mip.indexOf(this.face, x, y), this.weight);
  }

  /** The four texels whose centres surround the point, each weighted by how near it is. */
  private addBilinear(mip: MipLevel): void {
    const { width, height, words } = mip;
    const x = this.u * width + 0.5;
    const y = this.v * height + 0.5;
    const x1 = x | 0;
    const y1 = y | 0;

    const upper = this.weight * (y - y1);
    const lower = this.weight - upper;
    const w10 = lower * (x - x1);
    const w00 = lower - w10;
    const w11 = upper * (x - x1);
    const w01 = upper - w11;

    let i11 = mip.indexOf(this.face, x1, y1);
    let i01 = i11 - 1;
    let i10 = i11 - width;
    let i00 = i10 - 1;
    if (x1 === 0 || y1 === 0 || x1 === width || y1 === height) {
      if (this.faces === 6) {
        this.addCubeTexel(mip, x1 - 1, y1 - 1, w00);
        this.addCubeTexel(mip, x1, y1 - 1, w10);
        this.addCubeTexel(mip, x1 - 1, y1, w01);
        this.addCubeTexel(mip, x1, y1, w11);
        return;
      }
      i00 = this.indexNearEdge(mip, x1 - 1, y1 - 1) | 0;
      i10 = this.indexNearEdge(mip, x1, y1 - 1) | 0;
      i01 = this.indexNearEdge(mip, x1 - 1, y1) | 0;
      i11 = this.indexNearEdge(mip, x1, y1) | 0;
    }

    if (mip.bytesPerChannel !== 1) {
      this.addTexel(mip, i00, w00);
      this.addTexel(mip, i10, w10);
      this.addTexel(mip, i01, w01);
      this.addTexel(mip, i11, w11);
      return;
    }

    // The same sum written out, for the formats in which most of a textured frame's time goes.
    const a = words[i00];
    const b = words[i10];
    const c = words[i01];
    const d = words[i11];
    const decode = mip.decode;
    this.red += decode[a & 255] * w00 + decode[b & 255] * w10 + (decode[c & 255] * w01 + decode[d & 255] * w11);
    this.green +=
      decode[(a >> 8) & 255] * w00 +
      decode[(b >> 8) & 255] * w10 +
      (decode[(c >> 8) & 255] * w01 + decode[(d >> 8) & 255] * w11);
    this.blue +=
      decode[(a >> 16) & 255] * w00 +
      decode[(b >> 16) & 255] * w10 +
      (decode[(c >> 16) & 255] * w01 + decode[(d >> 16) & 255] * w11);
    this.alpha += ((a >>> 24) * w00 + (b >>> 24) * w10 + ((c >>> 24) * w01 + (d >>> 24) * w11)) * (1 / 255);
  }

  /** Adds a texel that may be one step off its face. */
  private addCubeTexel(mip: MipLevel, x: number, y: number, weight: number): void {
    const texels =
      isOffCorner(x, y, mip.width) && mip.format !== 'depth'
        ? texelsAtCorner(this.face, x, y, mip.width)
        : [texelAcrossSeam(this.face, x, y, mip.width)];
    for (const texel of texels) this.addTexel(mip, mip.indexOf(texel.face, texel.x, texel.y), weight / texels.length);
  }

  /** Finds a texel that may be one step off the level. There, mirroring is the same as clamping. */
  private indexNearEdge(mip: MipLevel, x: number, y: number): number {
    const { width, height } = mip;
    const { wrapS, wrapT } = this;
    return mip.indexOf(
      0,
      wrapS === REPEAT ? (x + width) % width : clamp(x, 0, width - 1),
      wrapT === REPEAT ? (y + height) % height : clamp(y, 0, height - 1),
    );
  }

  private addTexel({ format, data, decode }: MipLevel, index: number, weight: number): void {
    const at = index * 4;
    if (format === 'depth') {
      this.red += weight * (this.comparing ? Number(passes(this.outcomes, this.reference, data[index])) : data[index]);
      this.alpha += weight;
    } else if (format === 'rgba32f') {
      this.red += weight * data[at];
      this.green += weight * data[at + 1];
      this.blue += weight * data[at + 2];
      this.alpha += weight * data[at + 3];
    } else {
      this.red += weight * decode[data[at]];
      this.green += weight * decode[data[at + 1]];
      this.blue += weight * decode[data[at + 2]];
      this.alpha += weight * (data[at + 3] / 255);
    }
  }
}
