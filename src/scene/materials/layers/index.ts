// What each of glTF's material extensions adds to the shader. One that is not in use adds nothing.

import { DEGREE } from '../../math.js';
import type { MapSlot, Shading, TextureMap } from '../material.js';
import type { PbrMaterial } from '../pbr.js';
import transmissionSource from '../transmission.glsl?raw';
import absorptionSource from './absorption.glsl?raw';
import anisotropySource from './anisotropy.glsl?raw';
import clearcoatSource from './clearcoat.glsl?raw';
import diffuseTransmissionSource from './diffuse-transmission.glsl?raw';
import glassSource from './glass.glsl?raw';
import iridescenceSource from './iridescence.glsl?raw';
import sheenSource from './sheen.glsl?raw';
import tangentFrameSource from './tangent-frame.glsl?raw';

type Layer = (material: PbrMaterial) => Shading | undefined;

export const fraction = (value: number): number => Math.min(Math.max(value, 0), 1);

/** The sampler `sheenColorMap` goes with the macro `SHEEN_COLOR_MAP`. */
export function slot(sampler: string, map: TextureMap | undefined, srgb = false): MapSlot {
  return { sampler, define: sampler.replace(/[A-Z]/g, '_$&').toUpperCase(), map, srgb };
}

/** A metal lets no light in. */
const letsLightIn = ({ metallic, metallicRoughnessMap, metallicMap }: PbrMaterial) =>
  metallic < 1 || Boolean(metallicRoughnessMap ?? metallicMap);
export const isClear = (material: PbrMaterial): boolean => material.transmission > 0 && letsLightIn(material);
const isTranslucent = (material: PbrMaterial) => material.diffuseTransmission > 0 && letsLightIn(material);

/** Beer's law: after a distance d, exp(-attenuation × d) of the light is left. */
function attenuationOf({ attenuationColor, attenuationDistance = Infinity }: PbrMaterial): Float32Array {
  return Float32Array.from(
    attenuationColor,
    (left) => -Math.log(Math.max(fraction(left), 1e-30)) / attenuationDistance,
  );
}

/** What is left of white light that has crossed glass head-on, but for its maps. */
export function tintOf(material: PbrMaterial): Float32Array {
  return attenuationOf(material).map((each, channel) => material.color[channel] * Math.exp(-each * material.thickness));
}

const tangentFrame: Layer = ({ anisotropy, clearcoat, clearcoatNormalMap }) => {
  if (anisotropy <= 0 && !(clearcoat > 0 && clearcoatNormalMap)) return undefined;
  return { source: tangentFrameSource, defines: { TANGENT_FRAME: true }, uniforms: {}, maps: [] };
};

const absorption: Layer = (material) => {
  if (!isClear(material) && !isTranslucent(material)) return undefined;
  const opticalDepth = attenuationOf(material).map((each) => each * material.thickness);
  const absorbs = opticalDepth.some((each) => each > 0);
  return {
    source: absorptionSource,
    defines: { ABSORPTION: absorbs },
    uniforms: { opticalDepth },
    maps: absorbs ? [slot('absorptionMap', material.thicknessMap)] : [],
  };
};

const glass: Layer = (material) => {
  if (!isClear(material)) return undefined;
  const { thickness, dispersion, ior } = material;
  const volume = thickness > 0;
  return {
    source: transmissionSource + glassSource,
    defines: { TRANSMISSION: true, VOLUME: volume, DISPERSION: volume && dispersion > 0 },
    uniforms: {
      transmissionFactor: fraction(material.transmission),
      thicknessFactor: Math.max(thickness, 0),
      attenuation: attenuationOf(material),
      ior,
      dispersion,
      frosting: fraction(2 * ior - 2),
    },
    maps: [
      slot('thicknessMap', volume ? material.thicknessMap : undefined),
      slot('transmissionMap', material.transmissionMap),
    ],
  };
};

const diffuseTransmission: Layer = (material) => {
  if (!isTranslucent(material)) return undefined;
  return {
    source: diffuseTransmissionSource,
    defines: { DIFFUSE_TRANSMISSION: true },
    uniforms: {
      diffuseTransmissionFactor: fraction(material.diffuseTransmission),
      diffuseTransmissionColor: Float32Array.from(material.diffuseTransmissionColor),
    },
    maps: [
      slot('diffuseTransmissionMap', material.diffuseTransmissionMap),
      slot('diffuseTransmissionColorMap', material.diffuseTransmissionColorMap, true),
    ],
  };
};

const anisotropy: Layer = (material) => {
  if (material.anisotropy <= 0) return undefined;
  const angle = material.anisotropyRotation * DEGREE;
  return {
    source: anisotropySource,
    defines: { ANISOTROPY: true },
    uniforms: {
      anisotropyFactor: fraction(material.anisotropy),
      anisotropyRotation: Float32Array.of(Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle)),
    },
    maps: [slot('anisotropyMap', material.anisotropyMap)],
  };
};

const iridescence: Layer = (material) => {
  if (material.iridescence <= 0) return undefined;
  return {
    source: iridescenceSource,
    defines: { IRIDESCENCE: true },
    uniforms: {
      iridescenceFactor: fraction(material.iridescence),
      iridescenceIor: Math.max(material.iridescenceIor, 1),
      iridescenceThicknessRange: Float32Array.from(material.iridescenceThicknessRange, (each) => Math.max(each, 0)),
    },
    maps: [
      slot('iridescenceMap', material.iridescenceMap),
      slot('iridescenceThicknessMap', material.iridescenceThicknessMap),
    ],
  };
};

const sheen: Layer = (material) => {
  if (Math.max(...material.sheenColor) <= 0) return undefined;
  return {
    source: sheenSource,
    defines: { SHEEN: true },
    uniforms: { sheenColor: Float32Array.from(material.sheenColor), sheenRoughness: fraction(material.sheenRoughness) },
    maps: [slot('sheenColorMap', material.sheenColorMap, true), slot('sheenRoughnessMap', material.sheenRoughnessMap)],
  };
};

const clearcoat: Layer = (material) => {
  if (material.clearcoat <= 0) return undefined;
  return {
    source: clearcoatSource,
    defines: { CLEARCOAT: true },
    uniforms: {
      clearcoatFactor: fraction(material.clearcoat),
      clearcoatRoughness: fraction(material.clearcoatRoughness),
      clearcoatNormalScale: material.clearcoatNormalScale,
    },
    maps: [
      slot('clearcoatMap', material.clearcoatMap),
      slot('clearcoatRoughnessMap', material.clearcoatRoughnessMap),
      slot('clearcoatNormalMap', material.clearcoatNormalMap),
    ],
  };
};

/** Each may call the GLSL of those before it. */
const LAYERS = [tangentFrame, absorption, glass, diffuseTransmission, anisotropy, iridescence, sheen, clearcoat];

export function shadingOfLayers(material: PbrMaterial): Shading[] {
  return LAYERS.flatMap((layer) => layer(material) ?? []);
}
