import type { Budget, BufferSlice } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { Color } from '../core/image.js';
import { LIMITS } from '../core/limits.js';
import { MODES, type Mode, TOPOLOGIES, type Topology } from '../core/topology.js';
import { amount, checkOptions, flag, invalid, oneOf, rgba, withinLimit } from '../core/validate.js';
import { blankDrawCall, DEPTH_UNIT, MOST_INSTANCED_ELEMENTS } from '../device/calls.js';
import { baseTypeOf } from '../device/formats.js';
import { blendStateOf } from './blend.js';
import { type BufferPlace, sliceAt } from './buffer.js';
import { applyState, type DrawState, STATE_OPTIONS } from './draw-state.js';
import { Geometry } from './geometry.js';
import type { PipelineDevice } from './handle.js';
import { Program } from './program.js';
import { Query } from './query.js';
import { RenderTarget } from './render-target.js';
import type { Uniforms } from './uniforms.js';

/** Where a draw or a clear goes. */
export interface Destination {
  /** Default the rasterizer's own frame. */
  target?: RenderTarget;
  /** Of a cube target: 0 to 5 for +x, -x, +y, -y, +z, -z. */
  face?: number;
}

export interface DrawOptions extends DrawState, Destination {
  program: Program;
  /** A program that reads no attributes needs none, but then needs a `count`. */
  geometry?: Geometry;
  /** Read during the call. Numbers that are left out are zero. */
  uniforms?: Uniforms;
  /** Default `triangles`. */
  mode?: Mode;
  /** The first index to draw, or without indices the first vertex. Default 0. */
  first?: number;
  /** How many indices or vertices to draw. Default the rest. */
  count?: number;
  /** Default as many as the geometry's attributes have values for, or 1. */
  instances?: number;
  /** True draws the edges of triangles in their place; `overlay` draws them over the surface in `wireframeColor`. */
  wireframe?: boolean | 'overlay';
  /** Default opaque black. */
  wireframeColor?: Color;
  /** Counts the samples that pass. */
  query?: Query;
  /** Where the varyings that the program captures go: one place, or if they are `separate`, one for each. */
  feedback?: readonly BufferPlace[];
  /** False stops after the feedback. Default true. */
  rasterize?: boolean;
  /** The draws that share one are refused once they have touched more than its pixels. */
  budget?: Budget;
}

const OPTIONS = new Set<keyof DrawOptions>([
  'program',
  'geometry',
  'uniforms',
  'target',
  'face',
  'mode',
  'first',
  'count',
  'instances',
  'wireframe',
  'wireframeColor',
  'query',
  'feedback',
  'rasterize',
  'budget',
  ...STATE_OPTIONS,
]);
const WIREFRAMES = [false, true, 'overlay'] as const;
const NO_UNIFORMS: Uniforms = {};
const BLACK: Color = [0, 0, 0, 1];

export function targetOf(frame: RenderTarget, target: RenderTarget | undefined): RenderTarget {
  return target === undefined ? frame : frame.device.own('the target', target, RenderTarget);
}

/** Checks draws and hands them to the back end. A frame may have thousands, so the usual one allocates nothing. */
export class Drawer {
  readonly #device: PipelineDevice;
  readonly #frame: RenderTarget;
  readonly #noGeometry: Geometry;
  readonly #call = blankDrawCall();

  constructor(frame: RenderTarget) {
    this.#device = frame.device;
    this.#frame = frame;
    this.#noGeometry = frame.device.create((resources) => new Geometry(resources, {}));
  }

