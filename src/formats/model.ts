// What every model format is read into: plain data, in glTF's conventions. Coordinates are right-handed with y up,
// counter-clockwise is the front, colours are linear, and texture coordinate (0, 0) is an image's top left corner.
//
// Parts refer to each other directly, and may be shared: two primitives can have one material or one positions array.
// Every number is finite and every index is in range.

import type { Primitive, Wrap } from '../core/backend.js';
import type { Image } from '../core/image.js';

export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];

export interface Model {
  /** The roots of the node tree. Together they hold at least one primitive. */
  nodes: ModelNode[];
  /**
   * The point, in the file's own coordinates, that became (0, 0, 0). Far-off models are moved before their coordinates
   * are rounded to 32 bits; for all others it is zero. Subtract it from a camera placed in the file's coordinates.
   */
  origin: Vec3;
  /** What could not be used. An image that fails to decode adds its warning when it is asked for. */
  warnings: string[];
}

export interface ModelNode {
  name: string;
  /** To the parent's coordinates: 16 numbers, column-major. Without one, the identity. */
  matrix?: readonly number[];
  mesh?: ModelMesh;
  children: ModelNode[];
}

export interface ModelMesh {
  name: string;
  primitives: ModelPrimitive[];
}

/** Separate points, lines or triangles of one material. It has at least one, and uses all its vertices. */
export interface ModelPrimitive {
  mode: Primitive;
  /** Three numbers a vertex. */
  positions: Float32Array;
  /** Three a vertex, of unit length. Without them, triangles are shaded flat, and points and lines unlit. */
  normals?: Float32Array;
  /** Two a vertex. Without them, the material's textures do not apply. */
  uvs?: Float32Array;
  /** Four a vertex: linear RGB and alpha, which multiply the material's. */
  colors?: Float32Array;
  /** Without them, element n is vertex n. */
  indices?: Uint32Array;
  /** Without one, the file names none: use a default, white if there are vertex colours. */
  material?: ModelMaterial;
}

/** Told apart by `shading`. */
export type ModelMaterial = BlinnPhongMaterial;

/** What materials of every kind have. Each map multiplies the factor of the same name. */
export interface MaterialBase {
  name: string;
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

export interface ModelTexture {
  image: ModelImage;
  wrapS: Wrap;
  wrapT: Wrap;
  /** Sample at `uv × scale + offset`. Without one, at `uv`. */
  transform?: { scale: Vec2; offset: Vec2 };
}

/** Textures that show the same picture share one of these, so it can be the key of a cache. */
export interface ModelImage {
  name: string;
  /**
   * Decodes the image, anew on each call, so that a model holds no pixels. If it cannot be decoded, this adds a warning
   * to the model and gives undefined: draw without the map.
   */
  decode(): Promise<Image | undefined>;
}
