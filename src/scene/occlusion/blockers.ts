// The scene as it is seen from both ends of every axis: the depth and the colour of whatever first stops the light from
// there. All these maps lie in one atlas. They do not depend on the camera or on the lights.

import { mat4 } from 'gl-matrix';
import type { Rect, RenderTarget } from '../../index.js';
import { type Matrix, multiply, newMatrix } from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { coverageBudget } from '../render/budget.js';
import { seenFrom } from '../render/depth-pass.js';
import { boxAround } from '../render/depth-range.js';
import type { RetainedState } from '../render/retained-state.js';
import { AXES, type Axis } from './axes.js';
import { drawMeshes } from './mesh-pass.js';
import { standInsFor } from './stand-ins.js';

/** Maps along each side of the atlas. Those from the ends that the axes point to fill its lower half. */
const GRID = Math.sqrt(2 * AXES.length);
/** The texels left empty around each map, for the points that are lifted off their surface. */
const BORDER = 3;
/** In texels: the finest grid for stand-ins. */
const FINEST_CELL = 1.5;
/** A map takes this many, or one for every two texels. */
const FEW_TRIANGLES = 4000;
/** About how far a surface may rise between two texels, and a stand-in above the true shape. */
const LIFT = { texels: 0.8, cells: 0.4 };
/** Blockers count up to this far from the middle of the sphere. */
const FARTHEST = 2;

export interface Blockers {
  atlas: RenderTarget;
  /** For each axis, from the unit sphere to the texture coordinates in the lower half, and to the height along it. */
  toMaps: Matrix[];
  /** How far a point must be lifted off its surface for that not to block it. */
  lift: number;
}

/** Covers what `meshes` have within the unit sphere. `size` is each map's width. */
export function drawBlockers(retained: RetainedState, meshes: PlacedMesh[], size: number): Blockers {
  const near = meshes.filter((mesh) => reachOf(mesh, -1) < FARTHEST);
  const fits = AXES.map((axis, index) => fitMap(near, axis, index, size));
  const toMaps = fits.map(({ toMap }) => toMap);
  const texel = Math.max(...fits.map((fit) => fit.texel));
  const standIns = standInsFor(near, {
    mostTriangles: Math.max((size * size) / 2, FEW_TRIANGLES),
    finest: FINEST_CELL * texel,
    reach: FARTHEST,
  });

  const width = GRID * size;
  const atlas = retained.rasterizer.createRenderTarget({
    width,
    height: width,
    color: { filter: 'nearest' },
    depth: { filter: 'bilinear' },
  });
  try {
    drawMaps(retained, atlas, standIns.meshes, toMaps);
  } catch (error) {
    atlas.dispose();
    throw error;
  } finally {
    if (standIns.cell > 0) retained.resources.releaseShapes(standIns.meshes.map(({ shape }) => shape));
  }
  return { atlas, toMaps, lift: LIFT.texels * texel + LIFT.cells * standIns.cell };
}

/** How far from the origin a mesh's box ends, or with a `side` of -1 begins. */
function reachOf(mesh: PlacedMesh, side: 1 | -1): number {
  const { min, max } = boxAround([mesh]);
  return Math.hypot(
    ...min.map((least, axis) => Math.max(Math.abs(least + max[axis]) + side * (max[axis] - least), 0) / 2),
  );
}

function drawMaps(retained: RetainedState, target: RenderTarget, meshes: PlacedMesh[], toMaps: Matrix[]): void {
  const toAtlas = [1, -1].flatMap((end) => toMaps.map((toMap) => toClip(toMap, end)));
  const budget = coverageBudget(target);
  const draw = (some: PlacedMesh[], maps: Matrix[], scissor?: Rect) =>
    drawMeshes(retained, some, {
      defines: { BLOCKERS: true, MAPS: toAtlas.length },
      uniforms: { toMaps: Float32Array.from(maps.flatMap(asMat4x3)) },
      projection: newMatrix(),
      state: { target, budget, scissor, instances: maps.length },
    });
  retained.rasterizer.clear({ target });

  // A mesh within the sphere goes to all maps in one draw. Any other must be kept from spilling into the next map.
  const [inside, crossing] = [true, false].map((wanted) =>
    meshes.filter((mesh) => reachOf(mesh, 1) < 1.001 === wanted),
  );
  draw(inside, toAtlas);
  const size = target.width / GRID;
  for (const [index, map] of toAtlas.entries()) {
    const [x, y] = [index % GRID, GRID - 1 - Math.floor(index / GRID)];
    draw(crossing, [map], { x: x * size, y: y * size, width: size, height: size });
  }
}

function fitMap(meshes: PlacedMesh[], { right, up, along }: Axis, index: number, size: number) {
  const view = mat4.transpose(newMatrix(), [...right, 0, ...up, 0, ...along, 0, 0, 0, 0, 1]) as number[];
  const box = boxAround(seenFrom(view, meshes));
  const [min, max] = [box.min, box.max].map((corner) => corner.map((value) => Math.min(Math.max(value, -1), 1)));
  const texel = Math.max(max[0] - min[0], max[1] - min[1], 1e-3) / (size - 2 * BORDER);
  const scale = 1 / (texel * size * GRID);
  const cell = [index % GRID, Math.floor(index / GRID)];
  const [u, v] = cell.map((place, side) => (place + 0.5) / GRID - (scale * (min[side] + max[side])) / 2);
  return { texel, toMap: multiply([scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, 1, 0, u, v, 0, 1], view) };
}

function toClip(toMap: Matrix, end: number): Matrix {
  return multiply([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -end / FARTHEST, 0, -1, end > 0 ? -1 : 0, 0, 1], toMap);
}

export const asMat4x3 = (matrix: Matrix) => matrix.filter((_, at) => at % 4 < 3);
