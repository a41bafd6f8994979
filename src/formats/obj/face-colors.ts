// OBJ has no colours for faces, so MeshLab and others write a material for each colour. Each would cost a draw.

import type { Polygons } from '../mesh/polygons.js';
import type { ModelMaterial } from '../model.js';
import type { ObjRun } from './geometry.js';

const MAX_MATERIALS = 1000;
/** Indices of colours: for the faces that keep their material, for those that have none, and for the others. */
const [WHITE, GREY, FIRST_OWN] = [0, 1, 2];

/** Where there are very many materials, moves their colours to the mesh and joins those that are then the same. */
export function joinColorMaterials(mesh: Polygons, runs: ObjRun[], materials: Map<string, ModelMaterial>): void {
  if (materials.size <= MAX_MATERIALS || mesh.cornerColors.length > 0) return;
  mesh.colors = new Float32Array(4 * (FIRST_OWN + materials.size)).fill(1);
  mesh.colors.set([0.45, 0.45, 0.45], 4 * GREY);
  mesh.cornerColors = new Int32Array(mesh.cornerPositions.length);
  const colorIndices = new Map<string, number>();
  const joined = new Map<string, ModelMaterial>();
  for (const [name, material] of materials) {
    if (Object.values(material).some((value) => value?.image)) continue;
    mesh.colors.set(material.color, 4 * (FIRST_OWN + colorIndices.size));
    colorIndices.set(name, FIRST_OWN + colorIndices.size);
    const key = JSON.stringify({ ...material, name: '', color: [] });
    const white = joined.get(key) ?? { ...material, color: [1, 1, 1] };
    joined.set(key, white);
    materials.set(name, white);
  }
  for (const { material, first, end } of runs) {
    const color = colorIndices.get(material) ?? (materials.has(material) ? WHITE : GREY);
    mesh.cornerColors.fill(color, mesh.starts[first], mesh.starts[end]);
  }
}
