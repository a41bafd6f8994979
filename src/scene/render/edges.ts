import type { Camera } from '../camera.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import type { Settings } from './options.js';

/** Lines to draw along with meshes in view space. */
export function edgesOf(_meshes: PlacedMesh[], _camera: Camera, _settings: Settings): PlacedMesh[] {
  return [];
}
