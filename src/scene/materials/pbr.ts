import { invalid } from '../../core/validate.js';
import { checkNumbers, type Numbers } from '../math.js';
import finishSource from './finish.glsl?raw';
import { fraction, isClear, shadingOfLayers, slot } from './layers/index.js';
import { Material, type MaterialOptions, type Shading, type TextureMap } from './material.js';
import microfacetsSource from './microfacets.glsl?raw';
import shadeSource from './pbr.glsl?raw';

export type PbrOptions = MaterialOptions<PbrMaterial>;
export type SpecularGlossinessOptions = MaterialOptions<SpecularGlossinessMaterial>;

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
  /** For the two as separate images, which are read in the same channels. */
  roughnessMap: TextureMap | undefined;
  metallicMap: TextureMap | undefined;
  /** The index of refraction, which sets how much a non-metal reflects head-on. */
  ior = 1.5;
  /** Scales a non-metal's reflection at every angle. */
  specularIntensity = 1;
  /** Its alpha. */
  specularIntensityMap: TextureMap | undefined;
  /** Tints a non-metal's head-on reflection. */
  specularColor: Numbers = [1, 1, 1];
  /** sRGB. */
  specularColorMap: TextureMap | undefined;

  /** The share of the light entering a non-metal that goes on through it, as through glass. */
  transmission = 0;
  /** Its red channel, linear. */
  transmissionMap: TextureMap | undefined;
  /** How far light travels inside, in the shape's units. At 0 the surface is a thin wall, which does not bend it. */
  thickness = 0;
  /** Its green channel, linear. */
  thicknessMap: TextureMap | undefined;
  /** The colour that white light has after `attenuationDistance` inside. */
  attenuationColor: Numbers = [1, 1, 1];
  /** In the world's units. Without one, no light is absorbed. */
  attenuationDistance: number | undefined;
  /** How far colours are bent apart: 20 over the Abbe number. */
  dispersion = 0;

  /** The share of the diffuse light that leaves on the other side, as from a leaf or a lampshade. */
  diffuseTransmission = 0;
  /** Its alpha. */
  diffuseTransmissionMap: TextureMap | undefined;
  diffuseTransmissionColor: Numbers = [1, 1, 1];
  /** sRGB. */
  diffuseTransmissionColorMap: TextureMap | undefined;

  /** How much of the surface a clear varnish covers. */
  clearcoat = 0;
  /** Its red channel, linear. */
  clearcoatMap: TextureMap | undefined;
  clearcoatRoughness = 0;
  /** Its green channel, linear. */
  clearcoatRoughnessMap: TextureMap | undefined;
  /** In tangent space. The coat does not follow `normalMap`. */
  clearcoatNormalMap: TextureMap | undefined;
  clearcoatNormalScale = 1;

  /** The colour of fibres that stand on the surface, as on velvet. Black for none. */
  sheenColor: Numbers = [0, 0, 0];
  /** sRGB. */
  sheenColorMap: TextureMap | undefined;
  sheenRoughness = 0;
  /** Its alpha. */
  sheenRoughnessMap: TextureMap | undefined;

  /** How much of the surface a thin film covers, whose colours change with the angle, as a soap bubble's do. */
  iridescence = 0;
  /** Its red channel, linear. */
  iridescenceMap: TextureMap | undefined;
  iridescenceIor = 1.3;
  /** In nanometres, where the map is 0 and where it is 1. Without a map, the second counts. */
  iridescenceThicknessRange: Numbers = [100, 400];
  /** Its green channel, linear. */
  iridescenceThicknessMap: TextureMap | undefined;

  /** How far highlights are stretched along the tangent, as on brushed metal. */
  anisotropy = 0;
  /** In degrees, from the tangent towards the bitangent. */
  anisotropyRotation = 0;
  /** Linear. Red and green are a direction in tangent space, and blue multiplies `anisotropy`. */
  anisotropyMap: TextureMap | undefined;

  constructor(options: PbrOptions = {}) {
    super();
    this.assign(options);
  }

  /** @internal */
  override check(): void {
    super.check();
    const what = (key: string) => `the ${key} of material "${this.name}"`;
    for (const key of ['attenuationColor', 'diffuseTransmissionColor', 'sheenColor'] as const) {
      checkNumbers(what(key), this[key], 3);
    }
    checkNumbers(what('iridescenceThicknessRange'), this.iridescenceThicknessRange, 2);
    const { attenuationDistance = 1 } = this;
    if (!(attenuationDistance > 0)) throw invalid(what('attenuationDistance'), 'above 0', attenuationDistance);
  }

  /** @internal */
  shading(): Shading {
    const { ior, specularColor } = this;
    const headOn = ((ior - 1) / (ior + 1)) ** 2;
    const finish = {
      defines: {},
      uniforms: {
        specularFactor: Float32Array.from(specularColor, (tint) => Math.max(tint * headOn, 0)),
        specularIntensity: this.specularIntensity,
        metallicFactor: fraction(this.metallic),
        roughnessFactor: fraction(this.roughness),
        occlusionStrength: this.occlusionStrength,
      },
      maps: [
        slot('finishMap', this.metallicRoughnessMap),
        slot('occlusionMap', this.occlusionMap),
        slot('roughnessMap', this.roughnessMap),
        slot('metallicMap', this.metallicMap),
        slot('specularIntensityMap', this.specularIntensityMap),
        slot('specularColorMap', this.specularColorMap, true),
      ],
    };
    return stack(finish, shadingOfLayers(this));
  }
}

/** Whether what lies behind the material shows through it by transmission. */
export function isGlass(material: Material): material is PbrMaterial {
  return material instanceof PbrMaterial && !material.unlit && isClear(material);
}

/** The material of KHR_materials_pbrSpecularGlossiness, in which `color` is the diffuse colour. */
export class SpecularGlossinessMaterial extends PhysicalMaterial {
  specular: Numbers = [1, 1, 1];
  glossiness = 1;
  /** Its sRGB colour multiplies the specular factor, and its alpha the glossiness. */
  specularGlossinessMap: TextureMap | undefined;

  constructor(options: SpecularGlossinessOptions = {}) {
    super();
    this.assign(options);
  }

  /** @internal */
  shading(): Shading {
    return stack({
      defines: { GLOSSINESS: true },
      uniforms: {
        specularFactor: Float32Array.from(this.specular, fraction),
        roughnessFactor: 1 - fraction(this.glossiness),
        occlusionStrength: this.occlusionStrength,
      },
      maps: [slot('finishMap', this.specularGlossinessMap, true), slot('occlusionMap', this.occlusionMap)],
    });
  }
}

/** One shading, from the values that finish.glsl reads and the layers over it. */
function stack(finish: Omit<Shading, 'source'>, layers: Shading[] = []): Shading {
  const all = [finish, ...layers];
  return {
    source: [microfacetsSource, finishSource, ...layers.map(({ source }) => source), shadeSource].join(''),
    defines: Object.assign({}, ...all.map(({ defines }) => defines)),
    uniforms: Object.assign({}, ...all.map(({ uniforms }) => uniforms)),
    maps: all.flatMap(({ maps }) => maps),
  };
}
