// Comparing declarations across stages, and reporting a mismatch.

import type { CheckedShader } from '../check/tree.js';
import { type Position, shaderError } from '../source.js';
import { elementOf, type Field } from '../types.js';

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
  if (vertex.matrixOrder !== fragment.matrixOrder)
    return mismatch(subject, `${vertex.matrixOrder}`, `${fragment.matrixOrder}`);
  const [first, second] = [vertex.type, fragment.type].map(elementOf);
  if (first.kind !== 'struct' || second.kind !== 'struct') return undefined;
  const [names, otherNames] = [first, second].map(
    ({ fields }) => `{ ${fields.map((field) => field.name).join(', ')} }`,
  );
  if (names !== otherNames) return mismatch(subject, names, otherNames);
  for (const [i, field] of first.fields.entries()) {
    const found = difference(field, second.fields[i], comparePrecision, `${path}.${field.name}`);
    if (found) return found;
  }
}
