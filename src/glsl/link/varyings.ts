import { LIMITS } from '../../core/limits.js';
import type { CheckedShader, Variable } from '../check/tree.js';
import type { VaryingComponent } from '../ir/program.js';
import type { Type } from '../types.js';
import { difference, linkError, mismatch } from './matching.js';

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

function conflict(output: Variable | undefined, input: Variable): string | undefined {
  if (!output)
    return input.used
      ? `the fragment shader reads "${input.name}", which the vertex shader does not declare as "out"`
      : undefined;
  const [written = 'smooth', read = 'smooth'] = [output.interpolation, input.interpolation];
  return (
    difference(output, input, false) ?? (written === read ? undefined : mismatch(`"${input.name}"`, written, read))
  );
}

/** Pairs the fragment shader's inputs with the vertex shader's outputs, and gives slots to those that it uses. */
export function linkVaryings(
  vertex: CheckedShader,
  fragment: CheckedShader,
  slots: Map<Variable, number>,
): VaryingComponent[] {
  const outputs = new Map(
    vertex.globals.filter(({ storage }) => storage === 'out').map((output) => [output.name, output]),
  );
  const varyings: VaryingComponent[] = [];
  for (const input of fragment.globals) {
    const { name, type } = input;
    const isPointCoord = name === 'gl_PointCoord';
    if (input.storage !== 'in' || (input.builtin && !isPointCoord)) continue;
    const output = outputs.get(name);
    const reason = !isPointCoord && conflict(output, input);
    if (reason) linkError(fragment, input, reason);
    if (!input.used) continue;
    if (varyings.length + type.size > LIMITS.varyingComponents) {
      linkError(
        fragment,
        input,
        `with "${name}" the varyings pass the limit of ${LIMITS.varyingComponents} components`,
      );
    }
    slots.set(input, varyings.length);
    if (output) slots.set(output, varyings.length);
    const interpolated = isPointCoord ? 'pointCoord' : input.centroid ? 'centroid' : 'smooth';
    const interpolation = input.interpolation === 'flat' ? 'flat' : interpolated;
    for (const component of componentNames(name, type)) varyings.push({ name: component, interpolation });
  }
  return varyings;
}
