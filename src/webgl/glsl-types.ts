// GLSL's types as OpenGL's queries name them.

import { GL } from './constants.js';
import type { AttributeKind } from './objects/vertex-array.js';

export interface GlslType {
  code: number;
  kind: AttributeKind | 'bool' | 'sampler';
  columns: number;
  rows: number;
}

const CODES: Record<string, number> = { ...GL };
const SCALARS = [
  ['float', '', 'FLOAT'],
  ['int', 'i', 'INT'],
  ['uint', 'u', 'UNSIGNED_INT'],
  ['bool', 'b', 'BOOL'],
] as const;
const SAMPLERS = {
  '2D': '2D',
  '3D': '3D',
  Cube: 'CUBE',
  '2DArray': '2D_ARRAY',
  '2DShadow': '2D_SHADOW',
  CubeShadow: 'CUBE_SHADOW',
  '2DArrayShadow': '2D_ARRAY_SHADOW',
};

/** By GLSL's spelling. */
export const GLSL_TYPES: Record<string, GlslType> = {};

function define(name: string, constant: string, kind: GlslType['kind'], columns: number, rows: number): void {
  if (constant in CODES) GLSL_TYPES[name] = { code: CODES[constant], kind, columns, rows };
}

for (const [kind, prefix, constant] of SCALARS) {
  define(kind, constant, kind, 1, 1);
  for (const rows of [2, 3, 4]) define(`${prefix}vec${rows}`, `${constant}_VEC${rows}`, kind, 1, rows);
  for (const [name, suffix] of Object.entries(SAMPLERS)) {
    define(`${prefix}sampler${name}`, `${prefix && `${constant}_`}SAMPLER_${suffix}`, 'sampler', 1, 1);
  }
}
for (const columns of [2, 3, 4]) {
  for (const rows of [2, 3, 4]) {
    const size = columns === rows ? rows : `${columns}x${rows}`;
    define(`mat${size}`, `FLOAT_MAT${size}`, 'float', columns, rows);
  }
}
