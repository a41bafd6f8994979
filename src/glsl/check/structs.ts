// Making arrays and structs within the limits, and what the checker asks of a struct at each use, worked out once.

import { SHADER_LIMITS } from '../limits.js';
import { fail, type Position } from '../source.js';
import { arrayOf, elementOf, type Field, type StructType, structOf, type Type } from '../types.js';

interface StructFacts {
  depth: number;
  fieldIndices: Map<string, number>;
  hasSampler: boolean;
  hasArray: boolean;
}

const knownFacts = new WeakMap<StructType, StructFacts>();

function factsOf(struct: StructType): StructFacts {
  const known = knownFacts.get(struct);
  if (known) return known;
  const facts: StructFacts = { depth: 1, fieldIndices: new Map(), hasSampler: false, hasArray: false };
  for (const [index, { name, type }] of struct.fields.entries()) {
    const element = elementOf(type);
    if (element.kind === 'struct') facts.depth = Math.max(facts.depth, factsOf(element).depth + 1);
    facts.fieldIndices.set(name, index);
    facts.hasSampler ||= containsSampler(type);
    facts.hasArray ||= containsArray(type);
  }
  knownFacts.set(struct, facts);
  return facts;
}

export function containsSampler(type: Type): boolean {
  const element = elementOf(type);
  return element.kind === 'struct' ? factsOf(element).hasSampler : element.kind === 'sampler';
}

export function containsArray(type: Type): boolean {
  return type.kind === 'struct' ? factsOf(type).hasArray : type.kind === 'array';
}

export function fieldIndex(struct: StructType, name: string): number | undefined {
  return factsOf(struct).fieldIndices.get(name);
}

export function makeStruct(name: string, fields: Field[], position: Position, nesting: number): StructType {
  const struct = limitSize(structOf(name, fields), position);
  if (factsOf(struct).depth > nesting) {
    fail(position, `structs are nested deeper than the limit of ${nesting}`);
  }
  return struct;
}

export function makeArray(element: Type, length: number, position: Position): Type {
  if (element.kind === 'void') fail(position, 'there are no arrays of void');
  if (length < 1) fail(position, `an array needs at least one element, not ${length}`);
  return limitSize(arrayOf(element, length), position);
}

function limitSize<T extends Type>(type: T, position: Position): T {
  if (type.size > SHADER_LIMITS.typeSize) {
    fail(position, `${type.name} holds ${type.size} scalars; the limit is ${SHADER_LIMITS.typeSize}`);
  }
  return type;
}
