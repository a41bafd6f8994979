import { MAX_ATTRIBUTE_SLOTS, MAX_POINT_SIZE } from './shader-abi.js';

/** Input past one of these is refused with an error that names it. */
export const LIMITS = {
  /** Width or height of a frame, a viewport or a texture, in pixels. */
  size: 16384,
  /** Vertices, indices or instances in one geometry or draw. */
  elements: 2 ** 27,
  /** Scalar components of a program's attributes. */
  attributeComponents: MAX_ATTRIBUTE_SLOTS,
  /** Scalar components of a program's varyings. */
  varyingComponents: 128,
  /** Scalar components of a program's uniforms, blocks included. */
  uniformComponents: 65536,
  samplers: 32,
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
  /** Pixels in one image file. */
  imagePixels: 2 ** 27,
  /** Pixels in all of a model's images. */
  modelPixels: 2 ** 29,
  /** Corners of one polygon in a model. */
  polygonCorners: 2 ** 15,
  /** The squares of the corner counts of a model's concave polygons, added up. */
  concaveWork: 2 ** 31,
} as const;
