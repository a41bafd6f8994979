// A few bytes can name the same frame-filling triangle again and again, and each time costs a frame's worth of pixels.
// So before a model from a file is drawn, what it covers is added up, in frames, whatever the size of the picture.

import { LimitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type Matrix, multiply } from '../math.js';
import { CORNERS, elementCount, modeOf } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { pointSizesOf } from './point-size.js';

/** Points, lines and slivers cost pixels though they have no area. They count as in a frame of this many a side. */
const SIDE = 512;
/** The first look is at one primitive in this many, picked at random so that a file cannot know which. */
const STRIDE = 32;
/** Every fragment pays for every light: beyond this many, the limit falls in proportion. */
const FREE_LIGHTS = 8;

/** In clip space. */
type Corner = { x: number; y: number; w: number };

/** How far a corner is inside each side of the view. Together they also cut off what is behind the eye. */
const SIDES = [
  ({ x, w }: Corner) => w + x,
  ({ x, w }: Corner) => w - x,
  ({ y, w }: Corner) => w + y,
  ({ y, w }: Corner) => w - y,
];

/** Chance decides only whether to count exactly: near the limit, the first look is seldom off by a third. */
export function checkCoverage(meshes: PlacedMesh[], projection: Matrix, lights: number): void {
  const cost = Math.max(1, lights / FREE_LIGHTS);
  const limit = Math.floor(LIMITS.modelCoverage / cost);
  const stride = Math.ceil(STRIDE / cost);
  if (!coversMore(meshes, projection, limit / 4, stride) || !coversMore(meshes, projection, limit, 1)) return;
  const excess = `they would cover the frame more than ${limit} times, which is the limit`;
  const condition = cost > 1 ? ` under ${lights} lights` : '';
  throw new LimitError(`the model's triangles, lines and points overlap too much: ${excess}${condition}`);
}

function coversMore(meshes: PlacedMesh[], projection: Matrix, frames: number, stride: number): boolean {
  // On average `stride`, and any primitive is as likely as another to be next.
  const gap = () => 1 + Math.floor(Math.log(1 - Math.random()) / Math.log(1 - 1 / stride));
  let covered = 0;
  let next = gap() - 1;
  for (const mesh of meshes) {
    const count = elementCount(mesh.shape) / CORNERS[modeOf(mesh.shape)];
    if (next < count) {
      const shareOf = measurer(mesh, projection);
      for (; next < count; next += gap()) {
        covered += stride * (shareOf(next) || 0);
        if (covered > frames) return true;
      }
    }
    next -= count;
  }
  return false;
}

/** Gives the share of the frame that a mesh's nth primitive covers, or NaN if its corners are not numbers. */
function measurer(mesh: PlacedMesh, projection: Matrix): (primitive: number) => number {
  const { positions, indices } = mesh.shape;
  const matrix = multiply(projection, mesh.matrix);
  const cornerAt = (element: number): Corner => {
    const at = 3 * (indices ? indices[element] : element);
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    return {
      x: matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12],
      y: matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13],
      w: matrix[3] * x + matrix[7] * y + matrix[11] * z + matrix[15],
    };
  };
  const mode = modeOf(mesh.shape);
  if (mode === 'lines') return (line) => shareOfPolygon([cornerAt(2 * line), cornerAt(2 * line + 1)]);
  if (mode === 'triangles') {
    return (face) => shareOfPolygon([cornerAt(3 * face), cornerAt(3 * face + 1), cornerAt(3 * face + 2)]);
  }
  const [atDepthOne, least, most] = pointSizesOf(mesh, projection, SIDE, 1);
  return (point) => {
    const corner = cornerAt(point);
    return isInView(corner) ? (Math.min(Math.max(atDepthOne / corner.w, least), most) / SIDE) ** 2 : 0;
  };
}

const isInView = ({ x, y, w }: Corner) => Math.abs(x) <= w && Math.abs(y) <= w;

/** Its area in view, with half a pixel more all around. */
function shareOfPolygon(corners: Corner[]): number {
  const seen = corners.every(isInView) ? corners : SIDES.reduce(clip, corners);
  let twiceArea = 0;
  let perimeter = 0;
  for (let at = 0; at < seen.length; at++) {
    const from = seen[at];
    const to = seen[(at + 1) % seen.length];
    twiceArea += (from.x * to.y - to.x * from.y) / (from.w * to.w);
    perimeter += Math.max(Math.abs(to.x / to.w - from.x / from.w), Math.abs(to.y / to.w - from.y / from.w));
  }
  // The view is 2 wide and 2 high.
  return Math.abs(twiceArea) / 8 + perimeter / (4 * SIDE);
}

function clip(corners: Corner[], inside: (corner: Corner) => number): Corner[] {
  const kept: Corner[] = [];
  for (const [at, from] of corners.entries()) {
    const to = corners[(at + 1) % corners.length];
    if (inside(from) >= 0) kept.push(from);
    if (inside(from) >= 0 === inside(to) >= 0) continue;
    const t = inside(from) / (inside(from) - inside(to));
    kept.push({ x: from.x + t * (to.x - from.x), y: from.y + t * (to.y - from.y), w: from.w + t * (to.w - from.w) });
  }
  return kept;
}
