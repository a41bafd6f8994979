// The shadow of a scene on an unseen floor, as under an overcast sky: dark and sharp where something touches the floor,
// faint and wide below what is higher. It is a black square whose opacity is worked out from a view from underneath.

import { mat4 } from 'gl-matrix';
import type { Rasterizer } from '../../index.js';
import { blurLine } from '../blur.js';
import type { Bounds } from '../framing.js';
import { PhongMaterial } from '../materials/phong.js';
import { inverse, type Matrix, newMatrix } from '../math.js';
import { Mesh, type Shape } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { drawDepths, seenFrom } from './depth-pass.js';
import type { MeshDrawer } from './mesh-drawer.js';

const SHADOW_TEXELS = 160;
/** All lengths are shares of the scene's largest side. */
const SHADOW_REACH = 0.15;
/** Keeps the shadow from fighting with a floor that the scene has. */
const GAP = 0.002;
/** What is lower than `height` darkens the floor by up to `weight`, blurred by `blur`. */
const HEIGHT_BANDS = [
  { height: 0.04, blur: 0.009, weight: 0.65 },
  { height: 0.2, blur: 0.025, weight: 0.55 },
  { height: 1.5, blur: 0.05, weight: 0.5 },
];

/** In the view from below, so its front is -z. */
const SQUARE: Shape = {
  positions: new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]),
  uvs: new Float32Array([0, 1, 1, 1, 1, 0, 0, 0]),
  indices: new Uint8Array([0, 2, 1, 0, 3, 2]),
};

/** `meshes`, their `bounds` and the result are in world space. */
export function groundUnder(
  rasterizer: Rasterizer,
  meshDrawer: MeshDrawer,
  meshes: PlacedMesh[],
  { min, max }: Bounds,
): PlacedMesh {
  const size = Math.max(...max.map((value, axis) => value - min[axis])) || 1;
  const radius = Math.max(max[0] - min[0], max[2] - min[2]) / 2 + SHADOW_REACH * size;
  const center = [(min[0] + max[0]) / 2, min[1] - GAP * size, (min[2] + max[2]) / 2];
  const matrix: Matrix = [radius, 0, 0, 0, 0, 0, radius, 0, 0, -size, 0, 0, ...center, 1];

  const target = rasterizer.createRenderTarget({ width: SHADOW_TEXELS, height: SHADOW_TEXELS });
  let depths: Float32Array;
  try {
    const projection = mat4.ortho(newMatrix(), -1, 1, -1, 1, 0, 2) as number[];
    drawDepths(meshDrawer, seenFrom(inverse(matrix), meshes), projection, { target });
    depths = target.readDepth().data;
  } finally {
    target.dispose();
  }

  const image = {
    width: SHADOW_TEXELS,
    height: SHADOW_TEXELS,
    data: darkness(depths, (SHADOW_TEXELS * size) / (2 * radius)),
  };
  const opacityMap = { image, filter: 'bilinear', wrapS: 'clamp', wrapT: 'clamp' } as const;
  const material = new PhongMaterial({ color: [0, 0, 0], unlit: true, opacityMap });
  return { node: new Mesh({ name: 'ground', shape: SQUARE, material }), shape: SQUARE, matrix };
}

/** In the red channel. A depth of 1 is twice the scene's size above the floor. */
function darkness(depths: Float32Array, texelsPerSize: number): Uint8ClampedArray<ArrayBuffer> {
  const light = new Float32Array(depths.length).fill(1);
  const cover = new Float32Array(depths.length);
  for (const { height, blur, weight } of HEIGHT_BANDS) {
    for (let at = 0; at < depths.length; at++) cover[at] = Math.max(1 - (2 * depths[at]) / height, 0);
    for (let line = 0; line < SHADOW_TEXELS; line++) {
      blurLine(cover, { first: line * SHADOW_TEXELS, stride: 1, count: SHADOW_TEXELS }, blur * texelsPerSize, false);
    }
    for (let line = 0; line < SHADOW_TEXELS; line++) {
      blurLine(cover, { first: line, stride: SHADOW_TEXELS, count: SHADOW_TEXELS }, blur * texelsPerSize, false);
    }
    for (let at = 0; at < light.length; at++) light[at] *= 1 - weight * cover[at];
  }
  const data = new Uint8ClampedArray(4 * light.length);
  for (let at = 0; at < light.length; at++) data[4 * at] = 255 * (1 - light[at]);
  return data;
}
