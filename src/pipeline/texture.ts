import type { BackendTexture, Rect, TextureDescriptor, TextureFormat } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { checkOptions, extent, flag, integer, invalid, oneOf, typedArrayName } from '../core/validate.js';
import { Handle, type Holdings } from './device.js';
import { describeTexture, SAMPLING_OPTIONS, type SamplingOptions, type TextureShape } from './sampling.js';

/** Tightly packed rows, from t = 0: bytes for `rgba8` and `srgba8`, floats for `rgba32f` and `depth`. */
export type Texels = Uint8Array | Uint8ClampedArray | Float32Array;

export interface TextureOptions extends SamplingOptions {
  width: number;
  height: number;
  /** For a cube map, its faces in the order +x, -x, +y, -y, +z, -z. Default zeros. */
  data?: Texels | readonly Texels[];
  /** Default `rgba8`. */
  format?: TextureFormat;
  cube?: boolean;
  /** Levels 1 and up, each given like `data`, in place of generated ones. */
  mipmaps?: readonly (Texels | readonly Texels[])[];
}

/** New texels for a rectangle, whose y counts rows from t = 0. By default it runs to the far edges of the level. */
export interface TextureUpdate extends Partial<Rect> {
  data: Texels;
  face?: number;
  /** Above 0, only for a texture that was given its `mipmaps`. */
  level?: number;
}

const OPTIONS = new Set(['width', 'height', 'data', 'format', 'cube', 'mipmaps', ...SAMPLING_OPTIONS]);
const UPDATE_OPTIONS = new Set(['data', 'x', 'y', 'width', 'height', 'face', 'level']);
const FORMATS: readonly TextureFormat[] = ['rgba8', 'srgba8', 'rgba32f', 'depth'];

/** What a sampler uniform takes: a texture made from data, or the colour or depth of a render target. */
export abstract class Texture extends Handle {
  /** @internal */
  static readonly maker = 'createTexture';
  /** @internal */
  descriptor: TextureDescriptor;

  /** @internal */
  constructor(holdings: Holdings, descriptor: TextureDescriptor) {
    super(holdings);
    this.descriptor = descriptor;
  }

  get width(): number {
    return this.descriptor.width;
  }

  get height(): number {
    return this.descriptor.height;
  }

  get format(): TextureFormat {
    return this.descriptor.format;
  }

  get cube(): boolean {
    return this.descriptor.faces === 6;
  }

  /** Replaces texels. Generated mipmaps follow. */
  abstract update(update: TextureUpdate): void;

  /** @internal Brings the back end's texture up to date for a draw that samples it. */
  abstract prepare(): BackendTexture;
}

export class DataTexture extends Texture {
  readonly #storage: BackendTexture;
  readonly #generatesMipmaps: boolean;
  #mipmapsAreStale = false;

  constructor(holdings: Holdings, options: TextureOptions) {
    super(holdings, describe(options));
    const { data, mipmaps } = options;
    const { descriptor } = this;
    const levels = [data, ...(mipmaps ?? [])].map((faces, level) =>
      faces === undefined && level === 0 ? [] : checkLevel(descriptor, level, faces),
    );
    this.#generatesMipmaps = !mipmaps && descriptor.levels > 1;
    this.#storage = holdings.add(holdings.device.backend.createTexture(descriptor));
    for (const [level, faces] of levels.entries()) {
      for (const [face, texels] of faces.entries()) this.#write(face, level, levelRect(descriptor, level), texels);
    }
    this.prepare();
  }

  update(update: TextureUpdate): void {
    this.holdings.checkAlive('the texture');
    checkOptions('update', update, UPDATE_OPTIONS);
    const { data, x = 0, y = 0, face = 0, level = 0 } = update;
    integer('face', face, 0, this.descriptor.faces - 1);
    if (this.#generatesMipmaps && level !== 0) throw invalid('the mipmaps are generated, so level', '0', level);
    const whole = levelRect(this.descriptor, integer('level', level, 0, this.descriptor.levels - 1));
    integer('x', x, 0, whole.width - 1);
    integer('y', y, 0, whole.height - 1);
    const { width = whole.width - x, height = whole.height - y } = update;
    integer('width', width, 1, whole.width - x);
    integer('height', height, 1, whole.height - y);
    const region = { x, y, width, height };
    this.#write(face, level, region, checkTexels('texture data', data, this.format, region));
  }

  prepare(): BackendTexture {
    if (this.#mipmapsAreStale) this.#storage.generateMipmaps();
    this.#mipmapsAreStale = false;
    return this.#storage;
  }

  #write(face: number, level: number, region: Rect, texels: Uint8Array | Float32Array): void {
    this.#storage.write(face, level, region, texels);
    this.#mipmapsAreStale = this.#generatesMipmaps;
  }
}

export function checkShape(width: number, height: number, cube: boolean): Omit<TextureShape, 'format'> {
  extent('width', width);
  extent('height', height);
  if (flag('cube', cube) && width !== height) {
    throw new ArgumentError(`the faces of a cube map must be square, not ${width}×${height}`);
  }
  return { width, height, faces: cube ? 6 : 1 };
}

function describe(options: TextureOptions): TextureDescriptor {
  checkOptions('createTexture', options, OPTIONS);
  const { width, height, cube = false, format = 'rgba8', mipmaps } = options;
  const shape = { ...checkShape(width, height, cube), format: oneOf('format', format, FORMATS) };
  const descriptor = describeTexture(shape, options, format === 'depth' ? 'nearest' : 'trilinear', 'repeat');
  if (mipmaps === undefined) return descriptor;
  if (!Array.isArray(mipmaps)) throw invalid('mipmaps', 'an array of levels', mipmaps);
  if (mipmaps.length >= descriptor.levels) {
    throw new ArgumentError(
      `${mipmaps.length} mipmaps were given, but a ${width}×${height} ${format} texture with this filter has ${descriptor.levels - 1}`,
    );
  }
  return { ...descriptor, levels: 1 + mipmaps.length };
}

function levelRect({ width, height }: TextureShape, level: number): Rect {
  return { x: 0, y: 0, width: Math.max(1, width >> level), height: Math.max(1, height >> level) };
}

/** The texels of each face of a level. */
function checkLevel(shape: TextureShape, level: number, data: unknown): (Uint8Array | Float32Array)[] {
  const what = level === 0 ? 'texture data' : `mipmaps[${level - 1}]`;
  const region = levelRect(shape, level);
  if (shape.faces === 1) return [checkTexels(what, data, shape.format, region)];
  if (!Array.isArray(data) || data.length !== 6) throw invalid(what, "an array of a cube's six faces", data);
  return Array.from(data, (face, index) => checkTexels(`${what}[${index}]`, face, shape.format, region));
}

function checkTexels(what: string, data: unknown, format: TextureFormat, region: Rect): Uint8Array | Float32Array {
  const isFloat = format === 'rgba32f' || format === 'depth';
  const arrayNames = isFloat ? ['Float32Array'] : ['Uint8Array', 'Uint8ClampedArray'];
  if (!arrayNames.includes(typedArrayName(data) ?? '')) {
    throw invalid(`${what} of format "${format}"`, `a ${arrayNames.join(' or ')}`, data);
  }
  const { buffer, byteOffset, length } = data as Texels;
  const expected = region.width * region.height * (format === 'depth' ? 1 : 4);
  if (length !== expected) {
    throw new ArgumentError(
      `${what} has length ${length}, but ${region.width}×${region.height} ${format} texels need ${expected}`,
    );
  }
  return isFloat ? new Float32Array(buffer, byteOffset, length) : new Uint8Array(buffer, byteOffset, length);
}
