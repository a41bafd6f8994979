export type { HdrImage } from '../core/image.js';
export {
  decodeHdr,
  decodeImage,
  decodePanorama,
  encodeJpeg,
  encodePng,
  encodeWebp,
  type JpegOptions,
  type WebpOptions,
} from '../formats/image/index.js';
export type { CameraMatrices, CameraPose, Convention, Intrinsics } from './calibration.js';
export {
  Camera,
  type CameraOptions,
  type Orbit,
  OrthographicCamera,
  PerspectiveCamera,
  PinholeCamera,
  type PinholeOptions,
} from './camera.js';
export { markChanged } from './changes.js';
export type { EdgeOptions } from './edges/options.js';
export { Environment, type EnvironmentOptions } from './environment/environment.js';
export { type Bounds, boundsOf, type FrameOptions, frameCamera, NAMED_VIEWS, type ViewName } from './framing.js';
export {
  AmbientLight,
  createLightRig,
  DirectionalLight,
  Light,
  type LightOptions,
  PointLight,
  SpotLight,
} from './light.js';
export { type LoadedModel, type LoadOptions, loadModel } from './load.js';
export { Material, type TextureMap } from './materials/material.js';
export {
  PbrMaterial,
  type PbrOptions,
  SpecularGlossinessMaterial,
  type SpecularGlossinessOptions,
} from './materials/pbr.js';
export { PhongMaterial, type PhongOptions } from './materials/phong.js';
export { type ShaderMap, ShaderMaterial, type ShaderMaterialOptions } from './materials/shader.js';
export type { Matrix, Numbers, Quaternion, Vec2, Vec3 } from './math.js';
export { Mesh, type MeshOptions, type MorphTarget, type Shape, type Skin } from './mesh/mesh.js';
export { createBox, createPlane, createSphere, createTorus } from './mesh/primitives.js';
export type { PoseOptions } from './model/animator.js';
export { type NodeOptions, SceneNode } from './node.js';
export type { MeshLabel } from './picture/buffers.js';
export {
  type Frame,
  type ModelOptions,
  type Picture,
  type PictureOptions,
  renderFrames,
  renderModel,
  type SequenceOptions,
} from './picture/index.js';
export { createRenderPool, type RenderPool, type RenderPoolOptions } from './picture/pool.js';
export type { GeometryImage, MeshInstance } from './render/geometry-reader.js';
export type { RenderOptions } from './render/options.js';
export type { Hit } from './render/picking.js';
export { SceneRenderer } from './render/renderer.js';
export type { Section } from './section/options.js';
export type { Source } from './source.js';
