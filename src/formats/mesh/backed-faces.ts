// Finds the faces whose backs are covered by other faces. Two sides of a sheet share its outline, so the search starts where
// opposed faces overlap at a corner. Then the cover itself is tested, at sample points.

import { vec3 } from 'gl-matrix';
import { BoxTree } from './box-tree.js';
import { Junctions } from './junctions.js';
import { areaNormal, NOT_A_SURFACE, normalize, type Polygons } from './polygons.js';
import { Triangulator } from './triangulate.js';

/** Cosines between normals. The halves of a bent quad are only roughly opposed to those of its other diagonal. */
const [OPPOSED, PARALLEL] = [-0.9, 0.999];
/** How far a back may be from a triangle, as shares of its size: in general, and where it has the same corners. */
const [FLAT_GAP, BENT_GAP] = [1e-3, 0.1];
/** Weights of a triangle's corners, at the points that must be covered. */
const SAMPLES = [
  [0.31, 0.33, 0.36],
  [0.94, 0.02, 0.04],
  [0.04, 0.94, 0.02],
  [0.02, 0.04, 0.94],
];
/** A point this share of a triangle outside it still counts, so that none slips between two. */
const SEAM = 1e-4;
/** Giving up bounds the search's time and memory, whatever the file. Reversed copies need no samples. */
const MOST = { facesAtJunction: 32, nodes: 512, sampledFaces: 500_000 };

type Point = [number, number, number];

const [toB, toC, toPoint, across, scratch] = Array.from({ length: 5 }, (): Point => [0, 0, 0]);

/** 1 for each element that is such a face. */
export function findBackedFaces(mesh: Polygons): Uint8Array {
  return new BackFinder(mesh).find();
}

class BackFinder {
  readonly #mesh: Polygons;
  readonly #junctions: Junctions;
  /** Zero for what has no area. */
  readonly #normals: Float32Array;

  constructor(mesh: Polygons) {
    this.#mesh = mesh;
    this.#junctions = new Junctions(mesh);
    this.#normals = new Float32Array(3 * mesh.smoothing.length);
    const normal = new Float64Array(3);
    for (let face = 0; face < mesh.smoothing.length; face++) {
      if (mesh.smoothing[face] === NOT_A_SURFACE) continue;
      areaNormal(mesh, face, normal);
      if (normalize(normal)) for (let axis = 0; axis < 3; axis++) this.#normals[3 * face + axis] = normal[axis];
    }
  }

