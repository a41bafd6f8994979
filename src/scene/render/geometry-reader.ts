// What each pixel of a picture shows: its meshes are drawn again, with one sample, as depths, normals and ids.

import { mat3 } from 'gl-matrix';
import type { Size } from '../../core/image.js';
import { allocate } from '../../core/validate.js';
import type { Rect } from '../../index.js';
import { inverse, type Matrix } from '../math.js';
import type { Mesh } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { batchesOf } from './batches.js';
import { coverageBudget } from './budget.js';
import type { DepthSlice } from './depth-slices.js';
import { faceOffset, isFace, isPoints, widestPoint } from './face-offset.js';
import { FAINTEST, type Pass } from './mesh-drawer.js';
import { extendPass, inverseDepthOf, NO_COLOR } from './passes.js';
import type { RetainedState } from './retained-state.js';

export interface MeshInstance {
  mesh: Mesh;
  /** Which of its `instances`, if it has any. */
  instance: number | undefined;
}

/** What lies at the centre of each pixel, top row first. Where nothing does, all is 0. */
export interface GeometryImage extends Size {
  /** Along the line of sight, in the world's units. */
  depth: Float32Array<ArrayBuffer>;
  /** Three numbers a pixel: a unit vector in the world, before any normal map. */
  normals: Float32Array<ArrayBuffer>;
  /** An id of n stands for `meshes[n - 1]`. */
  ids: Uint32Array<ArrayBuffer>;
  meshes: MeshInstance[];
}

/** What a picture was drawn from. Moving its nodes or its camera afterwards changes none of it. */
export interface DrawnPicture {
  /** Of the target, which may hold only a band of the picture at `viewport`. */
  size: Size;
  viewport: Rect;
  view: Matrix;
  /** From back to front, without the ground. */
  slices: { slice: DepthSlice; pass: Pass }[];
  /** By id, from 1: in world space, and before any section has cut them. */
  meshes: PlacedMesh[];
}

export function readGeometry(retained: RetainedState, picture: DrawnPicture): GeometryImage {
  const { width, height } = picture.size;
  const depth = allocate('a picture of depths', Float32Array, width * height);
  const normals = allocate('a picture of normals', Float32Array, 3 * width * height);
  const ids = allocate('a picture of ids', Uint32Array, width * height);
  const { surfaces, numbers } = drawGeometry(retained, picture, { x: 0, y: 0, width, height });
  for (let row = 0, to = 0; row < height; row++) {
    for (let from = (height - 1 - row) * width, end = from + width; from < end; from++, to++) {
      for (let axis = 0; axis < 3; axis++) normals[3 * to + axis] = surfaces[4 * from + axis];
      depth[to] = surfaces[4 * from + 3];
      ids[to] = numbers[4 * from];
    }
  }
  return { width, height, depth, normals, ids, meshes: picture.meshes.map(instanceOf) };
}

export const instanceOf = ({ node, instance }: PlacedMesh): MeshInstance => ({ mesh: node, instance });

/** For some of the target's pixels, bottom row first and four numbers each: normal and depth, and the id first. */
export function drawGeometry(retained: RetainedState, picture: DrawnPicture, { x, y, width, height }: Rect) {
  const { rasterizer } = retained;
  const color = [{ format: 'rgba32f' }, { format: 'r32f' }] as const;
  const target = rasterizer.createRenderTarget({ width, height, color });
  const viewport = { ...picture.viewport, x: picture.viewport.x - x, y: picture.viewport.y - y };
  const viewToWorld = mat3.fromMat4(new Float32Array(9), inverse(picture.view)) as Float32Array;
  try {
    rasterizer.clear({ target, color: [0, 0, 0, 0] });
    for (const { slice, pass } of picture.slices) {
      const wireframe = pass.state.wireframe === true;
      const own = {
        defines: { SHOW_GEOMETRY: true, WIREFRAME: wireframe },
        uniforms: { viewToWorld, inverseDepth: inverseDepthOf(slice) },
        state: { target, viewport, wireframe, blend: 'none', depthTest: 'less', budget: coverageBudget(picture.size) },
      } as const;
      drawSlice(retained, slice, extendPass(pass, own));
    }
    return { surfaces: target.colors[0].read(), numbers: target.colors[1].read() };
  } finally {
    target.dispose();
  }
}

/** As in the picture, points are tested against faces that are set back. */
function drawSlice({ rasterizer, meshDrawer }: RetainedState, slice: DepthSlice, pass: Pass): void {
  const { target, viewport, wireframe } = pass.state;
  const points = !wireframe && slice.meshes.some(isFace) ? slice.meshes.filter(isPoints) : [];
  const others = points.length > 0 ? slice.meshes.filter((mesh) => !isPoints(mesh)) : slice.meshes;
  const draw = (meshes: PlacedMesh[], own: Pass) => {
    for (const mesh of batchesOf(meshes)) meshDrawer.drawSolid(mesh, own, FAINTEST);
  };
  rasterizer.clear({ target, color: false });
  draw(others, pass);
  if (points.length === 0) return;
  const reach = widestPoint(points, pass.projection, (viewport as Rect).height, pass.pixelRatio);
  rasterizer.clear({ target, color: false });
  draw(others, extendPass(pass, { state: { polygonOffset: faceOffset(slice, reach), colorMask: NO_COLOR } }));
  draw(points, pass);
}
