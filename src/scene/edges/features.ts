// The edges of a body that are always lines, and those that are lines from some places.

import { NumberList } from '../../formats/number-list.js';
import { DEGREE } from '../math.js';
import { forEachEdge, wingCosine } from '../mesh/adjacency.js';
import { memoizeByShapes } from '../mesh/bodies.js';
import type { Shape } from '../mesh/mesh.js';
import { type WeldedMesh, weld } from '../mesh/weld.js';

export interface Features extends WeldedMesh {
  /** Creases and borders: two vertices each. */
  lines: Int32Array;
  /** Where a smooth surface bends, and so may turn from the eye: an edge's two vertices, then its wings' tips. */
  bends: Int32Array;
}

/** A sharper bend is a crease even where the normals hide it, as on a box whose normals were averaged. */
const ALWAYS_SHARP = 75;
/** The cosine above which two normals are the same, even when stored in a byte each. */
const SAME_NORMAL = 0.999;
/** The cosine below which two wings are in one plane. */
const FLAT = -1 + 1e-12;

const latest = memoizeByShapes((): { creaseAngle?: number; features?: Features } => ({}));

/** `creaseAngle` is in degrees. */
export function featuresOf(shapes: Shape[], creaseAngle: number): Features {
  const known = latest(shapes);
  if (!known.features || known.creaseAngle !== creaseAngle) known.features = findFeatures(shapes, creaseAngle);
  known.creaseAngle = creaseAngle;
  return known.features;
}

function findFeatures(shapes: Shape[], creaseAngle: number): Features {
  const mesh = weld(shapes);
  const { corners } = mesh;
  const crease = -Math.cos(creaseAngle * DEGREE);
  const sharp = -Math.cos(Math.max(creaseAngle, ALWAYS_SHARP) * DEGREE);
  const lines = new NumberList(Int32Array);
  // Room for every edge, since growing would hold two copies. Pages that stay untouched cost nothing.
  const bends = new NumberList(Int32Array, 2 * corners.length);

  const sharesNormal = (vertex: number, wing: number, other: number) => {
    const [left, right] = [wing, other].map((tip) => normalAt(shapes, mesh, vertex, tip));
    return left && right && left[0] * right[0] + left[1] * right[1] + left[2] * right[2] > SAME_NORMAL;
  };
  const hasNormals = shapes.some(({ normals }) => normals);
  forEachEdge(mesh, (from, to, wing, other) => {
    const cosine = other < 0 ? 1 : wingCosine(mesh, from, to, wing, other);
    if (cosine < FLAT) return;
    const isSmooth =
      cosine <= crease ||
      (cosine <= sharp && hasNormals && sharesNormal(from, wing, other) && sharesNormal(to, wing, other));
    const list = isSmooth ? bends : lines;
    list.push(from);
    list.push(to);
    if (!isSmooth) return;
    bends.push(corners[wing]);
    bends.push(corners[other]);
  });
  return { ...mesh, lines: lines.view(), bends: bends.view() };
}

/** The normal that a wing's triangle has at one of its vertices. */
function normalAt(shapes: Shape[], { corners, starts }: WeldedMesh, vertex: number, wing: number) {
  const first = wing - (wing % 3);
  const within = corners.subarray(first, first + 3).indexOf(vertex);
  let [low, high] = [0, shapes.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= first) low = middle;
    else high = middle;
  }
  const { normals, indices } = shapes[low];
  const element = first + within - starts[low];
  const at = 3 * (indices ? indices[element] : element);
  return within < 0 ? undefined : normals?.subarray(at, at + 3);
}
