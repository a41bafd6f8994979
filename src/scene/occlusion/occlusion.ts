// Light that is blocked, and light that bounces, by rasterizing:
//
// 1. The picture's surfaces are drawn, at a modest size (surfaces.ts).
// 2. The scene is drawn from 64 directions (blockers.ts), again only when a mesh changes.
// 3. Each texel of the surfaces looks up which directions are blocked, and the result is blurred (gather.ts).
// 4. Materials read it (look-up.glsl).

import type { Size } from '../../core/image.js';
import { remember } from '../../core/remember.js';
import type { RenderTarget } from '../../index.js';
import type { Camera } from '../camera.js';
import type { Uniforms } from '../materials/material.js';
import { isGlass } from '../materials/pbr.js';
import { inverse, type Matrix, multiply, transformPoint } from '../math.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { seenFrom } from '../render/depth-pass.js';
import { depthRange } from '../render/depth-range.js';
import type { Kept, RetainedState } from '../render/retained-state.js';
import type { Casters } from '../render/shadow-maps.js';
import { Snapshot } from '../render/snapshot.js';
import { type Blockers, drawBlockers } from './blockers.js';
import { createShadeTarget, type Gathering, gather, prepareGathering } from './gather.js';
import { blocksLight } from './mesh-pass.js';
import { LEAST_GAIN, scaling, sphereAround, sphereInView, toUnit } from './region.js';
import { type Sky, sampleSky } from './sky.js';
import { createSurfacesTarget, drawSurfaces, surfacesSize } from './surfaces.js';

export interface OccludedView {
  casters: Casters;
  camera: Camera;
  picture: Size;
}

/** What was worked out for one place of the camera. */
interface View {
  /** Undefined if no mesh blocks light. */
  gathering: Gathering | undefined;
  /** A frame has a sky for each kind of material. */
  shades: Map<string, { target: RenderTarget; sky: Snapshot; uniforms?: Uniforms }>;
}

/** The width of each map of blockers, from that of the surfaces. */
const mapSizeFor = ({ width, height }: Size) => Math.min(16 * Math.round(3 + Math.sqrt(width * height) / 60), 256);

/** Keeps the result of each step for as long as what it was made from stays the same. */
export class Occlusion implements Kept {
  readonly #retained: RetainedState;
  readonly #snapshots = { view: new Snapshot(), blockers: new Snapshot() };
  #blockers: Blockers | undefined;
  #view: View | undefined;
  /** Those of the view. */
  readonly #targets: RenderTarget[] = [];

  constructor(retained: RetainedState) {
    this.#retained = retained;
  }

  /** What look-up.glsl needs, unless nothing blocks the light. `user` names the kind of material that has this sky. */
  of(occluded: OccludedView, sky: Sky, user: string): Uniforms | undefined {
    const retained = this.#retained;
    const { gathering, shades } = this.#viewOf(occluded);
    if (!gathering) return undefined;
    const newTarget = () => createShadeTarget(retained, gathering.surfaces.target);
    const shade = remember(shades, user, () => ({ target: this.#own(newTarget()), sky: new Snapshot() }));
    const light = sampleSky(sky, occluded.camera.viewMatrix());
    shade.sky.noteAll([...light.mean, ...light.shares.flat()]);
    if (!shade.sky.takeChanged() && shade.uniforms) return shade.uniforms;

    shade.uniforms = undefined;
    const spare = newTarget();
    try {
      shade.uniforms = gather(retained, gathering, light, [shade.target, spare]);
      return shade.uniforms;
    } finally {
      spare.dispose();
    }
  }

  /** Compiles what every scene needs. */
  prepare(): Uniforms {
    prepareGathering(this.#retained);
    return {};
  }

  release(): void {
    this.dispose();
  }

  dispose(): void {
    this.#forgetView();
    this.#forgetBlockers();
  }

  #viewOf({ casters, camera, picture }: OccludedView): View {
    const view = camera.viewMatrix();
    const meshes = casters.meshes.filter(blocksLight);
    const seen = seenFrom(view, meshes);
    const aspect = picture.width / picture.height;
    const { near, far } = depthRange(seen, camera, aspect);
    const projection = camera.projectionMatrix(aspect, near, far);
    const size = surfacesSize(picture);
    this.#snapshots.view.noteAll([casters.revision, size.width, size.height, ...view, ...projection]);
    if (this.#snapshots.view.takeChanged() || !this.#view) {
      this.#forgetView();
      const gathering = this.#drawMaps(meshes, casters.revision, { view, projection, size });
      this.#view = { gathering, shades: new Map() };
    }
    return this.#view;
  }

  #drawMaps(
    meshes: PlacedMesh[],
    revision: number,
    lens: { view: Matrix; projection: Matrix; size: Size },
  ): View['gathering'] {
    const { view, projection, size } = lens;
    const whole = sphereAround(meshes);
    if (!(whole.radius > 0 && whole.radius < Infinity)) return undefined;
    const target = this.#own(createSurfacesTarget(this.#retained, size));
    const solid = meshes.filter(({ node }) => !isGlass(node.material));
    const surfaces = drawSurfaces(this.#retained, target, seenFrom(view, solid), projection, whole.radius);

    const part = sphereInView(surfaces.seen);
    const isPart = part.radius > 0 && part.radius * LEAST_GAIN < whole.radius;
    const toRegion = toUnit(isPart ? { ...part, center: transformPoint(inverse(view), part.center) } : whole);
    const mapSize = mapSizeFor(size);
    this.#snapshots.blockers.noteAll([revision, mapSize, ...toRegion]);
    if (this.#snapshots.blockers.takeChanged()) this.#forgetBlockers();
    this.#blockers ??= drawBlockers(this.#retained, seenFrom(toRegion, meshes), mapSize);
    const toBlockers = multiply(toRegion, multiply(inverse(view), scaling(whole.radius)));
    return { surfaces, blockers: this.#blockers, toBlockers, isPart };
  }

  #own(target: RenderTarget): RenderTarget {
    this.#targets.push(target);
    return target;
  }

  #forgetView(): void {
    for (const target of this.#targets.splice(0).reverse()) target.dispose();
    this.#view = undefined;
  }

  #forgetBlockers(): void {
    this.#blockers?.atlas.dispose();
    this.#blockers = undefined;
  }
}
