// Checks for what callers pass. Each returns the value, narrowed, or throws an error that names it.

import { ArgumentError, LimitError } from './errors.js';
import type { Color } from './image.js';
import { LIMITS } from './limits.js';

const SHOWN_CHARACTERS = 60;
const SHOWN_NAMES = 24;

/** `Float32Array` and the like, or undefined. Unlike `instanceof`, it knows the arrays of other realms, such as Jest's. */
export function typedArrayName(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) && 'length' in value ? (value as Uint8Array)[Symbol.toStringTag] : undefined;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return typeof value === 'object' && value !== null && typeof (value as ArrayLike<unknown>).length === 'number';
}

/** A value as a message shows it: short, and with nothing that a terminal would obey. */
export function show(value: unknown): string {
  if (typeof value === 'string') {
    const text = value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}…` : value;
    return JSON.stringify(text).replace(/\p{Cc}/gu, ' ');
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (!isList(value)) return `[object ${value.constructor?.name ?? 'Object'}]`;
  const isShort = Array.isArray(value) && value.length <= 4 && value.every((item) => typeof item !== 'object');
  return isShort ? `[${value.map(show).join(', ')}]` : `${typedArrayName(value) ?? 'Array'}(${value.length})`;
}

export function showNames(names: readonly string[]): string {
  const shown = names.slice(0, SHOWN_NAMES).map((name) => show(name).slice(1, -1));
  return names.length > SHOWN_NAMES ? `${shown.join(', ')}, …` : shown.join(', ') || 'none';
}

export function invalid(what: string, expected: string, value: unknown): ArgumentError {
  return new ArgumentError(`${what} must be ${expected}, not ${show(value)}`);
}

/** Levenshtein distance, one row of the table at a time. */
function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (from[i] === to[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[to.length];
}

/** For a name that is not among `known`: suggests the nearest, or else lists them. */
export function unknownName(owner: string, kind: string, name: string, known: readonly string[]): ArgumentError {
  const typed = name.slice(0, SHOWN_CHARACTERS).toLowerCase();
  let nearest: string | undefined;
  let least = Math.min(4, 1 + typed.length / 3);
  for (const candidate of known) {
    const distance = editDistance(typed, candidate.toLowerCase());
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  const hint = nearest ? `did you mean ${show(nearest)}?` : `it has: ${showNames(known)}`;
  return new ArgumentError(`${owner} has no ${kind} ${show(name)} (${hint})`);
}

export function checkObject(what: string, value: unknown): asserts value is object {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
  if (!isObject) throw invalid(what, 'an object', value);
}

/** A misspelt option would otherwise give a wrong picture in silence. */
export function checkOptions(owner: string, options: unknown, known: ReadonlySet<string>): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw invalid(`the options of ${owner}`, 'an object', options);
  }
  for (const name in options) {
    if (!known.has(name) && Object.hasOwn(options, name)) throw unknownName(owner, 'option', name, [...known]);
  }
}

export function oneOf<const T>(what: string, value: unknown, choices: readonly T[]): T {
  if (!choices.includes(value as T)) throw invalid(what, `one of ${choices.map(show).join(', ')}`, value);
  return value as T;
}

export function flag(what: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw invalid(what, 'true or false', value);
  return value;
}

export function finite(what: string, value: unknown): number {
  if (!Number.isFinite(value)) throw invalid(what, 'a finite number', value);
  return value as number;
}

export function integer(what: string, value: unknown, min: number, max: number): number {
  if (!Number.isInteger(value) || (value as number) < min || (value as number) > max) {
    throw invalid(what, `a whole number from ${min} to ${max}`, value);
  }
  return value as number;
}

export function withinLimit(what: string, value: number, limit: number): number {
  if (value > limit) throw new LimitError(`${what} is ${value}, past the limit of ${limit}`);
  return value;
}

/** A whole number whose upper bound is one of the stated limits. */
export function amount(what: string, value: unknown, min: number, limit: number): number {
  if (Number.isInteger(value)) withinLimit(what, value as number, limit);
  return integer(what, value, min, limit);
}

/** A width or a height. */
export function extent(what: string, value: unknown): number {
  return amount(what, value, 1, LIMITS.size);
}

export function isFraction(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= 1;
}

export function rgba(what: string, value: unknown): Color {
  const color = isList(value) && value.length === 4 ? Array.from(value) : undefined;
  if (!color?.every(isFraction)) throw invalid(what, '[r, g, b, a], each from 0 to 1', value);
  return color as unknown as Color;
}

export function fourNumbers(what: string, value: unknown): Color {
  const numbers = isList(value) && value.length === 4 ? Array.from(value) : undefined;
  if (!numbers?.every((number) => typeof number === 'number')) throw invalid(what, 'four numbers', value);
  return numbers as unknown as Color;
}

export type NumberArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | readonly number[];

export function numberArray(what: string, value: unknown): NumberArray {
  if (Array.isArray(value)) {
    const at = value.findIndex((item) => typeof item !== 'number');
    if (at >= 0) throw invalid(`${what}[${at}]`, 'a number', value[at]);
  } else if (typedArrayName(value)?.startsWith('Big') ?? true) {
    throw invalid(what, 'a typed array or an array of numbers', value);
  }
  return value as NumberArray;
}

/** A new typed array whose length the caller chose, and so may be more than there is memory for. */
export function allocate<T>(what: string, Type: new (length: number) => T, length: number): T {
  try {
    return new Type(length);
  } catch {
    throw new LimitError(`out of memory for ${what} of ${length} values`, 'OUT_OF_MEMORY');
  }
}
