// A picture's depths, normals and ids, in the model's own coordinates.

import { allocate } from '../../core/validate.js';
import type { Rect } from '../../index.js';
import type { LoadedModel } from '../load.js';
import { Mesh } from '../mesh/mesh.js';
import type { SceneRenderer } from '../render/renderer.js';
import { type PictureOptions, sizeOf } from './options.js';

export interface MeshLabel {
  name: string;
  /** The name of the node that holds it. */
  node: string;
  /** Which of its instances, if it has any. */
  instance?: number;
}

/** What lies at the centre of each pixel, top row first. Where nothing does, all is 0. */
export interface Buffers {
  /** Along the line of sight, in the model's units. */
  depth?: Float32Array<ArrayBuffer>;
  /** Three numbers a pixel: a unit vector in the model's coordinates, before any normal map. */
  normals?: Float32Array<ArrayBuffer>;
  ids?: Uint32Array<ArrayBuffer>;
  /** With `ids`: an id of n stands for `meshes[n - 1]`, in every view and frame. */
  meshes?: MeshLabel[];
}

/** `drawBand` is given where the picture, at its final size, must lie in the renderer's frame. */
export function readBuffers(
  renderer: SceneRenderer,
  model: LoadedModel,
  options: PictureOptions,
  drawBand: (viewport: Rect) => void,
): Buffers {
  const { width, height } = sizeOf(options);
  const { labels, firstIds } = labelMeshes(model, options);
  const { buffers: wanted = [] } = options;
  const buffers: Buffers = {};
  if (wanted.includes('depth')) buffers.depth = allocate('depths', Float32Array, width * height);
  if (wanted.includes('normals')) buffers.normals = allocate('normals', Float32Array, 3 * width * height);
  if (wanted.includes('ids'))
    Object.assign(buffers, { ids: allocate('ids', Uint32Array, width * height), meshes: labels });

  for (let top = 0; top < height; top += renderer.rasterizer.height) {
    drawBand({ x: 0, y: -top, width, height });
    const band = renderer.readGeometry();
    // A frame counts only what is visible in it. The one mesh that is not the model's is a section's cap.
    const ids = [0, ...band.meshes.map(({ mesh, instance = 0 }) => (firstIds.get(mesh) ?? labels.length) + instance)];
    for (let row = 0; row < Math.min(band.height, height - top); row++) {
      const [from, to] = [row * band.width, (top + row) * width];
      buffers.depth?.set(band.depth.subarray(from, from + width), to);
      buffers.normals?.set(band.normals.subarray(3 * from, 3 * (from + width)), 3 * to);
      if (buffers.ids) for (let x = 0; x < width; x++) buffers.ids[to + x] = ids[band.ids[from + x]];
    }
  }
  if (buffers.normals && model.up === 'z') turnToZUp(buffers.normals);
  return buffers;
}

function labelMeshes({ root }: LoadedModel, { section }: PictureOptions) {
  const labels: MeshLabel[] = [];
  const firstIds = new Map<Mesh, number>();
  for (const mesh of root.traverse()) {
    if (!(mesh instanceof Mesh)) continue;
    firstIds.set(mesh, labels.length + 1);
    const label = { name: mesh.name, node: mesh.parent?.name ?? '' };
    if (!mesh.instances) labels.push(label);
    else for (let instance = 0; instance < mesh.instances.length / 16; instance++) labels.push({ ...label, instance });
  }
  if (section) labels.push({ name: 'section', node: '' });
  return { labels, firstIds };
}

/** From (x, y, z) to (x, -z, y). */
function turnToZUp(vectors: Float32Array): void {
  for (let at = 0; at < vectors.length; at += 3) {
    const y = vectors[at + 1];
    vectors[at + 1] = 0 - vectors[at + 2];
    vectors[at + 2] = y;
  }
}
