// The light that occlusion blocks, as it arrives along the ends of the axes.

import { mat3, vec3 } from 'gl-matrix';
import { type Matrix, newVector, scaled, type Vec3 } from '../math.js';
import { AXES, SPREAD } from './axes.js';

/** All that lights a scene from far around, in view space. */
export interface Sky {
  ambient: Vec3;
  /** The environment's light along rays, blurred by so many radians. */
  lightsAlong?: (rays: Vec3[], blur: number) => Vec3[];
  /** The directional lights that belong to it: an environment's key, or the default rig. */
  keys: { toLight: Vec3; color: Vec3 }[];
}

const greyOf = ([red, green, blue]: Vec3) => (red + green + blue) / 3;
const sumOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

export interface SkyLight {
  mean: Vec3;
  /** For the ends that the axes point to and then for the others, the three shares of the mean that gather.glsl takes. */
  shares: Vec3[];
}

export function sampleSky({ ambient, lightsAlong, keys }: Sky, view: Matrix): SkyLight {
  const turn = mat3.fromMat4([], view as number[]);
  const axes = AXES.map(({ along }) => vec3.transformMat3(newVector(), along, turn) as [number, number, number]);
  const rays = [...axes, ...axes.map((axis) => scaled(axis, -1))];
  const colors = lightsAlong?.(rays, SPREAD) ?? [];
  const mean = [...ambient] as [number, number, number];
  for (const color of colors) vec3.scaleAndAdd(mean, mean, color, 1 / rays.length);
  // A directional light gives a sphere a quarter of what it gives the point that faces it. Whether a blocker is in the
  // sun is a guess, and a wrong one shows the more, the more the sun outshines the sky: so it counts for less then.
  const skyMean = greyOf(mean) + 1e-30;
  const keyWeight = skyMean / (4 * skyMean + 2 * sumOf(keys.map(({ color }) => greyOf(color))));
  for (const { color } of keys) vec3.scaleAndAdd(mean, mean, color, keyWeight);

  const fromSky = rays.map((_, ray) => greyOf(ambient) + greyOf(colors[ray] ?? newVector()));
  const fromKeys = rays.map(() => 0);
  for (const { toLight, color } of keys) {
    const weights = rays.map((ray) => Math.exp((vec3.dot(ray, toLight) - 1) / SPREAD ** 2));
    const scale = (greyOf(color) * keyWeight * rays.length) / sumOf(weights);
    for (const [ray, weight] of weights.entries()) fromKeys[ray] += weight * scale;
  }
  const facingAway = (from: Vec3) =>
    sumOf(rays.map((ray, at) => Math.max(-vec3.dot(ray, from), 0) * (fromSky[at] + fromKeys[at]))) * (4 / rays.length);
  const share = 1 / (greyOf(mean) || 1);
  return { mean, shares: rays.map((ray, at) => scaled([fromSky[at], fromKeys[at], facingAway(ray)], share)) };
}
