import type { DrawCall } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { Color } from '../core/image.js';
import { LIMITS } from '../core/limits.js';
import { amount, checkOptions, invalid, oneOf, rgba, withinLimit } from '../core/validate.js';
import type { Device } from './device.js';
import { applyState, DEPTH_UNIT, type DrawState, STATE_OPTIONS } from './draw-state.js';
import { Geometry } from './geometry.js';
import { Program } from './program.js';
import { RenderTarget } from './render-target.js';
import { MODES, type Mode, TOPOLOGIES, type Topology } from './topology.js';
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
  ...STATE_OPTIONS,
]);
const WIREFRAMES = [false, true, 'overlay'] as const;
const NO_UNIFORMS: Uniforms = {};
const BLACK: Color = [0, 0, 0, 1];
/** Elements times instances. Each is limited by itself, but their product could still take years. */
const MOST_INSTANCED_ELEMENTS = 2 ** 32;

/** Checks draws and hands them to the back end. A frame may have thousands, so the usual one allocates nothing. */
export class Drawer {
  readonly #device: Device;
  readonly #frame: RenderTarget;
  readonly #noGeometry: Geometry;
  readonly #call: DrawCall;

  constructor(device: Device, frame: RenderTarget) {
    this.#device = device;
    this.#frame = frame;
    this.#noGeometry = device.create((holdings) => new Geometry(holdings, {}));
    this.#call = {
      target: frame.face(0),
      program: { dispose() {} },
      uniforms: new Int32Array(),
      textures: [],
      attributes: [],
      primitive: 'triangles',
      indices: undefined,
      firstElement: 0,
      primitiveCount: 0,
      firstVertex: 0,
      vertexCount: 0,
      instances: 0,
      viewport: { x: 0, y: 0, width: 0, height: 0 },
      scissor: { x: 0, y: 0, width: 0, height: 0 },
      cull: 'back',
      frontFace: 'ccw',
      lineWidth: 1,
      depthCompare: 'less',
      depthWrite: true,
      depthSlopeBias: 0,
      depthBias: 0,
      blend: 'none',
      colorMask: 0b1111,
    };
  }

  targetOf({ target }: Destination): RenderTarget {
    return target === undefined ? this.#frame : this.#device.own('the target', target, RenderTarget);
  }

  draw(options: DrawOptions): void {
    const device = this.#device;
    const call = this.#call;
    checkOptions('draw', options, OPTIONS);
    const { uniforms = NO_UNIFORMS, face = 0, mode = 'triangles', first = 0, wireframe = false } = options;
    const program = device.own('the program', options.program, Program);
    const geometry =
      options.geometry === undefined ? this.#noGeometry : device.own('the geometry', options.geometry, Geometry);
    const target = this.targetOf(options);
    const topology = TOPOLOGIES[oneOf('mode', mode, MODES)];
    const edges = oneOf('wireframe', wireframe, WIREFRAMES) ? topology.edges : undefined;
    const wireColor = options.wireframeColor === undefined ? BLACK : rgba('wireframeColor', options.wireframeColor);

    call.target = target.face(face);
    call.attributes = geometry.bind(program.layout);
    const count = elementCount(geometry, first, options.count);
    call.instances = instanceCount(geometry, options.instances);
    withinLimit('count × instances', count * call.instances, MOST_INSTANCED_ELEMENTS);
    const hasPixels = applyState(call, options, target.width, target.height);
    program.binder.bind(uniforms);
    if (!hasPixels || call.instances === 0 || topology.primitives(count) === 0) return;

    target.markChanged(face);
    if (!edges || wireframe === true) {
      this.#submit(program, geometry, edges ?? topology, first, count);
      return;
    }
    // The surface steps back by as much as its depth changes across a line, so that it hides no part of its own edges.
    const wireProgram = program.inFlatColor(wireColor);
    const away = call.depthCompare.startsWith('greater') ? -1 : 1;
    call.depthSlopeBias += away * (call.lineWidth / 2 + 1);
    call.depthBias += away * 4 * DEPTH_UNIT;
    this.#submit(program, geometry, topology, first, count);
    call.attributes = geometry.bind(wireProgram.layout);
    call.blend = wireColor[3] < 1 ? 'alpha' : 'none';
    this.#submit(wireProgram, geometry, edges, first, count);
  }

  #submit(program: Program, geometry: Geometry, topology: Topology, first: number, count: number): void {
    const call = this.#call;
    geometry.elements.select(call, topology, first, count);
    if (call.primitiveCount === 0) return;
    if (call.primitive !== 'triangles') call.depthSlopeBias = call.depthBias = 0;
    call.program = program.code;
    call.uniforms = program.binder.store.words;
    call.textures = program.binder.store.textures;
    const device = this.#device;
    device.shading = program.runsFunctions;
    try {
      device.observer?.submit(call, program, geometry);
      device.backend.draw(call);
    } finally {
      device.shading = false;
    }
  }
}

function elementCount({ elements }: Geometry, first: number, count: number | undefined): number {
  amount('first', first, 0, LIMITS.elements);
  if (count !== undefined) amount('count', count, 0, LIMITS.elements);
  if (elements.count === undefined) {
    if (count === undefined) throw invalid('with no vertices or indices to count, count', 'a number', count);
    withinLimit('first + count', first + count, LIMITS.elements);
    return count;
  }
  if (first + (count ?? 0) > elements.count) {
    const range = count === undefined ? `first is ${first}` : `first + count is ${first} + ${count}`;
    throw new ArgumentError(`${range}, but the geometry has only ${elements.count} to draw`);
  }
  return count ?? elements.count - first;
}

function instanceCount({ instanceCount: available }: Geometry, instances: number | undefined): number {
  const count = amount('instances', instances === undefined ? (available ?? 1) : instances, 0, LIMITS.elements);
  if (available !== undefined && count > available) {
    throw new ArgumentError(`instances is ${count}, but the geometry's attributes have values for only ${available}`);
  }
  return count;
}
