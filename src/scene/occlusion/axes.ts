import { cross, normalized, type Vec3 } from '../math.js';

/** A line along which the scene is seen from both ends, with the sides of those two views. */
export interface Axis {
  along: Vec3;
  right: Vec3;
  up: Vec3;
}

const COUNT = 32;
export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** In world space, spread evenly by a Fibonacci spiral. Each view is rolled differently, so that no texel grid shows. */
export const AXES: readonly Axis[] = Array.from({ length: COUNT }, (_, index) => {
  const height = (index + 0.5) / COUNT;
  const radius = Math.sqrt(1 - height * height);
  const turn = index * GOLDEN_ANGLE;
  const along: Vec3 = [radius * Math.cos(turn), height, radius * Math.sin(turn)];
  const right = normalized(cross([Math.sin(index), 1, Math.cos(index)], along));
  return { along, right, up: cross(along, right) };
});

/** In radians: the deviation of the bell curve by which each end of an axis stands for the directions around it. */
export const SPREAD = 0.5 * Math.sqrt((2 * Math.PI) / COUNT);
