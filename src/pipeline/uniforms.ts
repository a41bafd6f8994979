import { ArgumentError } from '../core/errors.js';
import type { ProgramInterface, SamplerInfo } from '../core/program.js';
import { checkObject, unknownName } from '../core/validate.js';
import type { Device } from './device.js';
import type { Texture } from './texture.js';
import { GroupSlot, NumberSlot, SamplerSlot, type Slot, type UniformStore } from './uniform-slots.js';

/** Numbers, flat or an array for each element; a texture; an object for a struct; std140 bytes for a block. */
export type UniformValue =
  | number
  | boolean
  | Texture
  | ArrayBufferLike
  | ArrayBufferView
  | { readonly length: number; readonly [index: number]: UniformValue }
  | Uniforms
  | undefined;

/** By name. A name may reach into a struct or an array, as in WebGL: `lights[1].color`. */
export interface Uniforms {
  readonly [name: string]: UniformValue;
}

/** Splits `lights[1].color` into `lights[1]` and `color`, and `lights[1]` into `lights` and `1`. */
function splitLastStep(path: string): { parent: string; key: string } | undefined {
  const match = /^(.+)(?:\.(\w+)|\[(\d+)\])$/.exec(path);
  return match ? { parent: match[1], key: match[2] ?? match[3] } : undefined;
}

/** Turns the uniforms of a draw into a program's words and textures. */
export class UniformBinder {
  readonly store: UniformStore;
  /** By every path that leads to one. */
  readonly #slots = new Map<string, Slot>();
  readonly #samplers: readonly SamplerInfo[];

  constructor(device: Device, { uniforms, uniformWords, samplers, blocks }: ProgramInterface) {
    const words = new Int32Array(uniformWords);
    const store = { words, floats: new Float32Array(words.buffer), textures: samplers.map(() => undefined) };
    this.store = store;
    this.#samplers = samplers;
    for (const uniform of uniforms) {
      this.#add(uniform.name, new NumberSlot(store, uniform.name, uniform, uniform.firstWord, uniform.elements));
    }
    for (const [index, sampler] of samplers.entries()) {
      this.#add(sampler.name, new SamplerSlot(store, device, sampler, index));
    }
    for (const block of blocks) {
      const group = this.#group(block.name);
      group.block = block;
      if (group.members.size > 0) continue;
      // The members of a block with no instance name stand at the top level.
      for (const { uniform } of block.members) {
        const [name] = uniform.name.split(/[.[]/);
        group.members.set(name, this.#slots.get(name) as Slot);
      }
    }
  }

  /** Starts afresh, so that whatever is not given is zero, whatever an earlier draw gave. */
  bind(uniforms: Uniforms): void {
    checkObject('uniforms', uniforms);
    const { words, textures } = this.store;
    words.fill(0);
    for (let i = 0; i < textures.length; i++) textures[i] = undefined;

    for (const name in uniforms) {
      const value = uniforms[name];
      if (value !== undefined) (this.#slots.get(name) ?? this.#arrayElement(name)).set(value);
    }
    for (let i = 0; i < textures.length; i++) {
      if (textures[i] || !this.#samplers[i].used) continue;
      const { name, type } = this.#samplers[i];
      throw new ArgumentError(`uniforms has no texture for ${type} "${name}", which the program samples`);
    }
  }

  /** Copies in the values that another program was given for uniforms of the same names. */
  copyShared(own: ProgramInterface, other: ProgramInterface, { words, textures }: UniformStore): void {
    for (const { name, firstWord, elements, columns, rows } of own.uniforms) {
      const start = other.uniforms.find((uniform) => uniform.name === name)?.firstWord;
      if (start !== undefined)
        this.store.words.set(words.subarray(start, start + elements * columns * rows), firstWord);
    }
    for (const [index, { name, used }] of own.samplers.entries()) {
      if (used) this.store.textures[index] = textures[other.samplers.findIndex((sampler) => sampler.name === name)];
    }
  }

  #add(path: string, slot: Slot): void {
    this.#slots.set(path, slot);
    const step = splitLastStep(path);
    if (step) this.#group(step.parent).members.set(step.key, slot);
  }

  #group(path: string): GroupSlot {
    const known = this.#slots.get(path);
    if (known instanceof GroupSlot) return known;
    const group = new GroupSlot(this.store, path);
    if (!known) this.#add(path, group);
    return group;
  }

  /** Slots such as `weights[2]` are made when first named, since an array may have thousands. */
  #arrayElement(name: string): Slot {
    const step = splitLastStep(name);
    const array = step && name.endsWith(']') ? this.#slots.get(step.parent) : undefined;
    const slot = array instanceof NumberSlot ? array.from(Number(step?.key)) : undefined;
    if (!slot) throw unknownName('the program', 'uniform', name, [...this.#slots.keys()]);
    this.#slots.set(name, slot);
    return slot;
  }
}
