import { memoize } from '../../core/remember.js';
import type { ModelMesh, ModelPrimitive, Vec3 } from '../model.js';
import { GeometryReader } from './geometry.js';
import { MaterialReader } from './materials.js';
import { GltfObject } from './object.js';
import type { GltfSource } from './source.js';
import { materialOf } from './variants.js';

/** A mesh this many times its own size from zero has lost 8 of a 32-bit float's 24 bits, and drawing loses more. */
const FAR = 256;

/** A mesh, with what each node that shows it needs to know. */
export interface MeshUse {
  mesh: ModelMesh;
  /** One for each morph target. */
  weights: readonly number[];
  /** How many joints a skin must have. */
  joints: number;
  /** What one copy costs to pose and draw, in vertices. */
  work: number;
  vertices: number;
}

export class MeshReader {
  readonly #source: GltfSource;
  readonly #geometries: GeometryReader;
  readonly #materials: MaterialReader;
  readonly #defaultMaterial = new GltfObject({});

  constructor(source: GltfSource) {
    this.#source = source;
    this.#geometries = new GeometryReader(source);
    this.#materials = new MaterialReader(source);
  }

  /** Nothing if it has nothing to draw. */
  readonly read = memoize(async (object: GltfObject): Promise<MeshUse | undefined> => {
    const primitives: ModelPrimitive[] = [];
    let targetCount = 0;
    for (const primitive of object.children('primitives')) {
      const named = materialOf(primitive, this.#source.variant);
      const { material, uvSets, textured } = await this.#materials.read(named ?? this.#defaultMaterial);
      const geometry = await this.#geometries.read(primitive, uvSets);
      if (!geometry) continue;
      if (named && textured && !geometry.uvs) {
        this.#source.warnings.add(`the textures of ${named.path} are left out where there is no TEXCOORD_${uvSets[0]}`);
      }
      // Unlit, as points and lines mostly are, glTF's default material would be plain white.
      primitives.push({ ...geometry, material: named || geometry.mode === 'triangles' ? material : undefined });
      targetCount = Math.max(targetCount, geometry.targets?.length ?? 0);
    }
    if (primitives.length === 0) return undefined;

    const use = { mesh: { name: object.name, primitives }, joints: 0, work: 0, vertices: 0 };
    this.#source.budget.spend('gltfBytes', 64 * targetCount * primitives.length, object);
    for (const primitive of primitives) {
      const { positions, indices, targets = [], influences = [] } = primitive;
      if (targets.length < targetCount) {
        primitive.targets = Array.from({ length: targetCount }, (_, i) => targets[i] ?? {});
      }
      const vertices = positions.length / 3;
      for (const { joints } of influences) use.joints = Math.max(use.joints, this.#highest(joints) + 1);
      use.vertices += vertices;
      use.work += (indices?.length ?? vertices) + vertices * (targets.length + influences.length) + targetCount;
    }
    return { ...use, weights: readWeights(object, new Array(targetCount).fill(0)) };
  });

  /** If the mesh is far off: a copy around zero, and where that belongs. Nodes add it back in 64 bits. */
  readonly recentred = memoize(async (object: GltfObject): Promise<{ mesh: ModelMesh; centre: Vec3 } | undefined> => {
    const { mesh } = (await this.read(object)) as MeshUse;
    const boxes = mesh.primitives.map(({ positions }) => this.#bounds(positions));
    const min = [0, 1, 2].map((axis) => boxes.reduce((least, box) => Math.min(least, box.min[axis]), Infinity));
    const max = [0, 1, 2].map((axis) => boxes.reduce((most, box) => Math.max(most, box.max[axis]), -Infinity));
    const size = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    const [x, y, z] = min.map((least, axis) => Math.fround((least + max[axis]) / 2));
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= FAR * size) return undefined;
    const centre = [x, y, z] as const;
    const primitives = mesh.primitives.map((primitive) => {
      const positions = this.#source.budget.allocate(Float32Array, primitive.positions.length, object);
      for (let i = 0; i < positions.length; i++) positions[i] = primitive.positions[i] - centre[i % 3];
      return { ...primitive, positions };
    });
    return { mesh: { ...mesh, primitives }, centre };
  });

  readonly #highest = memoize((joints: Uint16Array) => joints.reduce((most, joint) => Math.max(most, joint), 0));

  readonly #bounds = memoize((positions: Float32Array) => {
    const [min, max] = [positions.slice(0, 3), positions.slice(0, 3)];
    for (let i = 0; i < positions.length; i += 3) {
      for (let axis = 0; axis < 3; axis++) {
        if (positions[i + axis] < min[axis]) min[axis] = positions[i + axis];
        if (positions[i + axis] > max[axis]) max[axis] = positions[i + axis];
      }
    }
    return { min, max };
  });
}

/** The morph weights of a mesh or node. Those that it does not give are the fallback's. */
export function readWeights(owner: GltfObject, fallback: readonly number[]): readonly number[] {
  const given = Math.min(owner.list('weights').length, fallback.length);
  return given === 0 ? fallback : [...owner.numbers('weights', fallback.slice(0, given)), ...fallback.slice(given)];
}
