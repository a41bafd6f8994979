import type { ShaderStage } from './errors.js';

export type BaseType = 'float' | 'int' | 'uint' | 'bool';
export type SamplerType = 'sampler2D' | 'samplerCube' | 'sampler2DShadow' | 'samplerCubeShadow';

/** A scalar (1 × 1), a vector (one column) or a matrix. */
export interface Shape {
  base: BaseType;
  columns: number;
  rows: number;
}

/** An attribute that the vertex shader reads. Its components fill consecutive slots, column by column. */
export interface AttributeInfo extends Shape {
  name: string;
  firstSlot: number;
}

/**
 * A uniform of a basic type, or an array of one, named as WebGL does but for a final `[0]`: `lights[1].color`, `weights`.
 * Its components fill consecutive 32-bit words with no padding, column by column. A bool is 0 or 1.
 */
export interface UniformInfo extends Shape {
  name: string;
  /** 1 if it is not an array. */
  elements: number;
  firstWord: number;
  /** Whether either stage reads it. */
  used: boolean;
}

/** Where a block's member lies in std140 data, in bytes. */
export interface BlockMember {
  uniform: UniformInfo;
  offset: number;
  arrayStride: number;
  matrixStride: number;
  rowMajor: boolean;
}

/** A uniform block, or one element of an array of blocks: `Lights[1]`. Its members are among the uniforms too. */
export interface BlockInfo {
  name: string;
  byteLength: number;
  members: BlockMember[];
}

/** One sampler, or one element of an array of them: `maps[2]`. Its place in the list is its index in the IR. */
export interface SamplerInfo {
  name: string;
  type: SamplerType;
  used: boolean;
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
  /** The first of two smooth slots that the back end fills with gl_PointCoord when it draws points, or -1. */
  pointCoord: number;
}

/** What a back end must provide for a program, and so what it may leave out. */
export interface ProgramFeatures {
  readsVertexId: boolean;
  readsInstanceId: boolean;
  /** If not, points are one pixel wide. */
  writesPointSize: boolean;
  readsFragCoordXy: boolean;
  readsFragCoordZw: boolean;
  readsFrontFacing: boolean;
  /** If not, the colour buffer is left as it is. */
  writesColor: boolean;
  writesDepth: boolean;
  discards: boolean;
  /** It takes differences between neighbouring pixels, so it must be run on 2×2 quads. */
  needsQuads: boolean;
  /** Gradients serve only to choose mipmap levels, so they may be left stale when no texture needs a level. */
  gradientsOnlyPickLevels: boolean;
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
  features: ProgramFeatures;
}

export type ShaderSources = Record<ShaderStage, string>;
