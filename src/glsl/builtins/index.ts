// The built-in functions of GLSL ES 3.00. Each is written once, in IR operations, for both back ends and for constants.

import type { ShaderStage } from '../../core/errors.js';
import type { Type } from '../types.js';
import { COMMON } from './common.js';
import { GEOMETRIC } from './geometric.js';
import { PACKING } from './packing.js';
import type { Builtin } from './signature.js';
import { TEXTURE } from './texture.js';
import { TRANSCENDENTAL } from './transcendental.js';

export type { Builtin };

const BUILTINS = new Map(Object.entries({ ...TRANSCENDENTAL, ...COMMON, ...PACKING, ...GEOMETRIC, ...TEXTURE }));

export function isBuiltinName(name: string): boolean {
  return BUILTINS.has(name);
}

/** The overload that takes exactly these types in this stage. */
export function findBuiltin(name: string, argumentTypes: readonly Type[], stage: ShaderStage): Builtin | undefined {
  return BUILTINS.get(name)?.(argumentTypes, stage);
}
