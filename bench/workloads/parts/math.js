export const TAU = 2 * Math.PI;

export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const scale = (a, k) => [a[0] * k, a[1] * k, a[2] * k];
export const normalize = (a) => scale(a, 1 / Math.sqrt(dot(a, a)));

/** The product of two column-major 4×4 matrices. */
export function multiply(a, b) {
  return b.map((_, i) => [0, 1, 2, 3].reduce((sum, k) => sum + a[k * 4 + (i & 3)] * b[(i & 12) + k], 0));
}

/** An orthonormal basis whose z axis is `direction`. */
export function basis(direction, up) {
  const z = normalize(direction);
  const x = normalize(cross(up, z));
  return [x, cross(z, x), z];
}
