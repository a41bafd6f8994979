import type { Primitive } from '../../core/backend/index.js';
import { ArgumentError } from '../../core/errors.js';
import { Material } from '../materials/material.js';
import { PhongMaterial } from '../materials/phong.js';
import { type NodeOptions, SceneNode } from '../node.js';

/** Vertices and how they are joined. Meshes may share one. It is read once, and again after `markChanged`. */
export interface Shape {
  /** Separate `triangles`, the default, `lines` or `points`. */
  readonly mode?: Primitive;
  /** Three numbers a vertex. */
  readonly positions: Float32Array;
  /** Three a vertex. Without them, triangles are shaded flat, and points and lines unlit. */
  readonly normals?: Float32Array;
  /** Two a vertex; (0, 0) is an image's top left corner. Without them, maps do not apply. */
  readonly uvs?: Float32Array;
  /** A second set, for maps that ask for it. */
  readonly uvs1?: Float32Array;
  /** Four a vertex: linear RGB and alpha, which multiply the material's. */
  readonly colors?: Float32Array;
  /** Four a vertex, as in glTF. Generated if a normal map needs them. */
  readonly tangents?: Float32Array;
  /** Without them, element n is vertex n. */
  readonly indices?: Uint8Array | Uint16Array | Uint32Array;
  /** For a skin: the same number for every vertex, of indices into the skin's joints and of their weights. */
  readonly joints?: Uint8Array | Uint16Array | Uint32Array;
  readonly weights?: Float32Array;
  readonly morphTargets?: readonly MorphTarget[];
  /** @internal Goes up whenever the arrays change. What is worked out from them holds while it stays the same. */
  readonly revision?: number;
}

/** What a weight of 1 adds to a shape's arrays. Each is as long as the shape's, but tangents have three a vertex. */
export type MorphTarget = { readonly [Name in VertexArray]?: Float32Array };

export interface Skin {
  joints: readonly SceneNode[];
  /** 16 numbers a joint, from the shape's coordinates to the joint's. Without them, the identity. */
  inverseBindMatrices?: ArrayLike<number>;
}

export interface MeshOptions<Kind extends Material = Material> extends NodeOptions {
  shape: Shape;
  material?: Kind;
  morphWeights?: readonly number[];
  skin?: Skin;
  instances?: ArrayLike<number>;
}

/** `Kind` is that of the material that it is made with. */
export class Mesh<Kind extends Material = Material> extends SceneNode {
  /** Has `instanceof` give a mesh of some `Material`, where it would give one of `any`. */
  declare static [Symbol.hasInstance]: (value: unknown) => value is Mesh;
  shape: Shape;
  material: Kind;
  /** One for each of the shape's morph targets. Missing ones are 0. */
  morphWeights: readonly number[];
  /** With a skin, its joints alone place the vertices: the mesh's own transform and its parents' do not apply. */
  skin: Skin | undefined;
  /** 16 numbers for each copy to draw: a matrix that is applied before the mesh's own. */
  instances: ArrayLike<number> | undefined;

  constructor(options: MeshOptions<Kind>) {
    super(options);
    this.shape = options?.shape;
    this.material = options?.material ?? (new PhongMaterial() as Material as Kind);
    this.morphWeights = options?.morphWeights ?? [];
    this.skin = options?.skin;
    this.instances = options?.instances;
    checkShape(this.shape);
    if (!(this.material instanceof Material)) {
      throw new ArgumentError(`material must be a material such as PhongMaterial, not ${this.material}`);
    }
  }

  /** @internal */
  override followCopies(copies: Map<SceneNode, SceneNode>): void {
    this.skin &&= { ...this.skin, joints: this.skin.joints.map((joint) => copies.get(joint) ?? joint) };
  }
}

export const CORNERS: Record<Primitive, number> = { points: 1, lines: 2, triangles: 3 };
/** Numbers a vertex. */
export const VERTEX_ARRAYS = { positions: 3, normals: 3, uvs: 2, uvs1: 2, colors: 4, tangents: 4 } as const;
export type VertexArray = keyof typeof VERTEX_ARRAYS;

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

/** The revision that was checked. */
const checked = new WeakMap<Shape, number>();

export function checkShape(shape: Shape): void {
  if (checked.get(shape) === (shape?.revision ?? 0)) return;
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
  const largest = indices ? largestOf(indices) : -1;
  if (largest >= vertices) throw new ArgumentError(`index ${largest} is out of range for ${vertices} vertices`);
  checkDeformations(shape, vertices);
  checked.set(shape, shape.revision ?? 0);
}

function checkDeformations(shape: Shape, vertices: number): void {
  const { joints, weights, morphTargets = [] } = shape;
  if (joints?.length !== weights?.length || (joints && vertices > 0 && joints.length % vertices !== 0)) {
    const given = `${joints?.length ?? 0} and ${weights?.length ?? 0}`;
    throw new ArgumentError(`joints and weights must have one length, a multiple of ${vertices} (given: ${given})`);
  }
  for (const [index, target] of morphTargets.entries()) {
    for (const name of Object.keys(VERTEX_ARRAYS) as VertexArray[]) {
      const [given, wanted] = [target[name]?.length, vertices * morphSize(name)];
      if (given !== undefined && given !== wanted) {
        throw new ArgumentError(`the ${name} of morph target ${index} must be ${wanted} numbers, not ${given}`);
      }
    }
  }
}

/** Numbers a vertex in a morph target, which leaves a tangent's handedness alone. */
export const morphSize = (name: VertexArray): number => (name === 'tangents' ? 3 : VERTEX_ARRAYS[name]);

/** -1 for an empty list. */
export function largestOf(indices: ArrayLike<number>): number {
  let largest = -1;
  for (let at = 0; at < indices.length; at++) if (indices[at] > largest) largest = indices[at];
  return largest;
}
