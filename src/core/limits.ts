/** Input past one of these is refused with an error that names it. */
export const LIMITS = {
  /** Width or height of a frame, a viewport or a texture, in pixels. */
  size: 16384,
  /** Vertices, indices or instances in one geometry or draw. */
  elements: 2 ** 27,
  /** Scalar components of a program's attributes. */
  attributeComponents: 64,
  /** Scalar components of a program's varyings. */
  varyingComponents: 128,
  /** Scalar components of a program's uniforms, blocks included. */
  uniformComponents: 65536,
  samplers: 32,
  /** Loop iterations in one run of a shader, all its loops together. */
  loopIterations: 1_000_000,
  /** In pixels. A larger `gl_PointSize` is clamped. */
  pointSize: 1024,
  lineWidth: 256,
  threads: 64,
} as const;
