import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { Settings } from './options.js';

/** What the frame's section plane leaves of meshes in world space. */
export function cutMeshes(meshes: PlacedMesh[], _settings: Settings): PlacedMesh[] {
  return meshes;
}
