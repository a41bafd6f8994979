// The places that a uniform's value can go. Each checks what it is given, and stores it for the next draw.

import type { BufferSlice, TextureView } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { BlockInfo, SamplerInfo, Shape } from '../core/program.js';
import { invalid, isList, show, unknownName } from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import { baseTypeOf } from '../device/formats.js';
import { bytesOf, isBytes, isPlace, sliceAt } from './buffer.js';
import type { PipelineDevice } from './handle.js';
import { Texture } from './texture.js';

/** The numbers of a program's uniforms, or of one of its blocks. */
export class WordStore {
  readonly words: Int32Array;
  /** The same memory. */
  readonly floats: Float32Array;

  constructor(length: number) {
    this.words = new Int32Array(length);
    this.floats = new Float32Array(this.words.buffer);
  }
}

/** Where a value lies in a store: its first word, and the words from one element, column and row to the next. */
export interface UniformPlacement {
  first: number;
  element: number;
  column: number;
  row: number;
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
  readonly #store: WordStore;
  readonly #name: string;
  readonly #shape: Shape;
  readonly #components: number;
  readonly #placement: UniformPlacement;
  readonly #elements: number;
  /** Whether the floats of one element lie side by side. */
  readonly #isPlain: boolean;

  constructor(store: WordStore, name: string, shape: Shape, placement: UniformPlacement, elements: number) {
    const { base, columns, rows } = shape;
    this.#store = store;
    this.#name = name;
    this.#shape = shape;
    this.#components = columns * rows;
    this.#placement = placement;
    this.#elements = elements;
    this.#isPlain = base === 'float' && placement.row === 1 && (columns === 1 || placement.column === rows);
  }

  /** The rest of an array from one element on, which is what WebGL means by `weights[2]`. */
  from(element: number): NumberSlot | undefined {
    if (element >= this.#elements) return undefined;
    const placement = { ...this.#placement, first: this.#placement.first + element * this.#placement.element };
    return new NumberSlot(this.#store, `${this.#name}[${element}]`, this.#shape, placement, this.#elements - element);
  }

  set(value: unknown): void {
    const components = this.#components;
    const { first } = this.#placement;
    if (value instanceof Float32Array && value.length === components && this.#isPlain) {
      // The usual matrix or vector, which needs no further checks.
      const { floats } = this.#store;
      for (let i = 0; i < components; i++) floats[first + i] = value[i];
    } else if (!isList(value)) {
      if (components > 1) throw this.#mismatch(value);
      this.#setWord(first, value);
    } else if (isList(value[0]) && value.length <= this.#elements) {
      for (let i = 0; i < value.length; i++) this.#setElements(first + i * this.#placement.element, value[i], 1);
    } else {
      this.#setElements(first, value, this.#elements);
    }
  }

  #setElements(first: number, values: unknown, most: number): void {
    const components = this.#components;
    if (!isList(values)) throw this.#mismatch(values);
    const { length } = values;
    if (length % components !== 0 || length > most * components || (length <= 0 && most === 1)) {
      throw this.#mismatch(values);
    }
    const { columns, rows } = this.#shape;
    const steps = this.#placement;
    for (let i = 0, start = first; i < length; start += steps.element) {
      for (let column = 0; column < columns; column++) {
        for (let row = 0; row < rows; row++)
          this.#setWord(start + column * steps.column + row * steps.row, values[i++]);
      }
    }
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

const KIND_NAMES = { '2d': 'a 2D texture', cube: 'a cube map', array: 'an array', '3d': 'a 3D texture' };

export class SamplerSlot implements Slot {
  texture: Texture | undefined;
  readonly info: SamplerInfo;
  readonly #device: PipelineDevice;
  readonly #what: string;

  constructor(device: PipelineDevice, info: SamplerInfo) {
    this.info = info;
    this.#device = device;
    this.#what = `the texture of uniform "${info.name}"`;
  }

  set(value: unknown): void {
    const { type, kind, base, shadow, used } = this.info;
    if (!used) return;
    const texture = this.#device.own(this.#what, value, Texture);
    const { format, extent } = texture.storage;
    if (extent.kind !== kind) {
      const found = kind === 'cube' ? 'not a cube map' : KIND_NAMES[extent.kind];
      throw new ArgumentError(`${this.#what} is ${found}, but its type is ${type}`);
    }
    if (shadow ? format.kind !== 'depth' : baseTypeOf(format) !== base) {
      const needed = shadow ? '"depth"' : `one of ${base}s`;
      throw new ArgumentError(`${this.#what} has format "${texture.format}", but a ${type} needs ${needed}`);
    }
    this.texture = texture;
  }

  view(): TextureView | undefined {
    const { name, type, used } = this.info;
    if (this.texture || !used) return this.texture?.view();
    throw new ArgumentError(`uniforms has no texture for ${type} "${name}", which the program samples`);
  }
}

/** A struct, or an array of structs or of samplers. */
export class GroupSlot implements Slot {
  /** By field name or array index. */
  readonly members = new Map<string, Slot>();
  protected readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  set(value: unknown): void {
    if (isBytes(value) || typeof value !== 'object' || value === null) {
      const others = this instanceof BlockSlot ? ', bytes or a buffer' : '';
      throw invalid(
        `uniform "${this.name}"`,
        this.members.has('0') ? 'an array' : `an object of its members${others}`,
        value,
      );
    }
    for (const key in value) {
      const member = this.members.get(key);
      if (!member) throw unknownName(`uniform "${this.name}"`, 'member', key, [...this.members.keys()]);
      const memberValue = (value as Record<string, unknown>)[key];
      if (memberValue !== undefined) member.set(memberValue);
    }
  }
}

/** A uniform block. Unless it is given a buffer, its members and bytes collect in a store, which goes to one of its own. */
export class BlockSlot extends GroupSlot {
  readonly info: BlockInfo;
  readonly store: WordStore;
  readonly #bytes: Uint8Array;
  readonly #resources: ResourceSet;
  #own: BufferSlice | undefined;
  #given: BufferSlice | undefined;

  constructor(resources: ResourceSet, info: BlockInfo) {
    super(info.name);
    this.info = info;
    this.store = new WordStore(info.byteLength / 4);
    this.#bytes = bytesOf(this.store.words);
    this.#resources = resources;
  }

  reset(): void {
    this.store.words.fill(0);
    this.#given = undefined;
  }

  override set(value: unknown): void {
    const { byteLength } = this.info;
    const what = `uniform block "${this.name}"`;
    if (isPlace(value)) this.#given = sliceAt(this.#resources.device as PipelineDevice, what, value, byteLength);
    else if (!isBytes(value)) super.set(value);
    else if (value.byteLength >= byteLength) this.#bytes.set(bytesOf(value).subarray(0, byteLength));
    else throw new ArgumentError(`${what} takes ${byteLength} bytes, not ${value.byteLength}`);
  }

  slice(): BufferSlice | undefined {
    if (this.#given || !this.info.used) return this.#given;
    const resources = this.#resources;
    this.#own ??= { buffer: resources.add(resources.device.backend.createBuffer(this.#bytes.length)), offset: 0 };
    this.#own.buffer.write(0, this.#bytes);
    return this.#own;
  }
}
