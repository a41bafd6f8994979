import { fail, type Position } from './source.js';

/** A shader past one of these gets a ShaderError. Together they bound the time, memory and stack that checking takes. */
export const SHADER_LIMITS = {
  /** Characters in one stage's source. */
  sourceLength: 2 ** 20,
  /** Characters in a name or a number, as GLSL ES 3.00 sets it. */
  tokenLength: 1024,
  webgl1TokenLength: 256,
  /** Tokens that macros take as arguments or expand to, in all. A long one counts once per 32 characters. */
  macroTokens: 2 ** 20,
  /**
   * Levels of statements and expressions inside one another, counted on through function calls. Each operator of
   * `a + b + c` and each `else if` is a level, as it is for whatever walks the tree.
   */
  nesting: 500,
  /** Parameters of one function. */
  parameters: 256,
  /** Levels of structs inside one another. */
  structNesting: 32,
  webglStructNesting: 4,
  /** Scalars in one array or struct. */
  typeSize: 65536,
  /** Scalars in all constant expressions and their parts. */
  constantScalars: 2 ** 22,
  /** Arithmetic on scalars, to evaluate them. */
  constantOperations: 2 ** 19,
} as const;

/** What `textureOffset` and its kin take: the range that every WebGL2 has. */
export const TEXEL_OFFSETS = { least: -8, most: 7 } as const;

export function limitParameters(count: number, position: Position): void {
  if (count > SHADER_LIMITS.parameters) {
    fail(position, `a function takes at most ${SHADER_LIMITS.parameters} arguments, not ${count}`);
  }
}

export function limitNesting(depth: number, position: Position): void {
  if (depth > SHADER_LIMITS.nesting) {
    fail(
      position,
      `this is nested or chained deeper than the limit of ${SHADER_LIMITS.nesting}; split it into separate statements`,
    );
  }
}
