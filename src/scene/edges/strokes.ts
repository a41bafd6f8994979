// What a camera sees of the creases, borders and silhouettes of meshes.

import { NumberList } from '../../formats/number-list.js';
import { leavesMark } from '../hull.js';
import { alphaModeOf, type Material } from '../materials/material.js';
import { isGlass } from '../materials/pbr.js';
import { type Matrix, mirrors } from '../math.js';
import { bodiesOf } from '../mesh/bodies.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { type Features, featuresOf } from './features.js';
import { LineSamples } from './line-samples.js';
import type { Screen } from './screen.js';

/** A face is seen edge on if the cosine between its normal and the line of sight is less than this. */
const EDGE_ON_COSINE = 1e-4;
/** A blended surface of a greater opacity shows too little of what is behind it for that to have lines. */
const SEE_THROUGH = 0.9;

/** For meshes in view space: x and y of both ends of each stroke, in the screen's cells. */
export function strokesOf(meshes: PlacedMesh[], screen: Screen, creaseAngle: number): Float32Array {
  const bodies = bodiesOf(meshes.filter(leavesMark)).map((body) => ({
    ...body,
    features: featuresOf(body.shapes, creaseAngle),
  }));
  const points = new Float64Array(bodies.reduce((most, { features }) => Math.max(most, features.positions.length), 0));

  const lines = new NumberList(Float64Array);
  for (const { features, matrix } of bodies) {
    transform(features.positions, matrix, points);
    addLines(lines, features, points, screen);
  }
  const samples = new LineSamples(screen, lines.view());
  for (const { features, matrix, meshes } of bodies) {
    const { positions, corners, starts } = features;
    transform(positions, matrix, points);
    for (const [index, { node }] of meshes.entries()) {
      if (isSeeThrough(node.material)) continue;
      const cull = node.material.doubleSided ? 0 : mirrors(matrix) ? 1 : -1;
      hideBehindTriangles(samples, corners.subarray(starts[index], starts[index + 1]), points, screen, cull);
    }
  }
  return samples.visibleStrokes();
}

function isSeeThrough(material: Material): boolean {
  return isGlass(material) || (alphaModeOf(material) === 'blend' && material.opacity <= SEE_THROUGH);
}

function transform(positions: Float32Array, matrix: Matrix, points: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    const [x, y, z, offset] = [matrix[axis], matrix[4 + axis], matrix[8 + axis], matrix[12 + axis]];
    for (let at = 0; at < positions.length; at += 3) {
      points[at + axis] = x * positions[at] + y * positions[at + 1] + z * positions[at + 2] + offset;
    }
  }
}

/** The corners of a line, or of a triangle that the near plane has cut, on the screen. */
const projected = new Float64Array(12);

function addLines(
  list: NumberList<Float64Array>,
  { lines, bends }: Features,
  points: Float64Array,
  screen: Screen,
): void {
  const add = (from: number, to: number) => {
    if (screen.projectLine(points, from, to, projected)) for (let at = 0; at < 6; at++) list.push(projected[at]);
  };
  for (let at = 0; at < lines.length; at += 2) add(3 * lines[at], 3 * lines[at + 1]);
  for (let at = 0; at < bends.length; at += 4) {
    const from = 3 * bends[at];
    const to = 3 * bends[at + 1];
    const left = facing(points, from, to, 3 * bends[at + 2], screen.isPerspective);
    if (left !== facing(points, to, from, 3 * bends[at + 3], screen.isPerspective)) add(from, to);
  }
}

/** 1 or -1 by the side of a triangle that is seen, or 0 for neither, as with the walls of a part seen from above. */
function facing(points: Float64Array, a: number, b: number, c: number, isPerspective: boolean): number {
  const toBx = points[b] - points[a];
  const toBy = points[b + 1] - points[a + 1];
  const toBz = points[b + 2] - points[a + 2];
  const toCx = points[c] - points[a];
  const toCy = points[c + 1] - points[a + 1];
  const toCz = points[c + 2] - points[a + 2];
  const x = toBy * toCz - toBz * toCy;
  const y = toBz * toCx - toBx * toCz;
  const z = toBx * toCy - toBy * toCx;
  const towards = isPerspective ? x * points[a] + y * points[a + 1] + z * points[a + 2] : z;
  const sight = isPerspective ? points[a] ** 2 + points[a + 1] ** 2 + points[a + 2] ** 2 : 1;
  return towards * towards > EDGE_ON_COSINE ** 2 * sight * (x * x + y * y + z * z) ? Math.sign(towards) : 0;
}

function hideBehindTriangles(
  samples: LineSamples,
  corners: Int32Array,
  points: Float64Array,
  screen: Screen,
  cull: number,
): void {
  for (let first = 0; first < corners.length; first += 3) {
    let end = 0;
    for (let corner = 0, from = 3 * corners[first + 2]; corner < 3; corner++) {
      const to = 3 * corners[first + corner];
      const isAhead = screen.isAhead(points, to);
      if (isAhead !== screen.isAhead(points, from)) {
        screen.projectCrossing(points, isAhead ? to : from, isAhead ? from : to, projected, end);
        end += 3;
      }
      if (isAhead) {
        screen.project(points, to, projected, end);
        end += 3;
      }
      from = to;
    }
    for (let last = 6; last < end; last += 3) samples.hideBehind(projected, 0, last - 3, last, cull);
  }
}
