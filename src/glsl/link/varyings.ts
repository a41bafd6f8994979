import { LIMITS } from '../../core/limits.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { VaryingComponent } from '../ir/program.js';
import type { Type } from '../types.js';
import { difference, linkError, mismatch } from './matching.js';

const INVARIANT_WITH: Record<string, string> = { gl_FragCoord: 'gl_Position', gl_PointCoord: 'gl_PointSize' };

/** Each scalar of a value, as the shader would write it. */
function componentNames(name: string, type: Type): string[] {
  const times = (count: number) => Array.from({ length: count }, (_, i) => i);
  switch (type.kind) {
    case 'array':
      return times(type.length).flatMap((i) => componentNames(`${name}[${i}]`, type.element));
    case 'struct':
      return type.fields.flatMap((field) => componentNames(`${name}.${field.name}`, field.type));
    case 'matrix':
      return times(type.size).map((i) => `${name}[${Math.floor(i / type.rows)}].${'xyzw'[i % type.rows]}`);
    case 'vector':
      return times(type.size).map((i) => `${name}.${'xyzw'[i]}`);
    default:
      return [name];
  }
}

function conflict(output: Variable | undefined, input: Variable, version: number): string | undefined {
  const { name } = input;
  if (!output) {
    const keyword = version === 100 ? 'varying' : 'out';
    return `the fragment shader reads "${name}", which the vertex shader does not declare as "${keyword}"`;
  }
  const [written, read] = [output, input].map(({ interpolation = 'smooth', invariant }) =>
    version === 100 && invariant ? 'invariant' : interpolation,
  );
  return difference(output, input, false) ?? (written === read ? undefined : mismatch(`"${name}"`, written, read));
}

/** Pairs the fragment shader's inputs with the vertex shader's outputs, and gives slots to those that are needed. */
export class VaryingLinker {
  readonly components: VaryingComponent[] = [];
  /** Those with slots, but for gl_PointCoord. */
  readonly variables: Variable[] = [];
  readonly #vertex: CheckedShader;
  readonly #slots: Map<Variable, number>;
  #size = 0;

  constructor(vertex: CheckedShader, fragment: CheckedShader, slots: Map<Variable, number>) {
    this.#vertex = vertex;
    this.#slots = slots;
    const outputs = new Map(
      vertex.globals.filter(({ storage }) => storage === 'out').map((output) => [output.name, output]),
    );
    for (const input of fragment.globals) {
      const { name, storage, builtin } = input;
      if (storage !== 'in') continue;
      const source = INVARIANT_WITH[name];
      if (builtin && input.invariant && !outputs.get(source)?.invariant)
        linkError(fragment, fragment.main, `"${name}" can be invariant only if "${source}" is`);
      if (name === 'gl_PointCoord' && input.active) this.#add(fragment, input, 'pointCoord');
      if (builtin || !input.used) continue;
      const output = outputs.get(name);
      const reason = conflict(output, input, fragment.version);
      if (reason) linkError(fragment, input, reason);
      if (!input.active) continue;
      const interpolation = input.interpolation === 'flat' ? 'flat' : input.centroid ? 'centroid' : 'smooth';
      slots.set(output as Variable, this.#add(fragment, input, interpolation));
    }
  }

  /** Keeps an output of the vertex shader. Gives its first slot, or 0 for a built-in one. */
  capture(output: Variable): number {
    if (output.builtin) this.#slots.set(output, 0);
    return this.#slots.get(output) ?? this.#add(this.#vertex, output, 'flat');
  }

  #add(shader: CheckedShader, variable: Variable, interpolation: VaryingComponent['interpolation']): number {
    const { name, type } = variable;
    if (!variable.builtin) {
      this.variables.push(variable);
      this.#size += type.size;
    }
    const limit = LIMITS.varyingComponents;
    if (this.#size > limit)
      linkError(shader, variable, `with "${name}" the varyings pass the limit of ${limit} components`);
    const first = this.components.length;
    this.#slots.set(variable, first);
    for (const component of componentNames(name, type)) this.components.push({ name: component, interpolation });
    return first;
  }
}
