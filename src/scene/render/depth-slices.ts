// One depth buffer cannot resolve both a speck by the eye and a far sky. A view that is too deep for it is cut into slices,
// each with planes of its own, which are drawn from back to front with the depths cleared in between.

import { type Camera, OrthographicCamera } from '../camera.js';
import { ShaderMaterial } from '../materials/shader.js';
import { column } from '../math.js';
import { extentOf } from '../mesh/extent.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { boxDepths, type DepthRange, frontOf, GREATEST_RATIO, SLACK } from './depth-range.js';

/** What float32 may lose of a vertex's clip coordinates, as a share of the largest term in them. */
const CLIP_ERROR = 2 ** -22;
/** That loss moves a slice's far plane by its share of the near depth, which is kept to this where a cut can do so. */
const GREATEST_DRIFT = 1 / 64;
/** No slice is cut thinner than this ratio of depths, which bounds their number. */
const LEAST_RATIO = 16;
/** Slices overlap by this share of their depth, and by the drift, so that no crack opens between them. */
const SLICE_OVERLAP = 2 ** -10;

export interface DepthSlice extends DepthRange {
  /** Those that reach into it, in view space. */
  meshes: PlacedMesh[];
}

/** The depths that a mesh takes up, and how far off those of its vertices may be. */
interface Span extends DepthRange {
  mesh: PlacedMesh;
  error: number;
}

/** From back to front. A view that one depth buffer resolves is its own only slice. */
export function depthSlices(whole: DepthSlice, camera: Camera, aspect: number): DepthSlice[] {
  // An orthographic buffer is linear: it is precise enough if it is not far deeper than the view is high.
  const height = camera instanceof OrthographicCamera ? camera.height : 0;
  const isResolved = ({ near, far }: DepthRange) => far - near <= GREATEST_RATIO * (height || near);
  if (isResolved(whole)) return [whole];
  // The camera's planes are how a custom shader's author says where its vertices go.
  if ((camera.near ?? camera.far) !== undefined && whole.meshes.some(hasOwnShaders)) return [whole];

  const spans = whole.meshes.map((mesh) => spanOf(mesh, whole, camera, aspect)).filter(({ near, far }) => near < far);
  if (spans.length === 0) return [whole];
  const { near, far } = rangeAround(spans);
  if (isResolved({ near: whole.near, far: height ? whole.far : far })) return [whole];

  const finest = Math.max(near, height);
  const ratio = (far / finest) ** (1 / Math.ceil(Math.log(far / finest) / Math.log(GREATEST_RATIO)));
  const slices: DepthSlice[] = [];
  for (let rest = spans, end = far; rest.length > 0; ) {
    const back = Math.min(end, rangeAround(rest).far);
    const cut = back / ratio > finest * (1 + SLACK) && back > finest ? back / ratio : near;
    const front = height ? cut : steadied(rest, cut, back);
    const within = rest.filter((span) => span.far > front);
    const fitted = Math.max(front, rangeAround(within).near);

    const drift = height ? 0 : Math.min(1, greatestError(within) / fitted);
    const reach = slices.length > 0 && back === end ? back * (1 + SLICE_OVERLAP + drift) : back;
    const meshes = spans.filter((span) => span.far > fitted && span.near < reach).map(({ mesh }) => mesh);
    slices.push({ near: fitted, far: Math.min(reach, whole.far), meshes });
    end = fitted;
    rest = rest.filter((span) => span.near < fitted);
  }
  return slices;
}

const hasOwnShaders = ({ node }: PlacedMesh) => node.material instanceof ShaderMaterial;
const greatestError = (spans: Span[]) => spans.reduce((most, { error }) => Math.max(most, error), 0);

function rangeAround(spans: Span[]): DepthRange {
  return {
    near: spans.reduce((least, { near }) => Math.min(least, near), Infinity),
    far: spans.reduce((most, { far }) => Math.max(most, far), -Infinity),
  };
}

/** Moves a cut back if a vast mesh crosses the slice behind it, whose far plane would drift. */
function steadied(spans: Span[], cut: number, back: number): number {
  const error = greatestError(spans.filter(({ far }) => far > cut));
  return Math.max(cut, Math.min(error / GREATEST_DRIFT, back / LEAST_RATIO));
}

function spanOf(mesh: PlacedMesh, whole: DepthRange, camera: Camera, aspect: number): Span {
  const { shape, matrix } = mesh;
  const { center, radii } = extentOf(shape);
  const terms = radii.map((radius, axis) => Math.abs(column(matrix, axis)[2]) * (radius + Math.abs(center[axis])));
  const error = CLIP_ERROR * Math.max(Math.abs(matrix[14]), ...terms);
  // A custom shader may move its vertices into the gaps between meshes.
  if (hasOwnShaders(mesh)) return { mesh, error, near: whole.near, far: whole.far };

  const { front, back } = boxDepths(mesh);
  const nearest = back > whole.near ? frontOf(mesh, front, back, camera, aspect) : back;
  // A flat mesh at an orthographic eye still needs some thickness.
  const least = camera instanceof OrthographicCamera ? camera.height : 0;
  const room = (depth: number) => SLACK * Math.max(Math.abs(depth), least);
  return {
    mesh,
    error,
    near: Math.max(whole.near, nearest - room(nearest)),
    far: Math.min(whole.far, back + room(back)),
  };
}
