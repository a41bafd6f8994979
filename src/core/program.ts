import type { ImageKind } from './backend/images.js';
import type { ShaderStage } from './errors.js';

export type BaseType = 'float' | 'int' | 'uint' | 'bool';
/** A scalar (1 × 1), a vector (one column) or a matrix. */
export interface Shape {
  base: BaseType;
  columns: number;
  rows: number;
}

/** An attribute that the vertex shader reads. Its components fill consecutive slots, column by column. */
export interface AttributeInfo extends Shape {
  name: string;
  /** Of its first column; the others follow. */
  location: number;
  firstSlot: number;
}

/**
 * A uniform outside any block, of a basic type or an array of one, named as WebGL does but for a final `[0]`: `lights[1].color`, `weights`.
 * Its components fill consecutive 32-bit words with no padding, column by column. A bool is 0 or 1.
 */
export interface UniformInfo extends Shape {
  name: string;
  /** 1 if it is not an array. */
  elements: number;
  isArray: boolean;
  firstWord: number;
  /** Whether either stage reads it. */
  used: boolean;
}

/** A basic type or an array of one in a block, and where it lies in the std140 data, in bytes. Any bool but 0 is true. */
export interface BlockMember extends Shape {
  /** From the block's top, as a uniform's: `lights[1].color`. */
  name: string;
  elements: number;
  isArray: boolean;
  offset: number;
  arrayStride: number;
  matrixStride: number;
  rowMajor: boolean;
}

/** A uniform block, or one element of an array of blocks: `Lights[1]`. Its place in the list is its index in the IR. */
export interface BlockInfo {
  name: string;
  /** If not, its members' names stand among the uniforms'. */
  hasInstanceName: boolean;
  /** Up to the end of its last member. A shader reads nothing beyond. */
  byteLength: number;
  members: BlockMember[];
  /** The stages that declare it. */
  stages: ShaderStage[];
  /** Whether either stage reads it. */
  used: boolean;
}

/** One sampler, or one element of an array of them: `maps[2]`. Its place in the list is its index in the IR. */
export interface SamplerInfo {
  name: string;
  /** As GLSL spells it. */
  type: string;
  kind: ImageKind;
  /** What it gives. The two kinds of integer read `word4` images. */
  base: Exclude<BaseType, 'bool'>;
  /** It compares with the texels of a `float1` image. */
  shadow: boolean;
  used: boolean;
}

/** A fragment output that the shader writes, or one element of an array of them: `colors[1]`. */
export interface OutputInfo {
  name: string;
  base: Exclude<BaseType, 'bool'>;
}

export interface CapturedVarying extends Shape {
  name: string;
  elements: number;
}

/**
 * The scalar slots that carry varyings: smooth ones from 0, then centroid ones, then flat ones. Each kind starts at a
 * multiple of four, and slots between kinds hold nothing.
 */
export interface VaryingLayout {
  smooth: number;
  centroidStart: number;
  centroid: number;
  flatStart: number;
  flat: number;
  /** All slots, rounded up to a multiple of four. */
  slots: number;
  /** The fragment shader reads the screen-space derivatives of the first so many slots. */
  gradients: number;
  /** If given: while no shadow sampler's texture needs a level, it reads those of only the first so many. */
  gradientsWithoutShadows?: number;
  /** The first of two smooth slots that the back end fills with gl_PointCoord when it draws points, or -1. */
  pointCoord: number;
}

/** What a back end must provide for a program, and so what it may leave out. */
export interface ProgramFeatures {
  readsVertexId: boolean;
  readsInstanceId: boolean;
  /** If not, points are one pixel wide. */
  writesPointSize: boolean;
  /** Whether either stage has a loop. If not, a run takes little time whatever the inputs. */
  loops: boolean;
  readsFragCoordXy: boolean;
  readsFragCoordZw: boolean;
  readsFrontFacing: boolean;
  writesDepth: boolean;
  discards: boolean;
  /** It takes differences between neighbouring pixels, so it must be run on 2×2 quads. */
  needsQuads: boolean;
  /** Gradients serve only to choose mipmap levels, so they may be left stale when no texture needs a level. */
  gradientsOnlyPickLevels: boolean;
}

/** What one channel of a lookup is multiplied by: a constant, some uniform words, and a varying slot unless that is -1. */
export interface Tint {
  constant: number;
  uniforms: number[];
  varying: number;
}

/** A fragment shader whose only result is `texture(map, uv) * tint`, where `uv` is varying slots 0 and 1. */
export interface TintedLookup {
  /** The map is the first whose `below` is above varying slot `selector`, or else the last. */
  choices: { sampler: number; below: number }[];
  /** -1 if there is one choice. */
  selector: number;
  /** For red, green, blue and alpha. */
  tints: Tint[];
}

/** Everything about a linked program but its code. Plain data. */
export interface ProgramInterface {
  attributes: AttributeInfo[];
  attributeSlots: number;
  uniforms: UniformInfo[];
  uniformWords: number;
  blocks: BlockInfo[];
  samplers: SamplerInfo[];
  varyings: VaryingLayout;
  /** By location. A colour with no output is left as it is. */
  outputs: (OutputInfo | undefined)[];
  /** The varyings that `LinkOptions.feedback` names, in its order. */
  captured: CapturedVarying[];
  /** For each feedback buffer, what a vertex writes to it: words of the vertex's outputs, numbered as in VERTEX_OUTPUT. */
  feedback: number[][];
  features: ProgramFeatures;
  tintedLookup?: TintedLookup;
  /** The uniform word that holds gl_DrawID, if the vertex shader names it. It is not among the `uniforms`. */
  drawIdWord?: number;
}

export type ShaderSources = Record<ShaderStage, string>;

export interface LinkOptions {
  /** For attributes with no `layout(location)`. Others take the lowest locations that are free. */
  attributeLocations?: Readonly<Record<string, number>>;
  /** Vertex outputs to capture, `gl_Position` and `gl_PointSize` included: all in one buffer, or each in its own. */
  feedback?: { varyings: readonly string[]; separate: boolean };
}
