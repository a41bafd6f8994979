import type { BackendImage, Framebuffer, SortedGroup } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { Image } from '../core/image.js';
import { allocate, checkObject, integer, invalid, oneOf, show, typedArrayName } from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import { isInteger } from '../device/formats.js';
import { type PackedArray, type Packing, texelLength } from '../device/packing.js';
import { readTexels } from '../device/texels.js';
import type { Attachment } from './attachment.js';
import { Handle } from './handle.js';
import { type Attachments, attachmentsOf, type RenderTargetOptions } from './target-options.js';
import { checkSize, type Texture } from './texture.js';

/** One number for each pixel, top row first. */
interface Plane<Data> {
  width: number;
  height: number;
  data: Data;
}

/** Window depth from 0 to 1. */
export type DepthImage = Plane<Float32Array<ArrayBuffer>>;
export type StencilImage = Plane<Uint8Array<ArrayBuffer>>;

/** Colour, depth and stencil buffers to draw into, which later draws can sample. */
export class RenderTarget extends Handle {
  /** @internal */
  static readonly maker = 'createRenderTarget';
  readonly samples: 1 | 4;
  /** What has been drawn so far, by output location, as textures with the bottom row at t = 0. */
  readonly colors: readonly Texture[];
  /** @internal */
  readonly attachments: Attachments;
  readonly #all: Attachment[];
  readonly #borrowed: Attachment[];
  /** By face, for as long as the sum of the storages' versions stays the same. */
  #framebuffers: Framebuffer[] = [];
  #version = -1;
  #sorted: { group: SortedGroup; face: number } | undefined;

  /** @internal */
  constructor(resources: ResourceSet, options: RenderTargetOptions, isFrame = false) {
    super(resources);
    this.attachments = attachmentsOf(this, options, isFrame);
    const { size, colors, depth, stencil } = this.attachments;
    this.samples = oneOf('samples', options.samples ?? 1, [1, 4]);
    this.colors = Object.freeze(colors.map(({ texture }) => texture as Texture));
    this.#all = [...colors, depth, stencil].filter((attachment) => attachment !== undefined);
    this.#borrowed = this.#all.filter(({ isOwn }) => !isOwn);
    this.#allocate(size);
  }

  get width(): number {
    return this.attachments.size.width;
  }

  get height(): number {
    return this.attachments.size.height;
  }

  /** The first of `colors`. */
  get color(): Texture {
    return this.attachment('color').texture as Texture;
  }

  /** The depth of what has been drawn so far, for a plain or a shadow sampler. */
  get depth(): Texture {
    return this.attachment('depth').texture as Texture;
  }

  /** A new size leaves it transparent black at depth 1. Its textures stay valid; those that it was given must have that size. */
  resize(width: number, height: number): void {
    super.checkAlive('the render target');
    const size = checkSize({ width, height, cube: this.attachments.size.kind === 'cube' });
    this.#checkBorrowed('the render target', size);
    if (width !== this.width || height !== this.height) this.#allocate(size);
  }

  /** Finishes drawing, and returns the first colour buffer as bytes: in `image`, if one is given. */
  readPixels(image?: Image, face = 0): Image {
    const attachment = this.attachment('color');
    if (isInteger(attachment.storage.format))
      throw new ArgumentError('the target holds integers: use target.color.read()');
    return this.#read(attachment, face, { channels: 'rgba', type: 'uint8' }, Uint8ClampedArray, image);
  }

  /** Finishes drawing, and returns the depth of each pixel's first sample: in `image`, if one is given. */
  readDepth(image?: DepthImage, face = 0): DepthImage {
    return this.#read(this.attachment('depth'), face, { channels: 'depth', type: 'float32' }, Float32Array, image);
  }

  /** The same for stencil. */
  readStencil(image?: StencilImage, face = 0): StencilImage {
    return this.#read(this.attachment('stencil'), face, { channels: 'stencil', type: 'uint8' }, Uint8Array, image);
  }