  find(): Uint8Array {
    const { starts, smoothing } = this.#mesh;
    const backed = new Uint8Array(smoothing.length);
    const opposedCorners = new Int32Array(smoothing.length);
    for (let junction = 0; junction + 1 < this.#junctions.starts.length; junction++) {
      this.#compareAt(junction, backed, opposedCorners);
    }
    const doubtful: number[] = [];
    for (let face = 0; face < backed.length; face++) if (opposedCorners[face] > 0 && !backed[face]) doubtful.push(face);
    if (doubtful.length === 0 || doubtful.length > MOST.sampledFaces) return backed;

    const gapOf = (face: number) => (opposedCorners[face] >= starts[face + 1] - starts[face] ? BENT_GAP : FLAT_GAP);
    for (const face of this.#coveredAmong(this.#sheetsAround(doubtful), gapOf)) backed[face] = 1;
    return backed;
  }

  #cosine(face: number, other: number): number {
    const normals = this.#normals;
    const a = 3 * face;
    const b = 3 * other;
    return normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2];
  }

  /** Counts the junction for each face that is opposed there, and settles the usual case: a reversed copy. */
  #compareAt(junction: number, backed: Uint8Array, opposedCorners: Int32Array): void {
    const { starts, faces } = this.#junctions;
    const first = starts[junction];
    const end = starts[junction + 1];
    const step = Math.ceil((end - first) / MOST.facesAtJunction);
    for (let at = first; at < end; at++) {
      const face = faces[at];
      let opposed = 0;
      for (let next = first; next < end && !backed[face]; next += step) {
        const other = faces[next];
        if (this.#cosine(face, other) > OPPOSED) continue;
        if (this.#isReverse(face, other)) backed[face] = backed[other] = 1;
        else if (!opposed && this.#overlap(at, next)) opposed = 1;
      }
      opposedCorners[face] += opposed;
    }
  }

  /** Whether one of two corners at a junction has the other's bisector in it, as a wrongly wound neighbour has not. */
  #overlap(at: number, otherAt: number): boolean {
    const ofWider = Math.min(this.#bisect(at, toB), this.#bisect(otherAt, toC));
    return vec3.dot(toB, toC) > ofWider;
  }

  /** Writes the direction that halves a junction's corner, and gives the cosine of half its angle. */
  #bisect(at: number, bisector: Point): number {
    const { starts, positions, cornerPositions } = this.#mesh;
    const face = this.#junctions.faces[at];
    const corner = this.#junctions.corners[at];
    const here = 3 * cornerPositions[corner];
    const before = 3 * cornerPositions[(corner === starts[face] ? starts[face + 1] : corner) - 1];
    const after = 3 * cornerPositions[corner + 1 < starts[face + 1] ? corner + 1 : starts[face]];
    for (let axis = 0; axis < 3; axis++) {
      bisector[axis] = positions[before + axis] - positions[here + axis];
      scratch[axis] = positions[after + axis] - positions[here + axis];
    }
    vec3.add(bisector, vec3.normalize(bisector, bisector), vec3.normalize(scratch, scratch));
    return vec3.dot(vec3.normalize(bisector, bisector), scratch);
  }

  #isReverse(face: number, other: number): boolean {
    const { starts } = this.#mesh;
    const { ofCorner } = this.#junctions;
    const count = starts[face + 1] - starts[face];
    if (starts[other + 1] - starts[other] !== count) return false;
    let start = 0;
    while (start < count && ofCorner[starts[other] + start] !== ofCorner[starts[face]]) start++;
    for (let place = 0; place < count; place++) {
      if (ofCorner[starts[face] + place] !== ofCorner[starts[other] + ((start - place + count) % count)]) return false;
    }
    return true;
  }

  /** The faces, and all that are joined to them in their planes: one side may be cut much finer than the other. */
  #sheetsAround(seeds: number[]): Set<number> {
    const { starts, faces, ofCorner } = this.#junctions;
    const found = new Set(seeds);
    const visits = new Uint8Array(starts.length);
    for (const face of found) {
      if (found.size > MOST.sampledFaces) break;
      for (let corner = this.#mesh.starts[face]; corner < this.#mesh.starts[face + 1]; corner++) {
        const junction = ofCorner[corner];
        if (visits[junction] === MOST.facesAtJunction) continue;
        visits[junction]++;
        for (let at = starts[junction]; at < starts[junction + 1]; at++) {
          if (Math.abs(this.#cosine(face, faces[at])) > PARALLEL) found.add(faces[at]);
        }
      }
    }
    return found;
  }

  /** Those of the faces that have an opposed one of them behind every sample. */
  #coveredAmong(faces: Set<number>, gapOf: (face: number) => number): Set<number> {
    const { positions, cornerPositions } = this.#mesh;
    const pointAt = (corner: number) => [0, 1, 2].map((axis) => positions[3 * cornerPositions[corner] + axis]) as Point;
    const triangles: Triangle[] = [];
    const triangulator = new Triangulator();
    for (const face of faces) {
      triangulator.triangulate(this.#mesh, face, (a, b, c) => {
        const triangle = new Triangle(face, [pointAt(a), pointAt(b), pointAt(c)], gapOf(face));
        if (triangle.gap > 0) triangles.push(triangle);
      });
    }
    const boxes = new Float64Array(6 * triangles.length);
    for (const [index, triangle] of triangles.entries()) boxes.set(triangle.box(), 6 * index);
    const tree = new BoxTree(boxes);

    const covered = new Set(faces);
    for (const triangle of triangles) {
      const isBacked = (weights: number[]) => {
        const point = triangle.pointAt(weights);
        const backs = (other: Triangle) => this.#cosine(triangle.face, other.face) <= OPPOSED && other.touches(point);
        return tree.some(point, MOST.nodes, (index) => backs(triangles[index]));
      };
      if (covered.has(triangle.face) && !SAMPLES.every(isBacked)) covered.delete(triangle.face);
    }
    return covered;
  }
}

class Triangle {
  readonly face: number;
  /** How far from its plane a point may be and touch it. Not above 0 if it has no area. */
  readonly gap: number;
  readonly #corners: Point[];

  constructor(face: number, corners: Point[], gapShare: number) {
    this.face = face;
    this.#corners = corners;
    this.gap = gapShare * Math.sqrt(vec3.length(this.#spanPlane()));
  }

  box(): number[] {
    const [a, b, c] = this.#corners;
    const least = a.map((_, axis) => Math.min(a[axis], b[axis], c[axis]) - this.gap);
    return least.concat(a.map((_, axis) => Math.max(a[axis], b[axis], c[axis]) + this.gap));
  }

  pointAt([ofA, ofB, ofC]: number[]): Point {
    const [a, b, c] = this.#corners;
    return a.map((_, axis) => ofA * a[axis] + ofB * b[axis] + ofC * c[axis]) as Point;
  }

  touches(point: Point): boolean {
    const squared = vec3.squaredLength(this.#spanPlane());
    vec3.subtract(toPoint, point, this.#corners[0]);
    const ofB = vec3.dot(vec3.cross(scratch, toPoint, toC), across) / squared;
    const ofC = vec3.dot(vec3.cross(scratch, toB, toPoint), across) / squared;
    return Math.min(ofB, ofC, 1 - ofB - ofC) >= -SEAM && vec3.dot(toPoint, across) ** 2 <= this.gap ** 2 * squared;
  }

  /** Sets `toB` and `toC` to the edges from the first corner, and `across` to their cross product. */
  #spanPlane(): vec3 {
    const [a, b, c] = this.#corners;
    return vec3.cross(across, vec3.subtract(toB, b, a), vec3.subtract(toC, c, a));
  }
}
