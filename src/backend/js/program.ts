import type { DrawCall, Resource } from '../../core/backend/index.js';
import { compileJs } from '../../core/compile.js';
import { LimitError } from '../../core/errors.js';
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
import { LIMITS } from '../../core/limits.js';
import type { ProgramFeatures, ProgramInterface, VaryingLayout } from '../../core/program.js';
import { QuadShader } from './quad.js';

/** A program's two stages, and the memory through which each takes its inputs and gives its outputs. */
export class JsProgram implements Resource {
  readonly layout: VaryingLayout;
  readonly features: ProgramFeatures;
  readonly vertex: VertexIo;
  readonly vertexShader: JsStage;
  readonly triangle: TriangleInputs;
  /** One fragment, or the four of a quad: top left, top right, bottom left and bottom right. */
  readonly fragments: FragmentIo[];
  /** Shades all of `fragments`. */
  readonly fragmentShader: JsStage;
  /** Whether the present draw has a use for the gradients of varyings. */
  needsGradients = false;
  private readonly environment: ShaderEnvironment;

  constructor({ varyings, features, attributeSlots, uniformWords }: ProgramInterface, code: JsShaderCode) {
    this.layout = varyings;
    this.features = features;
    this.environment = { uniforms: new Int32Array(uniformWords), samplers: [], loopBudgetPassed };
    this.vertex = {
      attributes: new Int32Array(attributeSlots),
      vertexId: 0,
      instanceId: 0,
      outputs: new Int32Array(VERTEX_OUTPUT.varying + varyings.slots),
    };
    this.triangle = {
      varyings: new Float64Array(3 * varyings.flatStart),
      flats: new Int32Array(varyings.slots),
      frontFacing: true,
    };
    this.fragments = Array.from({ length: features.needsQuads ? 4 : 1 }, () => createFragment(this.triangle));

    this.vertexShader = makerOf(code.vertex)(this.environment, this.vertex);
    const instantiate = makerOf(code.fragment);
    const stages = this.fragments.map((fragment) => instantiate(this.environment, fragment) as JsStage<QuadLane>);
    this.fragmentShader = features.needsQuads ? new QuadShader(stages, this.fragments) : stages[0];
  }

  bind({ uniforms, textures }: DrawCall): void {
    const { environment } = this;
    environment.uniforms.set(uniforms.subarray(0, environment.uniforms.length));
    this.needsGradients = !this.features.gradientsOnlyPickLevels;
    for (let index = 0; index < textures.length; index++) {
      const sampler = textures[index]?.sampler;
      environment.samplers[index] = sampler;
      if (sampler?.needsLevel) this.needsGradients = true;
    }
    this.vertexShader.prepare();
    this.fragmentShader.prepare();
  }

  dispose(): void {
    this.environment.samplers.length = 0;
  }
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
    color: new Float64Array(4),
    depth: NaN,
    discarded: false,
    trace: undefined,
    operands: new Float64Array(MAX_OPERANDS),
    operandCount: 0,
    dFdx: new Float64Array(MAX_OPERANDS),
    dFdy: new Float64Array(MAX_OPERANDS),
  };
}

function loopBudgetPassed(): never {
  throw new LimitError(
    `a shader's loops ran more than ${LIMITS.loopIterations} iterations for one vertex or fragment`,
    'SHADER_LOOP_BUDGET',
  );
}
