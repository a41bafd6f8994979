// The places that a uniform's value can go. Each checks what it is given and stores it in a program's `UniformStore`.

import type { BackendTexture } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { BlockInfo, SamplerInfo, Shape } from '../core/program.js';
import { invalid, isList, show, unknownName } from '../core/validate.js';
import type { Device } from './device.js';
import { Texture } from './texture.js';

/** What a draw hands to the back end. */
export interface UniformStore {
  words: Int32Array;
  /** The same memory as `words`. */
  floats: Float32Array;
  textures: (BackendTexture | undefined)[];
}

export interface Slot {
  set(value: unknown): void;
}

function glslTypeName({ base, columns, rows }: Shape): string {
  if (columns > 1) return columns === rows ? `mat${columns}` : `mat${columns}x${rows}`;
  return rows === 1 ? base : `${base === 'float' ? '' : base[0]}vec${rows}`;
}

/** A scalar, vector or matrix, or an array of them. As in WebGL, an array may be given only its first elements. */
export class NumberSlot implements Slot {
  readonly #store: UniformStore;
  readonly #name: string;
  readonly #shape: Shape;
  readonly #components: number;
  readonly #firstWord: number;
  readonly #elements: number;

  constructor(store: UniformStore, name: string, shape: Shape, firstWord: number, elements: number) {
    this.#store = store;
    this.#name = name;
    this.#shape = shape;
    this.#components = shape.columns * shape.rows;
    this.#firstWord = firstWord;
    this.#elements = elements;
  }

  /** The rest of an array from one element on, which is what WebGL means by `weights[2]`. */
  from(element: number): NumberSlot | undefined {
    if (element >= this.#elements) return undefined;
    const firstWord = this.#firstWord + element * this.#components;
    return new NumberSlot(this.#store, `${this.#name}[${element}]`, this.#shape, firstWord, this.#elements - element);
  }

  set(value: unknown): void {
    const components = this.#components;
    if (value instanceof Float32Array && value.length === components && this.#shape.base === 'float') {
      // The usual matrix or vector, which needs no further checks.
      const { floats } = this.#store;
      const firstWord = this.#firstWord;
      for (let i = 0; i < components; i++) floats[firstWord + i] = value[i];
    } else if (!isList(value)) {
      if (components > 1) throw this.#mismatch(value);
      this.#setWord(this.#firstWord, value);
    } else if (isList(value[0]) && value.length <= this.#elements) {
      for (let i = 0; i < value.length; i++) this.#setElements(this.#firstWord + i * components, value[i], 1);
    } else {
      this.#setElements(this.#firstWord, value, this.#elements);
    }
  }

  #setElements(firstWord: number, values: unknown, most: number): void {
    const components = this.#components;
    if (!isList(values)) throw this.#mismatch(values);
    const { length } = values;
    if (length % components !== 0 || length > most * components || (length <= 0 && most === 1)) {
      throw this.#mismatch(values);
    }
    for (let i = 0; i < length; i++) this.#setWord(firstWord + i, values[i]);
  }

  #setWord(word: number, value: unknown): void {
    const number = typeof value === 'boolean' ? Number(value) : value;
    const { base } = this.#shape;
    if (typeof number !== 'number') throw invalid(`a value of uniform "${this.#name}"`, 'a number or a boolean', value);
    if (base === 'float') this.#store.floats[word] = number;
    else if (base === 'bool') this.#store.words[word] = number === 0 ? 0 : 1;
    else if (number === (number | 0) || number === number >>> 0) this.#store.words[word] = number;
    else throw invalid(`a value of ${base} uniform "${this.#name}"`, 'a whole number of 32 bits', value);
  }

  #mismatch(value: unknown): ArgumentError {
    const isArray = this.#elements > 1;
    const type = glslTypeName(this.#shape) + (isArray ? `[${this.#elements}]` : '');
    const needs = `${this.#components} ${this.#components > 1 ? 'numbers' : 'number'}${isArray ? ' an element' : ''}`;
    const given = isList(value) ? `${value.length} values` : show(value);
    return new ArgumentError(`uniform "${this.#name}" is of type ${type} and takes ${needs}, but was given ${given}`);
  }
}

