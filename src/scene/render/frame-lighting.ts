// What lights the meshes of one frame.

import type { Camera } from '../camera.js';
import { Environment } from '../environment/environment.js';
import { dimmingOf, hasUserLight } from '../file-lights.js';
import { createLightRig, Light } from '../light.js';
import type { Material } from '../materials/material.js';
import { PhysicalMaterial } from '../materials/pbr.js';
import { ShaderMaterial } from '../materials/shader.js';
import { inverse, type Matrix } from '../math.js';
import { type Placed, placeVisible, type SceneNode } from '../node.js';
import { gatherLighting, type Lighting } from './lighting.js';
import type { Settings } from './options.js';
import type { RetainedState } from './retained-state.js';
import type { Casters } from './shadow-maps.js';

export const STUDIO = new Environment();
const RIG = createLightRig();

const lightsAmong = (placed: Placed[]) => placed.filter((item): item is Placed<Light> => item.node instanceof Light);

export interface LitScene {
  scene: SceneNode;
  camera: Camera;
  /** The visible nodes, in world space. */
  placed: Placed[];
  /** Without them, nothing blocks the light. */
  casters: Casters | undefined;
}

export class FrameLighting {
  /** In world space. */
  readonly lights: Placed<Light>[];
  readonly #retained: RetainedState;
  readonly #settings: Settings;
  readonly #view: Matrix;
  readonly #casters: Casters | undefined;
  readonly #isDefault: boolean;
  #physical: Lighting | undefined;
  #phong: Lighting | undefined;

  constructor(retained: RetainedState, settings: Settings, { scene, camera, placed, casters }: LitScene) {
    this.lights = lightsAmong(placed);
    this.#retained = retained;
    this.#settings = settings;
    this.#view = camera.viewMatrix();
    this.#casters = casters;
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
    const { shadows, shadowMapSize, dimsFileLights } = this.#settings;
    const [retained, view, casters] = [this.#retained, this.#view, this.#casters];
    const environment = this.#isDefault && physical ? STUDIO : this.#settings.environment;
    const rig = this.#isDefault && !physical ? lightsAmong(placeVisible(RIG, inverse(view))) : [];
    return gatherLighting(
      {
        lights: [...this.lights, ...rig],
        dimming: dimsFileLights ? dimmingOf(this.lights.map(({ node }) => node)) : undefined,
        environment: environment ? retained.surroundings(environment).light(environment, view) : undefined,
        shadowOf: shadows && casters ? (light) => retained.shadowMaps.of(light, casters, shadowMapSize) : undefined,
      },
      view,
    );
  }
}
