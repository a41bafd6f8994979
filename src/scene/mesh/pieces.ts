// Cuts a shape where a plane fits between its triangles. From any eye, such pieces have an order in which each is drawn
// after all that it can hide. Sorting the triangles themselves is only a guess, and would undo a file's own layering.

import type { Vec3 } from '../math.js';
import { elementCount, type Shape } from './mesh.js';

/** Consecutive elements of a shape. */
export interface Range {
  first: number;
  count: number;
}

/** Either one piece, or slabs that lie side by side along an axis, lowest first. */
type Cut = { ranges: Range[] } | { axis: number; slabs: { from: number; cut: Cut }[] };

/** Gaps are found by sorting triangles into bins. */
const BINS = { forEachTriangle: 16, most: 1024 };
const MAX_DEPTH = 6;

const cuts = new WeakMap<Shape, { revision: number | undefined; mostRanges: number; cut: Cut | undefined }>();

/** The ranges of each piece of a shape of triangles, from back to front. Nothing for one piece, or too many ranges. */
export function piecesOf(shape: Shape, eye: Vec3, mostRanges: number): Range[][] | undefined {
  let known = cuts.get(shape);
  if (!known || known.revision !== shape.revision || known.mostRanges !== mostRanges) {
    known = { revision: shape.revision, mostRanges, cut: cutShape(shape, mostRanges) };
    cuts.set(shape, known);
  }
  return known.cut && backToFront(known.cut, eye);
}

function backToFront(cut: Cut, eye: Vec3): Range[][] {
  if ('ranges' in cut) return [cut.ranges];
  const { axis, slabs } = cut;
  const nearest = Math.max(
    slabs.findLastIndex(({ from }) => from <= eye[axis]),
    0,
  );
  return [...slabs.slice(0, nearest), ...slabs.slice(nearest).reverse()].flatMap((slab) => backToFront(slab.cut, eye));
}

function cutShape(shape: Shape, mostRanges: number): Cut | undefined {
  let rangeCount = 0;
  function cutUp(triangles: Uint32Array | number[], depth: number): Cut {
    for (let axis = 0; axis < 3 && triangles.length > 1 && depth < MAX_DEPTH && rangeCount <= mostRanges; axis++) {
      const slabs = slabsAlong(axis, shape, triangles);
      if (slabs) return { axis, slabs: slabs.map(({ from, inside }) => ({ from, cut: cutUp(inside, depth + 1) })) };
    }
    const ranges = rangesOf(triangles);
    rangeCount += ranges.length;
    return { ranges };
  }
  const cut = cutUp(
    new Uint32Array(elementCount(shape) / 3).map((_, triangle) => triangle),
    0,
  );
  return 'slabs' in cut && rangeCount <= mostRanges ? cut : undefined;
}

/** Nothing if there is no gap along the axis. */
function slabsAlong(
  axis: number,
  { positions, indices }: Shape,
  triangles: Uint32Array | number[],
): { from: number; inside: number[] }[] | undefined {
  const lows = new Float32Array(triangles.length);
  const highs = new Float32Array(triangles.length);
  const valueAt = (element: number) => positions[3 * (indices ? indices[element] : element) + axis];
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < triangles.length; at++) {
    const first = 3 * triangles[at];
    lows[at] = Math.min(valueAt(first), valueAt(first + 1), valueAt(first + 2));
    highs[at] = Math.max(valueAt(first), valueAt(first + 1), valueAt(first + 2));
    if (lows[at] < low) low = lows[at];
    if (highs[at] > high) high = highs[at];
  }
  if (!(low < high && high - low < Infinity)) return undefined;

  const bins = Math.min(BINS.forEachTriangle * triangles.length, BINS.most);
  const binOf = (value: number) => (((value - low) / (high - low)) * (bins - 1)) | 0;
  /** For each bin, the last that a triangle which starts in it reaches. */
  const reaches = new Int16Array(bins).fill(-1);
  for (let at = 0; at < triangles.length; at++) {
    reaches[binOf(lows[at])] = Math.max(reaches[binOf(lows[at])], binOf(highs[at]));
  }
  const slabs: { from: number; inside: number[] }[] = [];
  const slabOfBin = new Int16Array(bins);
  for (let bin = 0, reach = -1; bin < bins; bin++) {
    if (bin > reach && reaches[bin] >= 0) slabs.push({ from: low + ((high - low) * bin) / (bins - 1), inside: [] });
    reach = Math.max(reach, reaches[bin]);
    slabOfBin[bin] = slabs.length - 1;
  }
  if (slabs.length < 2) return undefined;
  for (let at = 0; at < triangles.length; at++) slabs[slabOfBin[binOf(lows[at])]].inside.push(triangles[at]);
  return slabs;
}

function rangesOf(triangles: Uint32Array | number[]): Range[] {
  const ranges: Range[] = [];
  for (const triangle of triangles) {
    const last = ranges.at(-1);
    if (last && last.first + last.count === 3 * triangle) last.count += 3;
    else ranges.push({ first: 3 * triangle, count: 3 });
  }
  return ranges;
}
