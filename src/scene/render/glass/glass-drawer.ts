// Draws the glass of one depth slice, and the blended surfaces among it.
//
// The glass is split into layers by depth peeling (Everitt, "Interactive Order-Independent Transparency"). From the
// farthest layer to the nearest, the frame is copied and the layer drawn, showing that copy.

import { remember } from '../../../core/remember.js';
import type { Rect, RenderTarget, Texture } from '../../../index.js';
import { alphaModeOf, type Defines, type Uniforms } from '../../materials/material.js';
import type { PbrMaterial } from '../../materials/pbr.js';
import { ShaderMaterial } from '../../materials/shader.js';
import type { PlacedMesh } from '../../mesh/placed-mesh.js';
import backdropSource from '../backdrop.glsl?raw';
import { backdropInputs } from '../background.js';
import { batchesOf } from '../batches.js';
import { coverageBudget } from '../budget.js';
import { boxDepths } from '../depth-range.js';
import { type AlphaUse, BLENDED, FAINTEST, type Pass } from '../mesh-drawer.js';
import { colorFor } from '../output.js';
import { extendPass, type FrameContext, NO_COLOR } from '../passes.js';
import type { SliceDrawer } from '../slice-drawer.js';
import { prepareForScattering } from './behind.js';
import compositeSource from './composite.glsl?raw';
import layersSource from './layers.glsl?raw';
import refractionSource from './refraction.glsl?raw';
import { hasFarWall, pixelsAround } from './shapes.js';
import { GlassState, type GlassTargets } from './targets.js';

/** Glass behind so many layers is left out. Each costs up to four passes over the glass. */
const MOST_LAYERS = 8;
/** Blended glass mixes its colour with the copy itself. */
const UNBLENDED = { blend: 'none', sorted: false } as const;

/** `drawers` have drawn their solids. The last is the frame's, and the first has the whole picture. */
export function drawGlass(context: FrameContext, drawers: SliceDrawer[]): void {
  const state = context.retained.keep(GlassState);
  const all = drawers.map((drawer, index) => {
    return new GlassDrawer(context, drawer, state.targetsOf(drawer.destination, index < drawers.length - 1));
  });
  let count = 0;
  // Even glass that covers no pixel's centre has a layer.
  while (count < MOST_LAYERS && (all.filter((each) => each.peel(count)).length > 0 || count === 0)) count++;
  for (let layer = count; layer >= 0; layer--) {
    for (const each of all) {
      if (layer < count) each.drawLayer(layer, count, all[0]);
      each.drawBlendedBefore(layer, count);
    }
  }
}

/** Whether glass fills in the background itself, so that it is to be drawn last, under everything. */
export function showsBackground({ settings, lighting, glass }: FrameContext): boolean {
  const [first] = glass;
  if (!first) return false;
  return settings.background !== 'environment' || Boolean(lighting.of(first.node.material)?.defines.ENVIRONMENT);
}

function alphaUseOf({ node: { material } }: PlacedMesh): AlphaUse {
  const mode = alphaModeOf(material);
  return mode === 'blend' ? { blend: true, cutoff: FAINTEST } : mode === 'mask' ? { cutoff: material.alphaCutoff } : {};
}

class GlassDrawer {
  readonly #context: FrameContext;
  readonly #drawer: SliceDrawer;
  readonly #targets: GlassTargets;
  /** The pixels that the glass may cover. */
  readonly #scissor: Rect;
  /** The meshes that have a far wall, and the others. */
  readonly #closed: PlacedMesh[];
  readonly #open: PlacedMesh[];
  /** What lies behind the layer that was drawn last. */
  #behind: Uniforms = {};

  constructor(context: FrameContext, drawer: SliceDrawer, targets: GlassTargets) {
    const { glass, passes, destination } = drawer;
    this.#context = context;
    this.#drawer = drawer;
    this.#targets = targets;
    this.#scissor = pixelsAround(glass, passes.unlit.projection, destination) ?? { x: 0, y: 0, width: 1, height: 1 };
    this.#closed = glass.filter(hasFarWall);
    this.#open = glass.filter((mesh) => !hasFarWall(mesh));
  }

