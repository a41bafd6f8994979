import type { BackendTexture, Target, TextureDescriptor } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { Image } from '../core/image.js';
import {
  allocate,
  checkObject,
  checkOptions,
  integer,
  invalid,
  oneOf,
  show,
  typedArrayName,
} from '../core/validate.js';
import { Handle, type Holdings } from './device.js';
import { describeTexture, SAMPLING_OPTIONS, type SamplingOptions } from './sampling.js';
import { checkShape, Texture } from './texture.js';

export interface RenderTargetOptions {
  width: number;
  height: number;
  /** Default 1. */
  samples?: 1 | 4;
  /** Six square faces, to be sampled as a cube map. */
  cube?: boolean;
  /** How the `color` texture is sampled. Default bilinear and clamped. */
  color?: SamplingOptions;
  /** How the `depth` texture is sampled. Default nearest and clamped. */
  depth?: SamplingOptions;
}

/** Window depth from 0 to 1, top row first. */
export interface DepthImage {
  width: number;
  height: number;
  data: Float32Array<ArrayBuffer>;
}

const OPTIONS = new Set(['width', 'height', 'samples', 'cube', 'color', 'depth']);
const TEXTURE_OPTIONS = new Set(SAMPLING_OPTIONS);

/** A colour and a depth buffer to draw into, which later draws can sample. */
export class RenderTarget extends Handle {
  /** @internal */
  static readonly maker = 'createRenderTarget';
  readonly samples: 1 | 4;
  readonly #color: DrawnTexture;
  readonly #depth: DrawnTexture;
  readonly #colorSampling: SamplingOptions;
  readonly #depthSampling: SamplingOptions;
  #faces: Target[];

  /** @internal */
  constructor(holdings: Holdings, options: RenderTargetOptions) {
    super(holdings);
    refuseFormat(options);
    refuseFormat(options?.color);
    checkOptions('createRenderTarget', options, OPTIONS);
    const { width, height, samples = 1, cube = false, color = {}, depth = {} } = options;
    checkOptions('color', color, TEXTURE_OPTIONS);
    checkOptions('depth', depth, TEXTURE_OPTIONS);
    this.samples = oneOf('samples', samples, [1, 4]);
    this.#colorSampling = { ...color };
    this.#depthSampling = { ...depth };
    const descriptors = this.#describe(width, height, cube);
    this.#color = new DrawnTexture(this, descriptors.color);
    this.#depth = new DrawnTexture(this, descriptors.depth);
    this.#faces = this.#createFaces(descriptors.color);
  }

  get width(): number {
    return this.#color.width;
  }

  get height(): number {
    return this.#color.height;
  }

  /** What has been drawn so far, as an `rgba8` texture with the bottom row at t = 0. */
  get color(): Texture {
    return this.#color;
  }

  /** The depth of what has been drawn so far, for a plain or a shadow sampler. */
  get depth(): Texture {
    return this.#depth;
  }

