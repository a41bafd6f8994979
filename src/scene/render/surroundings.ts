// An environment as the rasterizer holds it: its light, and the picture of it behind the scene.

import { mat3, mat4, vec3 } from 'gl-matrix';
import type { HdrImage } from '../../core/image.js';
import { finite } from '../../core/validate.js';
import type { Rasterizer, Texture } from '../../index.js';
import type { Environment } from '../environment/environment.js';
import { panoramaSource } from '../environment/panorama.js';
import {
  blurredCubes,
  coarseSamples,
  encodeLight,
  environmentDefines,
  irradianceCube,
} from '../environment/prefilter.js';
import type { LightSource } from '../environment/source.js';
import { STUDIO } from '../environment/studio.js';
import { DirectionalLight } from '../light.js';
import type { Defines, Uniforms } from '../materials/material.js';
import { DEGREE, inverse, type Matrix, multiply, newMatrix, newVector, scaled, type Vec3 } from '../math.js';
import type { Placed } from '../node.js';

export interface EnvironmentLight {
  defines: Defines;
  uniforms: Uniforms;
  /** In world space. */
  key: Placed<DirectionalLight> | undefined;
  /** As `LightSource` has it, but for rays in view space. */
  lightsAlong(rays: Vec3[], blur: number): Vec3[];
}

export class Surroundings {
  readonly image: HdrImage | undefined;
  readonly #rasterizer: Rasterizer;
  readonly #source: LightSource;
  readonly #cube: Texture;
  readonly #irradiance: { cube: Texture; scale: number };
  readonly #key: DirectionalLight | undefined;
  #panorama: Texture | undefined;

  constructor(rasterizer: Rasterizer, image: HdrImage | undefined) {
    const source = image ? panoramaSource(image) : STUDIO;
    const { size, key } = source;
    const coarse = coarseSamples(source);
    const [data, ...mipmaps] = blurredCubes(source, coarse);
    this.image = image;
    this.#rasterizer = rasterizer;
    this.#source = source;
    this.#cube = rasterizer.createTexture({ width: size, height: size, cube: true, data, mipmaps });
    const { size: width, faces, scale } = irradianceCube(coarse);
    const shape = { width, height: width, cube: true, format: 'srgba8' } as const;
    this.#irradiance = { cube: rasterizer.createTexture({ ...shape, data: faces, filter: 'bilinear' }), scale };
    this.#key = key && new DirectionalLight({ name: 'key', color: key.color, position: key.toLight }).lookAt([0, 0, 0]);
  }

  light({ intensity, rotation, followsCamera }: Environment, view: Matrix): EnvironmentLight {
    finite("the environment's intensity", intensity);
    const turn = mat4.fromYRotation(newMatrix(), finite("the environment's rotation", rotation) * DEGREE) as number[];
    const toView = followsCamera ? turn : multiply(view, turn);
    const toWorld = followsCamera ? multiply(inverse(view), turn) : turn;
    const viewToEnvironment = mat3.fromMat4(new Float32Array(9), inverse(toView) as number[]) as Float32Array;
    const key = this.#key;
    if (key) key.intensity = intensity;
    return {
      defines: { ...environmentDefines(this.#source), ENVIRONMENT_TURNED: !followsCamera || rotation !== 0 },
      uniforms: {
        environmentMap: this.#cube,
        environmentScale: this.#source.brightness * intensity,
        viewToEnvironment,
        irradianceMap: this.#irradiance.cube,
        irradianceScale: this.#irradiance.scale * intensity,
      },
      key: key && { node: key, matrix: multiply(toWorld, key.localMatrix()) },
      lightsAlong: (rays, blur) => {
        const turned = rays.flatMap((ray) => [...vec3.transformMat3(newVector(), ray, viewToEnvironment), 0]);
        const lights = this.#source.lightAlong(Float32Array.from(turned), blur);
        return rays.map((_, ray) => scaled([lights[4 * ray], lights[4 * ray + 1], lights[4 * ray + 2]], intensity));
      },
    };
  }

  /** The picture at its full size, encoded as the cube map is. The studio has none. */
  panorama(): Texture | undefined {
    if (this.#panorama || !this.image) return this.#panorama;
    const { width, height, data: lights } = this.image;
    const { brightness } = this.#source;
    const channels = lights.length / (width * height);
    const data = new Uint8ClampedArray(width * height * 4);
    for (let pixel = 0; pixel < width * height; pixel++) {
      for (let part = 0; part < 3; part++) {
        data[pixel * 4 + part] = encodeLight(Math.max(lights[pixel * channels + part] || 0, 0) / brightness);
      }
    }
    this.#panorama = this.#rasterizer.createTexture({ width, height, data, filter: 'bilinear', wrapT: 'clamp' });
    return this.#panorama;
  }

  dispose(): void {
    this.#cube.dispose();
    this.#irradiance.cube.dispose();
    this.#panorama?.dispose();
  }
}
