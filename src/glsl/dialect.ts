// How the two versions of GLSL ES differ, apart from their built-in variables and functions.

import type { ShaderStage } from '../core/errors.js';
import type { Extension, ShaderRules } from './rules.js';
import { BUILTIN_TYPES, type Type } from './types.js';

/** In the order in which they must be written. */
export const QUALIFIER_ORDER = [
  'invariant',
  'interpolation',
  'layout',
  'const',
  'centroid',
  'storage',
  'precision',
] as const;
export type QualifierKind = (typeof QUALIFIER_ORDER)[number];

export interface Dialect {
  version: 100 | 300;
  name: string;
  types: ReadonlyMap<string, Type>;
  qualifiers: ReadonlyMap<string, QualifierKind>;
  /** Types and qualifiers included. */
  keywords: ReadonlySet<string>;
  reservedWords: ReadonlySet<string>;
  reservedOperators: ReadonlySet<string>;
  extensions: readonly Extension[];
  /** `1u` and `1.0f`. */
  numberSuffixes: boolean;
  /** Arrays can be constructed, assigned, compared, returned and asked for their length. */
  arraysAreValues: boolean;
  /** A function may share its name with a built-in one. */
  overloadsBuiltins: boolean;
  /** A function may have several prototypes. */
  repeatsPrototypes: boolean;
  /** `(1, 2)` is a constant expression. */
  constantSequences: boolean;
  /** If not, a global's initializer may also read uniforms and other globals, as it may in WebGL. */
  constantGlobalInitializers: boolean;
  /** If not, `#extension` may stand anywhere, as it may in WebGL, and holds for the whole shader. */
  extensionsComeFirst: boolean;
}

/** All that decides what one shader may say. */
export interface Language {
  stage: ShaderStage;
  dialect: Dialect;
  rules: ShaderRules;
  /** Those that the shader enables. */
  extensions: ReadonlySet<Extension>;
}

const words = (text: string): string[] => text.split(/\s+/);

const COMMON_QUALIFIERS: Record<string, QualifierKind> = {
  invariant: 'invariant',
  const: 'const',
  in: 'storage',
  out: 'storage',
  inout: 'storage',
  uniform: 'storage',
  lowp: 'precision',
  mediump: 'precision',
  highp: 'precision',
};
const COMMON_KEYWORDS = words('break continue do for while if else true false discard return precision struct');
const COMMON_RESERVED =
  words(`asm class union enum typedef template this goto inline noinline volatile public static extern
  external interface long short double half fixed unsigned superp input output sizeof cast namespace using hvec2 hvec3 hvec4
  dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler1D sampler1DShadow sampler2DRect sampler2DRectShadow sampler3DRect`);

function vocabulary(
  types: [string, Type][],
  ownQualifiers: Record<string, QualifierKind>,
  keywords: string[],
  reserved: string[],
) {
  const qualifiers = new Map(Object.entries({ ...COMMON_QUALIFIERS, ...ownQualifiers }));
  return {
    types: new Map(types),
    qualifiers,
    keywords: new Set([...COMMON_KEYWORDS, ...keywords, ...qualifiers.keys(), ...types.map(([name]) => name)]),
    reservedWords: new Set([...COMMON_RESERVED, ...reserved]),
  };
}

export const ES_100: Dialect = {
  version: 100,
  name: 'GLSL ES 1.00',
  ...vocabulary(
    [...BUILTIN_TYPES].filter(([name]) => /^(void|float|int|bool|[ib]?vec\d|mat\d|sampler(2D|Cube))$/.test(name)),
    { attribute: 'storage', varying: 'storage' },
    [],
    words('packed switch default flat sampler3D sampler2DShadow'),
  ),
  reservedOperators: new Set(words('% ~ & | ^ << >> %= &= |= ^= <<= >>=')),
  extensions: [
    'GL_OES_standard_derivatives',
    'GL_EXT_shader_texture_lod',
    'GL_EXT_frag_depth',
    'GL_EXT_draw_buffers',
    'GL_ANGLE_multi_draw',
  ],
  numberSuffixes: false,
  arraysAreValues: false,
  overloadsBuiltins: true,
  repeatsPrototypes: false,
  constantSequences: true,
  constantGlobalInitializers: false,
  extensionsComeFirst: false,
};

export const ES_300: Dialect = {
  version: 300,
  name: 'GLSL ES 3.00',
  ...vocabulary(
    [...BUILTIN_TYPES],
    { smooth: 'interpolation', flat: 'interpolation', layout: 'layout', centroid: 'centroid' },
    words('switch case default'),
    [
      ...words(`attribute varying coherent restrict readonly writeonly resource atomic_uint noperspective patch sample subroutine
        common partition active filter sampler1DArrayShadow`),
      ...words(`image1D image2D image3D imageCube image1DArray image2DArray imageBuffer sampler1D sampler1DArray sampler2DRect
        samplerBuffer sampler2DMS sampler2DMSArray`).flatMap((type) => [type, `i${type}`, `u${type}`]),
    ],
  ),
  reservedOperators: new Set(),
  extensions: ['GL_ANGLE_multi_draw'],
  numberSuffixes: true,
  arraysAreValues: true,
  overloadsBuiltins: false,
  repeatsPrototypes: true,
  constantSequences: false,
  constantGlobalInitializers: true,
  extensionsComeFirst: true,
};

/** The end of a message about something that only GLSL ES 3.00 has. */
export const NEEDS_300 = '; for GLSL ES 3.00, add "#version 300 es" as the first line';