  /** A new size leaves it transparent black at depth 1. Its textures stay valid. */
  resize(width: number, height: number): void {
    this.holdings.checkAlive('the render target');
    if (width === this.width && height === this.height) return;
    const descriptors = this.#describe(width, height, this.#color.cube);
    const oldFaces = this.#faces;
    this.#faces = this.#createFaces(descriptors.color);
    const oldTextures = [this.#color.reshape(descriptors.color), this.#depth.reshape(descriptors.depth)];
    for (const resource of [...oldFaces, ...oldTextures]) this.holdings.release(resource);
  }

  /** Finishes drawing, and returns the colour buffer: in `image`, if one is given. */
  readPixels(image?: Image, face = 0): Image {
    const source = this.face(face);
    const result = this.#imageToFill(image, Uint8ClampedArray, 4);
    source.readColor(result.data);
    return result;
  }

  /** Finishes drawing, and returns the depth of each pixel's first sample: in `image`, if one is given. */
  readDepth(image?: DepthImage, face = 0): DepthImage {
    const source = this.face(face);
    const result = this.#imageToFill(image, Float32Array, 1);
    source.readDepth(result.data);
    return result;
  }

  /** @internal */
  face(face: number): Target {
    this.holdings.checkAlive('the render target');
    return this.#faces[integer('face', face, 0, this.#faces.length - 1)];
  }

  /** @internal Call it after drawing to a face. */
  markChanged(face: number): void {
    this.#color.staleFaces |= 1 << face;
    this.#depth.staleFaces |= 1 << face;
  }

  #describe(width: number, height: number, cube: boolean): Record<'color' | 'depth', TextureDescriptor> {
    const shape = checkShape(width, height, cube);
    return {
      color: describeTexture({ ...shape, format: 'rgba8' }, this.#colorSampling, 'bilinear', 'clamp'),
      depth: describeTexture({ ...shape, format: 'depth' }, this.#depthSampling, 'nearest', 'clamp'),
    };
  }

  #createFaces({ width, height, faces }: TextureDescriptor): Target[] {
    const { holdings } = this;
    const targets: Target[] = [];
    try {
      while (targets.length < faces) {
        targets.push(holdings.add(holdings.device.backend.createTarget(width, height, this.samples)));
      }
    } catch (error) {
      for (const target of targets) holdings.release(target);
      throw error;
    }
    return targets;
  }

  #imageToFill<Data extends { length: number }>(
    image: { width: number; height: number; data: Data } | undefined,
    Type: new (length: number) => Data,
    channels: number,
  ): { width: number; height: number; data: Data } {
    const { width, height } = this;
    const length = width * height * channels;
    if (image === undefined) return { width, height, data: allocate('an image', Type, length) };
    checkObject('the image to fill', image);
    if (image.width !== width || image.height !== height) {
      throw new ArgumentError(`the image is ${show(image.width)}×${show(image.height)}, not ${width}×${height}`);
    }
    if (typedArrayName(image.data) !== Type.name || image.data.length !== length) {
      throw invalid("the image's data", `a ${Type.name}(${length})`, image.data);
    }
    return image;
  }
}

/** "Unknown option" would leave the reader looking for the right name. */
function refuseFormat(options: unknown): void {
  const format = (options as { format?: unknown } | undefined)?.format;
  if (format === undefined) return;
  throw new ArgumentError(
    `a render target takes no format (got ${show(format)}): its colour is always rgba8, and only createTexture makes sRGB and float textures`,
  );
}

const ALL_FACES = 0b111111;

/** A copy of one of a target's buffers. It takes no memory until it is sampled, and is refreshed only then. */
class DrawnTexture extends Texture {
  /** A bit for each face that has changed since it was copied. */
  staleFaces = ALL_FACES;
  readonly #target: RenderTarget;
  #storage: BackendTexture | undefined;

  constructor(target: RenderTarget, descriptor: TextureDescriptor) {
    super(target.holdings, descriptor);
    this.#target = target;
  }

  update(): void {
    throw new ArgumentError("a render target's texture cannot be updated: draw into the target");
  }

  override dispose(): void {
    throw new ArgumentError("a render target's texture cannot be disposed by itself: dispose the target");
  }

  /** Returns the storage that it no longer needs. */
  reshape(descriptor: TextureDescriptor): BackendTexture | undefined {
    const storage = this.#storage;
    this.descriptor = descriptor;
    this.#storage = undefined;
    this.staleFaces = ALL_FACES;
    return storage;
  }

  prepare(): BackendTexture {
    const { holdings, descriptor } = this;
    this.#storage ??= holdings.add(holdings.device.backend.createTexture(descriptor));
    if (this.staleFaces === 0) return this.#storage;
    for (let face = 0; face < descriptor.faces; face++) {
      if (this.staleFaces & (1 << face)) this.#storage.copy(face, this.#target.face(face));
    }
    if (descriptor.levels > 1) this.#storage.generateMipmaps();
    this.staleFaces = 0;
    return this.#storage;
  }
}
