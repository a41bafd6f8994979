import type { Vec3 } from '../math.js';
import { Material, type Shading, type TextureMap } from './material.js';
import source from './phong.glsl?raw';

export type PhongOptions = Partial<Omit<PhongMaterial, 'shading' | 'check'>>;

/** Lambert's diffuse term with a Blinn-Phong highlight. */
export class PhongMaterial extends Material {
  specular: Vec3 = [0, 0, 0];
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
    const shiny = this.specular.some((channel) => channel > 0);
    return {
      source,
      defines: { SPECULAR: shiny },
      uniforms: { specularFactor: Float32Array.from(this.specular), shininess: this.shininess },
      maps: shiny ? [{ sampler: 'specularMap', define: 'SPECULAR_MAP', map: this.specularMap, srgb: true }] : [],
    };
  }
}
