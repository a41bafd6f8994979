import type { Resource } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { Color } from '../core/image.js';
import { LIMITS } from '../core/limits.js';
import type { LinkOptions, ProgramInterface, ShaderSources } from '../core/program.js';
import { checkObject, checkOptions, flag, integer, invalid, show } from '../core/validate.js';
import { compileFor } from '../device/compile-cache.js';
import type { ResourceSet } from '../device/device.js';
import { linkFunctions } from './functions/link.js';
import { areFunctions, type ShaderFunctions } from './functions/types.js';
import { Handle } from './handle.js';
import { UniformBinder } from './uniforms.js';

export interface ProgramOptions extends ShaderSources {
  /** For attributes with no `layout(location)`. The others take the lowest locations that are free. */
  attributeLocations?: Readonly<Record<string, number>>;
  /** The vertex shader's outputs that a draw can capture: all in one buffer, or if `separate`, each in its own. */
  feedback?: { varyings: readonly string[]; separate?: boolean };
}

const STAGES = ['vertex', 'fragment'] as const;
const OPTIONS = new Set([...STAGES, 'attributeLocations', 'feedback']);
const FEEDBACK_OPTIONS = new Set(['varyings', 'separate']);

const WIRE_COLOR = 'rastra_wireframeColor';
const WIRE_FRAGMENTS = {
  es300: `#version 300 es
uniform highp vec4 ${WIRE_COLOR};
out highp vec4 color;
void main() { color = ${WIRE_COLOR}; }`,
  es100: `uniform highp vec4 ${WIRE_COLOR};
void main() { gl_FragColor = ${WIRE_COLOR}; }`,
};

/** A copy that the caller cannot change. */
function checkSources(options: ProgramOptions): ShaderSources & LinkOptions {
  checkOptions('createProgram', options, OPTIONS);
  for (const stage of STAGES) {
    if (typeof options[stage] !== 'string') throw invalid(stage, 'a string of GLSL', options[stage]);
  }
  const { vertex, fragment, attributeLocations = {}, feedback } = options;
  checkObject('attributeLocations', attributeLocations);
  for (const [name, location] of Object.entries(attributeLocations)) {
    integer(`the location of ${show(name)}`, location, 0, LIMITS.attributeComponents - 1);
  }
  return {
    vertex,
    fragment,
    attributeLocations: { ...attributeLocations },
    feedback: feedback === undefined ? undefined : checkFeedback(feedback),
  };
}

function checkFeedback(feedback: NonNullable<ProgramOptions['feedback']>): LinkOptions['feedback'] {
  checkOptions('feedback', feedback, FEEDBACK_OPTIONS);
  const { varyings, separate = false } = feedback;
  if (!Array.isArray(varyings) || !varyings.every((name) => typeof name === 'string')) {
    throw invalid('feedback.varyings', 'an array of names', varyings);
  }
  return { varyings: [...varyings], separate: flag('feedback.separate', separate) };
}

function withWireFragment({ sources, attributeLocations }: Program): ProgramOptions | ShaderFunctions {
  if (!areFunctions(sources)) {
    const dialect = /^\s*#\s*version\s+300\b/m.test(sources.vertex) ? 'es300' : 'es100';
    return { vertex: sources.vertex, fragment: WIRE_FRAGMENTS[dialect], attributeLocations };
  }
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
  readonly sources: (ShaderSources & LinkOptions) | ShaderFunctions;
  /** @internal */
  readonly runsFunctions: boolean;
  #wireProgram: Program | undefined;

  /** @internal */
  constructor(resources: ResourceSet, options: ProgramOptions | ShaderFunctions) {
    super(resources);
    const { device } = this;
    this.runsFunctions = areFunctions(options);
    if (areFunctions(options)) {
      if (device.backendName !== 'js') {
        throw new ArgumentError(
          "the wasm back end runs only GLSL: for shader functions, create the rasterizer with backend: 'js'",
        );
      }
      const { layout, code } = linkFunctions(options);
      this.sources = { ...options };
      this.layout = layout;
      this.code = resources.add(device.backend.createProgram(layout, code));
    } else {
      const sources = checkSources(options);
      const { layout, code } = compileFor(device.backendName, sources);
      this.sources = sources;
      this.layout = layout;
      this.code = resources.add(device.backend.createProgram(layout, code));
    }
    this.binder = new UniformBinder(resources, this.layout);
  }

  /** The attributes that the vertex shader reads, and so that a geometry must have. */
  get attributeNames(): string[] {
    return this.layout.attributes.map(({ name }) => name);
  }

  /** The location of each of those. A matrix takes one for each column. */
  get attributeLocations(): Record<string, number> {
    return Object.fromEntries(this.layout.attributes.map(({ name, location }) => [name, location]));
  }

  /** The uniforms and samplers that either shader declares, with structs spelt out: `lights[1].color`. */
  get uniformNames(): string[] {
    return this.binder.names;
  }

  /** @internal The same vertex shader, with the uniforms last bound, drawing in one colour. */
  inFlatColor(color: Color): Program {
    this.#wireProgram ??= new Program(this.resources, withWireFragment(this));
    const { binder, layout } = this.#wireProgram;
    binder.copyShared(this.binder);
    binder.store.floats.set(color, layout.uniforms.find(({ name }) => name === WIRE_COLOR)?.firstWord);
    return this.#wireProgram;
  }
}
