// The face that closes a cut, hatched as in a drawing.

import earcut from 'earcut';
import { vec3 } from 'gl-matrix';
import { LimitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { PbrMaterial } from '../materials/pbr.js';
import {
  cross,
  inverse,
  type Matrix,
  mirrors,
  multiply,
  normalized,
  scaled,
  subtract,
  transformPoint,
  translation,
  type Vec3,
} from '../math.js';
import { Mesh, type Shape } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { Contour } from './contours.js';
import type { SectionSettings } from './options.js';
import { type Loop, type Region, regionsOf } from './regions.js';

/** The contours of one body, and the matrix from there to the world. */
export interface PlacedContours {
  contours: Contour[];
  matrix: Matrix;
}

/** Across the diagonal of the whole cut. */
const HATCH_LINES = 60;
/** One period: a dark line, and the space to the next. */
const HATCH = {
  width: 64,
  height: 1,
  data: Uint8ClampedArray.from({ length: 4 * 64 }, (_, at) => (at < 4 * 6 && at % 4 < 3 ? 110 : 255)),
};

/** One mesh for all the bodies, in the world. Where they overlap, it has the same colour twice. */
export function capOf(cuts: PlacedContours[], { point, normal, color }: SectionSettings): PlacedMesh | undefined {
  const first = cuts.find(({ contours }) => contours.length > 0);
  if (!first) return undefined;
  // An origin on the cut keeps the coordinates small, wherever the model is and whatever point the plane was given by.
  const onCut = transformPoint(first.matrix, cornerOf(first.contours[0].positions, 0));
  const origin = subtract(onCut, scaled(normal, vec3.dot(subtract(onCut, point), normal)));
  const right = normalized(cross(Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [0, 0, -1], normal));
  const matrix = multiply(translation(origin), [...right, 0, ...cross(normal, right), 0, ...normal, 0, 0, 0, 0, 1]);

  const toPlane = inverse(matrix);
  const loops = cuts.flatMap(({ contours, matrix }) =>
    contours.map((contour) => flatten(contour, multiply(toPlane, matrix))),
  );
  const shape = fill(loops);
  if (shape.indices?.length === 0) return undefined;
  const material = new PbrMaterial({ color, colorMap: { image: HATCH }, metallic: 0, roughness: 1, doubleSided: true });
  return { node: new Mesh({ name: 'section', shape, material }), shape, matrix };
}

const cornerOf = (positions: number[], at: number): Vec3 => [positions[at], positions[at + 1], positions[at + 2]];

function flatten({ positions, isOriented }: Contour, toPlane: Matrix): Loop {
  const corners = Array.from({ length: positions.length / 3 }, (_, corner) =>
    transformPoint(toPlane, cornerOf(positions, 3 * corner)),
  );
  if (mirrors(toPlane)) corners.reverse();
  return { points: corners.flatMap((corner) => corner.slice(0, 2)), isOriented };
}

function fill(loops: Loop[]): Shape {
  const points: number[] = [];
  const indices: number[] = [];
  // At worst each loop is compared with every other, and each hole with every corner of its region.
  checkWork(loops.length ** 2);
  const regions = regionsOf(loops);
  const cornersOf = ({ outline, holes }: Region) =>
    holes.reduce((sum, hole) => sum + hole.points.length, outline.points.length) / 2;
  checkWork(regions.reduce((sum, region) => sum + region.holes.length * cornersOf(region), 0));
  for (const { outline, holes } of regions) {
    const first = points.length;
    const starts = [outline, ...holes].map((polygon) => {
      const start = (points.length - first) / 2;
      for (const value of polygon.points) points.push(value);
      return start;
    });
    for (const corner of earcut(points.slice(first), starts.slice(1))) indices.push(first / 2 + corner);
  }
  return { ...hatchedVertices(points), indices: Uint32Array.from(indices) };
}

function checkWork(steps: number): void {
  if (steps <= LIMITS.concaveWork) return;
  throw new LimitError(
    `the section has too many pieces and holes: capping it would take more than ${LIMITS.concaveWork} steps, which is the limit; move the plane`,
  );
}

/** From x and y of each. */
function hatchedVertices(points: number[]): Shape {
  const [width, height] = [0, 1].map((axis) => {
    const values = points.filter((_, at) => at % 2 === axis);
    return values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity);
  });
  const frequency = (Math.SQRT1_2 * HATCH_LINES) / Math.hypot(width, height);
  const positions = new Float32Array(1.5 * points.length);
  const uvs = new Float32Array(points.length);
  for (let corner = 0; 2 * corner < points.length; corner++) {
    positions[3 * corner] = points[2 * corner];
    positions[3 * corner + 1] = points[2 * corner + 1];
    uvs[2 * corner] = frequency * (points[2 * corner] - points[2 * corner + 1]);
  }
  return { positions, uvs };
}
