/** Scaled to length 1. Files hold zero quaternions too, which count as no rotation. */
export function unitQuaternion(xyzw: ArrayLike<number>): [number, number, number, number] {
  const length = Math.hypot(xyzw[0], xyzw[1], xyzw[2], xyzw[3]);
  return length > 0 ? [xyzw[0] / length, xyzw[1] / length, xyzw[2] / length, xyzw[3] / length] : [0, 0, 0, 1];
}
