// The order in which blended surfaces are drawn: from back to front, as nearly as a few draws allow.

import { ShaderMaterial } from '../materials/shader.js';
import { column, inverse, multiply, normalized, scaled, subtract, transformPoint, type Vec3 } from '../math.js';
import { liesBetween } from '../mesh/crossing.js';
import { extentOf } from '../mesh/extent.js';
import { elementCount, modeOf } from '../mesh/mesh.js';
import { piecesOf, type Range } from '../mesh/pieces.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { boxAround, boxDepths } from './depth-range.js';

/** Each mesh is compared with each other, to find those that lie inside one. */
const MOST_COMPARED = 128;
/** A vessel's triangles, times the meshes that may be inside it. */
const MOST_CROSSING_TESTS = 2 ** 20;
/** Each range of a piece costs a draw. A mesh that has more than its share is drawn whole. */
const MOST_RANGES = { inMesh: 256, inFrame: 1024 };
/** An orthographic eye is this many times a mesh's size away. */
const FAR_EYE = 1e6;
/** A liquid's box may touch its glass's. */
const SLACK = 1.01;

export interface BlendedDraw {
  mesh: PlacedMesh;
  cull: 'front' | 'back';
  /** By default, the whole mesh. */
  range?: Range;
}

interface Item {
  mesh: PlacedMesh;
  depth: number;
  pieces: Range[][] | undefined;
  /** Drawn between its back and its front. */
  contents: Item[];
}

/** `meshes` are in view space. */
export function blendOrder(meshes: PlacedMesh[], isPerspective: boolean): BlendedDraw[] {
  const mostRanges = Math.min(MOST_RANGES.inMesh, Math.floor(MOST_RANGES.inFrame / meshes.length));
  const items = meshes.map((mesh): Item => {
    const mayBeCut = mostRanges > 1 && hasFixedFaces(mesh);
    const pieces = mayBeCut ? piecesOf(mesh.shape, eyeIn(mesh, isPerspective), mostRanges) : undefined;
    return { mesh, depth: boxDepths(mesh).middle, pieces, contents: [] };
  });
  items.sort((a, b) => b.depth - a.depth);
  return (items.length <= MOST_COMPARED ? nest(items, isPerspective) : items).flatMap(drawsOf);
}

/** A custom shader may move its vertices. */
function hasFixedFaces({ node, shape }: PlacedMesh): boolean {
  return modeOf(shape) === 'triangles' && !(node.material instanceof ShaderMaterial);
}

/** The inside of a closed surface is behind its outside. */
function drawsOf({ mesh, pieces, contents }: Item): BlendedDraw[] {
  const hasBack = mesh.node.material.doubleSided && modeOf(mesh.shape) === 'triangles';
  return (pieces ?? [[undefined]]).flatMap((ranges) => {
    const side = (cull: BlendedDraw['cull']) => ranges.map((range) => ({ mesh, cull, range }));
    return [...(hasBack ? side('front') : []), ...contents.flatMap(drawsOf), ...side('back')];
  });
}

/** Puts each item among the contents of the smallest that is around it, and gives the others. */
function nest(items: Item[], isPerspective: boolean): Item[] {
  const sizes = new Map(items.map((item) => [item, sizeOf(item.mesh)]));
  const loose = new Set(items);
  for (const [vessel, size] of [...sizes].sort((a, b) => a[1] - b[1])) {
    const { mesh, depth, pieces, contents } = vessel;
    if (pieces || !hasFixedFaces(mesh)) continue;
    const near = [...loose].filter((item) => (sizes.get(item) as number) < size && Math.abs(item.depth - depth) < size);
    const inBox = near.flatMap((item) => {
      const middle = middleWithin(mesh, item.mesh);
      return middle ? [{ item, middle }] : [];
    });
    if ((inBox.length * elementCount(mesh.shape)) / 3 > MOST_CROSSING_TESTS) continue;
    // What stands on a glass table is within the table's box too, but no glass is in front of it.
    for (const { item, middle } of inBox)
      if (liesBetween(mesh.shape, middle, eyeIn(mesh, isPerspective)) && loose.delete(item)) contents.push(item);
  }
  return [...loose];
}

/** In the outer mesh's coordinates, if the inner one's box lies within its box. */
function middleWithin(outer: PlacedMesh, inner: PlacedMesh): Vec3 | undefined {
  const { center, radii } = extentOf(outer.shape);
  const matrix = multiply(inverse(outer.matrix), inner.matrix);
  const { min, max } = boxAround([{ ...inner, matrix }]);
  const fits = (axis: number) => Math.max(max[axis] - center[axis], center[axis] - min[axis]) <= radii[axis] * SLACK;
  return [0, 1, 2].every(fits) ? transformPoint(matrix, extentOf(inner.shape).center) : undefined;
}

/** From the middle of its box to a corner. */
function sizeOf({ shape, matrix }: PlacedMesh): number {
  return Math.hypot(...extentOf(shape).radii.map((radius, axis) => radius * Math.hypot(...column(matrix, axis))));
}

/** In the mesh's own coordinates. */
function eyeIn({ shape, matrix }: PlacedMesh, isPerspective: boolean): Vec3 {
  const toMesh = inverse(matrix);
  if (isPerspective) return column(toMesh, 3);
  const { center, radii } = extentOf(shape);
  return subtract(center, scaled(normalized(column(toMesh, 2)), -FAR_EYE * Math.hypot(...radii)));
}
