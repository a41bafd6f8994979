import { NumberList } from '../number-list.js';
import { AUTO_SMOOTH, areaNormal, FLAT, NONE, NOT_A_SURFACE, normalize, type Polygons } from './polygons.js';

/** Under AUTO_SMOOTH, faces that meet at a greater angle keep a sharp edge. */
const CREASE = (40 * Math.PI) / 180;
const CREASE_COSINE = Math.cos(CREASE);
const HALF_CREASE_COSINE = Math.cos(CREASE / 2);
/** Where more faces meet, comparing each with each would take too long. */
const MAX_COMPARED_FACES = 32;

/**
 * Gives a normal to each polygon corner that has none: the mean over the faces of its smoothing group that meet at its
 * position, weighted by their angles there, so that it does not depend on how the surface is cut into faces.
 */
export function generateNormals(mesh: Polygons): void {
  if (mesh.cornerNormals.length === 0) mesh.cornerNormals = new Int32Array(mesh.cornerPositions.length).fill(NONE);
  if (mesh.cornerNormals.includes(NONE)) new NormalGenerator(mesh).run();
}

class NormalGenerator {
  readonly #mesh: Polygons;
  readonly #normals = new NumberList(Float32Array);
  /** Zero for a face of no area. */
  readonly #faceNormals: Float32Array;
  readonly #cornerFaces: Int32Array;
  /** For each position, a linked list of the corners there that are to be smoothed. */
  readonly #firstCorner: Int32Array;
  readonly #nextCorner: Int32Array;

  // The corners at the position in hand.
  #count = 0;
  readonly #corners: number[] = [];
  readonly #faces: number[] = [];
  readonly #angles: number[] = [];
  readonly #sum = new Float64Array(3);

  constructor(mesh: Polygons) {
    this.#mesh = mesh;
    this.#faceNormals = new Float32Array(3 * mesh.smoothing.length);
    this.#cornerFaces = new Int32Array(mesh.cornerPositions.length);
    this.#firstCorner = new Int32Array(mesh.positions.length / 3).fill(NONE);
    this.#nextCorner = new Int32Array(mesh.cornerPositions.length);
    for (const value of mesh.normals) this.#normals.push(value);
  }

