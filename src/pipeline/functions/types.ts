// Shaders as plain functions. What they take and return is inferred from the GLSL type names in their declarations.

type Vec2 = readonly [number, number];
type Vec3 = readonly [number, number, number];
type Vec4 = readonly [number, number, number, number];

/** `dFdx` and `dFdy` choose the mipmap level. They default to a varying's own if `at` is one, and otherwise to zero. */
interface ColorSampler<Point> {
  readonly width: number;
  readonly height: number;
  sample(at: Point, dFdx?: Point, dFdy?: Point): [number, number, number, number];
  sampleLevel(at: Point, level: number): [number, number, number, number];
}

export type Sampler2D = ColorSampler<Vec2>;
export type CubeSampler = ColorSampler<Vec3>;

export interface ShadowSampler {
  /** The share that passes the texture's comparison with `reference`. */
  compare(at: Vec2, reference: number): number;
}

interface ValueOf {
  float: number;
  int: number;
  uint: number;
  bool: boolean;
  vec2: Vec2;
  vec3: Vec3;
  vec4: Vec4;
  /** Column by column. */
  mat2: readonly number[];
  mat3: readonly number[];
  mat4: readonly number[];
  sampler2D: Sampler2D;
  samplerCube: CubeSampler;
  sampler2DShadow: ShadowSampler;
}

type Smooth = 'float' | 'vec2' | 'vec3' | 'vec4';

export type AttributeTypes = Record<string, Smooth | 'int' | 'uint' | 'mat2' | 'mat3' | 'mat4'>;
export type UniformTypes = Record<string, keyof ValueOf>;
export type VaryingTypes = Record<string, Smooth | `flat ${Smooth}`>;

type Values<Types> = {
  readonly [Name in keyof Types]: ValueOf[(Types[Name] extends `flat ${infer Type}` ? Type : Types[Name]) &
    keyof ValueOf];
};

/** What a function returns is checked when it runs, so any list will do for a vector: gl-matrix's, say. */
type Given<Value> = Value extends number ? number : ArrayLike<number>;

export interface VertexInputs<Attributes = AttributeTypes, Uniforms = UniformTypes> {
  attributes: Values<Attributes>;
  uniforms: Values<Uniforms>;
  vertexId: number;
  instanceId: number;
}

export type VertexResult<Varyings = VaryingTypes> = {
  /** In clip space. */
  position: ArrayLike<number>;
  pointSize?: number;
} & (keyof Varyings extends never
  ? { varyings?: undefined }
  : { varyings: { [Name in keyof Varyings]: Given<Values<Varyings>[Name]> } });

export interface FragmentInputs<Uniforms = UniformTypes, Varyings = VaryingTypes> {
  varyings: Values<Varyings>;
  /** Each varying's exact change per pixel, rightwards and upwards. */
  dFdx: Values<Varyings>;
  dFdy: Values<Varyings>;
  uniforms: Values<Uniforms>;
  /** As `gl_FragCoord`: from the bottom left. */
  fragCoord: Vec4;
  frontFacing: boolean;
  pointCoord: Vec2;
}

/** RGBA, or `'discard'`. A program with `writesDepth` may give a depth too. */
export type FragmentResult = ArrayLike<number> | 'discard' | { color: ArrayLike<number>; depth?: number };

export interface ShaderFunctions<Attributes = AttributeTypes, Uniforms = UniformTypes, Varyings = VaryingTypes> {
  attributes?: Attributes;
  uniforms?: Uniforms;
  varyings?: Varyings;
  /** Lets `fragment` return a depth. It then runs before the depth test, and so for hidden fragments too. */
  writesDepth?: boolean;
  vertex(inputs: VertexInputs<Attributes, Uniforms>): NoInfer<VertexResult<Varyings>>;
  fragment(inputs: FragmentInputs<Uniforms, Varyings>): FragmentResult;
}

export function areFunctions(shaders: { vertex: unknown; fragment: unknown }): shaders is ShaderFunctions {
  return typeof shaders?.vertex === 'function' || typeof shaders?.fragment === 'function';
}
