// Comparing declarations across stages, and reporting a mismatch.

import type { CheckedShader } from '../check/tree.js';
import { type Position, shaderError } from '../source.js';
import type { Field } from '../types.js';

export function linkError(shader: CheckedShader, { position }: { position: Position }, reason: string): never {
  throw shaderError(shader, position, reason);
}

export function mismatch(subject: string, inVertex: string, inFragment: string): string {
  return `${subject} is ${inVertex} in the vertex shader but ${inFragment} in the fragment shader`;
}

/** How the two stages' declarations of `vertex.name` differ, if they do. Structs match by name and members. */
export function difference(
  vertex: Field,
  fragment: Field,
  comparePrecision: boolean,
  path = vertex.name,
): string | undefined {
  const subject = `"${path}"`;
  if (vertex.type.name !== fragment.type.name) return mismatch(subject, vertex.type.name, fragment.type.name);
  if (comparePrecision && vertex.precision !== fragment.precision) {
    return mismatch(subject, `${vertex.precision}`, `${fragment.precision}`);
  }
  const [first, second] = [vertex.type, fragment.type].map((type) => (type.kind === 'array' ? type.element : type));
  if (first.kind !== 'struct' || second.kind !== 'struct') {
    const ordersDiffer = first.kind === 'matrix' && vertex.matrixOrder !== fragment.matrixOrder;
    return ordersDiffer ? mismatch(subject, `${vertex.matrixOrder}`, `${fragment.matrixOrder}`) : undefined;
  }
  const [names, otherNames] = [first, second].map(
    ({ fields }) => `{ ${fields.map((field) => field.name).join(', ')} }`,
  );
  if (names !== otherNames) return mismatch(subject, names, otherNames);
  for (const [i, field] of first.fields.entries()) {
    const found = difference(
      { matrixOrder: vertex.matrixOrder, ...field },
      { matrixOrder: fragment.matrixOrder, ...second.fields[i] },
      comparePrecision,
      `${path}.${field.name}`,
    );
    if (found) return found;
  }
}
