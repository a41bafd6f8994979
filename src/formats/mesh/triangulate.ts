import earcut from 'earcut';
import { LimitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { areaNormal, type Outlines } from './polygons.js';

const normal = new Float64Array(3);
/** The polygon in its plane, counter-clockwise: x and y of each corner. */
const outline: number[] = [];

/** Cuts the polygons of one model into triangles. */
export class Triangulator {
  #work = 0;

  /** Calls `emit` with the corners of each triangle of a polygon, wound as it is. Those of no area may be left out. */
  triangulate(mesh: Outlines, polygon: number, emit: (a: number, b: number, c: number) => void): void {
    const first = mesh.starts[polygon];
    const count = mesh.starts[polygon + 1] - first;
    if (count > 3 && flatten(mesh, polygon) && !isConvex(count)) {
      // Ear clipping takes quadratic time at worst, as for an outline that crosses itself all over.
      this.#work += count * count;
      if (this.#work > LIMITS.concaveWork) {
        throw new LimitError(
          `the model has too many large concave polygons: the squares of their corner counts add up to more than ${LIMITS.concaveWork}; export it as triangles`,
        );
      }
      const corners = earcut(outline.slice(0, 2 * count));
      for (let i = 0; i < corners.length; i += 3)
        emit(first + corners[i], first + corners[i + 1], first + corners[i + 2]);
    } else {
      for (let i = 2; i < count; i++) emit(first, first + i - 1, first + i);
    }
  }
}

/** Fills `outline` by dropping the axis that the polygon faces most. Gives false if a corner is not a number. */
function flatten(mesh: Outlines, polygon: number): boolean {
  areaNormal(mesh, polygon, normal);
  let facing = Math.abs(normal[0]) > Math.abs(normal[1]) ? 0 : 1;
  if (Math.abs(normal[2]) > Math.abs(normal[facing])) facing = 2;
  const mirror = normal[facing] < 0 ? -1 : 1;
  let length = 0;
  for (let corner = mesh.starts[polygon]; corner < mesh.starts[polygon + 1]; corner++) {
    const offset = 3 * mesh.cornerPositions[corner];
    if (Number.isNaN(mesh.positions[offset])) return false;
    outline[length++] = mesh.positions[offset + ((facing + 1) % 3)];
    outline[length++] = mesh.positions[offset + ((facing + 2) % 3)] * mirror;
  }
  return true;
}

/** Whether the outline turns left at every corner. A repeated corner could hide a right turn, so none may be straight. */
function isConvex(count: number): boolean {
  for (let a = 2 * count - 4, b = a + 2, c = 0; c < 2 * count; a = b, b = c, c += 2) {
    const turn =
      (outline[b] - outline[a]) * (outline[c + 1] - outline[b + 1]) -
      (outline[b + 1] - outline[a + 1]) * (outline[c] - outline[b]);
    if (turn <= 0) return false;
  }
  return true;
}
