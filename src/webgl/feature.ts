// The tables in which each part of WebGL sets out what it adds to a context.

import type { Extension as ShaderExtension } from '../glsl/index.js';
import type { Context } from './rendering-context.js';

/**
 * Methods by their WebIDL signatures, as in
 *
 *     'bindBuffer(GLenum target, WebGLBuffer? buffer)'(context, target: number, buffer: BufferObject | null) {…}
 *     'getAttribLocation(WebGLProgram program, DOMString name) else -1'
 *     '[WhileLost] checkFramebufferStatus(GLenum target) else 0'
 *     'getBufferSubData(GLenum target, GLintptr from, ArrayBufferView to, GLuint offset = 0, GLuint length = 0)'
 *
 * - Arguments arrive converted; idl/conversions.ts has the types. WebGL's objects arrive, and may be returned, as `GLObject`s.
 * - Signatures with one name are overloads, told apart by the count and then by the kind of their arguments.
 * - `else` gives the result after a GL error or on a lost context. It defaults to null for get… and create…, to false for
 *   is…, and otherwise to undefined.
 * - Only create… and those marked `[WhileLost]` are run on a lost context.
 */
export type Calls = Record<string, (context: Context, ...values: never[]) => unknown>;

/** For getParameter, by name. */
export type Parameters = Record<number, (context: Context) => unknown>;

/** An attribute of the context, such as `drawingBufferWidth`. Both run on a lost context too. */
export interface Property {
  get(context: Context): unknown;
  set?(context: Context, value: unknown): void;
}

export interface Feature {
  /** The only version that has it; by default both do. */
  version?: 1 | 2;
  calls?: Calls;
  parameters?: Parameters;
  properties?: Record<string, Property>;
}

/** Its calls and constants are on its own object. Its parameters count once it is enabled. */
export interface Extension extends Omit<Feature, 'properties'> {
  name: string;
  constants?: Record<string, number>;
  /** What shaders may then enable. */
  shaderExtension?: ShaderExtension;
  /** Enabled with it, where the version has them. */
  implies?: readonly string[];
  /** It stays enabled when the context is lost. */
  survivesLoss?: boolean;
  /** For caches that depend on it; otherwise ask `context.has(name)`. */
  onEnable?(context: Context): void;
}
