export type { NumberArray } from '../core/validate.js';
export type { AttributeOptions } from './attribute.js';
export type { ClearOptions } from './clear.js';
export type { Destination, DrawOptions } from './draw.js';
export type { DrawState } from './draw-state.js';
export type {
  CubeSampler,
  FragmentInputs,
  FragmentResult,
  Sampler2D,
  ShaderFunctions,
  ShadowSampler,
  VertexInputs,
  VertexResult,
} from './functions/types.js';
export type { Geometry, GeometryOptions } from './geometry.js';
export type { Program } from './program.js';
export { type BackendName, createRasterizer, type Rasterizer, type RasterizerOptions } from './rasterizer.js';
export type { DepthImage, RenderTarget, RenderTargetOptions } from './render-target.js';
export type { Filter, SamplingOptions } from './sampling.js';
export type { Texels, Texture, TextureOptions, TextureUpdate } from './texture.js';
export type { Mode } from './topology.js';
export type { Uniforms, UniformValue } from './uniforms.js';
