// What one pixel shows. The rasterizer finds the mesh and the depth, so cut-outs, sections and wide points count as they
// are drawn. A search of that one mesh then finds the triangle.

import { vec3 } from 'gl-matrix';
import { unproject } from '../calibration.js';
import { cross, inverse, mirrors, normalized, scaled, subtract, transformPoint, type Vec3 } from '../math.js';
import { CORNERS, modeOf } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { Batch } from './batches.js';
import { Beam } from './beam.js';
import { seenFrom } from './depth-pass.js';
import { isFace, isPoints, widestPoint } from './face-offset.js';
import { type DrawnPicture, drawGeometry, instanceOf, type MeshInstance } from './geometry-reader.js';
import type { RetainedState } from './retained-state.js';

export interface Hit extends MeshInstance {
  /** From 0, in the mesh's shape. For a shape of lines or points, which of those. */
  triangle: number;
  /** In the world, on the ray through the pixel's centre. */
  point: Vec3;
  /** As `readGeometry` gives them. */
  normal: Vec3;
  depth: number;
}

/** In pixels: more than a vertex moves when it is drawn. */
const SNAPPING = 1 / 8;

export function pick(retained: RetainedState, picture: DrawnPicture, x: number, y: number): Hit | undefined {
  const { size, viewport, view, slices } = picture;
  if (x < 0 || y < 0 || x >= size.width || y >= size.height || slices.length === 0) return undefined;
  // Slices differ only in their near and far planes.
  const { projection, pixelRatio, state } = slices[0].pass;
  const clip = [(2 * (x + 0.5 - viewport.x)) / viewport.width - 1, 1 - (2 * (y + 0.5 - viewport.y)) / viewport.height];
  const beamOf = (reach: number) =>
    new Beam(projection, clip, [(2 * reach) / viewport.width, (2 * reach) / viewport.height]);
  const points = slices.flatMap(({ slice }) => slice.meshes.filter(isPoints));
  const wide = beamOf(Math.max(widestPoint(points, projection, viewport.height, pixelRatio), pixelRatio));
  const narrow = state.wireframe === true ? wide : beamOf(SNAPPING);
  const beamFor = (mesh: PlacedMesh) => (isFace(mesh) ? narrow : wide);

  const narrowed = slices.map(({ slice, pass }) => ({
    slice: { ...slice, meshes: partsInBeams(slice.meshes, beamFor) },
    pass,
  }));
  const { surfaces, numbers } = drawGeometry(retained, { ...picture, slices: narrowed }, { x, y, width: 1, height: 1 });
  const [id, depth] = [numbers[0], surfaces[3]];
  if (id === 0) return undefined;
  const [across, up] = unproject(projection, clip, depth);
  const point: Vec3 = [across, up, -depth];
  const [uncut] = seenFrom(view, [picture.meshes[id - 1]]);
  const parts = narrowed.flatMap(({ slice }) => slice.meshes);
  const mesh = parts.find((part) => part.id === id && part.shape === uncut.shape) ?? uncut;
  return {
    ...instanceOf(mesh),
    triangle: nearestPrimitive(mesh, beamFor(mesh), point, projection[11] ? point : [0, 0, -1]),
    point: transformPoint(inverse(view), point),
    normal: [surfaces[0], surfaces[1], surfaces[2]],
    depth,
  };
}

/** What is worth drawing of each mesh. Instances are drawn together, so each is taken whole. */
function partsInBeams(meshes: PlacedMesh[], beamFor: (mesh: PlacedMesh) => Beam): Batch[] {
  return meshes
    .filter((mesh) => beamFor(mesh).meetsBox(mesh))
    .flatMap((mesh) => {
      if (mesh.instance !== undefined) return [mesh];
      const found = beamFor(mesh).primitivesOf(mesh);
      if (found.length === 0) return [];
      const count = found[found.length - 1] - found[0] + CORNERS[modeOf(mesh.shape)];
      return [{ ...mesh, elements: { first: found[0], count } }];
    });
}

/** Vertices are snapped when they are drawn, so the ray itself may just miss the triangle that covers its pixel. */
function nearestPrimitive(mesh: Batch, beam: Beam, point: Vec3, sight: Vec3): number {
  const { node, shape, matrix } = mesh;
  const { positions, indices } = shape;
  const count = CORNERS[modeOf(shape)];
  const culled = count < 3 || node.material.doubleSided ? 0 : mirrors(matrix) ? -1 : 1;
  let [nearest, least] = [0, Infinity];
  for (const first of beam.primitivesOf(mesh)) {
    const corners: Vec3[] = [];
    for (let corner = 0; corner < 3; corner++) {
      const element = first + (corner % count);
      const at = 3 * (indices ? indices[element] : element);
      corners.push(subtract(transformPoint(matrix, [positions[at], positions[at + 1], positions[at + 2]]), point));
    }
    const normal = normalized(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])));
    const distance = culled * vec3.dot(normal, sight) > 0 ? Infinity : distanceTo(corners, normal);
    if (distance < least) [nearest, least] = [first / count, distance];
  }
  return nearest;
}

/** From the origin to a triangle, which may have collapsed into a line or a point. */
function distanceTo(corners: Vec3[], normal: Vec3): number {
  const sides = corners.map((from, index) => ({ from, run: subtract(corners[(index + 1) % 3], from) }));
  if (sides.every(({ from, run }) => vec3.dot(cross(from, run), normal) > 0))
    return Math.abs(vec3.dot(corners[0], normal));
  const toSides = sides.map(({ from, run }) => {
    const share = Math.min(Math.max(-vec3.dot(from, run) / vec3.dot(run, run) || 0, 0), 1);
    return Math.hypot(...subtract(from, scaled(run, -share)));
  });
  return Math.min(...toSides);
}
