// The solid surfaces that a picture shows, at a modest size: see surfaces.glsl.

import type { Size } from '../../core/image.js';
import type { RenderTarget } from '../../index.js';
import type { Uniforms } from '../materials/material.js';
import { type Matrix, multiply } from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { coverageBudget } from '../render/budget.js';
import { seenFrom } from '../render/depth-pass.js';
import type { RetainedState } from '../render/retained-state.js';
import { drawMeshes } from './mesh-pass.js';
import { type SeenPoint, scaling } from './region.js';

export interface Surfaces {
  target: RenderTarget;
  uniforms: Uniforms;
  /** A sparse grid of them, in view space and in the world's units. */
  seen: SeenPoint[];
}

/** A texel for each pixel of a small picture, for four pixels of a large one, and no more than `most`. */
const TEXELS = { least: 256 ** 2, most: 2 ** 21 };
const SPARSE_GRID = 48;

export function surfacesSize({ width, height }: Size): Size {
  const pixels = width * height;
  const scale = Math.sqrt(Math.min(pixels, Math.max(pixels / 4, TEXELS.least), TEXELS.most) / pixels);
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

export function createSurfacesTarget({ rasterizer }: RetainedState, size: Size): RenderTarget {
  return rasterizer.createRenderTarget({
    ...size,
    color: [{ format: 'rgba32f', filter: 'nearest' }, { filter: 'nearest' }],
  });
}

/** `meshes` are in view space. Lengths are stored in units of `unit`, so that float32 holds them at any scale. */
export function drawSurfaces(
  retained: RetainedState,
  target: RenderTarget,
  meshes: PlacedMesh[],
  projection: Matrix,
  unit: number,
): Surfaces {
  retained.rasterizer.clear({ target, color: [0, 0, 0, 0] });
  drawMeshes(retained, seenFrom(scaling(1 / unit), meshes), {
    defines: {},
    uniforms: {},
    projection: multiply(projection, scaling(unit)).map((value) => value / (projection[11] ? unit : 1)),
    state: { target, budget: coverageBudget(target) },
  });

  const perspective = -projection[11];
  const [x, y] = [projection[0], projection[5]].map((scale) => 1 / (scale * (perspective || unit)));
  const [left, bottom] = [0, 1].map((side) => projection[8 + side] - projection[12 + side] - 1);
  const lens = Float32Array.of(2 * x, 2 * y, left * x, bottom * y);
  const uniforms = {
    surfaces: target.colors[0],
    surfaceTexel: Float32Array.of(1 / target.width, 1 / target.height),
    surfaceLens: lens,
    surfacePerspective: perspective,
    inverseUnit: 1 / unit,
  };

  const seen: SeenPoint[] = [];
  const step = Math.ceil(Math.max(target.width, target.height) / SPARSE_GRID);
  for (let row = 0; row < target.height; row += step) {
    const texels = target.colors[0].read({ y: row, height: 1 });
    for (let column = 0; column < target.width; column += step) {
      const depth = texels[4 * column + 3];
      const scale = perspective ? depth : 1;
      const across = (lens[0] * (column + 0.5)) / target.width + lens[2];
      const up = (lens[1] * (row + 0.5)) / target.height + lens[3];
      if (depth) seen.push({ point: [across * scale * unit, up * scale * unit, -depth * unit], weight: scale ** -2 });
    }
  }
  return { target, uniforms, seen };
}
