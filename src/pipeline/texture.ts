import {
  type BackendImage,
  type Box,
  type ImageKind,
  layersAt,
  type Rect,
  type Surface,
  type TextureView,
} from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { amount, checkOptions, extent, flag, integer, invalid, oneOf } from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import { FORMATS, type FormatName } from '../device/formats.js';
import type { PackedArray } from '../device/packing.js';
import { Handle } from './handle.js';
import {
  defaultSampling,
  SAMPLING_OPTIONS,
  type Sampling,
  type SamplingOptions,
  settleSampling,
  viewOptionsOf,
} from './sampling.js';
import { canGenerateMipmaps, type Extent, fullLevels, rectOf, Storage } from './storage.js';
import { checkTexels, readBox, type Texels, writeBox } from './texture-data.js';

export type TextureFormat = Exclude<FormatName, 'stencil8'>;

export interface TextureOptions extends SamplingOptions {
  width: number;
  height: number;
  /** Makes it a 3D texture of so many slices. */
  depth?: number;
  /** Makes it an array of so many images. */
  layers?: number;
  cube?: boolean;
  /** For a cube map, its faces in the order +x, -x, +y, -y, +z, -z. Default zeros, or for depth ones. */
  data?: Texels | readonly Texels[];
  /** Default `rgba8`. */
  format?: TextureFormat;
  /** Levels 1 and up, each given like `data`, in place of generated ones. */
  mipmaps?: readonly (Texels | readonly Texels[])[];
  /** So many levels, which are yours to fill: they do not follow level 0. */
  levels?: number;
}

/** A box in one level, whose y counts rows from t = 0. By default it runs to the far edges, or is one face of a cube. */
export interface TextureRegion extends Partial<Box> {
  face?: number;
  level?: number;
}

export interface TextureUpdate extends TextureRegion {
  data: Texels;
}

const SHAPE_OPTIONS = ['width', 'height', 'depth', 'layers', 'cube', 'format', 'levels'];
const OPTIONS = new Set([...SHAPE_OPTIONS, 'data', 'mipmaps', ...SAMPLING_OPTIONS]);
const VIEW_OPTIONS = new Set(SAMPLING_OPTIONS);
const REGION_OPTIONS = new Set(['x', 'y', 'width', 'height', 'layer', 'layers', 'face', 'level']);
const UPDATE_OPTIONS = new Set(['data', ...REGION_OPTIONS]);
const TEXTURE_FORMATS = Object.keys(FORMATS).filter((name) => name !== 'stencil8') as TextureFormat[];

/** What a sampler uniform takes: texels, and a way of sampling them. */
export class Texture extends Handle {
  /** @internal */
  static readonly maker = 'createTexture';
  /** @internal */
  readonly storage: Storage;
  readonly #sampling: Sampling;
  /** The texture or the render target that the texels belong to, if not to this, which keeps it from being collected. */
  readonly #owner: Handle | undefined;
  /** Of the storage's image, and of its snapshot. */
  readonly #views: (TextureView | undefined)[] = [];

  /** @internal */
  constructor(resources: ResourceSet, storage: Storage, sampling: Sampling, owner?: Handle) {
    super(resources);
    this.storage = storage;
    this.#sampling = sampling;
    this.#owner = owner;
    integer('baseLevel', sampling.baseLevel, 0, storage.extent.levels - 1);
  }

  get kind(): ImageKind {
    return this.storage.extent.kind;
  }

  get cube(): boolean {
    return this.kind === 'cube';
  }

  get width(): number {
    return this.storage.extent.width;
  }

  get height(): number {
    return this.storage.extent.height;
  }

  /** Its faces, images or slices. */
  get layers(): number {
    return this.storage.extent.layers;
  }

  get levels(): number {
    return this.storage.extent.levels;
  }

  get format(): TextureFormat {
    return this.storage.formatName as TextureFormat;
  }

