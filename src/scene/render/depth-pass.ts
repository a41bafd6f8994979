import type { DrawOptions, RenderTarget } from '../../index.js';
import { type Matrix, multiply } from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { batchesOf } from './batches.js';
import { coverageBudget } from './budget.js';
import type { MeshDrawer, Pass } from './mesh-drawer.js';

/** The same meshes in the space that `view` leads to. */
export function seenFrom(view: Matrix, meshes: PlacedMesh[]): PlacedMesh[] {
  return meshes.map(({ node, shape, matrix, id, instance }) => ({
    node,
    shape,
    matrix: multiply(view, matrix),
    id,
    instance,
  }));
}

/** Draws both sides of meshes into the target that `state` names, for the sake of its depths alone. */
export function drawDepths(
  meshDrawer: MeshDrawer,
  meshes: PlacedMesh[],
  projection: Matrix,
  state: Partial<DrawOptions> & { target: RenderTarget },
  { pixelRatio = 1, defines = {}, uniforms = {} }: Partial<Pass> = {},
): void {
  const pass: Pass = {
    projection,
    defines: { ...defines, SHOW_NOTHING: true },
    uniforms,
    state: { ...state, cull: 'none', budget: coverageBudget(state.target) },
    pixelRatio,
  };
  for (const mesh of batchesOf(meshes)) meshDrawer.drawSolid(mesh, pass);
}
