export type { Mode } from '../core/topology.js';
export type { NumberArray } from '../core/validate.js';
export type { BackendName } from '../device/device.js';
export type { ArrayAttributeOptions, AttributeOptions, BufferAttributeOptions } from './attribute.js';
export type { Blend, BlendOptions } from './blend.js';
export type { BlitOptions, BlitSide } from './blit.js';
export type { BufferOptions, BufferPlace, ByteBuffer } from './buffer.js';
export type { ClearOptions } from './clear.js';
export type { Destination, DrawOptions } from './draw.js';
export type { ColorMask, DrawState } from './draw-state.js';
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
export type { IndexBufferOptions } from './indices.js';
export type { Program, ProgramOptions } from './program.js';
export type { Query } from './query.js';
export { createRasterizer, createRasterizerSync, type Rasterizer, type RasterizerOptions } from './rasterizer.js';
export type { DepthImage, RenderTarget, StencilImage } from './render-target.js';
export type { Filter, SamplingOptions } from './sampling.js';
export type { StencilOptions } from './stencil.js';
export type { OwnBufferOptions, RenderTargetOptions, TargetBufferOptions, TexturePlace } from './target-options.js';
export type { Texture, TextureFormat, TextureOptions, TextureRegion, TextureUpdate } from './texture.js';
export type { Texels } from './texture-data.js';
export type { Uniforms, UniformValue } from './uniforms.js';
