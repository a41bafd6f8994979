// The built-in functions of GLSL ES 1.00 and of its extensions, each as a part of one of GLSL ES 3.00.

import type { ShaderStage } from '../../core/errors.js';
import type { Extension } from '../rules.js';
import { isBasic, type Type } from '../types.js';

export interface OlderBuiltin {
  /** In GLSL ES 3.00. */
  name: string;
  /** Which of that function's overloads it has. */
  takes(types: readonly Type[]): boolean;
  stage?: ShaderStage;
  extension?: Extension;
}

export const ES_100_BUILTINS = new Map<string, OlderBuiltin>();

function add(names: string, details: Omit<OlderBuiltin, 'name'>): void {
  for (const name of names.split(/\s+/)) ES_100_BUILTINS.set(name, { name, ...details });
}

const allFloats = (types: readonly Type[]): boolean => types.every((type) => isBasic(type) && type.scalar === 'float');

add(
  `radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract mod min max clamp
  mix step smoothstep length distance dot cross normalize faceforward reflect refract matrixCompMult`,
  { takes: allFloats },
);
add('lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not', { takes: () => true });
add('dFdx dFdy fwidth', { takes: allFloats, extension: 'GL_OES_standard_derivatives' });

for (const [shape, projective] of [
  ['2D', ''],
  ['2D', 'Proj'],
  ['Cube', ''],
]) {
  const takes = ([sampler]: readonly Type[]): boolean => sampler?.name === `sampler${shape}`;
  const [older, name] = [`texture${shape}${projective}`, `texture${projective}`];
  const extension = 'GL_EXT_shader_texture_lod';
  ES_100_BUILTINS.set(older, { name, takes })
    .set(`${older}Lod`, { name: `${name}Lod`, takes, stage: 'vertex' })
    .set(`${older}LodEXT`, { name: `${name}Lod`, takes, stage: 'fragment', extension })
    .set(`${older}GradEXT`, { name: `${name}Grad`, takes, extension });
}
