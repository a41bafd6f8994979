import { clear } from '../backend/js/clear.js';
import { Workspace } from '../backend/js/workspace.js';
import type { Blit, Clear, DrawCall, Framebuffer, SortedGroup, Surface } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { amount, checkOptions, integer, invalid } from '../core/validate.js';
import type { Device } from '../device/device.js';
import type { Destination, DrawOptions } from '../pipeline/draw.js';
import type { Geometry } from '../pipeline/geometry.js';
import type { Observer } from '../pipeline/observer.js';
import type { Program } from '../pipeline/program.js';
import { Rasterizer } from '../pipeline/rasterizer.js';
import { RenderTarget } from '../pipeline/render-target.js';
import { idleBlocks, idleInputs, idleTextures } from './idle.js';
import { Pixel, surfacesOf } from './pixel.js';
import { Probe } from './probe.js';
import { PixelGroup } from './sorted.js';
import { Trace, tracedBuild } from './traced.js';
import type { FragmentRecord, PixelHistory } from './types.js';

export interface PixelHistoryOptions extends Destination {
  /** How many assignments are kept for each fragment. Default 1,000. */
  maxAssignments?: number;
}

const OPTIONS = new Set<keyof PixelHistoryOptions>(['target', 'face', 'maxAssignments']);

/** Calls `drawFrame`, which draws as usual, and returns every fragment that reached pixel (x, y), from the top left. */
export function pixelHistory(
  rasterizer: Rasterizer,
  x: number,
  y: number,
  drawFrame: () => void,
  options: PixelHistoryOptions = {},
): PixelHistory {
  if (!(rasterizer instanceof Rasterizer)) throw invalid('the rasterizer', 'made by createRasterizer()', rasterizer);
  if (typeof drawFrame !== 'function') throw invalid('drawFrame', 'a function', drawFrame);
  checkOptions('pixelHistory', options, OPTIONS);
  const { target = rasterizer.frame, face = 0, maxAssignments = 1000 } = options;
  const { device } = rasterizer.frame;
  device.own('the target', target, RenderTarget);
  integer('x', x, 0, target.width - 1);
  integer('y', y, 0, target.height - 1);
  amount('maxAssignments', maxAssignments, 0, LIMITS.loopIterations);
  if (device.observer) throw new ArgumentError('pixelHistory cannot be called inside another pixelHistory');

  const recorder = new Recorder(target, target.checkFace(face), x, target.height - 1 - y, maxAssignments);
  target.endGroup();
  device.observer = recorder;
  try {
    const result: unknown = drawFrame();
    if (result instanceof Promise)
      throw new ArgumentError('drawFrame returned a promise, but must draw before it returns');
    target.endGroup();
  } finally {
    device.observer = undefined;
  }
  target.checkAlive('the target');
  const { color, colors, depths, stencils } = device.deliver(() => recorder.readRealPixel().state());
  return { x, y, fragments: recorder.fragments, color, colors, depth: depths[0] ?? 1, stencil: stencils[0] ?? 0 };
}

/** A workspace grows to hold a mesh's vertices, so the next history takes it over, unless it has been collected. */
const workspaces = new WeakMap<Device, WeakRef<Workspace>>();

const isSame = (a: Surface, b: Surface): boolean => a.image === b.image && a.level === b.level && a.layer === b.layer;

/** Repeats, for one pixel, each clear and draw that goes to the watched target. */
class Recorder implements Observer {
  readonly fragments: FragmentRecord[] = [];
  readonly #target: RenderTarget;
  readonly #face: number;
  readonly #pixel: Pixel;
  readonly #maxAssignments: number;
  readonly #workspace: Workspace;
  /** Whether the real pixel may have changed in some way that was not repeated. */
  #isStale = true;
  #draws = 0;
  #options: DrawOptions | undefined;
  /** The watched target's group of sorted draws, and what repeats it. */
  #sorted: { real: SortedGroup; group: PixelGroup } | undefined;

  constructor(target: RenderTarget, face: number, x: number, y: number, maxAssignments: number) {
    const unsigned = target.attachments.colors.map(({ storage }) => storage.format.kind === 'uint');
    this.#target = target;
    this.#face = face;
    this.#pixel = new Pixel(target.framebuffer(face), x, y, unsigned);
    this.#maxAssignments = maxAssignments;
    this.#workspace = workspaces.get(target.device)?.deref() ?? new Workspace();
    this.#workspace.endFrame();
    workspaces.set(target.device, new WeakRef(this.#workspace));
  }

  endGroup(real: SortedGroup): void {
    if (real !== this.#sorted?.real) return;
    this.#sorted.group.finish();
    for (const fragment of this.#sorted.group.fragments) this.fragments.push(fragment);
    this.#sorted = undefined;
  }

  clear(call: Clear): void {
    const pixel = this.#pixel;
    if (!this.#prepareFor(call.framebuffer) || !pixel.isIn(call.scissor)) return;
    clear({ ...call, framebuffer: pixel.framebuffer, scissor: pixel.rect });
  }

  blit({ to, scissor }: Blit): void {
    if (this.#pixel.isIn(scissor)) this.#noteChange([to]);
  }

  draw(options: DrawOptions): void {
    this.#options = options;
    this.#draws++;
  }

  submit(call: DrawCall, program: Program, geometry: Geometry): void {
    if (!call.framebuffer || !this.#pixel.isIn(call.viewport) || !this.#prepareFor(call.framebuffer)) return;
    const { backend, backendName } = this.#target.device;
    const { layout, code, sites } = tracedBuild(program, backendName === 'wasm');
    const uniforms = this.#options?.uniforms ?? {};
    if (call.group) this.#sorted ??= { real: call.group, group: new PixelGroup(this.#pixel) };
    const group = this.#sorted?.group;
    const traced = {
      ...call,
      group,
      program: code,
      inputs: idleInputs(call, layout, geometry),
      textures: idleTextures(call, layout, uniforms, this.#target),
      blocks: idleBlocks(call, layout, uniforms, program),
    };
    const probe = new Probe(traced, this.#pixel, this.#workspace, () => new Trace(sites, this.#maxAssignments));
    try {
      probe.draw(backend.timeLimit, (fragment) => {
        const record = { draw: this.#draws - 1, sorted: group !== undefined, ...fragment };
        if (group) group.addFragment(record, call.depthCompare);
        else this.fragments.push(record);
      });
    } finally {
      // The traced build outlives this frame, and must not keep its textures.
      code.dispose();
    }
  }

  readRealPixel(): Pixel {
    this.#pixel.load(this.#watched());
    this.#isStale = false;
    return this.#pixel;
  }

  #watched(): Framebuffer {
    const framebuffer = this.#target.framebuffer(this.#face);
    const { width, height } = this.#pixel.framebuffer;
    if (framebuffer.width === width && framebuffer.height === height) return framebuffer;
    throw new ArgumentError('drawFrame resized the target: resize it before pixelHistory');
  }

  /** Returns whether work on a framebuffer is to be repeated, and if so brings the pixel up to date for it. */
  #prepareFor(framebuffer: Framebuffer): boolean {
    const isWatched = framebuffer === this.#watched();
    if (!isWatched) this.#noteChange(surfacesOf(framebuffer));
    else if (this.#isStale) this.readRealPixel();
    return isWatched;
  }

  /** Another target may share a texture with the watched one. */
  #noteChange(changed: Surface[]): void {
    this.#isStale ||= surfacesOf(this.#watched()).some((own) => changed.some((other) => isSame(own, other)));
  }
}
