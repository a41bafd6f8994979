import type { Primitive } from '../../core/backend.js';
import { ArgumentError } from '../../core/errors.js';
import { Material } from '../materials/material.js';
import { PhongMaterial } from '../materials/phong.js';
import { type NodeOptions, type Placed, SceneNode } from '../node.js';

/** Vertices and how they are joined. Meshes may share one. It is read once: to change it, make a new object. */
export interface Shape {
  /** Separate `triangles`, the default, `lines` or `points`. */
  readonly mode?: Primitive;
  /** Three numbers a vertex. */
  readonly positions: Float32Array;
  /** Three a vertex. Without them, triangles are shaded flat, and points and lines unlit. */
  readonly normals?: Float32Array;
  /** Two a vertex; (0, 0) is an image's top left corner. Without them, maps do not apply. */
  readonly uvs?: Float32Array;
  /** Four a vertex: linear RGB and alpha, which multiply the material's. */
  readonly colors?: Float32Array;
  /** Four a vertex, as in glTF. Generated if a normal map needs them. */
  readonly tangents?: Float32Array;
  /** Without them, element n is vertex n. */
  readonly indices?: Uint8Array | Uint16Array | Uint32Array;
}

export class Mesh extends SceneNode {
  shape: Shape;
  material: Material;

  constructor(options: NodeOptions & { shape: Shape; material?: Material }) {
    super(options);
    this.shape = options?.shape;
    this.material = options?.material ?? new PhongMaterial();
    checkShape(this.shape);
    if (!(this.material instanceof Material)) {
      throw new ArgumentError(`material must be a material such as PhongMaterial, not ${this.material}`);
    }
  }
}

export const CORNERS: Record<Primitive, number> = { points: 1, lines: 2, triangles: 3 };
/** Numbers a vertex. */
const VERTEX_ARRAYS = { positions: 3, normals: 3, uvs: 2, colors: 4, tangents: 4 } as const;
type VertexArray = keyof typeof VERTEX_ARRAYS;

export const modeOf = (shape: Shape): Primitive => shape.mode ?? 'triangles';

/** The corners of all whole primitives. */
export function elementCount(shape: Shape): number {
  const count = shape.indices?.length ?? shape.positions.length / 3;
  return count - (count % CORNERS[modeOf(shape)]);
}

/** The vertex arrays of a shape whose vertex n is this one's vertex `indices[n]`. */
export function gatherVertices(shape: Shape, indices: ArrayLike<number>): Shape {
  const arrays: Partial<Record<VertexArray, Float32Array>> = {};
  for (const [name, size] of Object.entries(VERTEX_ARRAYS) as [VertexArray, number][]) {
    const source = shape[name];
    if (!source) continue;
    const copy = new Float32Array(indices.length * size);
    for (let element = 0; element < indices.length; element++) {
      for (let part = 0; part < size; part++) copy[element * size + part] = source[indices[element] * size + part];
    }
    arrays[name] = copy;
  }
  return arrays as Shape;
}

/** The meshes that have something to draw. */
export function meshesAmong(placed: Placed[]): Placed<Mesh>[] {
  return placed.filter((item): item is Placed<Mesh> => item.node instanceof Mesh && elementCount(item.node.shape) > 0);
}

const checked = new WeakSet<Shape>();

function checkShape(shape: Shape): void {
  if (checked.has(shape)) return;
  if (!shape?.positions) throw new ArgumentError('a mesh needs a shape with positions');
  if (!Object.hasOwn(CORNERS, modeOf(shape))) {
    throw new ArgumentError(`the mode of a shape must be "triangles", "lines" or "points", not "${shape.mode}"`);
  }
  const vertices = Math.ceil(shape.positions.length / 3);
  for (const [name, size] of Object.entries(VERTEX_ARRAYS)) {
    const array = shape[name as VertexArray];
    if (array && !(ArrayBuffer.isView(array) && array.length === vertices * size)) {
      const given = `${array.constructor.name} of ${array.length}`;
      throw new ArgumentError(`${name} must be a Float32Array of ${vertices} × ${size} numbers (given: ${given})`);
    }
  }
  const { indices } = shape;
  if (indices && !ArrayBuffer.isView(indices))
    throw new ArgumentError('indices must be a typed array, such as a Uint32Array');
  const stray = indices?.find((index: number) => index >= vertices);
  if (stray !== undefined) throw new ArgumentError(`index ${stray} is out of range for ${vertices} vertices`);
  checked.add(shape);
}
