// Simple shapes, centred on the origin, with normals and texture coordinates. An image stands upright on each, as seen
// from outside.

import { amount, checkOptions } from '../../core/validate.js';
import { checkBetween, cross, scaled, type Vec3 } from '../math.js';
import type { Shape } from './mesh.js';

/** A point of a surface. Seen from the front, u runs to the right and v down, both from 0 to 1. */
type Patch = (u: number, v: number) => { position: Vec3; normal: Vec3 };

const MAX_SEGMENTS = 4096;

/** In the x-y plane, facing +z. */
export function createPlane(options: { width?: number; height?: number; segments?: number } = {}): Shape {
  checkSizes('createPlane', options, ['width', 'height'], 1);
  const { width = 1, height = 1, segments = 1 } = options;
  const plane: Patch = (u, v) => ({ position: [(u - 0.5) * width, (0.5 - v) * height, 0], normal: [0, 0, 1] });
  return tessellate([plane], segments, segments);
}

/** Each face shows the whole image. */
export function createBox(options: { width?: number; height?: number; depth?: number } = {}): Shape {
  checkSizes('createBox', options, ['width', 'height', 'depth']);
  const { width = 1, height = 1, depth = 1 } = options;
  const face = (normal: Vec3, up: Vec3): Patch => {
    const right = cross(up, normal);
    return (u, v) => {
      const along = (axis: number) => normal[axis] / 2 + (u - 0.5) * right[axis] + (0.5 - v) * up[axis];
      return { position: [along(0) * width, along(1) * height, along(2) * depth], normal };
    };
  };
  const faces = [1, -1].flatMap((side) => [
    face([side, 0, 0], [0, 1, 0]),
    face([0, side, 0], [0, 0, -side]),
    face([0, 0, side], [0, 1, 0]),
  ]);
  return tessellate(faces, 1, 1);
}

/** Its poles are on the y axis, and the middle of an equirectangular image faces +z. */
export function createSphere(options: { radius?: number; segments?: number } = {}): Shape {
  checkSizes('createSphere', options, ['radius'], 3);
  const { radius = 0.5, segments = 64 } = options;
  const sphere: Patch = (u, v) => {
    const [girth, height] = turn(v / 2);
    const [sine, cosine] = turn(u);
    const normal: Vec3 = [-girth * sine, height, -girth * cosine];
    return { position: scaled(normal, radius), normal };
  };
  return tessellate([sphere], segments, Math.ceil(segments / 2));
}

/** A ring around the y axis. `radius` reaches to the middle of the tube. */
export function createTorus(options: { radius?: number; tubeRadius?: number; segments?: number } = {}): Shape {
  checkSizes('createTorus', options, ['radius', 'tubeRadius'], 3);
  const { radius = 0.35, tubeRadius = 0.15, segments = 64 } = options;
  const torus: Patch = (u, v) => {
    const [height, inward] = turn(v);
    const [sine, cosine] = turn(u);
    const reach = radius - inward * tubeRadius;
    return {
      position: [-reach * sine, height * tubeRadius, -reach * cosine],
      normal: [inward * sine, height, inward * cosine],
    };
  };
  return tessellate([torus], segments, Math.max(3, Math.ceil(segments / 2)));
}

/** The sine and cosine of a share of a full turn. They are exact at half and whole turns, so that seams close. */
function turn(share: number): [number, number] {
  const angle = 2 * Math.PI * share;
  return [share % 0.5 === 0 ? 0 : Math.sin(angle), Math.cos(angle)];
}

function tessellate(patches: Patch[], columns: number, rows: number): Shape {
  const vertices = patches.length * (columns + 1) * (rows + 1);
  const [positions, normals, uvs] = [3, 3, 2].map((size) => new Float32Array(vertices * size));
  const indices = new Uint32Array(patches.length * columns * rows * 6);
  let [vertex, elements] = [0, 0];
  const coincide = (a: number, b: number) =>
    [0, 1, 2].every((axis) => positions[a * 3 + axis] === positions[b * 3 + axis]);
  const addTriangle = (...corners: number[]) => {
    indices.set(corners, elements);
    elements += 3;
  };

  for (const patch of patches) {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++, vertex++) {
        const { position, normal } = patch(column / columns, row / rows);
        positions.set(position, vertex * 3);
        normals.set(normal, vertex * 3);
        uvs.set([column / columns, row / rows], vertex * 2);
        if (row === 0 || column === 0) continue;
        // At a pole, one half of each cell has no area.
        const above = vertex - columns - 1;
        if (!coincide(above - 1, above)) addTriangle(above - 1, vertex - 1, above);
        if (!coincide(vertex - 1, vertex)) addTriangle(above, vertex - 1, vertex);
      }
    }
  }
  return { positions, normals, uvs, indices: indices.subarray(0, elements) };
}

function checkSizes(owner: string, options: Record<string, number>, sizes: string[], leastSegments?: number): void {
  checkOptions(owner, options, new Set(leastSegments ? [...sizes, 'segments'] : sizes));
  for (const size of sizes) if (options[size] !== undefined) checkBetween(size, options[size], 0);
  if (leastSegments && options.segments !== undefined)
    amount('segments', options.segments, leastSegments, MAX_SEGMENTS);
}
