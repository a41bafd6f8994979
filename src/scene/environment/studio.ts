// A photographer's studio, as seen by a camera on +z: a grey room with six soft boxes. Each part is a formula that can
// be blurred by widening its edges, so no picture is loaded or filtered.

import { cross, normalized, type Vec3 } from '../math.js';
import type { LightSource } from './source.js';

const TO_KEY = normalized([-0.45, 0.58, 0.68]);
/** Leans towards the camera, which mostly looks down on its subject. */
const UP = normalized([0, 0.96, 0.28]);
const [FLOOR, WALL, CEILING] = [0.09, 0.23, 0.44];

function softBox(toward: Vec3, halfWidth: number, halfHeight: number, color: Vec3) {
  const axis = normalized(toward);
  const right = normalized(cross(UP, axis));
  return { axis, right, up: cross(axis, right), halfWidth, halfHeight, color };
}

type SoftBox = ReturnType<typeof softBox>;

const SOFT_BOXES = [
  softBox(TO_KEY, 0.3, 0.22, [3.5, 3.45, 3.3]),
  softBox([0.9, 0.02, 0.4], 0.16, 0.5, [1.7, 1.8, 2]),
  softBox([-0.1, -0.3, 1], 0.55, 0.36, [0.32, 0.32, 0.32]),
  softBox([-0.7, -0.7, 0.1], 0.5, 0.3, [0.45, 0.44, 0.42]),
  softBox([0.3, 0.75, -0.6], 0.5, 0.16, [2, 2, 2.1]),
  softBox([-0.85, -0.2, -0.45], 0.14, 0.45, [2.2, 2.2, 2.2]),
];

/** Rises from 0 at -1 to 1 at 1. */
const ramp = (x: number): number => (x <= -1 ? 0 : x >= 1 ? 1 : 0.5 + x * (0.75 - 0.25 * x * x));

function lightAlong(rays: Float32Array, blur: number): Float32Array {
  const lights = new Float32Array(rays.length);
  const sharpness = 1 / Math.hypot(2.2 * blur, 0.06);
  setRoom(lights, rays, sharpness, 1 / Math.hypot(2.2 * blur, 0.9));
  for (const box of SOFT_BOXES) addSoftBox(lights, rays, box, sharpness);
  return lights;
}

const cosineTo = (axis: Vec3, rays: Float32Array, at: number): number =>
  rays[at] * axis[0] + rays[at + 1] * axis[1] + rays[at + 2] * axis[2];

function setRoom(lights: Float32Array, rays: Float32Array, floorSharpness: number, ceilingSharpness: number): void {
  for (let at = 0; at < rays.length; at += 4) {
    const height = cosineTo(UP, rays, at);
    const grey =
      FLOOR + (WALL - FLOOR) * ramp(height * floorSharpness) + (CEILING - WALL) * ramp(height * ceilingSharpness);
    lights[at] = lights[at + 1] = lights[at + 2] = grey;
  }
}

function addSoftBox(lights: Float32Array, rays: Float32Array, box: SoftBox, sharpness: number): void {
  const { axis, right, up, halfWidth, halfHeight, color } = box;
  // No light falls beyond the corners of the blurred box, and a ray's angle is under 1.05 times its stretched sine.
  const widest = 1.05 * Math.hypot(halfWidth + 1 / sharpness, halfHeight + 1 / sharpness);
  const leastFacing = Math.cos(Math.min(widest, Math.PI / 2));
  for (let at = 0; at < rays.length; at += 4) {
    const facing = cosineTo(axis, rays, at);
    if (facing <= leastFacing) continue;
    // Scaled from sines to about the angles, over which the blur is even.
    const stretch = 3 / (2 + facing);
    const across = cosineTo(right, rays, at) * stretch;
    const along = cosineTo(up, rays, at) * stretch;
    const share =
      (1 + 0.6 * along) * // brighter at the top, so that a flat mirror shows a gradient
      (ramp((across + halfWidth) * sharpness) - ramp((across - halfWidth) * sharpness)) *
      (ramp((along + halfHeight) * sharpness) - ramp((along - halfHeight) * sharpness));
    for (let channel = 0; channel < 3; channel++) lights[at + channel] += share * color[channel];
  }
}

export const STUDIO: LightSource = {
  size: 48,
  brightness: 1,
  key: { toLight: TO_KEY, color: [0.52, 0.51, 0.49] },
  lightAlong,
};
