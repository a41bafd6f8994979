// The extensions that add to the metallic-roughness material.

import type { MaterialLayers, ModelTexture, Vec3 } from '../model.js';
import type { GltfObject } from './object.js';

/** Reads the texture that `owner` has under `key`, if it `shows`. */
export type MapReader = (owner: GltfObject, key: string, shows?: boolean) => Promise<ModelTexture | undefined>;
type LayerReader = (extension: GltfObject, map: MapReader) => Promise<MaterialLayers | undefined>;

export const unit = (value: number) => Math.min(Math.max(value, 0), 1);
export const scaled = ([r, g, b]: Vec3, by = 1): Vec3 => [
  Math.max(r * by, 0),
  Math.max(g * by, 0),
  Math.max(b * by, 0),
];

const WHITE: Vec3 = [1, 1, 1];

/** A layer whose factor is zero gives nothing, so that its images are not read. */
const READERS: Record<string, LayerReader> = {
  KHR_materials_specular: async (extension, map) => {
    const specularIntensity = unit(extension.number('specularFactor', 1));
    return {
      specularIntensity,
      specularIntensityMap: await map(extension, 'specularTexture', specularIntensity > 0),
      specularColor: scaled(extension.numbers('specularColorFactor', WHITE)),
      specularColorMap: await map(extension, 'specularColorTexture', specularIntensity > 0),
    };
  },
  KHR_materials_ior: async (extension) => {
    // An index of 0 stands for infinity, which reflects everything.
    const ior = extension.number('ior', 1.5);
    return { ior: ior === 0 ? 1e6 : Math.max(ior, 1) };
  },
  KHR_materials_transmission: async (extension, map) => {
    const transmission = unit(extension.number('transmissionFactor', 0));
    if (transmission === 0) return undefined;
    return { transmission, transmissionMap: await map(extension, 'transmissionTexture') };
  },
  KHR_materials_volume: async (extension, map) => {
    const thickness = extension.number('thicknessFactor', 0);
    if (thickness <= 0) return undefined;
    const distance = extension.number('attenuationDistance', 0);
    return {
      thickness,
      thicknessMap: await map(extension, 'thicknessTexture'),
      attenuationColor: scaled(extension.numbers('attenuationColor', WHITE)),
      attenuationDistance: distance > 0 ? distance : undefined,
    };
  },
  KHR_materials_dispersion: async (extension) => ({ dispersion: Math.max(extension.number('dispersion', 0), 0) }),
  KHR_materials_diffuse_transmission: async (extension, map) => {
    const diffuseTransmission = unit(extension.number('diffuseTransmissionFactor', 0));
    if (diffuseTransmission === 0) return undefined;
    return {
      diffuseTransmission,
      diffuseTransmissionMap: await map(extension, 'diffuseTransmissionTexture'),
      diffuseTransmissionColor: scaled(extension.numbers('diffuseTransmissionColorFactor', WHITE)),
      diffuseTransmissionColorMap: await map(extension, 'diffuseTransmissionColorTexture'),
    };
  },
  KHR_materials_clearcoat: async (extension, map) => {
    const clearcoat = unit(extension.number('clearcoatFactor', 0));
    if (clearcoat === 0) return undefined;
    const clearcoatRoughness = unit(extension.number('clearcoatRoughnessFactor', 0));
    return {
      clearcoat,
      clearcoatMap: await map(extension, 'clearcoatTexture'),
      clearcoatRoughness,
      clearcoatRoughnessMap: await map(extension, 'clearcoatRoughnessTexture', clearcoatRoughness > 0),
      clearcoatNormalMap: await map(extension, 'clearcoatNormalTexture'),
      clearcoatNormalScale: extension.child('clearcoatNormalTexture').number('scale', 1),
    };
  },
  KHR_materials_sheen: async (extension, map) => {
    const sheenColor = scaled(extension.numbers('sheenColorFactor', [0, 0, 0]));
    if (!sheenColor.some(Boolean)) return undefined;
    const sheenRoughness = unit(extension.number('sheenRoughnessFactor', 0));
    return {
      sheenColor,
      sheenColorMap: await map(extension, 'sheenColorTexture'),
      sheenRoughness,
      sheenRoughnessMap: await map(extension, 'sheenRoughnessTexture', sheenRoughness > 0),
    };
  },
  KHR_materials_iridescence: async (extension, map) => {
    const iridescence = unit(extension.number('iridescenceFactor', 0));
    if (iridescence === 0) return undefined;
    const thickness = (key: string, fallback: number) => Math.max(extension.number(key, fallback), 0);
    return {
      iridescence,
      iridescenceMap: await map(extension, 'iridescenceTexture'),
      iridescenceIor: Math.max(extension.number('iridescenceIor', 1.3), 1),
      iridescenceThicknessRange: [
        thickness('iridescenceThicknessMinimum', 100),
        thickness('iridescenceThicknessMaximum', 400),
      ],
      iridescenceThicknessMap: await map(extension, 'iridescenceThicknessTexture'),
    };
  },
  KHR_materials_anisotropy: async (extension, map) => {
    const anisotropy = unit(extension.number('anisotropyStrength', 0));
    if (anisotropy === 0) return undefined;
    return {
      anisotropy,
      anisotropyRotation: extension.number('anisotropyRotation', 0),
      anisotropyMap: await map(extension, 'anisotropyTexture'),
    };
  },
};

export const LAYER_EXTENSIONS = Object.keys(READERS);

export async function readLayers(material: GltfObject, map: MapReader): Promise<MaterialLayers> {
  const layers: MaterialLayers = {};
  for (const [name, read] of Object.entries(READERS)) {
    const extension = material.extension(name);
    if (extension) Object.assign(layers, await read(extension, map));
  }
  return layers;
}
