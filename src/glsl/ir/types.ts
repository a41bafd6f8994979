// The IR: one stage of a program for one vertex or fragment, as scalars. Functions are inlined, vectors, matrices and
// structs are split into components, and control flow stays structured. It is plain data.

import type { ShaderStage } from '../../core/errors.js';

/** A uint is an `int` that unsigned operations work on. */
export type ScalarType = 'float' | 'int' | 'bool';

/** No operation traps, whatever its operands. */
export type ArithmeticOp =
  // float → float. `round` takes halves to even; `min` and `max` of NaN and a constant give the constant.
  | 'add'
  | 'sub'
  | 'mul'
  | 'div'
  | 'min'
  | 'max'
  | 'neg'
  | 'abs'
  | 'sqrt'
  | 'floor'
  | 'ceil'
  | 'trunc'
  | 'round'
  | 'sin'
  | 'cos'
  | 'exp2'
  | 'log2'
  // float → bool
  | 'eq'
  | 'ne'
  | 'lt'
  | 'le'
  // int → int, wrapping. Division and remainder by zero give 0; shifts take their count modulo 32.
  | 'iadd'
  | 'isub'
  | 'imul'
  | 'idiv'
  | 'irem'
  | 'udiv'
  | 'urem'
  | 'imin'
  | 'imax'
  | 'umin'
  | 'umax'
  | 'iand'
  | 'ior'
  | 'ixor'
  | 'shl'
  | 'ishr'
  | 'ushr'
  // int → bool
  | 'ieq'
  | 'ine'
  | 'ilt'
  | 'ile'
  | 'ult'
  | 'ule'
  // bool → bool
  | 'and'
  | 'or'
  | 'xor'
  | 'not'
  // Floats become integers by truncation, saturating; NaN gives 0.
  | 'intToFloat'
  | 'uintToFloat'
  | 'floatToInt'
  | 'floatToUint'
  | 'floatBits'
  | 'bitsToFloat'
  // (condition, ifTrue, ifFalse), of any type
  | 'select'
  // float → float, fragment stage only: the difference across the pixel's quad, rightwards and upwards.
  | 'dFdx'
  | 'dFdy';

/** What an instruction's `immediate` means is given with each. */
export type SourceOp =
  /** The value: a float32, a signed 32-bit integer, or 0 or 1. */
  | 'constant'
  /** The word. */
  | 'uniform'
  /** The first word; reads the word (offset) after it. The offset is already clamped into the uniform. */
  | 'uniformAt'
  /** As those two, in a block: the block's index times BLOCK_WORDS, plus the word. */
  | 'blockWord'
  | 'blockWordAt'
  /** Which of the DRAW_WORDS. */
  | 'drawWord'
  /** The slot. */
  | 'attribute'
  /** The slot. Bits pass unchanged through flat slots, so these may be ints. */
  | 'varying'
  /** The slot; the exact derivative of a smooth varying along x or y. Only passes create these. */
  | 'gradientX'
  | 'gradientY'
  /** The component. */
  | 'fragCoord'
  | 'frontFacing'
  | 'vertexId'
  | 'instanceId'
  /** The variable. */
  | 'load'
  /** The array; reads element (index), which is already clamped into it. */
  | 'loadAt';

/** More than any block has. */
export const BLOCK_WORDS = 2 ** 20;

/** What a draw's texture says of itself; see the TEXTURE_ words of core/shader-abi.ts. The `immediate` is the sampler. */
export type TextureFact =
  // int
  | 'textureWidth'
  | 'textureHeight'
  | 'textureLayers'
  | 'textureLevels'
  // bool
  | 'textureMipmapNearest'
  | 'textureNeedsLevel'
  // float
  | 'textureMinLod'
  | 'textureMaxLod';

/**
 * The `immediate` is the sampler's index. Cube directions are already turned into a face and its u and v. All but the
 * last are the texture functions of core/shader-abi.ts, with a zero for each operand that does not apply.
 */
export type TextureOp =
  /** (u, v, layer, reference, level) → a texel, for `channel` */
  | 'sampleLevel'
  /** (u, v, layer, reference, dudx, dvdx, dudy, dvdy, bias) → a texel */
  | 'sampleGradients'
  /** (dudx, dvdx, dwdx, dudy, dvdy, dwdy, bias) → float */
  | 'textureLevel'
  /** (x, y, layer, level) → a texel */
  | 'fetchTexel'
  /** (u, v), or a cube's (x, y, z) → the level of detail of a shadow lookup there. A pass spells it out. */
  | 'shadowLevel';

/** `channel`: (texel) → float or int; the `immediate` is 0 for red to 3 for alpha. */
export type Op = ArithmeticOp | SourceOp | TextureFact | TextureOp | 'channel';

/**
 * An instruction and the value that it gives. It is computed where it stands, and can be used later in the same list of
 * statements and in lists nested there. Constants stand nowhere and can be used anywhere.
 */
export interface Value {
  kind: 'value';
  /** Unique in the stage, and below its `valueCount`. */
  id: number;
  op: Op;
  type: ScalarType | 'texel';
  args: Value[];
  immediate: number;
}

/** Channel c of fragment output n is `color` 4n + c. Only the WebAssembly emitter makes a `packedColor`. */
export type OutputName = 'position' | 'pointSize' | 'varying' | 'color' | 'packedColor' | 'depth';

export type Statement =
  | Value
  | { kind: 'store'; variable: number; value: Value }
  | { kind: 'storeAt'; array: number; index: Value; value: Value }
  | { kind: 'if'; condition: Value; whenTrue: Statement[]; whenFalse: Statement[] }
  /** Runs once; `exit` leaves it early. Break, continue, return and switch are all made of these. */
  | { kind: 'block'; label: number; body: Statement[] }
  /**
   * Repeats until an `exit` names it or something around it. A pass sets `short` if it must end within a few hundred.
   * `line` is blamed if the loop budget runs out here.
   */
  | { kind: 'loop'; label: number; line: number; body: Statement[]; short?: boolean }
  /** Goes on after the enclosing block or loop with this label. */
  | { kind: 'exit'; label: number }
  /** The fragment is not written. It may stop here, or run on to give its neighbours their derivatives. */
  | { kind: 'discard' }
  /** Only in a traced build, for JavaScript: reports the next scalar of a `TraceSite`. */
  | { kind: 'trace'; site: number; value: Value }
  /** `index` is the component or the slot. Outputs stand last in the stage's body, once each. */
  | { kind: 'output'; name: OutputName; index: number; value: Value };

/** Scalars of one type that a computed index reaches. */
export interface ArrayInfo {
  type: ScalarType;
  length: number;
  /** Present if it is never stored to. */
  constants?: number[];
}

/** Variables and arrays start out as zeros in every run. */
export interface StageCode {
  stage: ShaderStage;
  body: Statement[];
  variables: ScalarType[];
  arrays: ArrayInfo[];
  valueCount: number;
}
