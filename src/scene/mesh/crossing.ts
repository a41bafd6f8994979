import { vec3 } from 'gl-matrix';
import { newVector, subtract, type Vec3 } from '../math.js';
import { elementCount, type Shape } from './mesh.js';

/** Whether any of a shape's triangles lies between two points. */
export function liesBetween(shape: Shape, from: Vec3, to: Vec3): boolean {
  const { positions, indices } = shape;
  const way = subtract(to, from);
  const [a, b, c, ab, bc, ca] = Array.from({ length: 6 }, newVector);
  const readCorner = (corner: number[], element: number) => {
    const at = 3 * (indices ? indices[element] : element);
    for (let axis = 0; axis < 3; axis++) corner[axis] = positions[at + axis] - from[axis];
  };
  for (let first = 0, end = elementCount(shape); first < end; first += 3) {
    readCorner(a, first);
    readCorner(b, first + 1);
    readCorner(c, first + 2);
    // The line passes through the triangle if it is on the same side of each edge.
    const sideOfAb = vec3.dot(way, vec3.cross(ab, a, b));
    const sideOfBc = vec3.dot(way, vec3.cross(bc, b, c));
    const sideOfCa = vec3.dot(way, vec3.cross(ca, c, a));
    if (Math.min(sideOfAb, sideOfBc, sideOfCa) < 0 && Math.max(sideOfAb, sideOfBc, sideOfCa) > 0) continue;
    const share = vec3.dot(ab, c) / (sideOfAb + sideOfBc + sideOfCa);
    if (share > 0 && share < 1) return true;
  }
  return false;
}
