// The statements of MTL's PBR extension, as Blender and others write them.

import type { MaterialBase, MetallicRoughnessMaterial, ModelTexture } from '../model.js';
import type { MtlMaterial } from './mtl.js';

type Maps = Pick<MetallicRoughnessMaterial, 'roughnessMap' | 'metallicMap' | 'sheenColorMap'>;
type Finish = Omit<MetallicRoughnessMaterial, keyof MaterialBase>;

/** Blender's defaults, for what the statements leave unsaid. */
const DEFAULT_ROUGHNESS = 0.5;
const SHEEN_ROUGHNESS = 0.5;

const unit = (value = 0) => Math.min(Math.max(value, 0), 1);

/** Beside a map, exporters write no factor, or 0, to mean "the map alone". */
const factor = (value: number | undefined, map: ModelTexture | undefined) => (map && !value ? 1 : unit(value));

export function isPhysical({ pr, pm, map_pr, map_pm }: MtlMaterial): boolean {
  return (pr ?? pm ?? map_pr ?? map_pm) !== undefined;
}

export function finishOf(mtl: MtlMaterial, maps: Maps): Finish {
  const { pr, pm, ps, pc, pcr, aniso, anisor = 0, ns, ni = 0, tf } = mtl;
  // The highlight of a Blinn-Phong exponent n is about as wide as GGX's with α² = 2 / (n + 2).
  const plainRoughness = ns === undefined ? DEFAULT_ROUGHNESS : (2 / (Math.max(ns, 0) + 2)) ** 0.25;
  const sheen = factor(ps, maps.sheenColorMap);
  // Blender, which writes `Pcr` and no `Ns`, gives its transmission as `Tf`. Others write `Tf 1 1 1` for anything.
  const transmission = pcr !== undefined && ns === undefined ? unit(tf?.[0]) : 0;
  return {
    shading: 'metallic-roughness',
    ...maps,
    roughness: factor(maps.roughnessMap ? pr : (pr ?? plainRoughness), maps.roughnessMap),
    metallic: factor(pm, maps.metallicMap),
    // `Ni 1`, which would reflect nothing, is what many write for "not set".
    ior: ni > 1 ? ni : undefined,
    transmission,
    sheenColor: [sheen, sheen, sheen],
    sheenRoughness: SHEEN_ROUGHNESS,
    clearcoat: unit(pc),
    clearcoatRoughness: unit(pcr),
    anisotropy: unit(aniso),
    anisotropyRotation: 2 * Math.PI * anisor,
    occlusionStrength: 1,
  };
}