  /** Finds the depths of a layer, and tells whether it has any. */
  peel(layer: number): boolean {
    const { rasterizer } = this.#context.retained;
    const target = this.#targets.layer(layer);
    const query = rasterizer.createQuery();
    try {
      rasterizer.clear({ target });
      const own = { defines: { SHOW_NOTHING: true }, state: { query } };
      this.#drawNearWalls(layer, extendPass(this.#passBehind(layer - 1, target), own));
      return query.takeSamples() > 0;
    } finally {
      query.dispose();
    }
  }

  /** `whole` has the whole picture, and has drawn this layer already if it is another drawer. */
  drawLayer(layer: number, count: number, whole: GlassDrawer): void {
    const { glass, passes, destination } = this.#drawer;
    this.#behind = this.#copy(layer, layer === count - 1, whole === this);

    // Each layer's depths are offset a little differently, so that no sample is taken for two layers.
    const { factor = 0, units = 0 } = passes.unlit.state.polygonOffset ?? {};
    const state = {
      ...UNBLENDED,
      polygonOffset: { factor, units: units - 2 * layer },
      budget: coverageBudget(destination.target, this.#context.lighting.lights.length),
    };
    const lit = extendPass(passes.of(glass[0].node.material), { uniforms: this.#layersAround(layer, count), state });
    // The nearest layer takes all the glass that is left. A cheap shader picks the samples of the others.
    if (layer > 0) {
      const defines = { SHOW_NOTHING: true, IN_LAYER: 'isClearOfLayer' };
      const picking = { ...state, colorMask: NO_COLOR, budget: coverageBudget(destination.target) };
      this.#drawNearWalls(layer, extendPass({ ...lit, defines }, { source: layersSource, state: picking }));
    }
    const page = this.#pageInputs();
    const shading = extendPass(extendPass(lit, page), {
      source: (page.source ?? '') + layersSource + refractionSource + compositeSource,
      defines: { GLASS: true },
      uniforms: { ...whole.#behind, frameCopy: this.#targets.copy.color, backDepth: this.#drawer.backDepth },
      state: { depthTest: layer > 0 ? 'equal' : 'less' },
    });
    this.#drawNearWalls(layer, shading, { FAR_WALLS: true });
  }

  /** Draws the blended fragments that lie in front of a layer, and behind the one before it. */
  drawBlendedBefore(layer: number, count: number): void {
    const { blended, glass, passes, destination } = this.#drawer;
    const { retained, lighting } = this.#context;
    const own = {
      source: layersSource,
      defines: { IN_LAYER: 'isBetweenLayers' },
      uniforms: this.#layersAround(layer, count),
      state: {
        scissor: layer < count ? this.#scissor : undefined,
        budget: coverageBudget(destination.target, lighting.lights.length),
      },
    };
    const extended = new Map<Pass, Pass>();
    const nearestGlass = glass.reduce((least, mesh) => Math.min(least, boxDepths(mesh).middle), Infinity);
    for (const mesh of batchesOf(blended)) {
      const plain = passes.of(mesh.node.material);
      if (!(mesh.node.material instanceof ShaderMaterial)) {
        retained.meshDrawer.draw(
          mesh,
          remember(extended, plain, () => extendPass(plain, own)),
          BLENDED,
        );
      } else if (layer === (boxDepths(mesh).middle > nearestGlass ? count : 0)) {
        // No test can be added to a custom shader, so its mesh goes behind all the glass, or before it.
        retained.meshDrawer.draw(mesh, plain, BLENDED);
      }
    }
  }

  /** A closed volume's back face is its far wall and no layer, unless it is the first that the eye sees. */
  #drawNearWalls(layer: number, pass: Pass, whereClosed: Defines = {}): void {
    this.#draw(this.#open, pass);
    this.#draw(this.#closed, extendPass(pass, { defines: whereClosed, state: layer > 0 ? { cull: 'back' } : {} }));
  }

  #draw(meshes: PlacedMesh[], pass: Pass): void {
    for (const mesh of batchesOf(meshes)) this.#context.retained.meshDrawer.draw(mesh, pass, alphaUseOf(mesh));
  }

  /** Copies what a layer will show, and gives the uniforms for rays that leave their pixel. */
  #copy(layer: number, isFirst: boolean, isWhole: boolean): Uniforms {
    const { retained } = this.#context;
    const { copy } = this.#targets;
    const materials = this.#drawer.glass.map(({ node }) => node.material as PbrMaterial);
    const scatters = isWhole && materials.some(({ roughness, thickness }) => roughness > 0 || thickness > 0);
    const scissor = this.#scissor;
    retained.rasterizer.blit({
      from: { target: this.#drawer.destination.target },
      to: { target: copy },
      buffers: scatters ? ['color', 'depth'] : ['color'],
      scissor: isFirst ? undefined : scissor,
    });
    // Samplers that are never read must still be given.
    if (!scatters) return { behind: copy.color, behindDepths: copy.depth, blurredDepths: copy.depth };
    const scattering = { layer: this.#targets.layer(layer), scissor, isFirst };
    const uniforms = prepareForScattering(retained, this.#targets, scattering);
    return this.#closed.length > 0 ? { ...uniforms, farWalls: this.#drawFarWalls(layer, isFirst) } : uniforms;
  }

  #drawFarWalls(layer: number, isFirst: boolean): Texture {
    const target = this.#targets.farWalls;
    this.#context.retained.rasterizer.clear({
      target,
      color: [0, 0, 0, 0],
      scissor: isFirst ? undefined : this.#scissor,
    });
    const own = {
      defines: { SHOW_NORMALS: true, SHOW_PLANES: true, IN_LAYER: 'isBehindLayerOrLast' },
      uniforms: this.#layersAround(layer, layer + 1),
      state: { cull: 'front' as const },
    };
    this.#draw(this.#closed, extendPass(this.#passBehind(layer, target), own));
    return target.color;
  }

  /** For drawing what lies behind a layer into a target of one sample. Layer -1 is the eye. */
  #passBehind(layer: number, target: RenderTarget): Pass {
    const { unlit } = this.#drawer.passes;
    const { viewport, polygonOffset } = unlit.state;
    return {
      ...unlit,
      source: layersSource,
      defines: { IN_LAYER: layer >= 0 && 'isBehindLayer' },
      uniforms: { ...unlit.uniforms, ...(layer >= 0 && { nearerLayer: this.#targets.layer(layer).depth }) },
      state: { target, viewport, polygonOffset, ...UNBLENDED, budget: coverageBudget(target) },
    };
  }

  /** What layers.glsl needs of a layer and the one before it. */
  #layersAround(layer: number, count: number): Uniforms {
    const depthsOf = (index: number) => this.#targets.layer(index).depth;
    return {
      firstLayer: depthsOf(0),
      nearerLayer: depthsOf(Math.max(layer - 1, 0)),
      fartherLayer: depthsOf(Math.min(layer, count - 1)),
      isNearest: Number(layer === 0),
      isFarthest: Number(layer === count),
      projection: Float32Array.from(this.#drawer.passes.unlit.projection),
    };
  }

  /** What a ray sees that meets nothing. */
  #pageInputs(): Partial<Pass> {
    const { background } = this.#context.settings;
    if (background !== 'environment') {
      const pageColor = Float32Array.from(colorFor(this.#drawer.destination.target, background).slice(0, 3));
      return { defines: { OPAQUE_PAGE: background[3] >= 1 }, uniforms: { pageColor } };
    }
    if (!showsBackground(this.#context)) return {};
    const { defines, uniforms } = backdropInputs(this.#context);
    return { source: backdropSource, defines: { ...defines, BACKDROP: true }, uniforms };
  }
}
