import { checkObject } from '../../core/validate.js';
import type { UniformValue } from '../../pipeline/uniforms.js';
import { Material, type Shading, type TextureMap } from './material.js';

/** A map as the value of a sampler. With `srgb`, the shader reads it as linear light. */
export type ShaderMap = TextureMap & { srgb?: boolean };

export type ShaderMaterialOptions = Pick<ShaderMaterial, 'vertex' | 'fragment'> &
  Partial<Pick<ShaderMaterial, 'uniforms' | 'name' | 'alphaMode' | 'doubleSided'>>;

/** Draws with shaders of your own, which are given the shape's arrays and the mesh's matrices by name. */
export class ShaderMaterial extends Material {
  /** GLSL ES 3.00. */
  vertex = '';
  fragment = '';
  /** As for `draw`. A sampler may also be given a map. */
  uniforms: Record<string, UniformValue | ShaderMap> = {};

  constructor(options: ShaderMaterialOptions) {
    super();
    checkObject('the options of a ShaderMaterial', options);
    this.assign(options);
  }

  /** @internal For the views that draw every mesh with the built-in shaders. */
  shading(): Shading {
    return { source: '', defines: {}, uniforms: {}, maps: [] };
  }
}

export const isMap = (value: unknown): value is ShaderMap => Boolean((value as ShaderMap | undefined)?.image);