  draw(options: DrawOptions): void {
    const device = this.#device;
    const call = this.#call;
    checkOptions('draw', options, OPTIONS);
    const { uniforms = NO_UNIFORMS, face = 0, mode = 'triangles', first = 0, wireframe = false } = options;
    const { query, feedback, rasterize = true, budget } = options;
    const program = device.own('the program', options.program, Program);
    const geometry =
      options.geometry === undefined ? this.#noGeometry : device.own('the geometry', options.geometry, Geometry);
    const target = targetOf(this.#frame, options.target);
    target.checkFace(face);
    flag('rasterize', rasterize);
    const topology = TOPOLOGIES[oneOf('mode', mode, MODES)];
    const edges = oneOf('wireframe', wireframe, WIREFRAMES) ? topology.edges : undefined;
    const wireColor = options.wireframeColor === undefined ? BLACK : rgba('wireframeColor', options.wireframeColor);

    call.inputs = geometry.bind(program.layout);
    const count = elementCount(geometry, first, options.count);
    call.instances = instanceCount(geometry, options.instances);
    withinLimit('count × instances', count * call.instances, MOST_INSTANCED_ELEMENTS);
    const hasPixels = applyState(call, options, target) && rasterize;
    call.query = query === undefined ? undefined : device.own('the query', query, Query).counter;
    call.budget = budget === undefined ? undefined : checkBudget(budget);
    program.binder.bind(uniforms);
    call.feedback =
      feedback === undefined ? undefined : this.#feedbackSlices(program, geometry, edges ?? topology, count, feedback);
    if (hasPixels) checkOutputs(program, target, call.colorMasks);
    if (!(hasPixels || feedback) || call.instances === 0 || topology.primitives(count) === 0) return;

    // Only now, since a depth buffer gets another image when it is first sampled.
    call.framebuffer = hasPixels ? target.framebuffer(face) : undefined;
    call.group = undefined;
    if (call.framebuffer) {
      if (target !== this.#frame) program.binder.keepApartFrom(call.framebuffer);
      if (options.sorted) call.group = target.groupFor(face);
      else target.willChange(face);
    }
    if (!edges || wireframe === true) {
      this.#submit(program, geometry, edges ?? topology, first, count);
      return;
    }
    // The surface steps back by as much as its depth changes across a line, so that it hides no part of its own edges.
    const wireProgram = program.inFlatColor(wireColor);
    checkOutputs(wireProgram, target, call.colorMasks);
    const away = call.depthCompare.startsWith('greater') ? -1 : 1;
    call.depthSlopeBias += away * (call.lineWidth / 2 + 1);
    call.depthBias += away * 4 * DEPTH_UNIT;
    this.#submit(program, geometry, topology, first, count);
    call.inputs = geometry.bind(wireProgram.layout);
    call.blend = blendStateOf(wireColor[3] < 1 || call.group ? 'alpha' : 'none');
    this.#submit(wireProgram, geometry, edges, first, count);
  }

  #submit(program: Program, geometry: Geometry, topology: Topology, first: number, count: number): void {
    const call = this.#call;
    geometry.select(call, topology, first, count);
    if (call.primitiveCount === 0) return;
    if (call.primitive !== 'triangles') call.depthSlopeBias = call.depthBias = 0;
    const { store, views, slices } = program.binder;
    call.program = program.code;
    call.uniforms = store.words;
    call.textures = views;
    call.blocks = slices;
    const device = this.#device;
    device.shading = program.runsFunctions;
    try {
      device.observer?.submit(call, program, geometry);
      device.backend.draw(call);
    } finally {
      device.shading = false;
    }
  }

  #feedbackSlices(
    program: Program,
    geometry: Geometry,
    topology: Topology,
    count: number,
    places: readonly BufferPlace[],
  ): BufferSlice[] {
    const lists = program.layout.feedback;
    if (lists.length === 0) throw new ArgumentError('the program captures nothing: create it with the feedback option');
    if (!Array.isArray(places) || places.length !== lists.length) {
      throw invalid('feedback', `an array of ${lists.length} for this program`, places);
    }
    if (geometry.indices || topology.element) {
      throw new ArgumentError('feedback needs "points", "lines" or "triangles", with no indices and no wireframe');
    }
    const vertices = topology.primitives(count) * topology.corners * this.#call.instances;
    const slices = lists.map((words, index) =>
      sliceAt(this.#device, `feedback[${index}]`, places[index], 4 * words.length * vertices),
    );
    for (const [index, { buffer }] of slices.entries()) {
      const others = [...slices.slice(0, index), ...program.binder.slices];
      if (!geometry.reads(buffer) && !others.some((slice) => slice?.buffer === buffer)) continue;
      throw new ArgumentError(`the buffer of feedback[${index}] has another use in the same draw`);
    }
    return slices;
  }
}

function checkBudget(budget: Budget): Budget {
  if (typeof budget?.pixels !== 'number' || Number.isNaN(budget.pixels) || typeof budget.refusal !== 'string') {
    throw invalid('budget', '{ pixels, refusal }', budget);
  }
  if (Object.isFrozen(budget)) throw new ArgumentError('the budget is frozen, but draws must lower its pixels');
  return budget;
}

function checkOutputs({ layout }: Program, { attachments }: RenderTarget, colorMasks: number): void {
  const { colors } = attachments;
  for (let location = 0; location < colors.length; location++) {
    const output = layout.outputs[location];
    const { format, formatName } = colors[location].storage;
    if (!output || output.base === baseTypeOf(format) || ((colorMasks >> (4 * location)) & 15) === 0) continue;
    throw new ArgumentError(
      `output "${output.name}" gives ${output.base}s, but colour buffer ${location} has format "${formatName}"`,
    );
  }
}

function elementCount({ elementCount: available }: Geometry, first: number, count: number | undefined): number {
  amount('first', first, 0, LIMITS.elements);
  if (count !== undefined) amount('count', count, 0, LIMITS.elements);
  if (available === undefined) {
    if (count === undefined) throw invalid('with no vertices or indices to count, count', 'a number', count);
    withinLimit('first + count', first + count, LIMITS.elements);
    return count;
  }
  if (first + (count ?? 0) > available) {
    const range = count === undefined ? `first is ${first}` : `first + count is ${first} + ${count}`;
    throw new ArgumentError(`${range}, but the geometry has only ${available} to draw`);
  }
  return count ?? available - first;
}

function instanceCount({ instanceCount: available }: Geometry, instances: number | undefined): number {
  const count = amount('instances', instances === undefined ? (available ?? 1) : instances, 0, LIMITS.elements);
  if (available !== undefined && count > available) {
    throw new ArgumentError(`instances is ${count}, but the geometry's attributes have values for only ${available}`);
  }
  return count;
}
