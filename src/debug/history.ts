import { packColor, unpackColor } from '../backend/js/numbers.js';
import { JsTarget } from '../backend/js/target.js';
import type { DrawCall, Rect, Target } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { Color } from '../core/image.js';
import { LIMITS } from '../core/limits.js';
import { amount, checkOptions, integer, invalid } from '../core/validate.js';
import type { Destination, DrawOptions } from '../pipeline/draw.js';
import type { Geometry } from '../pipeline/geometry.js';
import type { Observer } from '../pipeline/observer.js';
import type { Program } from '../pipeline/program.js';
import { Rasterizer } from '../pipeline/rasterizer.js';
import { RenderTarget } from '../pipeline/render-target.js';
import { mirrorResources } from './mirror.js';
import { contains, Probe } from './probe.js';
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
  const { device } = rasterizer.frame.holdings;
  device.own('the target', target, RenderTarget);
  integer('x', x, 0, target.width - 1);
  integer('y', y, 0, target.height - 1);
  amount('maxAssignments', maxAssignments, 0, LIMITS.loopIterations);
  if (device.observer) throw new ArgumentError('pixelHistory cannot be called inside another pixelHistory');

  const watched = target.face(face);
  const recorder = new Recorder(target, face, x, y, maxAssignments);
  const initial = readPixel(watched, x, y);
  recorder.clear(watched, initial.color, initial.depth, undefined);
  device.observer = recorder;
  try {
    const result: unknown = drawFrame();
    if (result instanceof Promise)
      throw new ArgumentError('drawFrame returned a promise, but must draw before it returns');
  } finally {
    device.observer = undefined;
  }
  if (target.face(face) !== watched)
    throw new ArgumentError('drawFrame resized the target: resize it before pixelHistory');
  return { x, y, fragments: recorder.fragments, ...readPixel(watched, x, y) };
}

function readPixel(target: Target, x: number, y: number): { color: Color; depth: number } {
  const { color, depth } = target.readPixel(x, y);
  return { color: unpackColor(color), depth };
}

/** Repeats, for one pixel, each clear and draw that goes to the watched target. */
class Recorder implements Observer {
  readonly fragments: FragmentRecord[] = [];
  readonly #watched: Target;
  /** Only the watched pixel of it is kept up to date. */
  readonly #copy: JsTarget;
  readonly #x: number;
  readonly #y: number;
  readonly #maxAssignments: number;
  readonly #probe: Probe;
  #draws = 0;
  /** Undefined during a clear. */
  #options: DrawOptions | undefined;

  constructor(target: RenderTarget, face: number, x: number, y: number, maxAssignments: number) {
    this.#watched = target.face(face);
    this.#copy = new JsTarget(target.width, target.height, target.samples);
    this.#x = x;
    this.#y = y;
    this.#maxAssignments = maxAssignments;
    this.#probe = new Probe(x, y);
  }

  clear(target: Target, color: Color | undefined, depth: number | undefined, scissor: Rect | undefined): void {
    this.#options = undefined;
    if (target !== this.#watched || (scissor && !contains(scissor, this.#x, this.#y))) return;
    const { colors, depths, width, samples } = this.#copy;
    const start = (this.#y * width + this.#x) * samples;
    if (color) colors.fill(packColor(Float64Array.from(color)), start, start + samples);
    if (depth !== undefined) depths.fill(depth, start, start + samples);
  }

  draw(options: DrawOptions): void {
    this.#options = options;
    this.#draws++;
  }

  submit(call: DrawCall, program: Program, geometry: Geometry): void {
    const options = this.#options;
    if (!options || call.target !== this.#watched || !contains(call.viewport, this.#x, this.#y)) return;
    const { layout, code, sites } = tracedBuild(program, !(call.target instanceof JsTarget));
    const resources = mirrorResources(call, layout, geometry, options.uniforms);
    const mirrored = { ...call, ...resources, program: code, target: this.#copy };
    try {
      for (const fragment of this.#probe.draw(mirrored, () => new Trace(sites, this.#maxAssignments))) {
        this.fragments.push({ draw: this.#draws - 1, ...fragment });
      }
    } finally {
      // The traced build outlives this frame, and must not keep its textures.
      code.dispose();
    }
  }
}