  run(): void {
    const { smoothing } = this.#mesh;
    for (let face = 0; face < smoothing.length; face++) if (smoothing[face] !== NOT_A_SURFACE) this.#addFace(face);
    for (let position = 0; position < this.#firstCorner.length; position++) {
      this.#gatherCorners(position);
      if (this.#count === 0) continue;
      const isMixed = this.#isWoundBothWays();
      if (!isMixed && this.#allAlike()) this.#smoothAsOne();
      else if (this.#count <= MAX_COMPARED_FACES) this.#smoothByComparing(isMixed);
      else this.#smoothByGroup(isMixed);
    }
    this.#mesh.normals = this.#normals.view();
  }

  #addFace(face: number): void {
    const { starts, smoothing, cornerPositions, cornerNormals } = this.#mesh;
    areaNormal(this.#mesh, face, this.#sum);
    if (normalize(this.#sum)) for (let axis = 0; axis < 3; axis++) this.#faceNormals[3 * face + axis] = this.#sum[axis];
    for (let corner = starts[face]; corner < starts[face + 1]; corner++) {
      if (cornerNormals[corner] !== NONE) continue;
      if (smoothing[face] === FLAT) {
        cornerNormals[corner] = this.#store(this.#sum, face);
      } else {
        this.#cornerFaces[corner] = face;
        this.#nextCorner[corner] = this.#firstCorner[cornerPositions[corner]];
        this.#firstCorner[cornerPositions[corner]] = corner;
      }
    }
  }

  #gatherCorners(position: number): void {
    this.#count = 0;
    for (let corner = this.#firstCorner[position]; corner !== NONE; corner = this.#nextCorner[corner]) {
      this.#corners[this.#count] = corner;
      this.#faces[this.#count] = this.#cornerFaces[corner];
      this.#angles[this.#count++] = cornerAngle(this.#mesh, this.#cornerFaces[corner], corner);
    }
  }

  /** Faces that are wound alike never leave a position along the same edge. Those that are not would cancel out. */
  #isWoundBothWays(): boolean {
    const mesh = this.#mesh;
    const faces = this.#faces;
    const corners = this.#corners;
    const count = this.#count;
    let opposes = false;
    for (let i = 1; i < count; i++) opposes ||= this.#cosine(faces[0], faces[i]) < 0;
    if (!opposes) return false;
    const edgeEnds = new Set<number>();
    for (let i = 0; i < count; i++) {
      if (mesh.smoothing[faces[i]] !== mesh.smoothing[faces[0]]) continue;
      const end = mesh.cornerPositions[cornerAfter(mesh, faces[i], corners[i])];
      if (edgeEnds.has(end)) return true;
      edgeEnds.add(end);
    }
    return false;
  }

  /** The usual case: one group, and no two faces can make a crease, as each is within half of one of the first. */
  #allAlike(): boolean {
    const faces = this.#faces;
    const group = this.#mesh.smoothing[faces[0]];
    for (let i = 1; i < this.#count; i++) {
      if (this.#mesh.smoothing[faces[i]] !== group) return false;
      if (group === AUTO_SMOOTH && this.#cosine(faces[0], faces[i]) <= HALF_CREASE_COSINE) return false;
    }
    return true;
  }

  #smoothAsOne(): void {
    const sum = this.#sum;
    const count = this.#count;
    sum[0] = sum[1] = sum[2] = 0;
    for (let i = 0; i < count; i++) this.#accumulate(sum, i);
    const normal = this.#store(sum, this.#faces[0]);
    for (let i = 0; i < count; i++) this.#mesh.cornerNormals[this.#corners[i]] = normal;
  }

  #smoothByComparing(isMixed: boolean): void {
    const faces = this.#faces;
    const sum = this.#sum;
    const count = this.#count;
    const { smoothing, cornerNormals } = this.#mesh;
    for (let i = 0; i < count; i++) {
      const group = smoothing[faces[i]];
      sum[0] = sum[1] = sum[2] = 0;
      for (let j = 0; j < count; j++) {
        if (smoothing[faces[j]] !== group) continue;
        const cosine = this.#cosine(faces[i], faces[j]);
        const sign = isMixed && cosine < 0 ? -1 : 1;
        if (group !== AUTO_SMOOTH || sign * cosine > CREASE_COSINE) this.#accumulate(sum, j, sign);
      }
      cornerNormals[this.#corners[i]] = this.#store(sum, faces[i]);
    }
  }

  /** For the hub of a fan. Under AUTO_SMOOTH or mixed winding each face keeps its own normal, which suits a cone's tip. */
  #smoothByGroup(isMixed: boolean): void {
    const { smoothing, cornerNormals } = this.#mesh;
    const sums = new Map<number, Float64Array>();
    for (let i = 0; i < this.#count; i++) {
      const group = smoothing[this.#faces[i]];
      const sum = sums.get(group) ?? new Float64Array(3);
      sums.set(group, sum);
      if (group !== AUTO_SMOOTH && !isMixed) this.#accumulate(sum, i);
    }
    for (let i = 0; i < this.#count; i++) {
      this.#sum.set(sums.get(smoothing[this.#faces[i]]) as Float64Array);
      cornerNormals[this.#corners[i]] = this.#store(this.#sum, this.#faces[i]);
    }
  }

  #cosine(faceA: number, faceB: number): number {
    const normals = this.#faceNormals;
    const a = 3 * faceA;
    const b = 3 * faceB;
    return normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2];
  }

  #accumulate(sum: Float64Array, i: number, sign = 1): void {
    const weight = sign * this.#angles[i];
    for (let axis = 0; axis < 3; axis++) sum[axis] += weight * this.#faceNormals[3 * this.#faces[i] + axis];
  }

  /** Gives the index of a new normal along `direction`, or of the last one if that is the same. */
  #store(direction: Float64Array, face: number): number {
    if (!normalize(direction)) {
      for (let axis = 0; axis < 3; axis++) direction[axis] = this.#faceNormals[3 * face + axis];
      if (!normalize(direction)) direction[2] = 1;
    }
    const { values, length } = this.#normals;
    let repeats = length > 0;
    for (let axis = 0; repeats && axis < 3; axis++)
      repeats = values[length - 3 + axis] === Math.fround(direction[axis]);
    if (!repeats) for (let axis = 0; axis < 3; axis++) this.#normals.push(direction[axis]);
    return this.#normals.length / 3 - 1;
  }
}

function cornerAfter({ starts }: Polygons, face: number, corner: number): number {
  return corner + 1 < starts[face + 1] ? corner + 1 : starts[face];
}

/** In radians; 0 where it is undefined. */
function cornerAngle(mesh: Polygons, face: number, corner: number): number {
  const { starts, positions, cornerPositions } = mesh;
  const here = 3 * cornerPositions[corner];
  const before = 3 * cornerPositions[(corner === starts[face] ? starts[face + 1] : corner) - 1];
  const after = 3 * cornerPositions[cornerAfter(mesh, face, corner)];
  let dot = 0;
  let beforeSquared = 0;
  let afterSquared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const toBefore = positions[before + axis] - positions[here + axis];
    const toAfter = positions[after + axis] - positions[here + axis];
    dot += toBefore * toAfter;
    beforeSquared += toBefore * toBefore;
    afterSquared += toAfter * toAfter;
  }
  return Math.acos(Math.max(-1, Math.min(1, dot / Math.sqrt(beforeSquared * afterSquared)))) || 0;
}
