import type { Vec3 } from '../math.js';
import { Material, type Shading, type TextureMap } from './material.js';

type OptionsOf<Kind> = Partial<Omit<Kind, keyof { shading: 0; check: 0 }>>;
export type PbrOptions = OptionsOf<PbrMaterial>;
export type SpecularGlossinessOptions = OptionsOf<SpecularGlossinessMaterial>;

/** What glTF's two ways to describe a physically based surface share. */
abstract class PhysicalMaterial extends Material {
  /** Its red channel, linear: the share of the environment's light that reaches the surface. */
  occlusionMap: TextureMap | undefined;
  occlusionStrength = 1;
  override pointSize: number | 'auto' = 'auto';

  /** @internal */
  shading(): Shading {
    return {
      source: 'vec3 shade(vec3 color, vec3 normal) { return color; }',
      defines: {},
      uniforms: {},
      maps: [],
      viewDependent: true,
    };
  }
}

/** glTF's metallic-roughness material. */
export class PbrMaterial extends PhysicalMaterial {
  metallic = 0;
  roughness = 0.5;
  /** Linear. Green multiplies the roughness, and blue the metallic factor. */
  metallicRoughnessMap: TextureMap | undefined;

  constructor(options: PbrOptions = {}) {
    super();
    this.assign(options);
  }
}

/** The material of KHR_materials_pbrSpecularGlossiness, in which `color` is the diffuse colour. */
export class SpecularGlossinessMaterial extends PhysicalMaterial {
  specular: Vec3 = [1, 1, 1];
  glossiness = 1;
  /** Its sRGB colour multiplies the specular factor, and its alpha the glossiness. */
  specularGlossinessMap: TextureMap | undefined;

  constructor(options: SpecularGlossinessOptions = {}) {
    super();
    this.assign(options);
  }
}
