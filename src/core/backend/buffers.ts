import type { Resource } from './resource.js';

/** Bytes: vertices, indices, a uniform block or captured varyings. Rewriting one between draws is cheap. */
export interface BackendBuffer extends Resource {
  readonly byteLength: number;
  /** Grows with every change, those by feedback too. */
  readonly revision: number;
  write(offset: number, bytes: Uint8Array): void;
  /** All that it holds, with no copy, at a multiple of 16 in their memory. For reading only, until the next change. */
  read(): Uint8Array;
}

/** A place in a buffer. Whatever is read or written from there on lies inside the buffer. */
export interface BufferSlice {
  buffer: BackendBuffer;
  offset: number;
}

/** Bytes of one component. The packed types hold all four, with 10 bits each for x, y and z, from the low end. */
export const COMPONENT_BYTES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  float16: 2,
  float32: 4,
  'int-2-10-10-10': 1,
  'uint-2-10-10-10': 1,
} as const;

export type ComponentType = keyof typeof COMPONENT_BYTES;

/** What feeds one attribute location: a scalar, a vector or one column of a matrix. */
export interface VertexInput {
  /** Without one, every vertex gets `constant`. */
  buffer: BackendBuffer | undefined;
  /** In bytes, and multiples of the component's, or of 4 for a packed type. A stride of 0 stays at the first value. */
  offset: number;
  stride: number;
  type: ComponentType;
  /** Components, 1 to 4. As in GL, the others come from (0, 0, 0, 1). */
  size: number;
  /**
   * What the shader gets. `normalized` divides an integer by its type's highest value, both as 32-bit floats, and clamps
   * at -1; it is `float` for a float type. `integer` is only for the six plain integer types.
   */
  as: 'float' | 'normalized' | 'integer';
  /** 0 reads the buffer by vertex; n reads it by instance, moving on after every n. */
  divisor: number;
  /** The bits of four words. */
  constant: Int32Array;
}

export interface Indices extends BufferSlice {
  /** `offset` is a multiple of it. */
  bytesEach: 2 | 4;
}
