import type { Counters } from '../core/backend/index.js';
import type { Image } from '../core/image.js';
import { LIMITS } from '../core/limits.js';
import type { ShaderSources } from '../core/program.js';
import { amount, checkOptions, extent, invalid, oneOf } from '../core/validate.js';
import { type Canvas, presentPixels } from '../platform/canvas.js';
import { Clearer, type ClearOptions } from './clear.js';
import { Device } from './device.js';
import { Drawer, type DrawOptions } from './draw.js';
import type { AttributeTypes, ShaderFunctions, UniformTypes, VaryingTypes } from './functions/types.js';
import { Geometry, type GeometryOptions } from './geometry.js';
import { Program } from './program.js';
import { type DepthImage, RenderTarget, type RenderTargetOptions } from './render-target.js';
import { DataTexture, type Texture, type TextureOptions } from './texture.js';
import { createWasmToolchain } from './wasm-toolchain.js';

export type BackendName = 'wasm' | 'js';

export interface RasterizerOptions {
  width: number;
  height: number;
  /** 4 antialiases edges. Default 1. */
  samples?: 1 | 4;
  /** `js` is the pure TypeScript reference. Default `wasm`. */
  backend?: BackendName;
  /** For the `wasm` back end; the calling thread counts as one. Default `auto`. */
  threads?: number | 'auto';
}

const OPTIONS = new Set<keyof RasterizerOptions>(['width', 'height', 'samples', 'backend', 'threads']);

/** The only asynchronous step: everything that a rasterizer does afterwards is synchronous. */
export async function createRasterizer(options: RasterizerOptions): Promise<Rasterizer> {
  checkOptions('createRasterizer', options, OPTIONS);
  const { width, height, samples = 1, backend = 'wasm', threads = 'auto' } = options;
  const frame = {
    width: extent('width', width),
    height: extent('height', height),
    samples: oneOf('samples', samples, [1, 4]),
  };
  oneOf('backend', backend, ['wasm', 'js']);
  if (typeof threads === 'number') amount('threads', threads, 1, LIMITS.threads);
  else if (threads !== 'auto') throw invalid('threads', '"auto" or a number', threads);

  const device = new Device(
    backend === 'js' ? (await import('./js-toolchain.js')).createJsToolchain() : await createWasmToolchain(threads),
  );
  try {
    return new Rasterizer(device, backend, frame);
  } catch (error) {
    device.dispose();
    throw error;
  }
}

/** A frame, and the means to draw into it. It keeps no state between draws: each says all that it needs. */
export class Rasterizer {
  readonly backend: BackendName;
  readonly #device: Device;
  readonly #frame: RenderTarget;
  readonly #drawer: Drawer;
  readonly #clearer: Clearer;

  /** @internal */
  constructor(device: Device, backend: BackendName, frame: RenderTargetOptions) {
    this.backend = backend;
    this.#device = device;
    this.#frame = this.createRenderTarget(frame);
    this.#drawer = new Drawer(device, this.#frame);
    this.#clearer = new Clearer(device, this.#drawer);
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

  /** Compiles and links GLSL ES 3.00, or throws a `ShaderError`. */
  createProgram(sources: ShaderSources): Program;
  /** On the `js` back end, shaders can be plain functions. */
  createProgram<
    const Attributes extends AttributeTypes = Record<never, never>,
    const Uniforms extends UniformTypes = Record<never, never>,
    const Varyings extends VaryingTypes = Record<never, never>,
  >(functions: ShaderFunctions<Attributes, Uniforms, Varyings>): Program;
  createProgram(sources: ShaderSources | ShaderFunctions): Program {
    return this.#device.create((holdings) => new Program(holdings, sources));
  }

  createGeometry(options: GeometryOptions): Geometry {
    return this.#device.create((holdings) => new Geometry(holdings, options));
  }

  /** By default trilinear, with generated mipmaps, and repeating. */
  createTexture(options: TextureOptions): Texture {
    return this.#device.create((holdings) => new DataTexture(holdings, options));
  }

  createRenderTarget(options: RenderTargetOptions): RenderTarget {
    return this.#device.create((holdings) => new RenderTarget(holdings, options));
  }

  /** Clears colour and depth. */
  clear(options: ClearOptions = {}): void {
    this.#device.checkAlive();
    this.#clearer.clear(options);
  }

  draw(options: DrawOptions): void {
    this.#device.checkAlive();
    this.#device.observer?.draw(options);
    this.#drawer.draw(options);
  }

  /** Finishes the frame and returns it as drawn, in `image` if one is given. Drawing may go on afterwards. */
  readPixels(image?: Image): Image {
    const pixels = this.#frame.readPixels(image);
    this.#device.backend.threads?.endFrame();
    return pixels;
  }

  /** Finishes the frame and returns the depth of each pixel's first sample, in `image` if one is given. */
  readDepth(image?: DepthImage): DepthImage {
    return this.#frame.readDepth(image);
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
    return this.#device.backend.takeCounters();
  }

  /** Frees the rasterizer and everything that it created. */
  dispose(): void {
    this.#device.dispose();
  }
}
