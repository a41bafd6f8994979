import type { ModelPrimitive } from '../model.js';
import { NumberList } from '../number-list.js';
import { type ElementRun, NONE, type Polygons } from './polygons.js';
import { Triangulator } from './triangulate.js';

/** How many of a position's vertices are searched for a match. Missing one costs only a repeated vertex. */
const MAX_SEARCH = 16;

/** Turns elements into indexed primitives. Corners that agree in every attribute share a vertex. */
export class PrimitiveBuilder {
  readonly #mesh: Polygons;
  readonly #triangulator = new Triangulator();
  /** For each position, a linked list of the vertices made from it. */
  readonly #lastVertex: Int32Array;
  readonly #previousVertex = new NumberList(Int32Array);
  /** For each vertex, the corner that it was made from. */
  readonly #vertexCorners = new NumberList(Int32Array);

  constructor(mesh: Polygons) {
    this.#mesh = mesh;
    this.#lastVertex = new Int32Array(mesh.positions.length / 3).fill(NONE);
  }

  /** The runs are of one mode, and either all have texture coordinates or none has. Gives nothing if none can be drawn. */
  build(runs: readonly ElementRun[]): ModelPrimitive | undefined {
    const mesh = this.#mesh;
    const { mode } = runs[0];
    this.#vertexCorners.length = this.#previousVertex.length = 0;
    const indices = mode === 'triangles' ? this.#triangles(runs) : this.#linesOrPoints(runs);
    const corners = this.#vertexCorners.view();
    if (corners.length === 0) return undefined;
    for (let i = 0; i < corners.length; i++) this.#lastVertex[mesh.cornerPositions[corners[i]]] = NONE;

    const primitive: ModelPrimitive = {
      mode,
      indices,
      positions: gather(mesh.positions, 3, mesh.cornerPositions, corners),
    };
    if (allHave(mesh.cornerNormals, corners)) primitive.normals = gather(mesh.normals, 3, mesh.cornerNormals, corners);
    if (allHave(mesh.cornerUvs, corners)) primitive.uvs = gather(mesh.uvs, 2, mesh.cornerUvs, corners);
    if (allHave(mesh.cornerColors, corners)) primitive.colors = gather(mesh.colors, 4, mesh.cornerColors, corners);
    return primitive;
  }

  /** A polygon of n corners counts as n - 2 triangles. Those that cannot be drawn stay (0, 0, 0), which has no area. */
  #triangles(runs: readonly ElementRun[]): Uint32Array {
    const { starts } = this.#mesh;
    const count = runs.reduce((sum, { first, end }) => sum + starts[end] - starts[first] - 2 * (end - first), 0);
    const indices = new Uint32Array(3 * count);
    let length = 0;
    const emit = (a: number, b: number, c: number) => {
      if (!this.#isFinite(a) || !this.#isFinite(b) || !this.#isFinite(c)) return;
      indices[length++] = this.#vertex(a);
      indices[length++] = this.#vertex(b);
      indices[length++] = this.#vertex(c);
    };
    for (const { first, end } of runs) {
      for (let face = first; face < end; face++) this.#triangulator.triangulate(this.#mesh, face, emit);
    }
    return indices;
  }

  #linesOrPoints(runs: readonly ElementRun[]): Uint32Array {
    const { starts } = this.#mesh;
    const indices = new NumberList(Uint32Array);
    for (const { mode, first, end } of runs) {
      for (let element = first; element < end; element++) {
        for (let corner = starts[element]; corner < starts[element + 1]; corner++) {
          if (!this.#isFinite(corner)) continue;
          if (mode === 'lines') {
            if (corner === starts[element] || !this.#isFinite(corner - 1)) continue;
            indices.push(this.#vertex(corner - 1));
          }
          indices.push(this.#vertex(corner));
        }
      }
    }
    return indices.view();
  }

  #isFinite(corner: number): boolean {
    return !Number.isNaN(this.#mesh.positions[3 * this.#mesh.cornerPositions[corner]]);
  }

  #vertex(corner: number): number {
    const { cornerPositions, cornerUvs, cornerNormals, cornerColors } = this.#mesh;
    const position = cornerPositions[corner];
    let vertex = this.#lastVertex[position];
    for (let searched = 0; vertex !== NONE && searched < MAX_SEARCH; searched++) {
      const other = this.#vertexCorners.values[vertex];
      if (agree(cornerUvs, corner, other) && agree(cornerNormals, corner, other) && agree(cornerColors, corner, other))
        return vertex;
      vertex = this.#previousVertex.values[vertex];
    }
    this.#previousVertex.push(this.#lastVertex[position]);
    this.#lastVertex[position] = this.#vertexCorners.length;
    this.#vertexCorners.push(corner);
    return this.#lastVertex[position];
  }
}

function agree(cornerIndices: Int32Array, a: number, b: number): boolean {
  return cornerIndices.length === 0 || cornerIndices[a] === cornerIndices[b];
}

function allHave(cornerIndices: Int32Array, corners: Int32Array): boolean {
  return cornerIndices.length > 0 && corners.every((corner) => cornerIndices[corner] !== NONE);
}

/** Copies `size` values for each corner. */
function gather(
  values: Float32Array | Float64Array,
  size: number,
  cornerIndices: Int32Array,
  corners: Int32Array,
): Float32Array {
  const gathered = new Float32Array(size * corners.length);
  for (let vertex = 0; vertex < corners.length; vertex++) {
    const source = size * cornerIndices[corners[vertex]];
    for (let i = 0; i < size; i++) gathered[size * vertex + i] = values[source + i];
  }
  return gathered;
}
