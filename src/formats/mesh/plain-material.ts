import type { MetallicRoughnessMaterial } from '../model.js';

/** For formats that give a colour or a texture, and nothing else about the surface. */
export function plainMaterial(fields: Partial<MetallicRoughnessMaterial>): MetallicRoughnessMaterial {
  return {
    shading: 'metallic-roughness',
    name: '',
    color: [1, 1, 1],
    opacity: 1,
    alphaMode: 'opaque',
    alphaCutoff: 0.5,
    emissive: [0, 0, 0],
    normalScale: 1,
    normalSpace: 'tangent',
    doubleSided: true,
    unlit: false,
    occlusionStrength: 1,
    metallic: 0,
    roughness: 0.5,
    ior: 1.5,
    specularIntensity: 1,
    specularColor: [1, 1, 1],
    ...fields,
  };
}
