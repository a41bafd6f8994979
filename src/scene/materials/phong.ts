import type { Numbers } from '../math.js';
import { Material, type MaterialOptions, type Shading, type TextureMap } from './material.js';
import source from './phong.glsl?raw';

export type PhongOptions = MaterialOptions<PhongMaterial>;

/** Lambert's diffuse term with a Blinn-Phong highlight. */
export class PhongMaterial extends Material {
  specular: Numbers = [0, 0, 0];
  /** sRGB. */
  specularMap: TextureMap | undefined;
  /** The highlight's exponent. */
  shininess = 32;

  constructor(options: PhongOptions = {}) {
    super();
    this.assign(options);
  }

  /** @internal */
  shading(): Shading {
    const shiny = Math.max(...this.specular) > 0;
    return {
      source,
      defines: { SPECULAR: shiny },
      uniforms: { specularFactor: Float32Array.from(this.specular), shininess: this.shininess },
      maps: shiny ? [{ sampler: 'specularMap', define: 'SPECULAR_MAP', map: this.specularMap, srgb: true }] : [],
    };
  }
}