  /** The same texels, sampled in another way. What `options` leaves out stays as it is here. */
  sampledWith(options: SamplingOptions): Texture {
    this.checkAlive('the texture');
    checkOptions('sampledWith', options, VIEW_OPTIONS);
    const sampling = settleSampling(options, this.#sampling, this.format);
    return this.device.create((resources) => new Texture(resources, this.storage, sampling, this.#owner ?? this));
  }

  /** Replaces texels. Generated mipmaps follow. */
  update(update: TextureUpdate): void {
    this.checkAlive('the texture');
    if (this.#isTargets) throw new ArgumentError("a render target's texture cannot be updated: draw into the target");
    checkOptions('update', update, UPDATE_OPTIONS);
    const { storage } = this;
    const level = this.checkWritableLevel(update.level);
    const box = boxOf(storage.extent, level, update);
    writeBox(storage, level, box, checkTexels('texture data', update.data, storage, box));
  }

  /** Finishes drawing, and returns texels, rows from t = 0: four numbers each, or for depth one. */
  read(region: TextureRegion = {}): PackedArray {
    this.checkAlive('the texture');
    checkOptions('read', region, REGION_OPTIONS);
    const level = integer('level', region.level ?? 0, 0, this.levels - 1);
    const box = boxOf(this.storage.extent, level, region);
    return this.device.deliver(() => readBox(this.storage, level, box));
  }

  /** Makes each level after `baseLevel`, up to `maxLevel`, from the one before. */
  generateMipmaps(): void {
    this.checkAlive('the texture');
    const { storage } = this;
    if (!canGenerateMipmaps(storage.format)) throw new ArgumentError(`format "${this.format}" cannot be averaged`);
    const { baseLevel, maxLevel } = this.#sampling;
    storage.upToDate(baseLevel).generateMipmaps(baseLevel, Math.min(maxLevel, this.levels - 1));
  }

  override dispose(): void {
    if (this.#isTargets)
      throw new ArgumentError("a render target's texture cannot be disposed by itself: dispose the target");
    super.dispose();
  }

  /** @internal */
  override checkAlive(what: string): void {
    super.checkAlive(what);
    if (this.isDisposed) throw new ArgumentError(`${what} has been disposed`, 'DISPOSED');
  }

  /** @internal Itself, or the owner of its texels. */
  get isDisposed(): boolean {
    return this.resources.disposed || this.storage.isDisposed;
  }

  /** @internal */
  checkWritableLevel(level = 0): number {
    if (this.storage.generatesMipmaps && level !== 0) throw invalid('the mipmaps are generated, so level', '0', level);
    return integer('level', level, 0, this.levels - 1);
  }

  /** @internal Brings the texels up to date for a draw that samples them. */
  view(): TextureView {
    return this.#viewOf(0, this.storage.forSampling());
  }

  /** @internal A view of a copy, if a draw into that surface would change what `view` shows. */
  viewApartFrom({ image, level }: Surface): TextureView | undefined {
    if (image !== this.storage.image) return undefined;
    const { baseLevel, maxLevel } = viewOptionsOf(this.#sampling, this.levels);
    return level >= baseLevel && level <= maxLevel ? this.#viewOf(1, this.storage.snapshot()) : undefined;
  }

  get #isTargets(): boolean {
    return this.resources === this.#owner?.resources;
  }

  #viewOf(index: number, image: BackendImage): TextureView {
    const known = this.#views[index];
    if (known?.image === image) return known;
    const view = this.device.backend.createView(image, viewOptionsOf(this.#sampling, this.levels));
    this.#views[index] = this.resources.add(view);
    this.resources.release(known);
    return view;
  }
}

export function createTexture(resources: ResourceSet, options: TextureOptions): Texture {
  checkOptions('createTexture', options, OPTIONS);
  const { data, mipmaps, levels: ownLevels } = options;
  const size = checkSize(options);
  const format = oneOf('format', options.format ?? 'rgba8', TEXTURE_FORMATS);
  const averages = canGenerateMipmaps(FORMATS[format]);
  const sampling = settleSampling(options, defaultSampling(averages ? 'trilinear' : 'nearest', 'repeat'), format);
  const usual = sampling.mipFilter === 'none' || FORMATS[format].kind === 'depth' ? 1 : fullLevels(size);
  const most = ownLevels === undefined ? usual : integer('levels', ownLevels, 1, fullLevels(size));
  if (mipmaps !== undefined && !Array.isArray(mipmaps)) throw invalid('mipmaps', 'an array of levels', mipmaps);
  if (mipmaps && mipmaps.length >= most) {
    throw new ArgumentError(
      `${mipmaps.length} mipmaps were given, but a ${size.width}×${size.height} ${format} texture with this filter has ${most - 1}`,
    );
  }
  const levels = ownLevels ?? (mipmaps ? 1 + mipmaps.length : averages ? usual : 1);
  const generatesMipmaps = levels > 1 && !mipmaps && ownLevels === undefined;
  const storage = new Storage(resources, format, { ...size, levels }, { generatesMipmaps });
  const texture = new Texture(resources, storage, sampling);
  const writes = [data, ...(mipmaps ?? [])].flatMap((texels, level) =>
    texels === undefined && level === 0 ? [] : checkLevel(storage, level, texels),
  );
  for (const { level, box, texels } of writes) writeBox(storage, level, box, texels);
  texture.view();
  return texture;
}

export function checkSize(
  options: Pick<TextureOptions, 'width' | 'height' | 'depth' | 'layers' | 'cube'>,
): Omit<Extent, 'levels'> {
  const { depth, layers, cube = false } = options;
  const [width, height] = [extent('width', options.width), extent('height', options.height)];
  if (Number(flag('cube', cube)) + Number(depth !== undefined) + Number(layers !== undefined) > 1) {
    throw new ArgumentError('a texture takes only one of "cube", "depth" and "layers"');
  }
  if (cube && width !== height)
    throw new ArgumentError(`the faces of a cube map must be square, not ${width}×${height}`);
  if (depth !== undefined) return { kind: '3d', width, height, layers: amount('depth', depth, 1, LIMITS.layers) };
  if (layers !== undefined) return { kind: 'array', width, height, layers: amount('layers', layers, 1, LIMITS.layers) };
  return { kind: cube ? 'cube' : '2d', width, height, layers: cube ? 6 : 1 };
}

function boxOf(shape: Extent, level: number, region: TextureRegion): Box {
  const whole: Rect = rectOf(shape, level);
  const allLayers = layersAt(shape, level);
  const x = integer('x', region.x ?? 0, 0, whole.width - 1);
  const y = integer('y', region.y ?? 0, 0, whole.height - 1);
  const face = integer('face', region.face ?? 0, 0, shape.kind === 'cube' ? 5 : 0);
  const layer = integer('layer', region.layer ?? face, 0, allLayers - 1);
  const {
    width = whole.width - x,
    height = whole.height - y,
    layers = shape.kind === 'cube' ? 1 : allLayers - layer,
  } = region;
  integer('width', width, 1, whole.width - x);
  integer('height', height, 1, whole.height - y);
  return { x, y, width, height, layer, layers: integer('layers', layers, 1, allLayers - layer) };
}

function checkLevel(storage: Storage, level: number, data: unknown) {
  const what = level === 0 ? 'texture data' : `mipmaps[${level - 1}]`;
  const write = (name: string, texels: unknown, face: number) => {
    const box = boxOf(storage.extent, level, { face });
    return { level, box, texels: checkTexels(name, texels, storage, box) };
  };
  if (storage.extent.kind !== 'cube') return [write(what, data, 0)];
  if (!Array.isArray(data) || data.length !== 6) throw invalid(what, "an array of a cube's six faces", data);
  return Array.from(data, (texels, face) => write(`${what}[${face}]`, texels, face));
}
