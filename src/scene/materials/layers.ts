// What each of glTF's material extensions adds to the shader. One that is not in use adds nothing.

import type { Shading } from './material.js';
import type { PbrMaterial } from './pbr.js';
import transmissionSource from './transmission.glsl?raw';

export const fraction = (value: number): number => Math.min(Math.max(value, 0), 1);

/** A metal lets no light in. */
export function isClear({ transmission, metallic, metallicRoughnessMap }: PbrMaterial): boolean {
  return transmission > 0 && (metallic < 1 || metallicRoughnessMap !== undefined);
}

/** Beer's law: after a distance d, exp(-attenuation × d) of the light is left. */
function attenuationOf({ attenuationColor, attenuationDistance = Infinity }: PbrMaterial): Float32Array {
  return Float32Array.from(
    attenuationColor,
    (left) => -Math.log(Math.max(fraction(left), 1e-30)) / attenuationDistance,
  );
}

export function layersOf(material: PbrMaterial): Shading {
  if (!isClear(material)) return { source: '', defines: {}, uniforms: {}, maps: [] };
  const { thickness, dispersion, ior } = material;
  const volume = thickness > 0;
  return {
    source: transmissionSource,
    defines: { TRANSMISSION: true, VOLUME: volume, DISPERSION: volume && dispersion > 0 },
    uniforms: {
      transmissionFactor: fraction(material.transmission),
      thicknessFactor: Math.max(thickness, 0),
      attenuation: attenuationOf(material),
      ior,
      dispersion,
    },
    maps: [
      { sampler: 'transmissionMap', define: 'TRANSMISSION_MAP', map: material.transmissionMap, srgb: false },
      {
        sampler: 'thicknessMap',
        define: 'THICKNESS_MAP',
        map: volume ? material.thicknessMap : undefined,
        srgb: false,
      },
    ],
  };
}
