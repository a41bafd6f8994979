// Files split one solid into many meshes: by material, by face, or to keep indices short. Whether a surface ends or
// closes can be told only from all of them together.

import { remember } from '../../core/remember.js';
import type { Matrix } from '../math.js';
import { modeOf, type Shape } from './mesh.js';
import type { PlacedMesh } from './placed-mesh.js';

/** Meshes of triangles that have the same matrix, and so can share vertices. */
export interface Body {
  matrix: Matrix;
  meshes: PlacedMesh[];
  shapes: Shape[];
}

export function bodiesOf(meshes: PlacedMesh[]): Body[] {
  const bodies = new Map<string, Body>();
  for (const mesh of meshes) {
    const { shape, matrix } = mesh;
    if (modeOf(shape) !== 'triangles') continue;
    // Shapes that change are kept apart, so that they do not outdate what is known of the others.
    const key = `${matrix} ${shape.revision === undefined}`;
    const body = remember(bodies, key, () => ({ matrix, meshes: [], shapes: [] }));
    body.meshes.push(mesh);
    body.shapes.push(shape);
  }
  return [...bodies.values()];
}

/** How many lists that start with the same shape are remembered. Showing and hiding parts makes ever new ones. */
const LISTS = 4;

/** A function that calls `make` once for a list of shapes, and again if one has changed. */
export function memoizeByShapes<Value>(make: (shapes: Shape[]) => Value): (shapes: Shape[]) => Value {
  const entries = new WeakMap<Shape, { shapes: Shape[]; revisions: Shape['revision'][]; value: Value }[]>();
  const isCurrent = (shapes: Shape[], revisions: Shape['revision'][]) =>
    shapes.every(({ revision }, at) => revision === revisions[at]);
  return (shapes) => {
    const known = (entries.get(shapes[0]) ?? []).filter((entry) => isCurrent(entry.shapes, entry.revisions));
    const found = known.find(
      (entry) => entry.shapes.length === shapes.length && entry.shapes.every((shape, at) => shape === shapes[at]),
    );
    if (found) return found.value;
    const entry = { shapes, revisions: shapes.map(({ revision }) => revision), value: make(shapes) };
    entries.set(shapes[0], [entry, ...known].slice(0, LISTS));
    return entry.value;
  };
}
