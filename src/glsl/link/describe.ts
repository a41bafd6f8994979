// Types as a program's interface and its reflection give them.

import type { Shape } from '../../core/program.js';
import type { ActiveVariable } from '../reflection.js';
import { type BasicType, elementOf, lengthOf, type Type } from '../types.js';

/** Of a basic type, or of the element of an array of one. */
export function shapeOf(type: Type): Shape {
  const { scalar, columns, rows } = elementOf(type) as BasicType;
  return { base: scalar, columns, rows };
}

export function reflect(name: string, type: Type): ActiveVariable {
  return { name: type.kind === 'array' ? `${name}[0]` : name, type: elementOf(type).name, elements: lengthOf(type) };
}

/** Visits the basic types, samplers and arrays of either that make up a value, in order, named as WebGL names them. */
export function forEachLeaf(name: string, type: Type, visit: (name: string, type: Type) => void): void {
  if (type.kind === 'struct') for (const field of type.fields) forEachLeaf(`${name}.${field.name}`, field.type, visit);
  else if (type.kind !== 'array' || type.element.kind !== 'struct') visit(name, type);
  else for (let i = 0; i < type.length; i++) forEachLeaf(`${name}[${i}]`, type.element, visit);
}
