// A file's material as the scene's, with only the maps that can show.

import type { Image } from '../../core/image.js';
import type { MetallicRoughnessMaterial, ModelMaterial, ModelTexture } from '../../formats/model.js';
import type { Material, TextureMap } from '../materials/material.js';
import { PbrMaterial, type PbrOptions, SpecularGlossinessMaterial } from '../materials/pbr.js';
import { PhongMaterial } from '../materials/phong.js';
import { DEGREE, type Vec3 } from '../math.js';

/** What about a primitive bears on its material. */
export interface PrimitiveTraits {
  uvSets: boolean[];
  colored: boolean;
  hasVertexAlpha: boolean;
  lit: boolean;
  triangles: boolean;
}

const LAYER_FACTORS = [
  'ior',
  'specularIntensity',
  'specularColor',
  'transmission',
  'thickness',
  'attenuationColor',
  'attenuationDistance',
  'dispersion',
  'diffuseTransmission',
  'diffuseTransmissionColor',
  'clearcoat',
  'clearcoatRoughness',
  'clearcoatNormalScale',
  'sheenColor',
  'sheenRoughness',
  'iridescence',
  'iridescenceIor',
  'iridescenceThicknessRange',
  'anisotropy',
] as const;
const LAYER_MAPS = [
  'specularIntensityMap',
  'specularColorMap',
  'transmissionMap',
  'diffuseTransmissionMap',
  'diffuseTransmissionColorMap',
  'clearcoatMap',
  'clearcoatRoughnessMap',
  'clearcoatNormalMap',
  'sheenColorMap',
  'sheenRoughnessMap',
  'iridescenceMap',
  'iridescenceThicknessMap',
  'anisotropyMap',
] as const;

type MapOf = (texture: ModelTexture | undefined, shows?: boolean) => TextureMap | undefined;

export function convertMaterial(
  source: ModelMaterial,
  { hasVertexAlpha, lit, triangles }: PrimitiveTraits,
  map: MapOf,
): Material {
  const { name, color, opacity, alphaCutoff, emissive, normalScale, doubleSided, unlit } = source;
  const shared = {
    ...{ name, color, opacity, alphaCutoff, emissive, normalScale, doubleSided, unlit },
    alphaMode: source.alphaMode === 'auto' ? blendIf(hasVertexAlpha) : source.alphaMode,
    normalSpace: source.normalSpace === 'auto' ? undefined : source.normalSpace,
    colorMap: map(source.colorMap),
    opacityMap: map(source.opacityMap, source.alphaMode !== 'opaque'),
    emissiveMap: map(source.emissiveMap, emissive.some(Boolean)),
    normalMap: map(source.normalMap, lit && triangles && normalScale !== 0),
  };
  if (source.shading === 'blinn-phong') {
    const { specular, shininess } = source;
    const specularMap = map(source.specularMap, lit && specular.some(Boolean));
    return new PhongMaterial({ ...shared, specular, shininess, specularMap });
  }

  const { occlusionStrength } = source;
  const occlusionMap = map(source.occlusionMap, lit && occlusionStrength !== 0);
  const physical = { ...shared, occlusionStrength, occlusionMap };
  if (source.shading === 'specular-glossiness') {
    const { specular, glossiness } = source;
    const specularGlossinessMap = map(source.specularGlossinessMap, lit);
    return new SpecularGlossinessMaterial({ ...physical, specular, glossiness, specularGlossinessMap });
  }
  const { metallic, roughness } = source;
  const metallicRoughnessMap = map(source.metallicRoughnessMap, lit && (metallic > 0 || roughness > 0));
  const maps = {
    metallicRoughnessMap,
    roughnessMap: map(source.roughnessMap, lit),
    metallicMap: map(source.metallicMap, lit),
  };
  return new PbrMaterial({ ...physical, metallic, roughness, ...maps, ...layersOf(source, lit, map) });
}

function layersOf(source: MetallicRoughnessMaterial, lit: boolean, map: MapOf): PbrOptions {
  const { transmission, diffuseTransmission, anisotropyRotation = 0 } = source;
  return {
    ...Object.fromEntries(LAYER_FACTORS.map((key) => [key, source[key]])),
    ...Object.fromEntries(LAYER_MAPS.map((key) => [key, map(source[key], lit)])),
    thicknessMap: map(source.thicknessMap, lit && Boolean(transmission || diffuseTransmission)),
    anisotropyRotation: anisotropyRotation / DEGREE,
  };
}

/** For a primitive whose file names no material. Without a `color`, greys that show on both light and dark pages. */
export function defaultMaterial(
  { colored, hasVertexAlpha }: PrimitiveTraits,
  lines: boolean,
  color?: Vec3,
  doubleSided = true,
): Material {
  const grey: Vec3 = lines ? [0.2, 0.22, 0.26] : [0.42, 0.45, 0.5];
  return new PbrMaterial({
    color: colored ? [1, 1, 1] : (color ?? grey),
    roughness: colored ? 0.8 : 0.45,
    alphaMode: blendIf(hasVertexAlpha),
    doubleSided,
  });
}

export const blendIf = (translucent: boolean) => (translucent ? ('blend' as const) : undefined);

export function toMap({ mipmapFilter, transform, ...sampling }: ModelTexture, image: Image): TextureMap {
  return {
    ...sampling,
    image,
    mipFilter: mipmapFilter,
    transform: transform && { ...transform, rotation: (transform.rotation ?? 0) / DEGREE },
  };
}
