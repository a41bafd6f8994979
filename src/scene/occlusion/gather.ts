// From the maps of blockers and a sky, the shade on each of the picture's surfaces.

import type { Program, RenderTarget, Texture } from '../../index.js';
import type { Uniforms } from '../materials/material.js';
import { headerOf } from '../materials/surface.js';
import { column, inverse, type Matrix, multiply, scaled } from '../math.js';
import type { RetainedState } from '../render/retained-state.js';
import { AXES, GOLDEN_ANGLE, SPREAD } from './axes.js';
import { asMat4x3, type Blockers } from './blockers.js';
import gatherSource from './gather.glsl?raw';
import { declaredBy } from './mesh-pass.js';
import type { SkyLight } from './sky.js';
import softenSource from './soften.glsl?raw';
import surfacesSource from './surfaces.glsl?raw';
import type { Surfaces } from './surfaces.js';

/** In units of the mean light. */
const BRIGHTEST_BOUNCE = 2;
/** If the picture's surfaces get only this share of the sky on average, they are indoors, and the light is let in. */
const INDOORS = { wholly: 0.05, notAtAll: 0.25 };
/** Of the shadow's softness: a wide, sparse blur, and a narrow one that fills in between its taps. */
const BLURS = [1, 0.4];
const TAPS = 7;
const OFFSETS = Array.from({ length: TAPS }, (_, tap) =>
  [Math.cos, Math.sin].map((wave) => Math.sqrt((tap + 1) / TAPS) * wave(tap * GOLDEN_ANGLE)),
);

const HEADER = headerOf({ AXES: AXES.length, TAPS, BRIGHTEST_BOUNCE: BRIGHTEST_BOUNCE.toFixed(1) });
/** One triangle at the far plane. */
const COVER = `${HEADER}
out vec2 at;
void main() {
  at = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
  gl_Position = vec4(2.0 * at - 1.0, 1.0, 1.0);
}`;

export interface Gathering {
  surfaces: Surfaces;
  blockers: Blockers;
  /** From the space of the surfaces to that of the blockers. */
  toBlockers: Matrix;
  /** Whether the blockers are of only a part of the scene, beyond which the shade fades out. */
  isPart: boolean;
}

/** Two of these are needed, which take turns. */
export function createShadeTarget({ rasterizer }: RetainedState, { width, height, depth }: RenderTarget): RenderTarget {
  const color = [{ filter: 'nearest' }, { filter: 'nearest' }] as const;
  const target = rasterizer.createRenderTarget({ width, height, color, depth: { texture: depth } });
  rasterizer.clear({
    target,
    color: [
      [0, 0, 0, 0],
      [1, 1, 1, 0],
    ],
    depth: false,
  });
  return target;
}

/** Leaves the result in `target`, and gives what look-up.glsl needs. */
export function gather(
  retained: RetainedState,
  gathering: Gathering,
  { mean, shares }: SkyLight,
  [target, spare]: RenderTarget[],
): Uniforms {
  const { surfaces, blockers, toBlockers, isPart } = gathering;
  const toMaps = blockers.toMaps.map((toMap) => multiply(toMap, toBlockers));
  const radius = 1 / Math.hypot(...column(toBlockers, 0));
  const shared = { ...surfaces.uniforms, lift: blockers.lift * radius, regionRadius: radius };

  cover(retained, target, gatherSource, {
    ...shared,
    axes: AXES.length,
    faceNormals: surfaces.target.colors[1],
    blockerDepths: blockers.atlas.depth,
    blockerColors: blockers.atlas.color,
    fading: Float32Array.of(...column(inverse(toBlockers), 3), isPart ? 1 / radius : 0),
    toMaps: Float32Array.from(toMaps.flatMap(asMat4x3)),
    lightsAhead: Float32Array.from(shares.slice(0, AXES.length).flat()),
    lightsBehind: Float32Array.from(shares.slice(AXES.length).flat()),
  });
  const [wide, narrow] = BLURS;
  const blur = { ...shared, spread: SPREAD / 3, taps: TAPS, offsets: Float32Array.from(OFFSETS.flat()) };
  cover(retained, spare, softenSource, { ...blur, ...texturesOf(target), reach: wide });
  cover(retained, target, softenSource, { ...blur, ...texturesOf(spare), reach: narrow });
  return {
    ...surfaces.uniforms,
    ...texturesOf(target),
    blockingStrength: outdoorShare(target.colors[1]),
    bounceLight: Float32Array.from(scaled(mean, BRIGHTEST_BOUNCE)),
  };
}

export function prepareGathering(retained: RetainedState): void {
  for (const source of [gatherSource, softenSource]) programOf(retained, source);
}

function programOf({ resources }: RetainedState, source: string): Program {
  return resources.program(source, HEADER, () => ({ vertex: COVER, fragment: HEADER + surfacesSource + source }));
}

const texturesOf = ({ colors: [bounces, openings] }: RenderTarget) => ({ bounces, openings });

/** Runs a shader on each texel that shows a surface. */
function cover(retained: RetainedState, target: RenderTarget, source: string, values: Uniforms): void {
  const program = programOf(retained, source);
  const uniforms = declaredBy(program, values);
  retained.rasterizer.draw({ program, uniforms, count: 3, target, depthTest: 'greater', depthWrite: false });
}

/** From 0 for a picture of a closed room, which would be black, to 1. An eye adapts in the same way. */
function outdoorShare(openings: Texture): number {
  const texels = openings.read();
  let sky = 0;
  let count = 0;
  for (let at = 0; at < texels.length; at += 4) {
    if (texels[at + 3] === 0) continue;
    sky += texels[at] / 255;
    count++;
  }
  const share = (sky / count - INDOORS.wholly) / (INDOORS.notAtAll - INDOORS.wholly);
  return count > 0 ? Math.min(Math.max(share, 0), 1) : 1;
}
