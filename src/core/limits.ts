import { MAX_ATTRIBUTE_SLOTS, MAX_POINT_SIZE } from './shader-abi.js';

/** Input past one of these is refused with an error that names it. */
export const LIMITS = {
  /** Width or height of a frame, a viewport or a texture, in pixels. */
  size: 16384,
  /** Images in an array texture, or slices in a 3D one. */
  layers: 2048,
  /** Bytes in one buffer. */
  bufferBytes: 2 ** 31 - 1,
  /** Vertices, indices or instances in one geometry or draw. */
  elements: 2 ** 27,
  /** Scalar components of a program's attributes. */
  attributeComponents: MAX_ATTRIBUTE_SLOTS,
  /** Scalar components of a program's varyings. */
  varyingComponents: 128,
  /** Scalar components of a program's uniforms, blocks included. */
  uniformComponents: 65536,
  samplers: 48,
  /** Loop iterations in one run of a shader, all its loops together. */
  loopIterations: 1_000_000,
  /** In pixels. A larger `gl_PointSize` is clamped. */
  pointSize: MAX_POINT_SIZE,
  lineWidth: 256,
  threads: 64,
  /** A model file, or one of its side files. */
  fileBytes: 2 ** 31 - 1,
  /** A model at a URL and its side files together, unless the caller sets another limit. */
  downloadBytes: 2 ** 30,
  /** Bytes unpacked from a zip, gzip or 3MF file and from the archives inside it, by the size of that file. */
  unpackedBytes: { base: 2 ** 26, perFileByte: 64, most: 2 ** 32 },
  /** Archives inside one another. */
  archiveDepth: 4,
  /** Files and folders in one zip archive. */
  archiveEntries: 2 ** 17,
  /** Pixels in one image file. */
  imagePixels: 2 ** 27,
  /** Pixels in all of a model's images. */
  modelPixels: 2 ** 29,
  /** Pixels decoded for a model, by the size of its files. One image may take half of them. */
  decodedPixels: { base: 2 ** 27, perFileByte: 512, most: 2 ** 30 },
  /** A model's textures as a rasterizer holds them. Past this, the largest are made smaller. */
  textureBytes: 1.25 * 2 ** 30,
  /** How many times over a scene's primitives cover the frame or a shadow map. */
  modelCoverage: 2 ** 11,
  /** Corners of one polygon in a model. */
  polygonCorners: 2 ** 15,
  /** The squares of the corner counts of a model's concave polygons, added up. */
  concaveWork: 2 ** 31,
  /** The JSON of a glTF file, data URIs included. */
  gltfJsonBytes: 2 ** 28,
  // What a glTF model may cost: `base`, and `perFileByte` more for each byte of its file and buffers, up to `most`.
  // The last two hold for 3MF too. A file that came packed counts at its packed size.
  /** Its geometry and animations, decoded. */
  gltfBytes: { base: 2 ** 27, perFileByte: 128, most: 2 ** 32 },
  /** Vertices that one picture of it poses and draws. */
  gltfVertices: { base: 2 ** 25, perFileByte: 256, most: 2 ** 30 },
  /** Its primitives, once for each node and instance that shows them. */
  gltfDraws: { base: 2 ** 12, perFileByte: 1 / 2, most: 2 ** 21 },
} as const;
