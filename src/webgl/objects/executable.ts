import type { Resource } from '../../core/backend/index.js';
import type { ProgramInterface, SamplerInfo } from '../../core/program.js';
import type { CompiledProgram, Reflection } from '../../glsl/index.js';
import { GLSL_TYPES, type GlslType } from '../glsl-types.js';
import type { AttributeKind } from './vertex-array.js';

/** A uniform outside any block, or an element of one. It is what a `WebGLUniformLocation` stands for. */
export interface UniformLocation extends GlslType {
  executable: Executable;
  name: string;
  isArray: boolean;
  /** From this one to the array's end. */
  elements: number;
  /** Its place in `words`, or for a sampler in `units`. */
  first: number;
}

/** One location that the vertex shader names: an attribute, or a column of one. */
export interface ShaderInput {
  name: string;
  location: number;
  kind: AttributeKind;
}

/** Splits `lights[2]` into `lights` and 2. A name with no subscript is element 0. */
export function splitSubscript(name: string): [base: string, element: number] {
  const match = /^(.*)\[(\d+)]$/.exec(name);
  return match ? [match[1], Number(match[2])] : [name, 0];
}

/** The result of one successful link, with the values of its uniforms. */
export class Executable {
  readonly layout: ProgramInterface;
  readonly reflection: Reflection;
  readonly code: Resource;
  readonly separatesFeedback: boolean;
  readonly words: Int32Array;
  readonly floats: Float32Array;
  /** By sampler index, its texture unit; and by block index, its binding point. */
  readonly units: Int32Array;
  readonly blockBindings: number[];
  readonly activeSamplers: number[] = [];
  readonly inputs: ShaderInput[] = [];
  /** By location, for each output that the fragment shader declares. */
  readonly outputKinds: (AttributeKind | undefined)[];
  readonly #uniforms = new Map<string, UniformLocation>();
  /** Undefined if it has not been looked for since a unit changed. */
  #clash: string | undefined;

  constructor({ interface: layout, reflection }: CompiledProgram, code: Resource, separatesFeedback: boolean) {
    this.layout = layout;
    this.reflection = reflection;
    this.code = code;
    this.separatesFeedback = separatesFeedback;
    this.words = new Int32Array(layout.uniformWords);
    this.floats = new Float32Array(this.words.buffer);
    this.units = new Int32Array(layout.samplers.length);
    this.blockBindings = layout.blocks.map(() => 0);
    this.outputKinds = layout.outputs.map((output) => output?.base);

    for (const { name, type, location } of reflection.attributes) {
      const { kind, columns } = GLSL_TYPES[type];
      for (let column = 0; location >= 0 && column < columns; column++) {
        this.inputs.push({ name, location: location + column, kind: kind as AttributeKind });
      }
    }
    for (const { type, location, elements } of reflection.outputs) {
      for (let at = 0; at < elements; at++) this.outputKinds[location + at] = GLSL_TYPES[type].kind as AttributeKind;
    }
    for (const uniform of reflection.uniforms) {
      if (uniform.kind === 'member' || uniform.kind === 'builtin') continue;
      const { elements } = uniform;
      const [name] = splitSubscript(uniform.name);
      const first = uniform.kind === 'value' ? uniform.uniform.firstWord : uniform.firstSampler;
      const isArray = name !== uniform.name;
      this.#uniforms.set(name, { ...GLSL_TYPES[uniform.type], executable: this, name, isArray, elements, first });
      if (uniform.kind === 'sampler') for (let at = 0; at < elements; at++) this.activeSamplers.push(first + at);
    }
  }

  locate(name: string): UniformLocation | undefined {
    const [base, element] = splitSubscript(name);
    const uniform = this.#uniforms.get(base);
    if (!uniform || element >= uniform.elements || (base !== name && !uniform.isArray)) return undefined;
    const { code, kind, columns, rows, isArray } = uniform;
    const elements = uniform.elements - element;
    const first = uniform.first + element * columns * rows;
    return { code, kind, columns, rows, executable: this, name, isArray, elements, first };
  }

  setUnit(sampler: number, unit: number): void {
    if (this.units[sampler] !== unit) this.#clash = undefined;
    this.units[sampler] = unit;
  }

  /** Says which samplers of different types share a texture unit. Empty if none do. */
  get samplerClash(): string {
    this.#clash ??= this.#findClash();
    return this.#clash;
  }

  /** std140 pads a block as it does a struct. */
  blockBytes(block: number): number {
    return Math.ceil(this.layout.blocks[block].byteLength / 16) * 16;
  }

  #findClash(): string {
    const byUnit: SamplerInfo[] = [];
    for (const index of this.activeSamplers) {
      const sampler = this.layout.samplers[index];
      const unit = this.units[index];
      byUnit[unit] ??= sampler;
      if (byUnit[unit].type === sampler.type) continue;
      return `samplers "${byUnit[unit].name}" and "${sampler.name}" have different types, but both use texture unit ${unit}`;
    }
    return '';
  }
}
