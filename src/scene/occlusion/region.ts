// The part of a scene that the maps of blockers cover: all of it, unless the picture shows only a small part, such as a
// product on a vast floor, for which their texels would then be too coarse.

import { mat4, vec3 } from 'gl-matrix';
import { type Matrix, multiply, newMatrix, newVector, scaled, translation, type Vec3 } from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { boxAround } from '../render/depth-range.js';

export interface Sphere {
  center: Vec3;
  radius: number;
}

/** A point that the picture shows, which counts for more the larger it is drawn. */
export interface SeenPoint {
  point: Vec3;
  weight: number;
}

/** Times the mean distance of what is seen from its middle. */
const REACH = 3.5;
/** The maps for a part must be drawn again when the camera moves, so they have to be this much finer. */
export const LEAST_GAIN = 2;

export function sphereAround(meshes: PlacedMesh[]): Sphere {
  const { min, max } = boxAround(meshes);
  return {
    center: vec3.lerp(newVector(), min, max, 0.5) as [number, number, number],
    radius: vec3.distance(min, max) / 2,
  };
}

export function sphereInView(seen: SeenPoint[]): Sphere {
  const total = seen.reduce((sum, { weight }) => sum + weight, 0);
  const center = newVector();
  for (const { point, weight } of seen) vec3.scaleAndAdd(center, center, point, weight / total);
  const spread = seen.reduce((sum, { point, weight }) => sum + (vec3.distance(point, center) * weight) / total, 0);
  return { center, radius: REACH * spread };
}

export const scaling = (factor: number): Matrix => mat4.fromScaling(newMatrix(), [factor, factor, factor]) as number[];

/** The matrix that makes a sphere the unit sphere. */
export const toUnit = ({ center, radius }: Sphere): Matrix =>
  multiply(scaling(1 / radius), translation(scaled(center, -1)));
