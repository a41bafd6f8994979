// What every model format is read into: plain data, in glTF's conventions. Coordinates are right-handed with y up,
// counter-clockwise is the front, colours are linear, and texture coordinate (0, 0) is an image's top left corner.
//
// Parts refer to each other directly, and may be shared: two primitives can have one material or one positions array.
// Every number is finite and every index is in range.

import type { Primitive, Wrap } from '../core/backend/index.js';
import type { Image } from '../core/image.js';

export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
/** A rotation of unit length: x, y, z, w. */
export type Quaternion = readonly [number, number, number, number];

export interface Model {
  /** The roots of the node tree, for the scene that is shown. Together they hold at least one primitive. */
  nodes: ModelNode[];
  /** The paths of the models in the archive that it came from. The first is the one that was read. */
  entries?: string[];
  /** The names of the file's scenes. Only one is read: see `ModelChoice`. */
  scenes?: string[];
  /** The file's named sets of materials. Only one is read. */
  variants?: string[];
  /** `z` for a format whose models stand on z by custom, as STL's and 3MF's do. The coordinates are the file's all the same. */
  up?: 'y' | 'z';
  animations?: ModelAnimation[];
  /** What is wrong with each camera that is left out. */
  cameraFaults?: string[];
  /**
   * The point, in the file's own coordinates, that became (0, 0, 0). Far-off models are moved before their coordinates
   * are rounded to 32 bits; for all others it is zero. Subtract it from a camera placed in the file's coordinates.
   */
  origin: Vec3;
  /** What could not be used. An image that fails to decode adds its warning when it is asked for. */
  warnings: string[];
}

/** A node has one parent at most. The tree may be too deep to walk by recursion. */
export interface ModelNode {
  name: string;
  /** To the parent's coordinates: 16 numbers, column-major. Without one: scale, then rotation, then translation. */
  matrix?: readonly number[];
  translation?: Vec3;
  rotation?: Quaternion;
  scale?: Vec3;
  mesh?: ModelMesh;
  /** One for each morph target of the mesh: the node's own, or else the mesh's, or else zeros. */
  weights?: readonly number[];
  /** Places the primitives that have `influences`; the node's own transform does not apply to those. */
  skin?: ModelSkin;
  /** The mesh is drawn once for each 16 numbers: a column-major matrix, to the node's coordinates. */
  instances?: Float32Array;
  /** Where the zero of a far-off mesh and its instances lies in the node. */
  meshOrigin?: Vec3;
  camera?: ModelCamera;
  light?: ModelLight;
  children: ModelNode[];
}

export interface ModelSkin {
  /** Each is in the model's tree. */
  joints: ModelNode[];
  /** Sixteen numbers a joint, column-major. */
  inverseBindMatrices: Float32Array;
}

/** It looks along its node's -z, with +y up. */
export type ModelCamera = { name: string /** Its place among the file's cameras. */; index: number; near: number } & (
  | { type: 'perspective' /** Vertical, in radians. */; yfov: number; aspectRatio?: number; far?: number }
  | { type: 'orthographic' /** Half the view's width and height. */; xmag: number; ymag: number; far: number }
);

/** It shines along its node's -z. */
export interface ModelLight {
  name: string;
  type: 'directional' | 'point' | 'spot';
  color: Vec3;
  /** In lux for a directional light, otherwise in candela. */
  intensity: number;
  /** Where the light ends. Without one, it never does. */
  range?: number;
  /** For a spot: radians from its axis. */
  innerConeAngle: number;
  outerConeAngle: number;
}

export interface ModelAnimation {
  name: string;
  /** The time of its last key, in seconds. */
  duration: number;
  channels: ModelChannel[];
}

export interface ModelChannel {
  /** It is in the model's tree, and has no `matrix` unless the path is `weights`. */
  node: ModelNode;
  path: 'translation' | 'rotation' | 'scale' | 'weights';
  interpolation: 'step' | 'linear' | 'cubic';
  /** Seconds. There is at least one, and they never decrease. */
  times: Float32Array;
  /** A value a key: 3 or 4 numbers, or one a morph target. For `cubic`: in-tangent, value and out-tangent a key. */
  values: Float32Array;
}

