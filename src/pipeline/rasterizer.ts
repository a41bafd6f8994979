import type { Counters } from '../core/backend/index.js';
import type { Image } from '../core/image.js';
import { LIMITS } from '../core/limits.js';
import { amount, checkOptions, extent, flag, invalid, oneOf } from '../core/validate.js';
import type { BackendName } from '../device/device.js';
import { type Canvas, presentPixels } from '../platform/canvas.js';
import { type BlitOptions, blit } from './blit.js';
import { type BufferOptions, ByteBuffer } from './buffer.js';
import { type ClearOptions, clear } from './clear.js';
import { Drawer, type DrawOptions } from './draw.js';
import type { AttributeTypes, ShaderFunctions, UniformTypes, VaryingTypes } from './functions/types.js';
import { Geometry, type GeometryOptions } from './geometry.js';
import { PipelineDevice } from './handle.js';
import { Program, type ProgramOptions } from './program.js';
import { Query } from './query.js';
import { type DepthImage, RenderTarget, type StencilImage } from './render-target.js';
import type { RenderTargetOptions } from './target-options.js';
import { createTexture, type Texture, type TextureOptions } from './texture.js';

export interface RasterizerOptions {
  width: number;
  height: number;
  /** 4 antialiases edges. Default 1. */
  samples?: 1 | 4;
  /** Whether the frame has a stencil buffer. Default false. */
  stencil?: boolean;
  /** `js` is the pure TypeScript reference. Default `wasm`. */
  backend?: BackendName;
  /** For the `wasm` back end; the calling thread counts as one. Default `auto`. */
  threads?: number | 'auto';
  /** Seconds that the draws of one frame may take. Default none. */
  timeLimit?: number;
}

const OPTIONS = new Set<keyof RasterizerOptions>([
  'width',
  'height',
  'samples',
  'stencil',
  'backend',
  'threads',
  'timeLimit',
]);

/** Waits for the threads, if a number of them is asked for. All that a rasterizer does is synchronous. */
export async function createRasterizer(options: RasterizerOptions): Promise<Rasterizer> {
  const rasterizer = createRasterizerSync(options);
  await rasterizer.frame.device.backend.threads?.started;
  return rasterizer;
}

/** The same at once. Workers join in when they have started. */
export function createRasterizerSync(options: RasterizerOptions): Rasterizer {
  checkOptions('createRasterizer', options, OPTIONS);
  const {
    width,
    height,
    samples = 1,
    stencil = false,
    backend = 'wasm',
    threads = 'auto',
    timeLimit = Infinity,
  } = options;
  const frame = {
    width: extent('width', width),
    height: extent('height', height),
    samples: oneOf('samples', samples, [1, 4]),
    stencil: flag('stencil', stencil),
  };
  oneOf('backend', backend, ['wasm', 'js']);
  if (typeof threads === 'number') amount('threads', threads, 1, LIMITS.threads);
  else if (threads !== 'auto') throw invalid('threads', '"auto" or a number', threads);

  const device = new PipelineDevice({ backend, threads });
  try {
    return Object.assign(new Rasterizer(device, frame), { timeLimit });
  } catch (error) {
    device.dispose();
    throw error;
  }
}

/** A frame, and the means to draw into it. It keeps no state between draws: each says all that it needs. */
export class Rasterizer {
  readonly backend: BackendName;
  readonly #device: PipelineDevice;
  readonly #frame: RenderTarget;
  readonly #drawer: Drawer;

  /** @internal */
  constructor(device: PipelineDevice, frame: RenderTargetOptions) {
    this.backend = device.backendName;
    this.#device = device;
    this.#frame = device.create((resources) => new RenderTarget(resources, frame, true));
    this.#drawer = new Drawer(this.#frame);
  }

  /** @internal */
  get frame(): RenderTarget {
    return this.#frame;
  }

  get width(): number {
    return this.#frame.width;
  }

  get height(): number {
    return this.#frame.height;
  }

  get samples(): 1 | 4 {
    return this.#frame.samples;
  }

