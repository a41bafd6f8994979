// The closed curves in which a plane meets the solids of a body.

import { remember } from '../../core/remember.js';
import { dot } from '../mesh/adjacency.js';
import type { Shape } from '../mesh/mesh.js';
import { Welder } from '../mesh/weld.js';
import type { CuttingPlane } from './plane.js';
import { shellsOf } from './shells.js';

export interface Contour {
  /** Three numbers a corner. Seen from above the plane, it runs counter-clockwise around a solid. */
  positions: number[];
  /** False if its triangles are wound both ways, and so do not tell inside from outside. */
  isOriented: boolean;
}

/** From one point to another. */
type Segment = [number, number];

/** A shell whose borders are less than this share of its cut's length is a solid with flaws. Any other is a sheet. */
const FLAWS = 0.25;

export function contoursOf(shapes: Shape[], plane: CuttingPlane): Contour[] {
  const { positions, corners, shellOf, borders } = shellsOf(shapes);
  const heights = Float64Array.from(shellOf, (_, vertex) => plane.heightOf(positions, vertex));
  const welder = new Welder();
  const crossing = (below: number, above: number) => {
    const share = heights[below] / (heights[below] - heights[above]);
    const along = (axis: number) =>
      positions[3 * below + axis] + share * (positions[3 * above + axis] - positions[3 * below + axis]);
    return welder.add(along(0), along(1), along(2));
  };

  const cuts = new Map<number, Segment[]>();
  for (let first = 0; first < corners.length; first += 3) {
    let rising: number | undefined;
    let falling: number | undefined;
    if (!Number.isFinite(heights[corners[first]] + heights[corners[first + 1]] + heights[corners[first + 2]])) continue;
    for (let corner = 0; corner < 3; corner++) {
      const from = corners[first + corner];
      const to = corners[first + ((corner + 1) % 3)];
      if (heights[from] < 0 && heights[to] >= 0) rising = crossing(from, to);
      if (heights[to] < 0 && heights[from] >= 0) falling = crossing(to, from);
    }
    if (rising !== falling) remember(cuts, shellOf[corners[first]], () => []).push([falling, rising] as Segment);
  }

  const points = welder.positions;
  return [...cuts].flatMap(([shell, segments]) => {
    const length = segments.reduce((sum, [from, to]) => sum + Math.sqrt(dot(points, from, to, to)), 0);
    return borders[shell] < FLAWS * length ? chain([...segments, ...bridges(segments, points)], points) : [];
  });
}

/** Segments that join each loose end, which a T-junction or a flaw leaves, to the nearest other. */
function bridges(segments: Segment[], points: Float32Array): Segment[] {
  const arrivals = new Map<number, number>();
  for (const [from, to] of segments) {
    arrivals.set(from, (arrivals.get(from) ?? 0) - 1);
    arrivals.set(to, (arrivals.get(to) ?? 0) + 1);
  }
  const loose = [...arrivals].filter(([, count]) => count % 2 !== 0).map(([point]) => point);
  // In order along a slanted line, the search for the nearest can stop early.
  const along = (point: number) => (2 * points[3 * point] + 3 * points[3 * point + 1] + 6 * points[3 * point + 2]) / 7;
  loose.sort((a, b) => along(a) - along(b));

  const found: Segment[] = [];
  for (let end = loose.pop(); end !== undefined; end = loose.pop()) {
    let [nearest, least] = [0, Infinity];
    for (let at = loose.length - 1; at >= 0 && (along(end) - along(loose[at])) ** 2 < least; at--) {
      const squared = dot(points, end, loose[at], loose[at]);
      if (squared < least) [nearest, least] = [at, squared];
    }
    const [other] = loose.splice(nearest, 1);
    found.push((arrivals.get(end) as number) > 0 ? [end, other] : [other, end]);
  }
  return found;
}

/** Follows segments from end to end, forwards where it can. Coming back to a point closes a contour. */
function chain(segments: Segment[], points: Float32Array): Contour[] {
  const leaving = new Map<number, Segment[]>();
  const arriving = new Map<number, Segment[]>();
  for (const segment of segments) {
    remember(leaving, segment[0], () => []).push(segment);
    remember(arriving, segment[1], () => []).push(segment);
  }
  const unused = new Set(segments);
  const take = (list: Segment[] = []) => {
    let segment = list.pop();
    while (segment && !unused.delete(segment)) segment = list.pop();
    return segment;
  };

  const contours: Contour[] = [];
  for (const [start] of unused) {
    const path: { point: number; isForwards: boolean }[] = [];
    const places = new Map<number, number>();
    for (let point = start; ; ) {
      const steps = path.splice(places.get(point) ?? path.length);
      for (const step of steps) places.delete(step.point);
      if (steps.length > 2) {
        const positions = steps.flatMap(({ point }) => [
          points[3 * point],
          points[3 * point + 1],
          points[3 * point + 2],
        ]);
        contours.push({ positions, isOriented: steps.every(({ isForwards }) => isForwards) });
      }
      const segment = take(leaving.get(point)) ?? take(arriving.get(point));
      if (!segment) break;
      const isForwards = segment[0] === point;
      places.set(point, path.length);
      path.push({ point, isForwards });
      point = segment[isForwards ? 1 : 0];
    }
  }
  return contours;
}
