// Draws the meshes of one depth slice into one destination, but for its glass.

import { alphaModeOf } from '../materials/material.js';
import { ShaderMaterial } from '../materials/shader.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { type Batch, batchesOf } from './batches.js';
import { boxDepths, SLACK } from './depth-range.js';
import type { DepthSlice } from './depth-slices.js';
import { faceOffset, isFace, isPoints, widestPoint } from './face-offset.js';
import { BLENDED, type Pass } from './mesh-drawer.js';
import { type Destination, extendPass, type FrameContext, NO_COLOR, Passes } from './passes.js';

/** An alpha that rounds to 255. */
const SOLID = 254.5 / 255;

const inMode = (meshes: Batch[], mode: string) => meshes.filter(({ node }) => alphaModeOf(node.material) === mode);

export class SliceDrawer {
  readonly destination: Destination;
  readonly passes: Passes;
  readonly glass: PlacedMesh[];
  readonly blended: PlacedMesh[];
  readonly #context: FrameContext;
  readonly #slice: DepthSlice;
  /** All but the glass and the ground. */
  readonly #meshes: PlacedMesh[];
  /** Whether faces have the depths that let points lie in them, and not their true ones. */
  #isSetBack = false;

  constructor(context: FrameContext, slice: DepthSlice, destination: Destination) {
    this.destination = destination;
    this.passes = new Passes(context, slice, destination);
    this.glass = slice.meshes.filter((mesh) => context.glass.has(mesh));
    this.#context = context;
    this.#slice = slice;
    this.#meshes = slice.meshes.filter((mesh) => mesh !== context.ground && !context.glass.has(mesh));
    this.blended = context.settings.view === 'shaded' ? inMode(this.#meshes, 'blend') : [];
  }

  /** In view space. A camera's own far plane may be much farther. */
  get backDepth(): number {
    const { far, meshes } = this.#slice;
    return Math.min(far, meshes.reduce((most, mesh) => Math.max(most, boxDepths(mesh).back), 0) * (1 + SLACK));
  }

  /** Draws what hides all behind it, and the shadow on the ground. */
  drawSolids(): void {
    const [context, meshes, { unlit }] = [this.#context, this.#meshes, this.passes];
    const { viewport, pixelRatio } = this.destination;
    const passOf = ({ node }: PlacedMesh) => this.passes.of(node.material);
    const ground = this.#slice.meshes.find((mesh) => mesh === context.ground);

    // Faces that were set back by a point's width would cut through each other, so only their depths are, afterwards.
    const points = context.settings.wireframe !== true && meshes.some(isFace) ? meshes.filter(isPoints) : [];
    const others = points.length > 0 ? meshes.filter((mesh) => !isPoints(mesh)) : meshes;
    drawSolidParts(context, others, passOf);
    if (points.length > 0) {
      const polygonOffset = faceOffset(this.#slice, widestPoint(points, unlit.projection, viewport.height, pixelRatio));
      redrawDepths(context, others, extendPass(unlit, { state: { polygonOffset } }));
      drawSolidParts(context, points, passOf);
      // Blended points need the depths that are set back, but faces that are yet to come need the true ones more.
      this.#isSetBack = !ground && this.glass.length === 0 && !this.blended.some(isFace);
      if (!this.#isSetBack) redrawDepths(context, meshes, unlit);
    }

    if (!ground) return;
    // On a page, a shadow that the picture's border cuts off would show as a straight edge.
    const defines = { SHOW_SHADED: true, FADE_AT_BORDER: true, LINEAR_OUTPUT: unlit.defines.LINEAR_OUTPUT };
    const state = { target: this.destination.target, viewport, polygonOffset: unlit.state.polygonOffset };
    context.retained.meshDrawer.draw(ground, { ...unlit, defines, state }, BLENDED);
  }

  /** Draws all blended meshes, for a slice that has no glass. */
  drawBlended(): void {
    const context = this.#context;
    for (const mesh of batchesOf(this.blended))
      context.retained.meshDrawer.draw(mesh, this.passes.of(mesh.node.material), BLENDED);
    if (this.#isSetBack && this.#slice === context.whole) redrawDepths(context, this.#meshes, this.passes.unlit);
  }
}

/** Replaces the depths of the target of `pass` with those that it gives, and keeps the colours. */
export function redrawDepths(context: FrameContext, meshes: PlacedMesh[], pass: Pass): void {
  const depthsOnly: Pass = {
    ...pass,
    defines: { [context.settings.view === 'shaded' ? 'SHOW_NOTHING' : 'SHOW_OVERDRAW']: true },
    state: { ...pass.state, colorMask: NO_COLOR },
  };
  context.retained.rasterizer.clear({ target: pass.state.target, color: false });
  drawSolidParts(context, meshes, () => depthsOnly);
}

/** Draws all that writes depth. */
function drawSolidParts(context: FrameContext, all: PlacedMesh[], passOf: (mesh: PlacedMesh) => Pass): void {
  const meshes = batchesOf(all);
  const { meshDrawer } = context.retained;
  const shaded = context.settings.view === 'shaded';
  for (const mesh of shaded ? [...inMode(meshes, 'opaque'), ...inMode(meshes, 'mask')] : meshes) {
    meshDrawer.drawSolid(mesh, passOf(mesh));
  }

  // A texture is often solid but for its edges. Those parts go first and write depth, so that what they hide is neither
  // shaded nor sorted; when the mesh is drawn again, they fail the depth test.
  for (const mesh of shaded ? inMode(meshes, 'blend') : []) {
    const { material } = mesh.node;
    if (material.opacity < SOLID || material instanceof ShaderMaterial) continue;
    meshDrawer.draw(mesh, passOf(mesh), { cutoff: SOLID });
  }
}
