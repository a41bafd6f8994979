import type { BufferSlice, DrawCall, Resource } from '../../core/backend/index.js';
import { compileJs } from '../../core/compile.js';
import { loopBudgetError } from '../../core/errors.js';
import {
  type FragmentIo,
  type JsShaderCode,
  type JsStage,
  MAX_OPERANDS,
  type QuadLane,
  type ShaderEnvironment,
  type StageMaker,
  type TriangleInputs,
  VERTEX_OUTPUT,
  type VertexIo,
  WEIGHTS,
} from '../../core/js-shader.js';
import type {
  AttributeInfo,
  OutputInfo,
  ProgramFeatures,
  ProgramInterface,
  VaryingLayout,
} from '../../core/program.js';
import { MAX_OUTPUTS } from '../../core/shader-abi.js';
import { QuadShader } from './quad.js';

/** A program's two stages, and the memory through which each takes its inputs and gives its outputs. */
export class JsProgram implements Resource {
  readonly layout: VaryingLayout;
  readonly features: ProgramFeatures;
  readonly attributes: AttributeInfo[];
  readonly outputs: (OutputInfo | undefined)[];
  readonly feedback: number[][];
  readonly vertex: VertexIo;
  /** The same memory as `vertex.attributes`. */
  readonly attributeFloats: Float32Array;
  readonly vertexShader: JsStage;
  readonly triangle: TriangleInputs;
  /** One fragment, or the four of a quad: top left, top right, bottom left and bottom right. */
  readonly fragments: FragmentIo[];
  /** Shades all of `fragments`. */
  readonly fragmentShader: JsStage;
  /** Whether the fragment shader may discard, or gives the depth. */
  readonly decidesVisibility: boolean;
  readonly needsFragCoord: boolean;
  /** Whether the present draw has a use for the gradients of varyings. */
  needsGradients = false;
  readonly #environment: ShaderEnvironment;

  constructor(program: ProgramInterface, code: JsShaderCode) {
    const { varyings, features, attributeSlots, uniformWords } = program;
    this.layout = varyings;
    this.features = features;
    this.attributes = program.attributes;
    this.outputs = program.outputs;
    this.feedback = program.feedback;
    this.decidesVisibility = features.discards || features.writesDepth;
    this.needsFragCoord = features.readsFragCoordXy || features.readsFragCoordZw;
    this.#environment = {
      uniforms: new Int32Array(uniformWords),
      samplers: [],
      blocks: [],
      depthRange: new Float32Array(2),
      loopBudgetPassed,
    };
    this.vertex = {
      attributes: new Int32Array(attributeSlots),
      vertexId: 0,
      instanceId: 0,
      outputs: new Int32Array(VERTEX_OUTPUT.varying + varyings.slots),
    };
    this.attributeFloats = new Float32Array(this.vertex.attributes.buffer);
    this.triangle = {
      varyings: new Float64Array(3 * varyings.flatStart),
      flats: new Int32Array(varyings.slots),
      frontFacing: true,
    };
    this.fragments = Array.from({ length: features.needsQuads ? 4 : 1 }, () => createFragment(this.triangle));

    this.vertexShader = makerOf(code.vertex)(this.#environment, this.vertex);
    const instantiate = makerOf(code.fragment);
    const stages = this.fragments.map((fragment) => instantiate(this.#environment, fragment) as JsStage<QuadLane>);
    this.fragmentShader = features.needsQuads ? new QuadShader(stages, this.fragments) : stages[0];
  }

  bind({ uniforms, blocks, textures, depthNear, depthFar }: DrawCall): void {
    const environment = this.#environment;
    environment.depthRange[0] = depthNear;
    environment.depthRange[1] = depthFar;
    environment.uniforms.set(uniforms.subarray(0, environment.uniforms.length));
    this.needsGradients = !this.features.gradientsOnlyPickLevels;
    for (let index = 0; index < textures.length; index++) {
      const sampler = textures[index]?.jsSampler();
      environment.samplers[index] = sampler;
      if (sampler?.needsLevel) this.needsGradients = true;
    }
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      environment.blocks[index] = block && wordsOf(block);
    }
    this.vertexShader.prepare();
    this.fragmentShader.prepare();
  }

  dispose(): void {
    this.#environment.samplers.length = 0;
    this.#environment.blocks.length = 0;
  }
}

function wordsOf({ buffer, offset }: BufferSlice): { ints: Int32Array; floats: Float32Array } {
  const bytes = buffer.read();
  const start = bytes.byteOffset + offset;
  const length = Math.floor((bytes.length - offset) / 4);
  return { ints: new Int32Array(bytes.buffer, start, length), floats: new Float32Array(bytes.buffer, start, length) };
}

function makerOf<Io>(code: StageMaker<Io> | string): StageMaker<Io> {
  if (typeof code !== 'string') return code;
  return compileJs('GLSL on the js back end or in pixelHistory', ['environment', 'io'], code) as StageMaker<Io>;
}

function createFragment(triangle: TriangleInputs): FragmentIo {
  return {
    triangle,
    weights: new Float64Array(WEIGHTS.length),
    fragCoord: new Float64Array(4),
    colors: new Float64Array(4 * MAX_OUTPUTS),
    depth: NaN,
    discarded: false,
    trace: undefined,
    operands: new Float64Array(MAX_OPERANDS),
    operandCount: 0,
    dFdx: new Float64Array(MAX_OPERANDS),
    dFdy: new Float64Array(MAX_OPERANDS),
  };
}

function loopBudgetPassed(stage: string, line: number): never {
  throw loopBudgetError(stage, line);
}
