import { NONE, NOT_A_SURFACE, type Polygons } from './polygons.js';

/** Giving up keeps the welding linear, whatever the file. */
const MAX_PROBES = 32;

/** The places where faces meet. Positions of the same value are one junction, since each face may have its own. */
export class Junctions {
  /** The junction of each corner. */
  readonly ofCorner: Int32Array;
  /** Junction n has the `faces`, and their `corners`, from `starts[n]` up to `starts[n + 1]`. */
  readonly starts: Int32Array;
  readonly faces: Int32Array;
  readonly corners: Int32Array;

  constructor({ positions, cornerPositions, starts, smoothing }: Polygons) {
    const firsts = weld(positions);
    this.ofCorner = cornerPositions.map((position) => firsts[position]);
    this.starts = new Int32Array(firsts.length + 1);
    this.faces = new Int32Array(cornerPositions.length);
    this.corners = new Int32Array(cornerPositions.length);
    const forEachCorner = (visit: (junction: number, face: number, corner: number) => void) => {
      for (let face = 0; face < smoothing.length; face++) {
        if (smoothing[face] === NOT_A_SURFACE) continue;
        for (let corner = starts[face]; corner < starts[face + 1]; corner++) visit(this.ofCorner[corner], face, corner);
      }
    };
    forEachCorner((junction) => this.starts[junction]++);
    for (let junction = 0; junction < firsts.length; junction++) this.starts[junction + 1] += this.starts[junction];
    forEachCorner((junction, face, corner) => {
      this.faces[--this.starts[junction]] = face;
      this.corners[this.starts[junction]] = corner;
    });
  }
}

/** For each position, the first that has its value as a float32. */
function weld(positions: Float64Array): Int32Array {
  const count = positions.length / 3;
  const rounded = new Float32Array(positions.length);
  // Adding zero turns -0 into 0.
  for (let at = 0; at < positions.length; at++) rounded[at] = positions[at] + 0;
  const bits = new Int32Array(rounded.buffer);
  const table = new Int32Array(2 * count + MAX_PROBES).fill(NONE);
  return new Int32Array(count).map((_, position) => {
    const at = 3 * position;
    let hash = 0;
    for (let axis = 0; axis < 3; axis++) {
      hash = Math.imul(hash ^ bits[at + axis] ^ (bits[at + axis] >>> 16), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const home = (hash >>> 0) % (2 * count);
    for (let slot = home; slot < home + MAX_PROBES; slot++) {
      if (table[slot] === NONE) table[slot] = position;
      const other = 3 * table[slot];
      if (bits[other] === bits[at] && bits[other + 1] === bits[at + 1] && bits[other + 2] === bits[at + 2]) {
        return table[slot];
      }
    }
    return position;
  });
}
