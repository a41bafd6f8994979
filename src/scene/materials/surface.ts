// Chooses the variant of the shaders that draws one mesh, so that it pays only for what it uses.

import { ArgumentError } from '../../core/errors.js';
import type { ShaderSources } from '../../core/program.js';
import { DEGREE, isZero } from '../math.js';
import { modeOf, type Shape } from '../mesh/mesh.js';
import lookUpSource from '../occlusion/look-up.glsl?raw';
import surfacesSource from '../occlusion/surfaces.glsl?raw';
import cloudSource from './cloud.glsl?raw';
import displaySource from './display.glsl?raw';
import environmentSource from './environment.glsl?raw';
import lightsSource from './lights.glsl?raw';
import {
  type Defines,
  type MapSlot,
  type Material,
  type TextureMap,
  textureKindOf,
  type Uniforms,
} from './material.js';
import { PhysicalMaterial } from './pbr.js';
import placementSource from './placement.glsl?raw';
import shadowsSource from './shadows.glsl?raw';
import fragmentSource from './surface.frag.glsl?raw';
import vertexSource from './surface.vert.glsl?raw';
import surroundSource from './surround.glsl?raw';
import viewsSource from './views.glsl?raw';

/** Fewer points than this make no surface. */
export const LEAST_CLOUD = 100;
/** In a larger cloud, points are too small for their corners to show, and squares are drawn faster. */
const MOST_ROUND_POINTS = 100_000;

/** These hold directions on the surface, which only faces have. */
const DIRECTED_MAPS = new Set(['normalMap', 'clearcoatNormalMap', 'anisotropyMap']);

/** What must be worked out for a shape that lacks it. */
export interface Needs {
  normals: boolean;
  /** The uv set that tangents follow, if they are needed. */
  tangents: number | undefined;
}

export interface Surface {
  /** The material's own GLSL. */
  source: string;
  defines: Defines;
  uniforms: Uniforms;
  maps: FilledSlot[];
  needs: Needs;
}

type FilledSlot = MapSlot & { map: TextureMap };

/** All that `describeSurface` reads of a shape, as bits. */
export function traitsOf(shape: Shape): number {
  const mode = modeOf(shape);
  const points = mode === 'points' ? shape.positions.length / 3 : 0;
  const size = points === 0 ? 0 : points < LEAST_CLOUD ? 1 : points <= MOST_ROUND_POINTS ? 2 : 3;
  const arrays = (shape.normals ? 1 : 0) | (shape.uvs ? 2 : 0) | (shape.uvs1 ? 4 : 0) | (shape.colors ? 8 : 0);
  return arrays | (mode === 'triangles' ? 16 : 0) | (shape.tangents ? 32 : 0) | (size << 6);
}
export const TRAIT_COMBINATIONS = 256;

/** Whether it takes its normals from the depths around its points. */
export function isCloud(material: Material, shape: Shape): boolean {
  const bare = shape.mode === 'points' && !shape.normals && shape.positions.length >= 3 * LEAST_CLOUD;
  return bare && material instanceof PhysicalMaterial && !material.unlit;
}

/** Every map that the material can show. */
export function mapsOf(material: Material): FilledSlot[] {
  const emissiveMap = !isZero(material.emissive) ? material.emissiveMap : undefined;
  const slots: MapSlot[] = [
    { sampler: 'colorMap', define: 'COLOR_MAP', map: material.colorMap, srgb: true },
    { sampler: 'opacityMap', define: 'OPACITY_MAP', map: material.opacityMap, srgb: false },
    { sampler: 'emissiveMap', define: 'EMISSIVE_MAP', map: emissiveMap, srgb: true },
    { sampler: 'normalMap', define: 'NORMAL_MAP', map: material.normalMap, srgb: false },
    ...material.shading().maps,
  ];
  return slots.filter((slot): slot is FilledSlot => Boolean(slot.map));
}

/** `pass` holds the macros of the pass that it is drawn in. */
export function describeSurface(material: Material, shape: Shape, pass: Defines): Surface {
  const faces = modeOf(shape) === 'triangles' && !pass.WIREFRAME;
  const points = modeOf(shape) === 'points';
  const cloud = Boolean(pass.SHOW_SHADED || pass.SHOW_NORMALS) && isCloud(material, shape);
  const hasForm = modeOf(shape) === 'triangles' || shape.normals !== undefined || cloud;
  const lit = Boolean(pass.SHOW_SHADED) && !material.unlit && hasForm;
  const oriented = lit || Boolean(pass.SHOW_NORMALS || pass.SHOW_GEOMETRY);
  const shading = lit ? material.shading() : undefined;

  const maps = mapsOf(material).filter(
    ({ sampler, map }) =>
      (map.uvSet ? shape.uvs1 : shape.uvs) &&
      (!DIRECTED_MAPS.has(sampler) || (oriented && faces && !pass.SHOW_GEOMETRY)),
  );
  const normalMap = maps.find(({ sampler }) => sampler === 'normalMap')?.map;
  const tangents = normalMap !== undefined && inTangentSpace(material);
  // Generated tangents follow the first map that needs them. Without uvs, the vertex shader makes do with an axis.
  const directed = maps.filter(({ sampler }) => DIRECTED_MAPS.has(sampler) && (tangents || sampler !== 'normalMap'));
  const framed =
    tangents || Boolean(shading?.defines.TANGENT_FRAME && faces && (directed[0] || shape.uvs || shape.tangents));
  const turnOf = ({ transform }: TextureMap, strength = 1) =>
    slopeTransform(shape.tangents ? undefined : transform, strength);
  const normals = framed || (oriented && shape.normals !== undefined);
  const placement = placeMaps(maps);

  return {
    source: shading?.source ?? '',
    defines: {
      ...pass,
      LIT: lit,
      FACES: faces,
      POINTS: points,
      ROUND_POINTS: points && material.pointSize === 'auto' && shape.positions.length <= 3 * MOST_ROUND_POINTS,
      CLOUD: cloud,
      FLAT: oriented && faces && !normals,
      VERTEX_NORMALS: normals,
      VERTEX_COLORS: shape.colors !== undefined,
      VERTEX_TANGENTS: framed,
      TANGENTS: tangents,
      DOUBLE_SIDED: oriented && material.doubleSided,
      EMISSIVE: !isZero(material.emissive),
      ...placement.defines,
      ...texelMacros(shading?.maps ?? [], maps, placement.defines),
      ...shading?.defines,
    },
    uniforms: {
      colorFactor: Float32Array.from(material.color),
      opacity: material.opacity,
      emissiveFactor: Float32Array.from(material.emissive),
      ...(tangents && { slopeTransform: turnOf(normalMap, material.normalScale) }),
      ...Object.fromEntries(directed.map(({ sampler, map }) => [`${sampler}Turn`, turnOf(map)])),
      ...placement.uniforms,
      ...shading?.uniforms,
    },
    maps,
    needs: { normals, tangents: framed ? (directed[0]?.map.uvSet ?? 0) : undefined },
  };
}

