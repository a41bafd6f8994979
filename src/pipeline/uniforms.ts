import type { BufferSlice, Framebuffer, TextureView } from '../core/backend/index.js';
import type { BlockMember, ProgramInterface } from '../core/program.js';
import { checkObject, unknownName } from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import type { BufferPlace } from './buffer.js';
import type { PipelineDevice } from './handle.js';
import type { Texture } from './texture.js';
import {
  BlockSlot,
  GroupSlot,
  NumberSlot,
  SamplerSlot,
  type Slot,
  type UniformPlacement,
  WordStore,
} from './uniform-slots.js';

/** Numbers, flat or an array for each element; a texture; an object for a struct; std140 bytes or a buffer for a block. */
export type UniformValue =
  | number
  | boolean
  | Texture
  | BufferPlace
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

function placeInBlock({ offset, arrayStride, matrixStride, rowMajor, columns }: BlockMember): UniformPlacement {
  const [column, row] = rowMajor && columns > 1 ? [1, matrixStride / 4] : [matrixStride / 4, 1];
  return { first: offset / 4, element: arrayStride / 4, column, row };
}

/** Turns the uniforms of a draw into what a back end takes: words, views by sampler and slices by block. */
export class UniformBinder {
  readonly store: WordStore;
  readonly views: (TextureView | undefined)[];
  readonly slices: (BufferSlice | undefined)[];
  readonly #layout: ProgramInterface;
  /** By every path that leads to one. */
  readonly #slots = new Map<string, Slot>();
  readonly #samplers: SamplerSlot[];
  readonly #blocks: BlockSlot[];

  constructor(resources: ResourceSet, layout: ProgramInterface) {
    this.#layout = layout;
    this.store = new WordStore(layout.uniformWords);
    this.views = layout.samplers.map(() => undefined);
    this.slices = layout.blocks.map(() => undefined);
    this.#samplers = layout.samplers.map((info) => new SamplerSlot(resources.device as PipelineDevice, info));
    this.#blocks = layout.blocks.map((info) => new BlockSlot(resources, info));
    for (const uniform of layout.uniforms) {
      const { name, firstWord, columns, rows, elements } = uniform;
      const placement = { first: firstWord, element: columns * rows, column: rows, row: 1 };
      this.#add(name, new NumberSlot(this.store, name, uniform, placement, elements));
    }
    for (const sampler of this.#samplers) this.#add(sampler.info.name, sampler);
    for (const block of this.#blocks) this.#addBlock(block);
  }

  get names(): string[] {
    const { uniforms, blocks, samplers } = this.#layout;
    const members = blocks.flatMap(({ name, hasInstanceName, members }) =>
      members.map((member) => (hasInstanceName ? `${name}.${member.name}` : member.name)),
    );
    return [...members, ...[...uniforms, ...samplers].map(({ name }) => name)];
  }

  /** Starts afresh, so that whatever is not given is zero, whatever an earlier draw gave. */
  bind(uniforms: Uniforms): void {
    checkObject('uniforms', uniforms);
    const [samplers, blocks] = [this.#samplers, this.#blocks];
    this.store.words.fill(0);
    for (let i = 0; i < samplers.length; i++) samplers[i].texture = undefined;
    for (let i = 0; i < blocks.length; i++) blocks[i].reset();

    for (const name in uniforms) {
      const value = uniforms[name];
      if (value !== undefined) (this.#slots.get(name) ?? this.#arrayElement(name)).set(value);
    }
    for (let i = 0; i < samplers.length; i++) this.views[i] = samplers[i].view();
    for (let i = 0; i < blocks.length; i++) this.slices[i] = blocks[i].slice();
  }

  /** Swaps each view that a draw into the framebuffer would change for one of a copy. */
  keepApartFrom({ colors, depth }: Framebuffer): void {
    for (const [index, { texture }] of this.#samplers.entries()) {
      if (!texture) continue;
      let apart = depth && texture.viewApartFrom(depth);
      for (const color of colors) apart ??= color && texture.viewApartFrom(color);
      if (apart) this.views[index] = apart;
    }
  }

  /** Copies in what another program was given under the same names. */
  copyShared(other: UniformBinder): void {
    const [own, theirs] = [this.#layout, other.#layout];
    const indexIn = (list: { name: string }[], name: string) => list.findIndex((item) => item.name === name);
    for (const { name, firstWord, elements, columns, rows } of own.uniforms) {
      const start = theirs.uniforms[indexIn(theirs.uniforms, name)]?.firstWord;
      if (start !== undefined)
        this.store.words.set(other.store.words.subarray(start, start + elements * columns * rows), firstWord);
    }
    for (const [index, { name }] of own.samplers.entries())
      this.views[index] = other.views[indexIn(theirs.samplers, name)];
    for (const [index, { name }] of own.blocks.entries())
      this.slices[index] = other.slices[indexIn(theirs.blocks, name)];
  }

  #addBlock(block: BlockSlot): void {
    const { name, hasInstanceName, members } = block.info;
    // The members of a block with no instance name stand at the top level, where one may have the block's own name.
    if (!this.#slots.has(name)) this.#add(name, block);
    for (const member of members) {
      const path = hasInstanceName ? `${name}.${member.name}` : member.name;
      this.#add(path, new NumberSlot(block.store, path, member, placeInBlock(member), member.elements));
      const [top] = member.name.split(/[.[]/);
      if (!hasInstanceName) block.members.set(top, this.#slots.get(top) as Slot);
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
    const group = new GroupSlot(path);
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