export interface ModelMesh {
  name: string;
  primitives: ModelPrimitive[];
}

/**
 * Separate points, lines or triangles of one material. It has at least one. A vertex that no element uses lies within
 * the bounds of those that are used.
 */
export interface ModelPrimitive {
  mode: Primitive;
  /** Three numbers a vertex. */
  positions: Float32Array;
  /** Three a vertex, of unit length. Without them, triangles are shaded flat, and points and lines unlit. */
  normals?: Float32Array;
  /** Four a vertex: along +u, then the sign by which normal × tangent gives the bitangent. Only beside normals. */
  tangents?: Float32Array;
  /** Two a vertex. Without them, the material's textures do not apply. */
  uvs?: Float32Array;
  /** For textures whose `uvSet` is 1. Of a file's sets, those that the material reads become `uvs` and these. */
  uvs1?: Float32Array;
  /** Four a vertex: linear RGB and alpha, which multiply the material's. */
  colors?: Float32Array;
  /** Without them, element n is vertex n. */
  indices?: Uint32Array;
  /** Without one, the file names none: use a default, white if there are vertex colours. */
  material?: ModelMaterial;
  /** Each set has four joints and four weights a vertex. Over all sets, a vertex's weights add up to 1. */
  influences?: { joints: Uint16Array; weights: Float32Array }[];
  /** As many as the node has `weights`. */
  targets?: ModelMorphTarget[];
}

/** What is added, times the target's weight, to the attribute of the same name. Tangents have three numbers here. */
export type ModelMorphTarget = Pick<
  Partial<ModelPrimitive>,
  'positions' | 'normals' | 'tangents' | 'uvs' | 'uvs1' | 'colors'
>;

/** Told apart by `shading`. */
export type ModelMaterial = BlinnPhongMaterial | MetallicRoughnessMaterial | SpecularGlossinessMaterial;

/** What materials of every kind have. Each map multiplies the factor of the same name. */
export interface MaterialBase {
  name: string;
  /** Whether it stands in for a material that the file does not give. */
  isDefault?: boolean;
  /** The diffuse or base colour. */
  color: Vec3;
  /** sRGB. Its alpha multiplies the opacity. */
  colorMap?: ModelTexture;
  opacity: number;
  /** Its red channel, linear. */
  opacityMap?: ModelTexture;
  /** `auto` is for formats that do not say: blend if the opacity, or a texel of it, is below 1. */
  alphaMode: 'opaque' | 'mask' | 'blend' | 'auto';
  /** For `mask`: less opaque fragments are dropped. */
  alphaCutoff: number;
  /** Its strength is multiplied in, so it may exceed 1. */
  emissive: Vec3;
  /** sRGB. If it fails to decode, the material should not glow. */
  emissiveMap?: ModelTexture;
  /** Linear. In tangent space, red points along +u and green up the image, which is along -v. */
  normalMap?: ModelTexture;
  /** Multiplies a tangent-space normal's x and y. */
  normalScale: number;
  /** `auto` is for formats that do not say: ask `normalMapSpace` about the decoded image. */
  normalSpace: 'tangent' | 'object' | 'auto';
  doubleSided: boolean;
  /** For formats in which the winding of faces is often left to chance: the normals say which side is the front. */
  anyWinding?: boolean;
  /** Shown in its exact colour. */
  unlit: boolean;
}

export interface BlinnPhongMaterial extends MaterialBase {
  shading: 'blinn-phong';
  specular: Vec3;
  /** sRGB. */
  specularMap?: ModelTexture;
  /** The specular exponent, at least 1. */
  shininess: number;
}

export interface PhysicalMaterialBase extends MaterialBase {
  /** Its red channel, linear. It dims indirect light by `1 + occlusionStrength × (red - 1)`. */
  occlusionMap?: ModelTexture;
  occlusionStrength: number;
}