export class SamplerSlot implements Slot {
  readonly #store: UniformStore;
  readonly #device: Device;
  readonly #sampler: SamplerInfo;
  readonly #index: number;
  readonly #what: string;
  readonly #faces: number;
  readonly #isShadow: boolean;

  constructor(store: UniformStore, device: Device, sampler: SamplerInfo, index: number) {
    this.#store = store;
    this.#device = device;
    this.#sampler = sampler;
    this.#index = index;
    this.#what = `the texture of uniform "${sampler.name}"`;
    this.#faces = sampler.type.includes('Cube') ? 6 : 1;
    this.#isShadow = sampler.type.endsWith('Shadow');
  }

  set(value: unknown): void {
    const { type, used } = this.#sampler;
    if (!used) return;
    const texture = this.#device.own(this.#what, value, Texture);
    const { faces, format } = texture.descriptor;
    if (faces !== this.#faces) {
      throw new ArgumentError(`${this.#what} is ${faces === 6 ? 'a' : 'not a'} cube map, but its type is ${type}`);
    }
    if (this.#isShadow && format !== 'depth') {
      throw new ArgumentError(`${this.#what} has format "${format}", but a ${type} needs "depth"`);
    }
    this.#store.textures[this.#index] = texture.prepare();
  }
}

/** A struct, an array of structs or of samplers, or a uniform block. */
export class GroupSlot implements Slot {
  /** By field name or array index. */
  readonly members = new Map<string, Slot>();
  block: BlockInfo | undefined;
  readonly #store: UniformStore;
  readonly #name: string;

  constructor(store: UniformStore, name: string) {
    this.#store = store;
    this.#name = name;
  }

  set(value: unknown): void {
    const isBytes = ArrayBuffer.isView(value) || isArrayBuffer(value);
    if (isBytes && this.block) {
      unpackStd140(this.block, value, this.#store.words);
      return;
    }
    if (isBytes || typeof value !== 'object' || value === null) {
      const expected = this.members.has('0') ? 'an array' : `an object of its members${this.block ? ', or bytes' : ''}`;
      throw invalid(`uniform "${this.#name}"`, expected, value);
    }
    for (const key in value) {
      const member = this.members.get(key);
      if (!member) throw unknownName(`uniform "${this.#name}"`, 'member', key, [...this.members.keys()]);
      const memberValue = (value as Record<string, unknown>)[key];
      if (memberValue !== undefined) member.set(memberValue);
    }
  }
}

/** Unlike `instanceof`, it knows shared buffers and those of other realms, which would pass for objects with no members. */
function isArrayBuffer(value: unknown): value is ArrayBufferLike {
  const tag = (value as ArrayBufferLike | undefined)?.[Symbol.toStringTag];
  return tag === 'ArrayBuffer' || tag === 'SharedArrayBuffer';
}

function unpackStd140(block: BlockInfo, data: ArrayBufferLike | ArrayBufferView, words: Int32Array): void {
  if (data.byteLength < block.byteLength) {
    throw new ArgumentError(`uniform block "${block.name}" takes ${block.byteLength} bytes, not ${data.byteLength}`);
  }
  const bytes = ArrayBuffer.isView(data) ? new DataView(data.buffer, data.byteOffset) : new DataView(data);
  for (const { uniform, offset, arrayStride, matrixStride, rowMajor } of block.members) {
    const [columnStride, rowStride] = rowMajor && uniform.columns > 1 ? [4, matrixStride] : [matrixStride, 4];
    let word = uniform.firstWord;
    for (let element = 0; element < uniform.elements; element++) {
      for (let column = 0; column < uniform.columns; column++) {
        for (let row = 0; row < uniform.rows; row++) {
          const bits = bytes.getInt32(offset + element * arrayStride + column * columnStride + row * rowStride, true);
          words[word++] = uniform.base === 'bool' ? Number(bits !== 0) : bits;
        }
      }
    }
  }
}
