// Where a variable's scalars are kept, and how a part of one is read and written.

import { isConstant } from '../ir/builder.js';
import type { Maths } from '../ir/maths.js';
import type { ScalarType, Value } from '../ir/types.js';
import type { Type } from '../types.js';
import type { LoweringContext } from './context.js';
import type { Cell } from './flow.js';
import { irType, scalarsOf } from './scalars.js';

/** An index that is not known until the shader runs, already clamped to `0 .. length - 1`. */
export interface Subscript {
  index: Value;
  length: number;
  /** Scalars per element. */
  stride: number;
}

/** Offsets count scalars from the variable's start. */
export interface Storage {
  read(offset: number, type: ScalarType): Value;
  write?(offset: number, value: Value): void;
  /** For storage that a computed address reaches. Without these, every element is visited. */
  readAt?(offset: number, type: ScalarType, subscripts: Subscript[]): Value;
  writeAt?(offset: number, value: Value, subscripts: Subscript[]): void;
  cells?: Cell[];
}

/** A part of a variable or of a temporary. */
export interface Place {
  storage: Storage;
  offset: number;
  subscripts: Subscript[];
  /** After a swizzle: each scalar's distance from `offset`. */
  components?: number[];
}

/** Among this many elements, selecting is cheaper than addressing memory lane by lane. */
export const MAX_SELECTED = 8;

export function whole(storage: Storage): Place {
  return { storage, offset: 0, subscripts: [] };
}

export function valueStorage(values: Value[]): Storage {
  return { read: (offset) => values[offset] };
}

export function cellStorage({ flow }: LoweringContext, values: Value[]): Storage {
  const cells = values.map((value) => flow.cell(value));
  return { cells, read: (offset) => cells[offset].value, write: (offset, value) => flow.assign(cells[offset], value) };
}

/** `base`, plus each index times its stride. */
export function address(m: Maths, base: number, subscripts: Subscript[]): Value {
  const steps = subscripts.map(({ index, stride }) => m.intOp('imul', index, stride));
  return m.reduce('iadd', [...steps, m.build.int(base)]);
}

/** An IR array: of floats if the type holds nothing else, and otherwise of every scalar's bits. */
export function arrayStorage({ m, build }: LoweringContext, type: Type): Storage {
  const floats = scalarsOf(type).every((scalar) => scalar === 'float');
  const element = floats ? 'float' : 'int';
  const array = build.arrays.push({ type: element, length: type.size }) - 1;
  const readAt = (offset: number, wanted: ScalarType, subscripts: Subscript[] = []): Value => {
    const stored = build.value('loadAt', element, [address(m, offset, subscripts)], array);
    if (wanted === element) return stored;
    return wanted === 'float' ? m.op('bitsToFloat', stored) : m.intOp('ine', stored, 0);
  };
  const encode = (value: Value): Value => {
    if (value.type === element) return value;
    return value.type === 'float' ? m.op('floatBits', value) : m.intOp('select', value, 1, 0);
  };
  const writeAt = (offset: number, value: Value, subscripts: Subscript[] = []): void =>
    build.append({ kind: 'storeAt', array, index: address(m, offset, subscripts), value: encode(value) });
  return { read: readAt, write: writeAt, readAt, writeAt };
}

/** `choices[index]`, from a table if they are many and constant. */
export function choose(context: LoweringContext, index: Value, choices: Value[]): Value {
  const { m, build, tables } = context;
  context.spend(choices.length);
  if (choices.length <= MAX_SELECTED || !choices.every(isConstant)) {
    return choices.reduce((earlier, choice, i) => m.select(m.intOp('ieq', index, i), choice, earlier));
  }
  const type = choices[0].type as ScalarType;
  const key = choices.map((choice) => choice.id).join();
  const constants = choices.map((choice) => choice.immediate);
  const table = tables.get(key) ?? build.arrays.push({ type, length: choices.length, constants }) - 1;
  tables.set(key, table);
  return build.value('loadAt', type, [index], table);
}

function readScalar(
  context: LoweringContext,
  storage: Storage,
  offset: number,
  type: ScalarType,
  subscripts: Subscript[],
): Value {
  if (subscripts.length === 0) return storage.read(offset, type);
  if (storage.readAt) return storage.readAt(offset, type, subscripts);
  const { index, length, stride } = subscripts[subscripts.length - 1];
  const outer = subscripts.slice(0, -1);
  const choices = Array.from({ length }, (_, i) => readScalar(context, storage, offset + i * stride, type, outer));
  return choose(context, index, choices);
}

export function read(
  context: LoweringContext,
  { storage, offset, subscripts, components }: Place,
  type: Type,
): Value[] {
  context.spend(type.size);
  return scalarsOf(type).map((scalar, i) =>
    readScalar(context, storage, offset + (components?.[i] ?? i), irType(scalar), subscripts),
  );
}

export function write(
  context: LoweringContext,
  { storage, offset, subscripts, components }: Place,
  values: Value[],
): void {
  const { m, build } = context;
  /** Writes each element that the remaining subscripts could name, where they do name it. */
  const writeWhere = (chosen: Value, at: number, value: Value, [subscript, ...rest]: Subscript[]): void => {
    context.spend(1);
    if (!subscript) storage.write?.(at, m.select(chosen, value, storage.read(at, value.type as ScalarType)));
    for (let i = 0; i < subscript?.length; i++) {
      writeWhere(m.op('and', chosen, m.intOp('ieq', subscript.index, i)), at + i * subscript.stride, value, rest);
    }
  };
  context.spend(values.length);
  for (const [i, value] of values.entries()) {
    const at = offset + (components?.[i] ?? i);
    if (storage.writeAt) storage.writeAt(at, value, subscripts);
    else if (subscripts.length === 0) storage.write?.(at, value);
    else writeWhere(build.bool(true), at, value, subscripts);
  }
}
