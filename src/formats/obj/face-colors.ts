// OBJ has no colours for faces, so MeshLab and others write a material for each colour. Each would cost a draw.

import type { Polygons } from '../mesh/polygons.js';
import type { BlinnPhongMaterial } from '../model.js';
import type { ObjRun } from './geometry.js';

const MAX_MATERIALS = 1000;

/** Where there are very many materials, moves their colours to the mesh and joins those that are then the same. */
export function joinColorMaterials(mesh: Polygons, runs: ObjRun[], materials: Map<string, BlinnPhongMaterial>): void {
  if (materials.size <= MAX_MATERIALS || mesh.cornerColors.length > 0) return;
  // The first colour is white, for the faces that keep their material.
  mesh.colors = new Float32Array(4 * (materials.size + 1)).fill(1);
  mesh.cornerColors = new Int32Array(mesh.cornerPositions.length);
  const colorIndices = new Map<string, number>();
  const joined = new Map<string, BlinnPhongMaterial>();
  for (const [name, material] of materials) {
    if (Object.values(material).some((value) => value?.image)) continue;
    colorIndices.set(name, colorIndices.size + 1);
    mesh.colors.set(material.color, 4 * colorIndices.size);
    const key = JSON.stringify({ ...material, name: '', color: [] });
    const white = joined.get(key) ?? { ...material, color: [1, 1, 1] };
    joined.set(key, white);
    materials.set(name, white);
  }
  for (const { material, first, end } of runs) {
    mesh.cornerColors.fill(colorIndices.get(material) ?? 0, mesh.starts[first], mesh.starts[end]);
  }
}
