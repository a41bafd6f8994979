// The order in which blended surfaces are drawn: from back to front, as nearly as a few draws allow.

import { ShaderMaterial } from '../materials/shader.js';
import { column, inverse, multiply, type Vec3 } from '../math.js';
import { extentOf } from '../mesh/extent.js';
import { modeOf } from '../mesh/mesh.js';
import { opennessOf } from '../mesh/normals.js';
import { piecesOf, type Range } from '../mesh/pieces.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { boxAround, boxDepths } from './depth-range.js';

/** Each mesh is compared with each other, to find those that lie inside one. */
const MOST_COMPARED = 128;
/** In a frame. A mesh whose share of them is too small is drawn whole. */
const MOST_PIECES = 1024;
/** A dome is half open, and a drinking glass less. */
const MOST_OPEN = 0.6;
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
  size: number;
  pieces: Range[][] | undefined;
  /** Drawn between its back and its front. */
  contents: Item[];
}

/** `meshes` are in view space. */
export function blendOrder(meshes: PlacedMesh[], isPerspective: boolean): BlendedDraw[] {
  const items = meshes.map((mesh): Item => {
    // A custom shader may move its vertices.
    const pieces =
      mesh.node.material instanceof ShaderMaterial ? undefined : piecesOf(mesh.shape, eyeIn(mesh, isPerspective));
    const isAffordable = pieces && pieces.length * meshes.length <= MOST_PIECES;
    return {
      mesh,
      depth: boxDepths(mesh).middle,
      size: sizeOf(mesh),
      pieces: isAffordable ? pieces : undefined,
      contents: [],
    };
  });
  items.sort((a, b) => b.depth - a.depth);
  return (items.length <= MOST_COMPARED ? nest(items) : items).flatMap(drawsOf);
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
function nest(items: Item[]): Item[] {
  const vessels = items.filter(({ mesh, pieces }) => !pieces && modeOf(mesh.shape) === 'triangles');
  vessels.sort((a, b) => a.size - b.size);
  return items.filter((item) => {
    const vessel = vessels.find(
      ({ mesh, size, depth }) => size > item.size && Math.abs(depth - item.depth) < size && encloses(mesh, item.mesh),
    );
    vessel?.contents.push(item);
    return !vessel;
  });
}

function encloses(outer: PlacedMesh, inner: PlacedMesh): boolean {
  const { center, radii } = extentOf(outer.shape);
  const { min, max } = boxAround([{ ...inner, matrix: multiply(inverse(outer.matrix), inner.matrix) }]);
  const fits = (axis: number) => Math.max(max[axis] - center[axis], center[axis] - min[axis]) <= radii[axis] * SLACK;
  return [0, 1, 2].every(fits) && opennessOf(outer.shape) < MOST_OPEN;
}

/** From the middle of its box to a corner. */
function sizeOf({ shape, matrix }: PlacedMesh): number {
  return Math.hypot(...extentOf(shape).radii.map((radius, axis) => radius * Math.hypot(...column(matrix, axis))));
}

/** In the mesh's own coordinates. */
function eyeIn({ matrix }: PlacedMesh, isPerspective: boolean): Vec3 {
  const toMesh = inverse(matrix);
  if (isPerspective) return column(toMesh, 3);
  const [x, y, z] = column(toMesh, 2).map((part) => (part < 0 ? -Infinity : Infinity));
  return [x, y, z];
}
