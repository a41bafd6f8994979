import type { Resource } from '../core/backend/index.js';
import type { Color } from '../core/image.js';
import type { ProgramInterface, ShaderSources } from '../core/program.js';
import { checkOptions, invalid } from '../core/validate.js';
import { Handle, type Holdings } from './device.js';
import { areFunctions, type ShaderFunctions } from './functions/types.js';
import { UniformBinder } from './uniforms.js';

const STAGES = new Set(['vertex', 'fragment'] as const);

const WIRE_COLOR = 'rastra_wireframeColor';
const WIRE_FRAGMENT = `#version 300 es
uniform highp vec4 ${WIRE_COLOR};
out highp vec4 color;
void main() { color = ${WIRE_COLOR}; }`;

function checkSources(sources: ShaderSources): void {
  checkOptions('createProgram', sources, STAGES);
  for (const stage of STAGES) {
    if (typeof sources[stage] !== 'string') throw invalid(stage, 'a string of GLSL', sources[stage]);
  }
}

function withWireFragment(sources: ShaderSources | ShaderFunctions): ShaderSources | ShaderFunctions {
  if (!areFunctions(sources)) return { vertex: sources.vertex, fragment: WIRE_FRAGMENT };
  return {
    ...sources,
    uniforms: { ...sources.uniforms, [WIRE_COLOR]: 'vec4' },
    fragment: ({ uniforms }) => uniforms[WIRE_COLOR] as Color,
  };
}

/** A vertex and a fragment shader, compiled and linked. */
export class Program extends Handle {
  /** @internal */
  static readonly maker = 'createProgram';
  /** @internal */
  readonly layout: ProgramInterface;
  /** @internal */
  readonly code: Resource;
  /** @internal */
  readonly binder: UniformBinder;
  /** @internal */
  readonly sources: ShaderSources | ShaderFunctions;
  /** @internal */
  readonly runsFunctions: boolean;
  #wireProgram: Program | undefined;

  /** @internal */
  constructor(holdings: Holdings, sources: ShaderSources | ShaderFunctions) {
    super(holdings);
    this.runsFunctions = areFunctions(sources);
    if (!this.runsFunctions) checkSources(sources as ShaderSources);
    const { device } = holdings;
    const { layout, code } = device.compile(sources);
    this.layout = layout;
    this.code = holdings.add(device.backend.createProgram(layout, code));
    this.binder = new UniformBinder(device, layout);
    this.sources = { ...sources };
  }

  /** The attributes that the vertex shader reads, and so that a geometry must have. */
  get attributeNames(): string[] {
    return this.layout.attributes.map(({ name }) => name);
  }

  /** The uniforms and samplers that either shader declares, with structs spelt out: `lights[1].color`. */
  get uniformNames(): string[] {
    return [...this.layout.uniforms, ...this.layout.samplers].map(({ name }) => name);
  }

  /** @internal The same vertex shader, with the uniforms last bound, drawing in one colour. */
  inFlatColor(color: Color): Program {
    this.#wireProgram ??= new Program(this.holdings, withWireFragment(this.sources));
    const { binder, layout } = this.#wireProgram;
    binder.copyShared(layout, this.layout, this.binder.store);
    binder.store.floats.set(color, layout.uniforms.find(({ name }) => name === WIRE_COLOR)?.firstWord);
    return this.#wireProgram;
  }
}
