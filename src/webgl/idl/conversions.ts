// WebIDL's conversions from JavaScript values. They go by an object's tag, since it may come from another realm.

import type { Context } from '../rendering-context.js';
import * as interfaces from './interfaces.js';
import { type Interface, unwrap } from './wrappers.js';

export interface IdlType {
  /** Gives MISMATCH for a value of another type. */
  convert(value: unknown, context: Context): unknown;
  /** Whether an overload with this type takes the value by its kind. Numbers and strings take what no other does. */
  claims?(value: unknown, context: Context): boolean;
}

export const MISMATCH = Symbol();

const TYPED_ARRAY = Object.getPrototypeOf(Int8Array.prototype);
const getterOf = (prototype: object, key: PropertyKey) =>
  Object.getOwnPropertyDescriptor(prototype, key)?.get as (this: unknown) => unknown;
const typedArrayTag = getterOf(TYPED_ARRAY, Symbol.toStringTag);

/** Such as `Float32Array`; undefined for a DataView or anything else. */
export const typedArrayName = (value: unknown) => typedArrayTag.call(value) as string | undefined;

const isBuffer = (value: unknown) => /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value));
const isIterable = (value: unknown): value is Iterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.iterator in value;

const toLong = (value: unknown) => (value as number) | 0;
const toUnsigned = (value: unknown) => (value as number) >>> 0;
const toFloat = (value: unknown) => Math.fround(value as number);

function toLongLong(value: unknown, signed: boolean): number {
  const number = Math.trunc(+(value as number));
  if (Number.isSafeInteger(number) && (signed || number >= 0)) return number + 0;
  if (!Number.isFinite(number)) return 0;
  return Number(signed ? BigInt.asIntN(64, BigInt(number)) : BigInt.asUintN(64, BigInt(number)));
}

function objectType(claims: (value: unknown, context: Context) => boolean): IdlType {
  return { claims, convert: (value, context) => (claims(value, context) ? value : MISMATCH) };
}

/** A sequence becomes a plain array. The typed array of that name is passed as it is. */
function listType(element: (value: unknown) => unknown, typedArray?: string): IdlType {
  return {
    claims: isIterable,
    convert(value) {
      if (typedArray && typedArrayName(value) === typedArray) return value;
      if (!isIterable(value)) return MISMATCH;
      const list = [];
      for (const item of value) list.push(element(item));
      return list;
    },
  };
}

const toText = (value: unknown) => `${value}`;
const long = { convert: toLong };
const unsigned = { convert: toUnsigned };
const float = { convert: toFloat };
const longLong = { convert: (value: unknown) => toLongLong(value, true) };

const TYPES: Record<string, IdlType> = {
  GLenum: unsigned,
  GLuint: unsigned,
  GLbitfield: unsigned,
  GLint: long,
  GLsizei: long,
  GLfloat: float,
  GLclampf: float,
  GLintptr: longLong,
  GLsizeiptr: longLong,
  GLint64: longLong,
  GLuint64: { convert: (value) => toLongLong(value, false) },
  GLboolean: { convert: Boolean },
  DOMString: { convert: toText },
  any: { convert: (value) => value },
  ArrayBufferView: objectType(ArrayBuffer.isView),
  BufferSource: objectType((value) => ArrayBuffer.isView(value) || isBuffer(value)),
  TexImageSource: objectType((value, context) => context.host.isImageSource(value)),
  Float32List: listType(toFloat, 'Float32Array'),
  Int32List: listType(toLong, 'Int32Array'),
  Uint32List: listType(toUnsigned, 'Uint32Array'),
  'sequence<GLenum>': listType(toUnsigned),
  'sequence<GLuint>': listType(toUnsigned),
  'sequence<DOMString>': listType(toText),
};

const INTERFACES: Record<string, Interface> = { ...interfaces };

function interfaceType(type: Interface): IdlType {
  return { claims: (value) => unwrap(type, value) !== undefined, convert: (value) => unwrap(type, value) ?? MISMATCH };
}

/** One of TYPES or an interface, with `?` after it if it may be null. */
export function idlType(name: string): IdlType {
  if (!name.endsWith('?')) return TYPES[name] ?? interfaceType(INTERFACES[name]);
  const { convert, claims } = idlType(name.slice(0, -1));
  return {
    claims: (value, context) => value === null || value === undefined || claims?.(value, context) === true,
    convert: (value, context) => (value === null || value === undefined ? null : convert(value, context)),
  };
}
