// Chooses the variant of the shaders that draws one mesh, so that it pays only for what it uses.

import { ArgumentError } from '../../core/errors.js';
import type { ShaderSources } from '../../core/program.js';
import { type Mesh, modeOf } from '../mesh/mesh.js';
import lightsSource from './lights.glsl?raw';
import type { Defines, MapSlot, Material, TextureMap, Uniforms } from './material.js';
import fragmentSource from './surface.frag.glsl?raw';
import vertexSource from './surface.vert.glsl?raw';

/** What all meshes of a frame share. */
export interface Lighting {
  defines: Defines;
  uniforms: Uniforms;
  /** Whether any light has a position. */
  local: boolean;
  perspective: boolean;
}

export interface Surface {
  /** The material's own GLSL. */
  source: string;
  defines: Defines;
  uniforms: Uniforms;
  maps: (MapSlot & { map: TextureMap })[];
  needsNormals: boolean;
  needsTangents: boolean;
}

export function describeSurface({ shape, material }: Mesh, lighting: Lighting): Surface {
  const triangles = modeOf(shape) === 'triangles';
  const lit = !material.unlit && (triangles || shape.normals !== undefined);
  const shading = lit ? material.shading() : undefined;
  const emissive = material.emissive.some((channel) => channel > 0);
  const normalMap = lit && triangles && shape.uvs ? material.normalMap : undefined;
  const needsTangents = normalMap !== undefined && inTangentSpace(material);
  const needsNormals = lit && (needsTangents || !normalMap);
  const eyeAtOrigin = lighting.perspective && shading?.viewDependent === true;

  const slots: MapSlot[] = [
    { sampler: 'colorMap', define: 'COLOR_MAP', map: material.colorMap, srgb: true },
    { sampler: 'opacityMap', define: 'OPACITY_MAP', map: material.opacityMap, srgb: false },
    { sampler: 'emissiveMap', define: 'EMISSIVE_MAP', map: emissive ? material.emissiveMap : undefined, srgb: true },
    { sampler: 'normalMap', define: 'NORMAL_MAP', map: normalMap, srgb: false },
    ...(shading?.maps ?? []),
  ];
  const maps = slots.filter((slot): slot is Surface['maps'][number] => Boolean(slot.map && shape.uvs));
  const uvSets = assignUvSets(maps);

  return {
    source: shading?.source ?? '',
    defines: {
      LIT: lit,
      POINTS: modeOf(shape) === 'points',
      VIEW_POSITION: eyeAtOrigin || (lit && lighting.local),
      EYE_AT_ORIGIN: eyeAtOrigin,
      VERTEX_NORMALS: needsNormals,
      VERTEX_COLORS: shape.colors !== undefined,
      TANGENTS: needsTangents,
      DOUBLE_SIDED: lit && material.doubleSided,
      EMISSIVE: emissive,
      ...uvSets.defines,
      ...(lit && lighting.defines),
      ...shading?.defines,
    },
    uniforms: {
      colorFactor: [...material.color, material.opacity],
      emissiveFactor: material.emissive,
      // A map that is flipped along an axis has its slopes flipped too.
      normalScale: (normalMap?.transform?.scale ?? [1, 1]).map((scale) => Math.sign(scale) * material.normalScale),
      pointSize: material.pointSize,
      ...uvSets.uniforms,
      ...(lit && lighting.uniforms),
      ...shading?.uniforms,
    },
    maps,
    needsNormals,
    needsTangents,
  };
}

function inTangentSpace({ normalSpace }: Material): boolean {
  if (normalSpace === 'tangent' || normalSpace === 'object') return normalSpace === 'tangent';
  throw new ArgumentError(`normalSpace must be "tangent" or "object", not "${normalSpace}"`);
}

/** Maps that are placed alike share one varying. */
function assignUvSets(maps: Surface['maps']): { defines: Defines; uniforms: Uniforms } {
  const sets: number[][] = [];
  const defines: Defines = {};
  for (const { define, map } of maps) {
    const transform = [...(map.transform?.scale ?? [1, 1]), ...(map.transform?.offset ?? [0, 0])];
    const found = sets.findIndex((set) => set.every((value, at) => value === transform[at]));
    defines[define] = found >= 0 ? found : sets.push(transform) - 1;
  }
  defines.UV_SETS = sets.length;
  return { defines, uniforms: sets.length > 0 ? { uvTransforms: sets.flat() } : {} };
}

export function defineLines(defines: Defines): string {
  let lines = '';
  for (const name in defines) if (defines[name] !== false) lines += `#define ${name} ${Number(defines[name])}\n`;
  return lines;
}

/** `source` is a surface's, and `macros` are its define lines. */
export function surfaceShaders(source: string, macros: string): ShaderSources {
  const header = `#version 300 es\nprecision highp float;\n${macros}`;
  return { vertex: header + vertexSource, fragment: header + fragmentSource + (source && lightsSource + source) };
}
