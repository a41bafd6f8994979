import { vec3 } from 'gl-matrix';
import { column, type Matrix, subtract, type Vec3 } from '../math.js';
import { extentOf } from '../mesh/extent.js';
import type { Shape } from '../mesh/mesh.js';

/** What float32 may have lost of a vertex, as a share of the largest coordinates around. */
const PLANE_TOLERANCE = 2 ** -21;

/** A section plane in the coordinates of some shapes. */
export class CuttingPlane {
  readonly #normal: Vec3;
  readonly #offset: number;
  readonly #tolerance: number;

  /** `matrix` leads from the shapes to the world, which `point` and `normal` are in. */
  constructor(point: Vec3, normal: Vec3, matrix: Matrix, shapes: Shape[]) {
    const [x, y, z] = [0, 1, 2].map((axis) => vec3.dot(normal, column(matrix, axis)));
    this.#normal = [x, y, z];
    this.#offset = vec3.dot(normal, subtract(column(matrix, 3), point));
    const reaches = shapes.map(extentOf).map(({ center, radii }) => Math.hypot(...center) + Math.hypot(...radii));
    this.#tolerance = PLANE_TOLERANCE * Math.hypot(x, y, z) * reaches.reduce((most, reach) => Math.max(most, reach));
  }

  /** The same for planes that cut alike. */
  get key(): string {
    return `${this.#normal} ${this.#offset} ${this.#tolerance}`;
  }

  /**
   * How far a point is above the plane. Only what is below is kept, as if the plane were a hair lower than it is: so no
   * vertex is ever in it, and a face that lies in it gives way to the cap.
   */
  heightOf(positions: ArrayLike<number>, vertex: number): number {
    const normal = this.#normal;
    const at = 3 * vertex;
    const height =
      normal[0] * positions[at] + normal[1] * positions[at + 1] + normal[2] * positions[at + 2] + this.#offset;
    return Math.abs(height) <= this.#tolerance ? 0 : height;
  }

  /** Where a shape's bounding box lies. */
  sideOf(shape: Shape): 'below' | 'above' | 'across' {
    const { center, radii } = extentOf(shape);
    const heightOfCorner = (sign: number) =>
      this.heightOf(
        center.map((middle, axis) => middle + sign * Math.sign(this.#normal[axis]) * radii[axis]),
        0,
      );
    return heightOfCorner(1) < 0 ? 'below' : heightOfCorner(-1) >= 0 ? 'above' : 'across';
  }
}
