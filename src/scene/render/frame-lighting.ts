// What lights the meshes of one frame.

import type { Camera } from '../camera.js';
import { Environment } from '../environment/environment.js';
import { dimmingOf, hasUserLight } from '../file-lights.js';
import { createLightRig, Light } from '../light.js';
import type { Material, Uniforms } from '../materials/material.js';
import { PhysicalMaterial } from '../materials/pbr.js';
import { ShaderMaterial } from '../materials/shader.js';
import { inverse, type Matrix } from '../math.js';
import { type Placed, placeVisible, type SceneNode } from '../node.js';
import { Occlusion } from '../occlusion/occlusion.js';
import type { Sky } from '../occlusion/sky.js';
import { gatherLighting, type Lighting } from './lighting.js';
import type { Settings } from './options.js';
import type { RetainedState } from './retained-state.js';
import type { Casters } from './shadow-maps.js';

export const DEFAULT_ENVIRONMENT = new Environment();
const RIG = createLightRig();

const lightsAmong = (placed: Placed[]) => placed.filter((item): item is Placed<Light> => item.node instanceof Light);

export interface LitScene {
  scene: SceneNode;
  camera: Camera;
  picture: { width: number; height: number };
  /** The visible nodes, in world space. */
  placed: Placed[];
  /** Without them, nothing blocks the light. */
  casters: Casters | undefined;
}

export class FrameLighting {
  /** In world space. */
  readonly lights: Placed<Light>[];
  /** Without maps, the lighting is only good for compiling programs. */
  drawsMaps = true;
  readonly #retained: RetainedState;
  readonly #settings: Settings;
  readonly #view: Matrix;
  readonly #scene: LitScene;
  readonly #isDefault: boolean;
  #physical: Lighting | undefined;
  #phong: Lighting | undefined;

  constructor(retained: RetainedState, settings: Settings, lit: LitScene) {
    const { scene, camera, placed } = lit;
    this.#scene = lit;
    this.lights = lightsAmong(placed);
    this.#retained = retained;
    this.#settings = settings;
    this.#view = camera.viewMatrix();
    this.#isDefault = settings.environment === undefined && !hasUserLight(scene) && !hasUserLight(camera);
  }

  /** The first call for a kind of material draws the maps that it needs. */
  of(material: Material): Lighting | undefined {
    if (material.unlit || material instanceof ShaderMaterial || this.#settings.view !== 'shaded') return undefined;
    if (material instanceof PhysicalMaterial) this.#physical ??= this.#gather(true);
    else this.#phong ??= this.#gather(false);
    return material instanceof PhysicalMaterial ? this.#physical : this.#phong;
  }

  /** By default, physically based materials stand in the studio, and Phong ones under the rig. */
  #gather(physical: boolean): Lighting {
    const { shadows, occlusion, shadowMapSize, dimFileLights } = this.#settings;
    const [retained, view, casters] = [this.#retained, this.#view, this.#scene.casters];
    const environment = this.#isDefault && physical ? DEFAULT_ENVIRONMENT : this.#settings.environment;
    const rig = this.#isDefault && !physical ? lightsAmong(placeVisible(RIG, inverse(view))) : [];
    return gatherLighting(
      {
        lights: this.lights,
        rig,
        dimming: dimFileLights ? dimmingOf(this.lights.map(({ node }) => node)) : undefined,
        environment: environment ? retained.surroundings(environment).light(environment, view) : undefined,
        shadowOf:
          shadows && casters && this.drawsMaps
            ? (light) => retained.shadowMaps.of(light, casters, shadowMapSize)
            : undefined,
        occlusionOf: occlusion ? (sky) => this.#occlusionOf(sky, physical) : undefined,
      },
      view,
    );
  }

  #occlusionOf(sky: Sky, physical: boolean): Uniforms | undefined {
    const { casters, camera, picture } = this.#scene;
    if (!casters) return undefined;
    const occlusion = this.#retained.keep(Occlusion);
    return this.drawsMaps
      ? occlusion.of({ casters, camera, picture }, sky, physical ? 'physical' : 'phong')
      : occlusion.prepare();
  }
}
