// Contexts have the DOM's own types, in a project that is compiled with them.

// biome-ignore lint/suspicious/noExplicitAny: without the DOM's types, a context is left unchecked
type DomType<Name extends string> = typeof globalThis extends Record<Name, { prototype: infer T }> ? T : any;

export type WebGL1 = DomType<'WebGLRenderingContext'>;
export type WebGL2 = DomType<'WebGL2RenderingContext'>;

export interface ContextAttributes {
  alpha?: boolean;
  depth?: boolean;
  stencil?: boolean;
  antialias?: boolean;
  premultipliedAlpha?: boolean;
  preserveDrawingBuffer?: boolean;
  failIfMajorPerformanceCaveat?: boolean;
  desynchronized?: boolean;
  powerPreference?: 'default' | 'low-power' | 'high-performance';
}
