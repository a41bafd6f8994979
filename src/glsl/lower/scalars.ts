// Every GLSL value is lowered to a flat list of scalars. A sampler is an int: its index in the program.

import type { ScalarType } from '../ir/types.js';
import type { Scalar, StructType, Type } from '../types.js';

const flattened = new WeakMap<Type, Scalar[]>();

export function scalarsOf(type: Type): Scalar[] {
  let scalars = flattened.get(type);
  if (!scalars) {
    scalars = flatten(type);
    flattened.set(type, scalars);
  }
  return scalars;
}

function flatten(type: Type): Scalar[] {
  if (type.kind === 'void') return [];
  if (type.kind === 'sampler') return ['int'];
  if (type.kind === 'struct') return type.fields.flatMap((field) => scalarsOf(field.type));
  if (type.kind === 'array') return Array(type.length).fill(scalarsOf(type.element)).flat();
  return Array(type.size).fill(type.scalar);
}

export function irType(scalar: Scalar): ScalarType {
  return scalar === 'uint' ? 'int' : scalar;
}

export function fieldOffset(type: StructType, field: number): number {
  return type.fields.slice(0, field).reduce((offset, { type }) => offset + type.size, 0);
}
