// How the TypeScript back end and a shader compiled to JavaScript talk.
//
// Numbers pass through arrays and fields that are made once, because an engine allocates each fraction that it passes
// as an argument or a result.

export type StageMaker<Io> = (environment: ShaderEnvironment, io: Io) => JsStage<unknown>;

/** For each stage, its maker or, from the emitter, the text of its maker's body. */
export interface JsShaderCode {
  vertex: StageMaker<VertexIo> | string;
  fragment: StageMaker<FragmentIo> | string;
}

export interface JsStage<Result = void> {
  /** Computes what depends only on uniforms. Called once per draw, before `run`. */
  prepare(): void;
  /** Shades the vertex or fragment in `io`. */
  run(): Result;
}

/**
 * What `run` returns if the program needs quads: a coroutine that shades one fragment after another. Where it needs its
 * neighbours it fills in `operands` and yields a number that grows along the source; after a fragment, FINISHED.
 */
export type QuadLane = Iterator<number, never>;
export const FINISHED = 2 ** 30 - 1;
export const MAX_OPERANDS = 16;

/** The contents change from draw to draw; the arrays stay. */
export interface ShaderEnvironment {
  readonly uniforms: Int32Array;
  readonly samplers: (JsSampler | undefined)[];
  /** The words of each used block, and the same memory as floats. These arrays do change from draw to draw. */
  readonly blocks: ({ ints: Int32Array; floats: Float32Array } | undefined)[];
  /** gl_DepthRange's near and far. */
  readonly depthRange: Float32Array;
  /** Throws. */
  loopBudgetPassed(stage: string, line: number): never;
}

/**
 * The IR's texture operations, as shader-abi.ts describes them. Each method reads the fields named after its operands;
 * any value is safe.
 */
export interface JsSampler {
  /** Of the base level. */
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly levels: number;
  readonly mipmapNearest: boolean;
  /** If not, gradients and levels may hold anything. */
  readonly needsLevel: boolean;
  readonly minLod: number;
  readonly maxLod: number;

  u: number;
  v: number;
  /** 0 for a 2D texture. */
  layer: number;
  reference: number;
  level: number;
  dudx: number;
  dvdx: number;
  dudy: number;
  dvdy: number;
  bias: number;

  /** With `compares`, it is a shadow sampler's lookup. */
  sampleLevel(compares: boolean): void;
  sampleGradients(compares: boolean): void;
  fetchTexel(x: number, y: number, layer: number, level: number): void;

  /** An integer is here as its signed 32 bits. */
  readonly red: number;
  readonly green: number;
  readonly blue: number;
  readonly alpha: number;
}

/** Where the outputs of a vertex shader lie, in words. Position is x, y, z and w; varyings go by slot. */
export const VERTEX_OUTPUT = { position: 0, pointSize: 4, varying: 5 } as const;

export interface VertexIo {
  /** Words, by slot. */
  readonly attributes: Int32Array;
  vertexId: number;
  instanceId: number;
  readonly outputs: Int32Array;
}

/** Where each pair of barycentric weights lies: for two points of the pixel, then their change per pixel. */
export const WEIGHTS = { centre: 0, centroid: 2, rightwards: 4, upwards: 6, length: 8 } as const;

/** What the fragments of one triangle have in common. */
export interface TriangleInputs {
  /**
   * Three numbers for each smooth or centroid slot: its value `atA` at the triangle's vertex a, and its changes `toB`
   * and `toC` from there to the other two. With weights (b, c), the shader takes atA + b × toB + c × toC.
   */
  readonly varyings: Float64Array;
  /** The words of flat varyings, by slot. */
  readonly flats: Int32Array;
  frontFacing: boolean;
}

export interface FragmentIo {
  readonly triangle: TriangleInputs;
  readonly weights: Float64Array;
  readonly fragCoord: Float64Array;

  /** Channel c of output n is at 4n + c, not yet clamped. An integer is there as its signed 32 bits. */
  readonly colors: Float64Array;
  depth: number;
  /** Written by every run of a shader that can discard. */
  discarded: boolean;
  /** Set while a fragment is being watched. A traced shader gives it each scalar of a site in turn. */
  trace: ((site: number, scalar: number) => void) | undefined;

  /** When a `QuadLane` goes on, the differences of its operands are in `dFdx` and `dFdy`. */
  readonly operands: Float64Array;
  operandCount: number;
  readonly dFdx: Float64Array;
  readonly dFdy: Float64Array;
}
