// What the draws of one depth slice into one destination share.

import { remember } from '../../core/remember.js';
import type { Rect, RenderTarget } from '../../index.js';
import type { Camera } from '../camera.js';
import type { Material, Uniforms } from '../materials/material.js';
import { PhysicalMaterial } from '../materials/pbr.js';
import { isCloud } from '../materials/surface.js';
import { inverse } from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { coverageBudget } from './budget.js';
import { drawDepths } from './depth-pass.js';
import { depthScale } from './depth-range.js';
import type { DepthSlice } from './depth-slices.js';
import { faceOffset, LINE_REACH } from './face-offset.js';
import type { FrameLighting } from './frame-lighting.js';
import type { Pass } from './mesh-drawer.js';
import type { Settings } from './options.js';
import { colorFor, isLinear } from './output.js';
import type { RetainedState } from './retained-state.js';
import { TONE_DEFINES } from './tone-mapping.js';

export const NO_COLOR = [false, false, false, false] as const;
const WIRE_COLOR = [0.05, 0.06, 0.08, 1] as const;

/** What holds for all of one frame. */
export interface FrameContext {
  retained: RetainedState;
  camera: Camera;
  aspect: number;
  settings: Settings;
  lighting: FrameLighting;
  /** All that the camera sees. */
  whole: DepthSlice;
  /** The one of its meshes that shows the ground's shadow. */
  ground: PlacedMesh | undefined;
  /** Those of its meshes that show what is behind them by transmission. */
  glass: Set<PlacedMesh>;
}

/** Where a picture is drawn. */
export interface Destination {
  target: RenderTarget;
  /** Where the picture lies in the target, which may hold only a band of it. */
  viewport: Rect;
  pixelRatio: number;
}

/** Where meshes land and how their depths are tested, with nothing about their colours. */
export function plainPass(context: FrameContext, slice: DepthSlice, destination: Destination): Pass {
  const { camera, aspect, settings, lighting } = context;
  const { view, wireframe } = settings;
  const { target, viewport, pixelRatio } = destination;
  const hasLines = wireframe !== true && slice.meshes.some(({ shape }) => shape.mode === 'lines');
  return {
    projection: camera.projectionMatrix(aspect, slice.near, slice.far),
    pixelRatio,
    defines: {},
    uniforms: {},
    state: {
      target,
      viewport,
      budget: coverageBudget(target, view === 'shaded' ? lighting.lights.length : 0),
      ...(hasLines && { polygonOffset: faceOffset(slice, LINE_REACH * pixelRatio) }),
      ...(wireframe && { wireframe, wireframeColor: colorFor(target, WIRE_COLOR) }),
      ...(view === 'overdraw' && { blend: 'additive', depthTest: false }),
    },
  };
}

/** The `inverseDepth` of surface.frag.glsl. */
export const inverseDepthOf = ({ near, far }: DepthSlice) => 1 / Math.abs(far < Infinity ? far : near);

/** A pass with more macros, uniforms and state, which override its own. */
export function extendPass(pass: Pass, { defines, uniforms, state, source = pass.source }: Partial<Pass>): Pass {
  return {
    ...pass,
    source,
    defines: { ...pass.defines, ...defines },
    uniforms: { ...pass.uniforms, ...uniforms },
    state: { ...pass.state, ...state },
  };
}

export class Passes {
  /** All that does not depend on lighting. */
  readonly unlit: Pass;
  readonly #context: FrameContext;
  readonly #lit = new Map<object, Pass>();

  constructor(context: FrameContext, slice: DepthSlice, destination: Destination) {
    const { camera, settings, whole, ground } = context;
    const { view, wireframe, exposure } = settings;
    const { y, width, height } = destination.viewport;
    const pass = plainPass(context, slice, destination);
    const measured = () => whole.meshes.filter((mesh) => mesh !== ground);
    this.#context = context;
    this.unlit = extendPass(pass, {
      defines: {
        [`SHOW_${view.toUpperCase().replace('-', '_')}`]: true,
        EYE_AT_ORIGIN: camera.isPerspective,
        LINEAR_OUTPUT: isLinear(destination.target),
        WIREFRAME: wireframe === true,
      },
      uniforms: {
        exposure,
        pixelSize: Float32Array.of(2 / width, 2 / height),
        bottomRow: destination.target.height - y - height,
        inverseDepth: inverseDepthOf(slice),
        ...(view === 'depth' && { depthScale: depthScale(measured(), whole.near, whole.far) }),
        ...drawCloudDepths(context, slice.meshes, pass),
      },
    });
  }

  of(material: Material): Pass {
    const lighting = this.#context.lighting.of(material);
    if (!lighting) return this.unlit;
    return remember(this.#lit, lighting, () => {
      const { toneMapping = material instanceof PhysicalMaterial ? 'neutral' : 'none' } = this.#context.settings;
      const defines = { ...lighting.defines, ...TONE_DEFINES[toneMapping] };
      return extendPass(this.unlit, { defines, uniforms: lighting.uniforms });
    });
  }
}

/** Gives what cloud.glsl needs. */
function drawCloudDepths({ retained }: FrameContext, meshes: PlacedMesh[], pass: Pass): Uniforms {
  const clouds = meshes.filter(({ node, shape }) => isCloud(node.material, shape));
  if (clouds.length === 0) return {};
  const viewport = pass.state.viewport as Rect;
  const target = retained.cloudTarget(viewport);
  const pixelRatio = (pass.pixelRatio * target.height) / viewport.height;
  drawDepths(retained.meshDrawer, clouds, pass.projection, { target }, { pixelRatio });
  return { cloudDepths: target.depth, unprojection: Float32Array.from(inverse(pass.projection)) };
}
