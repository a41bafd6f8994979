// The `rastra` entry: the pipeline alone. Scenes and loaders have entries of their own.

export type {
  BlendEquation,
  BlendFactor,
  Budget,
  Comparison,
  ComponentType,
  Counters,
  Rect,
  StencilOperation,
  TexelFilter,
  Wrap,
} from './core/backend/index.js';
export {
  ArgumentError,
  type ErrorCode,
  LimitError,
  ModelError,
  RastraError,
  ShaderError,
  type ShaderStage,
} from './core/errors.js';
export type { Color, Image } from './core/image.js';
export { LIMITS } from './core/limits.js';
export type { ShaderSources } from './core/program.js';
export * from './pipeline/index.js';
export type { Canvas } from './platform/canvas.js';
