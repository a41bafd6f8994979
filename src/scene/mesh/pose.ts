// Morphs and skins a mesh on the CPU, into arrays that it keeps. Framing, shadows and drawing then see one plain shape.

import { ArgumentError } from '../../core/errors.js';
import { checkNumbers, type Vec3 } from '../math.js';
import type { WorldMatrices } from '../node.js';
import { largestOf, type Mesh, modeOf, morphSize, type Shape, VERTEX_ARRAYS, type VertexArray } from './mesh.js';
import { jointMatrices, skinInPlace } from './skin.js';

export interface Pose {
  shape: Shape;
  /** A skinned shape is in the world's axes, with this point as its origin, so that float32 holds it anywhere. */
  anchor?: Vec3;
}

const posers = new WeakMap<Mesh, Poser>();

/** A mesh as it stands. The work is done again only if its weights or joints have changed. */
export function poseOf(mesh: Mesh, worlds: WorldMatrices): Pose {
  const { name, shape, morphWeights } = mesh;
  const skin = shape.joints?.length ? mesh.skin : undefined;
  let poser = posers.get(mesh);
  if (!skin && !shape.morphTargets?.length) return { shape };
  checkNumbers(`the morph weights of mesh "${name}"`, morphWeights, morphWeights?.length);
  if (poser?.source !== shape || poser.sourceRevision !== shape.revision) {
    if (!skin && !morphWeights.some(Boolean)) return { shape };
    poser = new Poser(shape);
    posers.set(mesh, poser);
  }
  if (skin && poser.jointsNeeded > skin.joints.length) {
    const { length } = skin.joints;
    throw new ArgumentError(`mesh "${name}" uses joint ${poser.jointsNeeded - 1}, but its skin has ${length} joints`);
  }
  const joints = skin && jointMatrices(skin, worlds);
  poser.update(morphWeights, joints?.matrices ?? []);
  return { shape: poser.posed, anchor: joints?.anchor };
}

/** The shapes that a mesh may have been drawn with. */
export function shapesOf(mesh: Mesh): Shape[] {
  const poser = posers.get(mesh);
  return poser ? [mesh.shape, poser.posed] : [mesh.shape];
}

const SKINNED: VertexArray[] = ['positions', 'normals', 'tangents'];

class Poser {
  readonly source: Shape;
  readonly sourceRevision: number | undefined;
  readonly posed: { -readonly [Key in keyof Shape]: Shape[Key] } & { revision: number };
  readonly jointsNeeded: number;
  /** The arrays that posing changes. The others are shared with the source. */
  readonly #changing: VertexArray[];
  #weights: ArrayLike<number> | undefined;
  #matrices: ArrayLike<number> = [];

  constructor(source: Shape) {
    const { joints, weights, morphTargets = [], ...plain } = source;
    this.source = source;
    this.sourceRevision = source.revision;
    this.posed = { ...plain, revision: 0 };
    this.jointsNeeded = joints ? largestOf(joints.filter((_, at) => weights?.[at] !== 0)) + 1 : 0;
    this.#changing = (Object.keys(VERTEX_ARRAYS) as VertexArray[]).filter(
      (name) => source[name] && ((joints && SKINNED.includes(name)) || morphTargets.some((target) => target[name])),
    );
    for (const name of this.#changing) this.posed[name] = new Float32Array(source[name]?.length ?? 0);
    // A joint that mirrors has its triangles wound the other way.
    if (joints && modeOf(source) === 'triangles') this.posed.indices = new Uint32Array(this.#restIndices());
  }

  update(weights: readonly number[], matrices: ArrayLike<number>): void {
    if (this.#weights && same(weights, this.#weights) && same(matrices, this.#matrices)) return;
    this.#weights = [...weights];
    this.#matrices = matrices;
    const { source, posed } = this;
    for (const name of this.#changing) morph(posed[name] as Float32Array, source, name, weights);
    if (posed.indices !== source.indices) posed.indices?.set(this.#restIndices());
    if (matrices.length > 0) skinInPlace(posed, source, matrices);
    posed.revision++;
  }

  #restIndices(): ArrayLike<number> {
    return this.source.indices ?? new Uint32Array(this.source.positions.length / 3).map((_, element) => element);
  }
}

function morph(out: Float32Array, source: Shape, name: VertexArray, weights: readonly number[]): void {
  const [stride, size] = [VERTEX_ARRAYS[name], morphSize(name)];
  out.set(source[name] as Float32Array);
  for (const [index, target] of (source.morphTargets ?? []).entries()) {
    const [offsets, weight] = [target[name], weights[index]];
    if (!offsets || !weight) continue;
    for (let from = 0, to = 0; to < out.length; from += size, to += stride) {
      for (let part = 0; part < size; part++) out[to + part] += weight * offsets[from + part];
    }
  }
  // As glTF asks: weights that add up to more than 1 would make a surface glow.
  if (name === 'colors') for (let at = 0; at < out.length; at++) out[at] = Math.min(Math.max(out[at], 0), 1);
}

function same(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
