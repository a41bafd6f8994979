// All that framing needs to know of a scene is which of its points lies farthest in a given direction.

import { vec3 } from 'gl-matrix';
import { alphaModeOf } from './materials/material.js';
import { column, newMatrix, transformPoint, type Vec3 } from './math.js';
import { extentOf, farthestVertex } from './mesh/extent.js';
import { modeOf } from './mesh/mesh.js';
import { type PlacedMesh, placeMeshes } from './mesh/placed-mesh.js';
import { checkNode, placeVisible, type SceneNode } from './node.js';

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export function middleOf({ min, max }: Bounds): Vec3 {
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];
}

/** A convex hull in the world, as its farthest point in each direction. There are none if nothing is visible. */
export type Hull = (directions: Vec3[]) => Vec3[];

/** The meshes of each pose in turn. A pose's shapes are overwritten by the next. */
export type Poses = () => Iterable<PlacedMesh[]>;

export function posesOf(scene: SceneNode, poses: readonly (() => void)[] = []): Poses {
  const place = () => {
    const meshes = placeMeshes(placeVisible(scene, newMatrix()), newMatrix());
    const marking = meshes.filter(leavesMark);
    return marking.length > 0 ? marking : meshes;
  };
  if (poses.length === 0) {
    const still = [place()];
    return () => still;
  }
  return function* () {
    for (const pose of poses) {
      pose();
      yield place();
    }
  };
}

/** glTF has no switch to hide a part, so files scale it to nothing or make it fully transparent. */
export function leavesMark({ node: { material }, shape, matrix }: PlacedMesh): boolean {
  const mode = alphaModeOf(material);
  if (mode === 'blend' ? material.opacity === 0 : mode === 'mask' && material.opacity < material.alphaCutoff)
    return false;
  if (!extentOf(shape).leavesMark) return false;
  return modeOf(shape) === 'points' || [0, 1, 2].some((axis) => column(matrix, axis).some(Boolean));
}

export function hullOf(poses: Poses): Hull {
  return (directions) => {
    const points: Vec3[] = [];
    for (const meshes of poses()) {
      for (const { shape, matrix } of meshes) {
        const [x, y, z, offset] = [0, 1, 2, 3].map((index) => column(matrix, index));
        for (const [at, direction] of directions.entries()) {
          const local: Vec3 = [vec3.dot(direction, x), vec3.dot(direction, y), vec3.dot(direction, z)];
          const least = points[at] && vec3.dot(direction, points[at]) - vec3.dot(direction, offset);
          const vertex = farthestVertex(shape, local, least);
          if (vertex) points[at] = transformPoint(matrix, vertex);
        }
      }
    }
    return points;
  };
}

// biome-ignore format: one direction a line would hide the pattern
const BOX_DIRECTIONS: Vec3[] = [[-1, 0, 0], [0, -1, 0], [0, 0, -1], [1, 0, 0], [0, 1, 0], [0, 0, 1]];

export function boundsOfHull(hull: Hull): Bounds | undefined {
  const points = hull(BOX_DIRECTIONS);
  const corner = (first: number): Vec3 => [points[first][0], points[first + 1][1], points[first + 2][2]];
  return points.length > 0 ? { min: corner(0), max: corner(3) } : undefined;
}

/** The box, in the world's coordinates, around the visible vertices of a tree as posed; undefined if there are none. */
export function boundsOf(scene: SceneNode): Bounds | undefined {
  checkNode('scene', scene);
  return boundsOfHull(hullOf(posesOf(scene)));
}

const SLABS = 512;

/** The hull of what a scene sweeps as it turns about the upright axis through `pivot`: a stack of thin discs. */
export function sweptHull(poses: Poses, pivot: Vec3, { min, max }: Bounds): Hull {
  const thickness = (max[1] - min[1]) / SLABS;
  const squaredRadii = new Float64Array(SLABS).fill(-1);
  for (const meshes of poses()) {
    for (const mesh of meshes) widenSlabs(squaredRadii, mesh, [pivot[0], min[1], pivot[2]], thickness || 1);
  }
  return (directions) =>
    directions.map(([x, y, z]) => {
      const across = Math.hypot(x, z) || 1;
      let farthest = { point: pivot, reach: -Infinity };
      for (const [slab, squared] of squaredRadii.entries()) {
        if (squared < 0) continue;
        const out = Math.sqrt(squared) / across;
        const point: Vec3 = [pivot[0] + x * out, min[1] + (y > 0 ? slab + 1 : slab) * thickness, pivot[2] + z * out];
        const reach = vec3.dot([x, y, z], point);
        if (reach > farthest.reach) farthest = { point, reach };
      }
      return farthest.point;
    });
}

function widenSlabs(squaredRadii: Float64Array, { shape, matrix }: PlacedMesh, foot: Vec3, thickness: number): void {
  const { drawn } = extentOf(shape);
  const { positions } = shape;
  const fromFoot = (axis: number, at: number) =>
    matrix[axis] * positions[at] +
    matrix[axis + 4] * positions[at + 1] +
    matrix[axis + 8] * positions[at + 2] +
    (matrix[axis + 12] - foot[axis]);
  for (let vertex = 0; vertex < drawn.length; vertex++) {
    if (drawn[vertex] === 0) continue;
    const slab = Math.max(0, Math.min(SLABS - 1, Math.floor(fromFoot(1, vertex * 3) / thickness)));
    const squared = fromFoot(0, vertex * 3) ** 2 + fromFoot(2, vertex * 3) ** 2;
    if (squared > squaredRadii[slab]) squaredRadii[slab] = squared;
  }
}