  /** How many threads can draw now, the calling one included. */
  get threads(): number {
    return this.#device.backend.threads?.count ?? 1;
  }

  /** Why one thread draws alone; undefined when several do. */
  get whyNoThreads(): string | undefined {
    const { threads } = this.#device.backend;
    return threads ? threads.whyAlone : 'the js back end draws on one thread';
  }

  /** Seconds that the draws of one frame may take, or Infinity. */
  get timeLimit(): number {
    return this.#device.backend.timeLimit / 1000;
  }

  set timeLimit(seconds: number) {
    if (typeof seconds !== 'number' || !(seconds > 0))
      throw invalid('timeLimit', 'a number of seconds above 0', seconds);
    this.#device.backend.timeLimit = 1000 * seconds;
  }

  /** Compiles and links GLSL ES 3.00 or 1.00, or throws a `ShaderError`. */
  createProgram(options: ProgramOptions): Program;
  /** On the `js` back end, shaders can be plain functions. */
  createProgram<
    const Attributes extends AttributeTypes = Record<never, never>,
    const Uniforms extends UniformTypes = Record<never, never>,
    const Varyings extends VaryingTypes = Record<never, never>,
  >(functions: ShaderFunctions<Attributes, Uniforms, Varyings>): Program;
  createProgram(options: ProgramOptions | ShaderFunctions): Program {
    return this.#device.create((resources) => new Program(resources, options));
  }

  createBuffer(options: BufferOptions): ByteBuffer {
    return this.#device.create((resources) => new ByteBuffer(resources, options));
  }

  createGeometry(options: GeometryOptions): Geometry {
    return this.#device.create((resources) => new Geometry(resources, options));
  }

  /** By default trilinear, with generated mipmaps, and repeating. */
  createTexture(options: TextureOptions): Texture {
    return this.#device.create((resources) => createTexture(resources, options));
  }

  createRenderTarget(options: RenderTargetOptions): RenderTarget {
    return this.#device.create((resources) => new RenderTarget(resources, options));
  }

  createQuery(): Query {
    return this.#device.create((resources) => new Query(resources));
  }

  /** Clears colour, depth and stencil. */
  clear(options: ClearOptions = {}): void {
    this.#device.checkAlive();
    clear(this.#frame, options);
  }

  /** Copies pixels from one target to another, resolving and scaling them. */
  blit(options: BlitOptions): void {
    this.#device.checkAlive();
    blit(this.#frame, options);
  }

  draw(options: DrawOptions): void {
    this.#device.checkAlive();
    this.#device.observer?.draw(options);
    this.#drawer.draw(options);
  }

  /** Finishes the frame and returns it as drawn, in `image` if one is given. Drawing may go on afterwards. */
  readPixels(image?: Image): Image {
    return this.#frame.readPixels(image);
  }

  /** Finishes the frame and returns the depth of each pixel's first sample, in `image` if one is given. */
  readDepth(image?: DepthImage): DepthImage {
    return this.#frame.readDepth(image);
  }

  /** The same for stencil. */
  readStencil(image?: StencilImage): StencilImage {
    return this.#frame.readStencil(image);
  }

  /** Finishes the frame and shows it on a canvas, which takes the frame's size. Colours count as premultiplied. */
  present(canvas: Canvas): void {
    this.#device.checkAlive();
    if (typeof canvas?.getContext !== 'function') throw invalid('canvas', 'a canvas or an OffscreenCanvas', canvas);
    presentPixels(canvas, this.width, this.height, (image) => this.readPixels(image));
  }

  /** A new size leaves the frame transparent black at depth 1. Programs, geometries and textures stay valid. */
  resize(width: number, height: number): void {
    this.#frame.resize(width, height);
  }

  /** Finishes the frame and returns the work done since the last call. */
  takeCounters(): Counters {
    this.#device.checkAlive();
    this.#frame.endGroup();
    return this.#device.deliver(() => this.#device.backend.takeCounters());
  }

  /** Frees the rasterizer and everything that it created. */
  dispose(): void {
    this.#device.dispose();
  }
}