export interface MetallicRoughnessMaterial extends PhysicalMaterialBase, MaterialLayers {
  shading: 'metallic-roughness';
  metallic: number;
  roughness: number;
  /** Linear: roughness in green, metallic in blue. */
  metallicRoughnessMap?: ModelTexture;
  /** For formats that keep the two apart. They are read in the same channels. */
  roughnessMap?: ModelTexture;
  metallicMap?: ModelTexture;
}

/** What glTF's extensions add. Each is the option of `PbrMaterial` of that name, and has its default. */
export interface MaterialLayers {
  ior?: number;
  specularIntensity?: number;
  specularIntensityMap?: ModelTexture;
  specularColor?: Vec3;
  specularColorMap?: ModelTexture;
  transmission?: number;
  transmissionMap?: ModelTexture;
  thickness?: number;
  thicknessMap?: ModelTexture;
  attenuationColor?: Vec3;
  attenuationDistance?: number;
  dispersion?: number;
  diffuseTransmission?: number;
  diffuseTransmissionMap?: ModelTexture;
  diffuseTransmissionColor?: Vec3;
  diffuseTransmissionColorMap?: ModelTexture;
  clearcoat?: number;
  clearcoatMap?: ModelTexture;
  clearcoatRoughness?: number;
  clearcoatRoughnessMap?: ModelTexture;
  clearcoatNormalMap?: ModelTexture;
  clearcoatNormalScale?: number;
  sheenColor?: Vec3;
  sheenColorMap?: ModelTexture;
  sheenRoughness?: number;
  sheenRoughnessMap?: ModelTexture;
  iridescence?: number;
  iridescenceMap?: ModelTexture;
  iridescenceIor?: number;
  iridescenceThicknessRange?: Vec2;
  iridescenceThicknessMap?: ModelTexture;
  anisotropy?: number;
  /** In radians. */
  anisotropyRotation?: number;
  anisotropyMap?: ModelTexture;
}

/** Its `color` is the diffuse colour. */
export interface SpecularGlossinessMaterial extends PhysicalMaterialBase {
  shading: 'specular-glossiness';
  specular: Vec3;
  glossiness: number;
  /** sRGB specular colour, with linear glossiness in alpha. */
  specularGlossinessMap?: ModelTexture;
}

export interface ModelTexture {
  image: ModelImage;
  wrapS: Wrap;
  wrapT: Wrap;
  /** Without one, linear. */
  magFilter?: 'nearest' | 'linear';
  /** Without one, linear. */
  minFilter?: 'nearest' | 'linear';
  /** Between mipmap levels. Without one, linear. */
  mipmapFilter?: 'none' | 'nearest' | 'linear';
  /** 1 for the primitive's `uvs1`. Otherwise its `uvs`. */
  uvSet?: 0 | 1;
  /**
   * With (s, t) = `uv × scale`, sample at (s cos r + t sin r, t cos r - s sin r) + `offset`, where r is the rotation in
   * radians. Without a transform, at `uv`.
   */
  transform?: { scale: Vec2; offset: Vec2; rotation?: number };
}

/** Textures that show the same picture share one of these, so it can be the key of a cache. */
export interface ModelImage {
  name: string;
  pixels: number;
  /**
   * Decodes the image, anew on each call, so that a model holds no pixels. If it cannot be decoded, or the model has
   * had all the pixels that it may, this adds a warning to the model and gives undefined.
   */
  decode(decoder?: ImageDecoder): Promise<Image | undefined>;
  /** Other files of the same picture, to try in order if this one cannot be decoded. Each is read when it is called. */
  fallbacks?: Set<() => Promise<ModelImage | undefined>>;
}

/** Does what `decodeImage` does, perhaps on another thread. */
export type ImageDecoder = (bytes: Uint8Array) => Promise<Image>;

/** What to read of a file that holds more than one thing. */
export interface ModelChoice {
  /** A model in a zip archive, by its path or its file name. */
  entry?: string;
  /** Of a glTF file, each by index or name. By default, the scene that the file names, and no variant. */
  scene?: number | string;
  variant?: number | string;
}