  override dispose(): void {
    // The user's textures outlive it, so they must get what was drawn for them.
    for (const { storage } of this.#borrowed) if (!storage.isDisposed) storage.upToDate();
    super.dispose();
  }

  /** @internal */
  override checkAlive(what: string): void {
    super.checkAlive(what);
    this.#checkBorrowed(what, this.attachments.size);
  }

  /** @internal */
  attachment(buffer: 'color' | 'depth' | 'stencil', index = 0): Attachment {
    const attachment = buffer === 'color' ? this.attachments.colors[index] : this.attachments[buffer];
    if (attachment) return attachment;
    const hint = buffer === 'stencil' ? ': create it, or the rasterizer, with stencil: true' : '';
    throw new ArgumentError(`the target has no ${buffer} buffer${index ? ` ${index}` : ''}${hint}`);
  }

  /** @internal */
  checkFace(face: number): number {
    return integer('face', face, 0, this.attachments.size.layers - 1);
  }

  /** @internal */
  framebuffer(face: number): Framebuffer {
    let version = 0;
    for (const { storage } of this.#all) version += storage.version;
    if (version !== this.#version) this.#framebuffers = [];
    this.#version = version;
    const { colors, depth, stencil } = this.attachments;
    this.#framebuffers[face] ??= {
      width: this.width,
      height: this.height,
      samples: this.samples,
      colors: colors.map((color) => color.surface(face)),
      depth: depth?.surface(face),
      stencil: stencil?.surface(face),
    };
    return this.#framebuffers[face];
  }

  /** @internal Call it before each draw or clear into a face. */
  willChange(face: number): void {
    for (const attachment of this.#all) attachment.willChange(face);
  }

  /** @internal In place of `willChange`, for a sorted draw: the group that it joins. Any other use of a buffer ends that. */
  groupFor(face: number): SortedGroup {
    if (this.#sorted?.face === face) return this.#sorted.group;
    this.willChange(face);
    const group = this.resources.add(this.device.backend.createGroup(this.framebuffer(face)));
    this.#sorted = { group, face };
    for (const { storage } of this.#all) storage.endGroup = () => this.endGroup();
    return group;
  }

  /** @internal */
  endGroup(): void {
    const group = this.#sorted?.group;
    if (!group) return;
    this.#sorted = undefined;
    for (const { storage } of this.#all) storage.endGroup = undefined;
    if (this.resources.disposed || this.attachment('color').storage.isDisposed) {
      this.resources.release(group);
      return;
    }
    this.resources.forget(group);
    this.device.observer?.endGroup(group);
    group.finish();
  }

  #checkBorrowed(what: string, size: Attachments['size']): void {
    for (const attachment of this.#borrowed) {
      attachment.texture?.checkAlive(`a texture of ${what}`);
      attachment.checkFits(size);
    }
  }

  /** It keeps its old size if there is no memory for the new one. */
  #allocate(size: Attachments['size']): void {
    this.endGroup();
    const images: BackendImage[] = [];
    let adoptions: (() => void)[];
    try {
      adoptions = this.#all.map((attachment) => attachment.allocate(this, size, images));
    } catch (error) {
      for (const image of images) this.resources.release(image);
      throw error;
    }
    for (const adopt of adoptions) adopt();
    this.attachments.size = size;
  }

  #read<Data extends ArrayBufferView & { length: number }>(
    attachment: Attachment,
    face: number,
    packing: Packing,
    Type: new (length: number) => Data,
    given: Plane<Data> | undefined,
  ): Plane<Data> {
    this.checkAlive('the render target');
    this.checkFace(face);
    const { width, height } = this;
    const rowLength = width * texelLength(packing);
    const plane = given === undefined ? { width, height, data: allocate('an image', Type, rowLength * height) } : given;
    checkObject('the image to fill', plane);
    if (plane.width !== width || plane.height !== height) {
      throw new ArgumentError(`the image is ${show(plane.width)}×${show(plane.height)}, not ${width}×${height}`);
    }
    if (typedArrayName(plane.data) !== Type.name || plane.data.length !== rowLength * height) {
      throw invalid("the image's data", `a ${Type.name}(${rowLength * height})`, plane.data);
    }
    const { buffer, byteOffset, length } = plane.data;
    const data: PackedArray = new (packing.type === 'uint8' ? Uint8Array : Float32Array)(
      buffer as ArrayBuffer,
      byteOffset,
      length,
    );
    const topFirst = { ...packing, data, start: length - rowLength, rowPitch: -rowLength, layerPitch: 0 };
    this.device.deliver(() => {
      const { image, level, layer } = attachment.resolved(face);
      readTexels(image, attachment.storage.format, level, { x: 0, y: 0, width, height, layer, layers: 1 }, topFirst);
    });
    return plane;
  }
}
