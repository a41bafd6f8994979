// OBJ has one material to a face, so SketchUp and others write a face with two as two faces, back to back. Drawn on both
// sides, these would fight for the same pixels.

import { NONE, type Outlines } from '../mesh/polygons.js';
import type { ObjRun } from './geometry.js';

/** Giving up keeps the search linear, whatever the file. */
const MAX_PROBES = 16;

/** The same elements, with the faces that have another material's face for a back in `oneSided` runs. */
export function withOneSidedRuns(mesh: Outlines, runs: ObjRun[]): ObjRun[] {
  const hasBack = findBacks(mesh, runs);
  if (!hasBack.includes(1)) return runs;
  const split: ObjRun[] = [];
  for (const run of runs) {
    for (let first = run.first, end = first; first < run.end; first = end) {
      while (end < run.end && hasBack[end] === hasBack[first]) end++;
      split.push({ ...run, first, end, oneSided: hasBack[first] === 1 });
    }
  }
  return split;
}

function findBacks(mesh: Outlines, runs: ObjRun[]): Uint8Array {
  const count = mesh.starts.length - 1;
  const hasBack = new Uint8Array(count);
  const hashes = new Int32Array(count);
  const runOfFace = new Int32Array(count);
  const table = new Int32Array(2 * count + MAX_PROBES).fill(NONE);
  const positionHashes = hashPositions(mesh.positions);
  for (const [index, { mode, material, first, end }] of runs.entries()) {
    for (let face = first; face < end && mode === 'triangles'; face++) {
      runOfFace[face] = index;
      // A sum does not depend on the order of the corners.
      for (let corner = mesh.starts[face]; corner < mesh.starts[face + 1]; corner++) {
        hashes[face] += positionHashes[mesh.cornerPositions[corner]];
      }
      const home = (hashes[face] >>> 0) % (2 * count);
      for (let slot = home; slot < home + MAX_PROBES; slot++) {
        const other = table[slot];
        if (other === NONE) {
          table[slot] = face;
          break;
        }
        if (hashes[other] !== hashes[face] || runs[runOfFace[other]].material === material) continue;
        if (isReverse(mesh, face, other)) hasBack[face] = hasBack[other] = 1;
      }
    }
  }
  return hasBack;
}

/** By value, since the two faces may each have vertices of their own. */
function hashPositions(positions: Float64Array): Int32Array {
  const rounded = new Float32Array(1);
  const bits = new Int32Array(rounded.buffer);
  return new Int32Array(positions.length / 3).map((_, position) => {
    let hash = 0;
    for (let axis = 0; axis < 3; axis++) {
      // Adding zero turns -0 into 0.
      rounded[0] = positions[3 * position + axis] + 0;
      hash = Math.imul(hash ^ bits[0] ^ (bits[0] >>> 16), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash;
  });
}

function isReverse({ starts, positions, cornerPositions }: Outlines, face: number, other: number): boolean {
  const count = starts[face + 1] - starts[face];
  if (starts[other + 1] - starts[other] !== count) return false;
  const coincide = (place: number, otherPlace: number) => {
    const a = 3 * cornerPositions[starts[face] + place];
    const b = 3 * cornerPositions[starts[other] + otherPlace];
    return (
      positions[a] === positions[b] && positions[a + 1] === positions[b + 1] && positions[a + 2] === positions[b + 2]
    );
  };
  let start = 0;
  while (start < count && !coincide(0, start)) start++;
  if (start === count) return false;
  for (let place = 1; place < count; place++) if (!coincide(place, (start - place + count) % count)) return false;
  return true;
}
