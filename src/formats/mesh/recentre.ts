import type { Vec3 } from '../model.js';

/** A model this many times its own size from zero has lost four of a 32-bit float's 24 bits. */
const FAR = 16;

/** Moves far-off positions so that the `used` ones, or all, are centred on zero. Gives the point that became zero. */
export function recentre(positions: Float32Array | Float64Array, used?: Int32Array): Vec3 {
  const min = new Float64Array(3).fill(Number.POSITIVE_INFINITY);
  const max = new Float64Array(3).fill(Number.NEGATIVE_INFINITY);
  const count = used ? used.length : positions.length / 3;
  for (let i = 0; i < count; i++) {
    const offset = 3 * (used ? used[i] : i);
    if (Number.isNaN(positions[offset])) continue;
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[offset + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  if (min[0] > max[0]) return [0, 0, 0];
  const size = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  const centre: Vec3 = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];
  if (!centre.some((value) => Math.abs(value) > FAR * size)) return [0, 0, 0];
  for (let i = 0; i < positions.length; i++) positions[i] -= centre[i % 3];
  return centre;
}
