import { remember } from '../../core/remember.js';
import type { DrawOptions, Program } from '../../index.js';
import { tintOf } from '../materials/layers/index.js';
import { alphaModeOf, type Defines, type Material, type Uniforms } from '../materials/material.js';
import { isGlass, PbrMaterial } from '../materials/pbr.js';
import placementSource from '../materials/placement.glsl?raw';
import { ShaderMaterial } from '../materials/shader.js';
import { describeSurface, headerOf, TRAIT_COMBINATIONS, traitsOf } from '../materials/surface.js';
import type { Matrix } from '../math.js';
import { modeOf } from '../mesh/mesh.js';
import type { PlacedMesh } from '../mesh/placed-mesh.js';
import { type Batch, batchesOf } from '../render/batches.js';
import { MeshMatrices } from '../render/mesh-matrices.js';
import { NO_NEEDS } from '../render/resources.js';
import type { RetainedState } from '../render/retained-state.js';
import fragmentSource from './mesh.frag.glsl?raw';
import vertexSource from './mesh.vert.glsl?raw';

interface MeshPass {
  /** With `BLOCKERS`, both sides of every mesh are drawn, in their colours. */
  defines: Defines;
  uniforms: Uniforms;
  projection: Matrix;
  state: Partial<DrawOptions>;
}

/** Glass that lets more through than this is not in the light's way. */
const CLEAR = 0.6;

/** An unlit mesh is often a backdrop or a sky, and a custom shader may put its vertices anywhere. */
export function blocksLight({ node: { material }, shape }: PlacedMesh): boolean {
  if (modeOf(shape) !== 'triangles' || material.unlit || material instanceof ShaderMaterial) return false;
  return !isGlass(material) || tintOf(material).reduce((sum, channel) => sum + channel / 3, 0) < CLEAR;
}

/** Those of the values that a program takes. */
export function declaredBy({ uniformNames }: Program, values: Uniforms): Uniforms {
  return Object.fromEntries(uniformNames.filter((name) => name in values).map((name) => [name, values[name]]));
}

/** Draws the solid parts of meshes with the two shaders of this folder. */
export function drawMeshes({ rasterizer, resources }: RetainedState, meshes: PlacedMesh[], pass: MeshPass): void {
  const isColored = Boolean(pass.defines.BLOCKERS);
  const matrices = new MeshMatrices();
  const { instances: repeats = 1 } = pass.state;
  const viewToClip = Float32Array.from(pass.projection);

  function prepare(material: Material, { shape, copies }: Batch) {
    const mode = alphaModeOf(material);
    const surface = describeSurface(material, shape, {});
    const {
      COLOR_MAP = false,
      OPACITY_MAP = false,
      FINISH_MAP = false,
      VERTEX_COLORS,
      MAP_UVS,
      UV_SOURCES,
    } = surface.defines;
    const readsColor = isColored || mode !== 'opaque';
    const isMetal = isColored && material instanceof PbrMaterial && material.metallic > 0;
    const header = headerOf({
      ...pass.defines,
      ...(readsColor && { VERTEX_COLORS, COLOR_MAP, OPACITY_MAP, FINISH_MAP: isMetal && FINISH_MAP }),
      ...(readsColor && surface.maps.length > 0 ? { MAP_UVS, UV_SOURCES } : { MAP_UVS: 0 }),
      ...(copies && { BATCHED: true, REPEATS: repeats }),
      ALPHA_MASK: mode !== 'opaque',
      VERTEX_NORMALS: !isColored && shape.normals !== undefined,
    });
    const shaders = () => ({ vertex: header + placementSource + vertexSource, fragment: header + fragmentSource });
    const program = resources.program(fragmentSource, header, shaders);
    const maps = surface.maps.filter(({ sampler }) => readsColor && program.uniformNames.includes(sampler));
    const textures = Object.fromEntries(maps.map(({ sampler, map, srgb }) => [sampler, resources.texture(map, srgb)]));
    const alphaCutoff = mode === 'mask' ? material.alphaCutoff : 0.5;
    const values: Uniforms = {
      ...surface.uniforms,
      ...textures,
      ...matrices.uniforms,
      ...pass.uniforms,
      alphaCutoff,
      metallicFactor: isMetal ? Math.min(material.metallic, 1) : 0,
      viewToClip,
      handedness: 1,
    };
    // Tinted glass passes its colour on, much as a wall bounces its own.
    if (isGlass(material)) values.colorFactor = tintOf(material);
    return { program, uniforms: declaredBy(program, values) };
  }

  const prepared = new Map<Material, Map<number, ReturnType<typeof prepare>>>();
  for (const batch of batchesOf(meshes)) {
    const { node, shape, matrix, copies } = batch;
    const { material } = node;
    const variants = remember(prepared, material, () => new Map());
    const mirrored = matrices.place(matrix, pass.projection);
    const variant = traitsOf(shape) + (copies ? TRAIT_COMBINATIONS : 0);
    const { program, uniforms } = remember(variants, variant, () => prepare(material, batch));
    if ('handedness' in uniforms) uniforms.handedness = mirrored ? -1 : 1;
    rasterizer.draw({
      program,
      uniforms,
      geometry: copies ? resources.geometry(batch, NO_NEEDS, repeats) : resources.anyGeometry(shape),
      frontFace: mirrored ? 'cw' : 'ccw',
      cull: isColored || material.doubleSided ? 'none' : 'back',
      ...pass.state,
      instances: repeats * (copies?.length ?? 1),
    });
  }
}
