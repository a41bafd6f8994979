import { sampledPoint } from '../../formats/mesh/sample.js';
import { LEAST_CLOUD } from '../materials/surface.js';
import { column, type Matrix } from '../math.js';
import type { Shape } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';

/** Discs this many spacings wide, thrown at random, leave a five-hundredth of a surface bare. */
const DISC_WIDTH = 2.8;
/** In pixels: smaller round points could miss every pixel's centre. */
const SMALLEST = 1.5;
/** As a share of the frame's height. The points of a sparse cloud should stay points. */
const LARGEST = 1 / 50;
const [PROBES, CANDIDATES, NEIGHBOURS] = [31, 16_384, 8];

const spacings = new WeakMap<Shape, { revision: number | undefined; spacing: number }>();

/** The `pointSizes` of surface.vert.glsl. */
export function pointSizesOf(mesh: PlacedMesh, projection: Matrix, height: number, pixelRatio: number): number[] {
  const { node, matrix } = mesh;
  const { pointSize } = node.material;
  if (pointSize !== 'auto') return [0, pointSize * pixelRatio, pointSize * pixelRatio];
  const largest = Math.max(height * LARGEST, 4 * pixelRatio);
  const scale = Math.max(...[0, 1, 2].map((axis) => Math.hypot(...column(matrix, axis))));
  const width = DISC_WIDTH * scale * knownSpacing(mesh);
  return [(width * projection[5] * height) / 2, width > 0 ? SMALLEST * pixelRatio : largest, largest];
}

/** Posing leaves it as it is, so that an animation's points do not flicker. */
function knownSpacing({ node: { shape: unposed }, shape }: PlacedMesh): number {
  let known = spacings.get(shape);
  if (!known || known.revision !== unposed.revision) {
    known = { revision: unposed.revision, spacing: spacingOf(shape.positions) };
    spacings.set(shape, known);
  }
  return known.spacing;
}

/** The side of the square that each point has to itself, if they lie on a surface: a median over a few. Else 0. */
function spacingOf(positions: Float32Array): number {
  const count = positions.length / 3;
  if (count < LEAST_CLOUD) return 0;
  const candidates = Math.min(count, CANDIDATES);
  const offsetOf = (nth: number) => 3 * sampledPoint(nth, CANDIDATES, count);
  const reaches = Float64Array.from({ length: PROBES }, (_, probe) => {
    const own = offsetOf(Math.floor((probe * candidates) / PROBES));
    const nearest = new Float64Array(NEIGHBOURS).fill(Infinity);
    for (let index = 0; index < candidates; index++) {
      const other = offsetOf(index);
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) squared += (positions[other + axis] - positions[own + axis]) ** 2;
      if (!(squared > 0 && squared < nearest[NEIGHBOURS - 1])) continue;
      nearest[NEIGHBOURS - 1] = squared;
      nearest.sort();
    }
    return nearest[NEIGHBOURS - 1];
  });
  const area = (Math.PI * reaches.sort()[PROBES >> 1]) / NEIGHBOURS;
  return area < Infinity ? Math.sqrt((area * candidates) / count) : 0;
}
