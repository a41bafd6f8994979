// A line or a point has one depth across its width, so a sloping face that it lies in would hide half of it. Faces are
// therefore set back by what they rise over that width, which is nothing for one that faces the eye.

import type { Matrix } from '../math.js';
import { modeOf } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { DepthRange } from './depth-range.js';
import { pointSizesOf } from './point-size.js';

/** In units of a polygon offset: what rounding may put between a face and a mark in it, in a deep view. */
const OFFSET_UNITS = 4;
/** Half the width of a diagonal line, along x and y together, with a little for snapping. */
export const LINE_REACH = 0.75;

export const isFace = ({ shape }: PlacedMesh) => modeOf(shape) === 'triangles';
export const isPoints = ({ shape }: PlacedMesh) => modeOf(shape) === 'points';

/** The polygon offset for marks that reach `reach` pixels from their middle, along x and y together. */
export function faceOffset({ near, far }: DepthRange, reach: number): { factor: number; units: number } {
  // A thin range magnifies the rounding of the depths in it.
  const magnified = far < Infinity ? Math.max(1, Math.abs(far + near) / (far - near)) : 1;
  return { factor: reach, units: OFFSET_UNITS * magnified };
}

/** In pixels, with one to spare for snapping. */
export function widestPoint(points: PlacedMesh[], projection: Matrix, height: number, pixelRatio: number): number {
  return points.reduce((most, mesh) => Math.max(most, pointSizesOf(mesh, projection, height, pixelRatio)[2]), 1) + 1;
}
