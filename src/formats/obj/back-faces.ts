// OBJ has one material and one place in a texture to a face, so SketchUp and others write a face whose sides differ as two
// faces, back to back. Drawn on both sides, these would fight for the same pixels.

import { findBackedFaces } from '../mesh/backed-faces.js';
import type { Polygons } from '../mesh/polygons.js';
import type { ObjRun } from './geometry.js';

/** The same elements, with the faces that have others for a back in `oneSided` runs. */
export function withOneSidedRuns(mesh: Polygons, runs: ObjRun[]): ObjRun[] {
  const hasBack = findBackedFaces(mesh);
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
