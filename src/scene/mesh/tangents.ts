import { elementCount, gatherVertices, type Shape } from './mesh.js';

/**
 * The same triangles with tangents: xyz points along +u, at right angles to the normal, and
 * `cross(normal, tangent) × w` points up the image. A vertex on the seam of a mirrored texture is split in two, since
 * the tangents of its two sides would cancel.
 */
export function withTangents(shape: Shape): Shape {
  const { positions, normals, uvs, indices } = shape;
  if (!normals || !uvs) return shape;
  const elements = elementCount(shape);
  const newIndices = new Uint32Array(elements);
  /** By old vertex and handedness: the new vertex, or -1. */
  const split = new Int32Array((positions.length / 3) * 2).fill(-1);
  const sources = new Uint32Array(split.length);
  const sums = new Float32Array(split.length * 4);
  let vertices = 0;

  // Plain numbers, as this runs once and mostly before the engine has optimised it.
  for (let first = 0; first < elements; first += 3) {
    const a = indices ? indices[first] : first;
    const b = indices ? indices[first + 1] : first + 1;
    const c = indices ? indices[first + 2] : first + 2;
    const toBx = positions[b * 3] - positions[a * 3];
    const toBy = positions[b * 3 + 1] - positions[a * 3 + 1];
    const toBz = positions[b * 3 + 2] - positions[a * 3 + 2];
    const toCx = positions[c * 3] - positions[a * 3];
    const toCy = positions[c * 3 + 1] - positions[a * 3 + 1];
    const toCz = positions[c * 3 + 2] - positions[a * 3 + 2];
    const dvB = uvs[b * 2 + 1] - uvs[a * 2 + 1];
    const dvC = uvs[c * 2 + 1] - uvs[a * 2 + 1];
    const uvWinding = Math.sign((uvs[b * 2] - uvs[a * 2]) * dvC - (uvs[c * 2] - uvs[a * 2]) * dvB);
    const x = toBx * dvC - toCx * dvB;
    const y = toBy * dvC - toCy * dvB;
    const z = toBz * dvC - toCz * dvB;
    const scale = uvWinding / Math.sqrt(x * x + y * y + z * z);

    for (let element = first; element < first + 3; element++) {
      const vertex = indices ? indices[element] : element;
      const facing =
        (toBy * toCz - toBz * toCy) * normals[vertex * 3] +
        (toBz * toCx - toBx * toCz) * normals[vertex * 3 + 1] +
        (toBx * toCy - toBy * toCx) * normals[vertex * 3 + 2];
      // v runs down the image, so a triangle that is not mirrored runs clockwise in (u, v).
      const mirrored = uvWinding * facing > 0;
      const key = vertex * 2 + (mirrored ? 1 : 0);
      if (split[key] < 0) {
        sources[vertices] = vertex;
        split[key] = vertices++;
      }
      const at = split[key] * 4;
      sums[at] += x * scale || 0;
      sums[at + 1] += y * scale || 0;
      sums[at + 2] += z * scale || 0;
      sums[at + 3] = mirrored ? -1 : 1;
      newIndices[element] = split[key];
    }
  }

  const tangents = sums.slice(0, vertices * 4);
  for (let vertex = 0; vertex < vertices; vertex++)
    setAtRightAngles(tangents, vertex * 4, normals, sources[vertex] * 3);
  return { ...gatherVertices(shape, sources.subarray(0, vertices)), tangents, indices: newIndices };
}

/** Makes a tangent a unit vector at right angles to a normal: any such, if the texture gives it no direction. */
function setAtRightAngles(tangents: Float32Array, at: number, normals: Float32Array, from: number): void {
  const toUnit = inverseLength(normals[from], normals[from + 1], normals[from + 2]);
  const normalX = normals[from] * toUnit;
  const normalY = normals[from + 1] * toUnit;
  const normalZ = normals[from + 2] * toUnit;
  const height = tangents[at] * normalX + tangents[at + 1] * normalY + tangents[at + 2] * normalZ;
  let x = tangents[at] - height * normalX;
  let y = tangents[at + 1] - height * normalY;
  let z = tangents[at + 2] - height * normalZ;
  if (x * x + y * y + z * z < 1e-12)
    [x, y, z] = Math.abs(normalX) < 0.7 ? [0, normalZ, -normalY] : [-normalZ, 0, normalX];
  const scale = inverseLength(x, y, z);
  tangents[at] = x * scale;
  tangents[at + 1] = y * scale;
  tangents[at + 2] = z * scale;
}

function inverseLength(x: number, y: number, z: number): number {
  const squared = x * x + y * y + z * z;
  return squared > 0 ? 1 / Math.sqrt(squared) : 0;
}
