import type { Vec3 } from '../math.js';
import { Material, type Shading, type TextureMap } from './material.js';
import source from './pbr.glsl?raw';

type OptionsOf<Kind> = Partial<Omit<Kind, 'shading' | 'check'>>;
export type PbrOptions = OptionsOf<PbrMaterial>;
export type SpecularGlossinessOptions = OptionsOf<SpecularGlossinessMaterial>;

const fraction = (value: number): number => Math.min(Math.max(value, 0), 1);

/** What glTF's two ways to describe a physically based surface share. */
export abstract class PhysicalMaterial extends Material {
  /** Its red channel, linear: the share of ambient and environment light that reaches the surface. */
  occlusionMap: TextureMap | undefined;
  occlusionStrength = 1;
  override pointSize: number | 'auto' = 'auto';
}

/** glTF's metallic-roughness material. */
export class PbrMaterial extends PhysicalMaterial {
  metallic = 0;
  roughness = 0.5;
  /** Linear. Green multiplies the roughness, and blue the metallic factor. */
  metallicRoughnessMap: TextureMap | undefined;
  /** The index of refraction, which sets how much a non-metal reflects head-on. */
  ior = 1.5;
  /** Scales a non-metal's reflection at every angle. */
  specularIntensity = 1;
  /** Tints a non-metal's head-on reflection. */
  specularColor: Vec3 = [1, 1, 1];

  constructor(options: PbrOptions = {}) {
    super();
    this.assign(options);
  }

  /** @internal */
  shading(): Shading {
    const { metallicRoughnessMap: finish, occlusionMap, ior, specularIntensity } = this;
    const packed = finish !== undefined && occlusionMap !== undefined && sampleAlike(finish, occlusionMap);
    const headOn = ((ior - 1) / (ior + 1)) ** 2;
    const specularFactor = Float32Array.from(this.specularColor, (tint) => fraction(tint * headOn) * specularIntensity);
    return {
      source,
      defines: { OCCLUSION_IN_FINISH_MAP: packed },
      uniforms: {
        specularFactor,
        strongestSpecular: Math.max(...specularFactor),
        grazingFactor: specularIntensity,
        metallicFactor: fraction(this.metallic),
        roughnessFactor: fraction(this.roughness),
        occlusionStrength: this.occlusionStrength,
      },
      maps: [
        { sampler: 'finishMap', define: 'FINISH_MAP', map: finish, srgb: false },
        { sampler: 'occlusionMap', define: 'OCCLUSION_MAP', map: packed ? undefined : occlusionMap, srgb: false },
      ],
    };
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

  /** @internal */
  shading(): Shading {
    return {
      source,
      defines: { GLOSSINESS: true },
      uniforms: {
        specularFactor: Float32Array.from(this.specular, fraction),
        roughnessFactor: 1 - fraction(this.glossiness),
        occlusionStrength: this.occlusionStrength,
      },
      maps: [
        { sampler: 'finishMap', define: 'FINISH_MAP', map: this.specularGlossinessMap, srgb: true },
        { sampler: 'occlusionMap', define: 'OCCLUSION_MAP', map: this.occlusionMap, srgb: false },
      ],
    };
  }
}

function sampleAlike({ image, ...settings }: TextureMap, { image: other, ...otherSettings }: TextureMap): boolean {
  return image === other && JSON.stringify(settings) === JSON.stringify(otherSettings);
}