function inTangentSpace({ normalSpace }: Material): boolean {
  if (normalSpace === 'tangent' || normalSpace === 'object') return normalSpace === 'tangent';
  throw new ArgumentError(`normalSpace must be "tangent" or "object", not "${normalSpace}"`);
}

/** A map that is flipped or turned has its slopes flipped or turned too. A shape's own tangents allow for that. */
function slopeTransform(transform: TextureMap['transform'], strength: number): Float32Array {
  const { scale = [1, 1], rotation = 0 } = transform ?? {};
  const [x, y] = Array.from(scale, (factor) => Math.sign(factor) * strength);
  const [cosine, sine] = [Math.cos(rotation * DEGREE), Math.sin(rotation * DEGREE)];
  return Float32Array.of(x * cosine, -y * sine, x * sine, y * cosine);
}

/** Which coordinates a map reads, and the 3×2 matrix that it puts them through. */
function placementOf({ uvSet, transform }: TextureMap): { source: string; matrix: number[] } {
  const { scale = [1, 1], offset = [0, 0], rotation = 0 } = transform ?? {};
  const [cosine, sine] = [Math.cos(rotation * DEGREE), Math.sin(rotation * DEGREE)];
  const matrix = [scale[0] * cosine, -scale[0] * sine, scale[1] * sine, scale[1] * cosine, ...offset];
  return { source: uvSet ? 'uv1' : 'uv', matrix };
}

/** Maps that are placed alike share one varying. */
function placeMaps(maps: FilledSlot[]): { defines: Defines; uniforms: Uniforms } {
  const placements: ReturnType<typeof placementOf>[] = [];
  const defines: Defines = {};
  for (const { define, map } of maps) {
    const own = placementOf(map);
    const found = placements.findIndex(
      ({ source, matrix }) => source === own.source && matrix.every((value, at) => value === own.matrix[at]),
    );
    defines[define] = found >= 0 ? found : placements.push(own) - 1;
  }
  defines.MAP_UVS = placements.length;
  defines.UV_SOURCES = placements.map(({ source }) => source).join(', ');
  return { defines, uniforms: { uvTransforms: Float32Array.from(placements.flatMap(({ matrix }) => matrix)) } };
}

/**
 * For each of a material's slots, a macro such as SHEEN_COLOR_TEXEL that reads its map, or is white without one. Maps
 * that are packed into one texture read it through the first of their samplers, so the compiler looks it up once.
 */
function texelMacros(slots: MapSlot[], filled: FilledSlot[], uvIndices: Defines): Defines {
  const macros: Defines = {};
  for (const { define, map, srgb } of slots) {
    const isSame = (other: FilledSlot) =>
      other.map.image === map?.image && textureKindOf(other.map, other.srgb) === textureKindOf(map, srgb);
    const first = define in uvIndices ? filled.find(isSame) : undefined;
    macros[define.replace(/MAP$/, 'TEXEL')] = first
      ? `texture(${first.sampler}, mapUv[${uvIndices[define]}])`
      : 'vec4(1.0)';
  }
  return macros;
}

/** The start of a shader, with these macros. */
export function headerOf(defines: Defines): string {
  let lines = '#version 300 es\nprecision highp float;\n';
  for (const [name, value] of Object.entries(defines)) {
    if (value !== false) lines += `#define ${name} ${value === true ? 1 : value}\n`;
  }
  return lines;
}

export function surfaceShaders({ source, defines }: Surface): ShaderSources {
  const header = headerOf(defines);
  const lighting = [
    defines.ENVIRONMENT && environmentSource,
    defines['SHADOWS(EACH)'] && shadowsSource,
    surroundSource,
    defines.OCCLUSION && surfacesSource + lookUpSource,
    lightsSource,
  ];
  const parts = [header, displaySource, fragmentSource, !defines.SHOW_SHADED && viewsSource];
  return {
    vertex: header + (defines.CLOUD ? cloudSource : '') + placementSource + vertexSource,
    fragment: [...parts, ...(defines.LIT ? [...lighting, source] : [])].filter(Boolean).join(''),
  };
}
