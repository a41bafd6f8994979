import type { Block } from './allocator.js';
import type { Heap } from './heap.js';
import type { Kernel } from './kernel.js';
import { Control, Entry } from './threads/control.js';

const ENTRY_BYTES = 4 * Entry.WORDS;

/**
 * Hands out the slots through which the kernel calls compiled shaders: a program's vertex shader is at its slot and its
 * fragment shader at the next. Threads cannot share a table, so workers fill theirs from a directory of the shaders' code.
 */
export class ShaderTable {
  readonly #engine: { heap: Heap; kernel: Kernel };
  /** By program, which is half its slot. */
  readonly #code: Block[] = [];
  readonly #freePrograms: number[] = [];
  #directory: Block;
  #version = 0;

  constructor(engine: { heap: Heap; kernel: Kernel }) {
    this.#engine = engine;
    this.#directory = engine.heap.allocate(ENTRY_BYTES, 'programs');
  }

  add(code: Uint8Array): number {
    const { heap, kernel } = this.#engine;
    const module = new WebAssembly.Module(code as BufferSource);
    const { exports } = new WebAssembly.Instance(module, { env: { ...kernel, memory: heap.memory } });
    if ((this.#code.length + 1) * ENTRY_BYTES > this.#directory.bytes) this.#growDirectory();
    const block = heap.allocate(code.length, 'a program');
    heap.bytes.set(code, block.address);

    const program = this.#freePrograms.pop() ?? this.#code.length;
    this.#code[program] = block;
    const entry = this.#entry(program);
    heap.ints[entry + Entry.version] = ++this.#version;
    heap.ints[entry + Entry.address] = block.address;
    heap.ints[entry + Entry.bytes] = code.length;
    this.#link(2 * program, exports);
    return 2 * program;
  }

  remove(slot: number): void {
    const { heap } = this.#engine;
    const program = slot / 2;
    this.#link(slot);
    heap.ints[this.#entry(program) + Entry.version] = 0;
    heap.free(this.#code[program]);
    this.#freePrograms.push(program);
    this.#version++;
  }

  /** Tells the workers where the directory is, and whether it has changed. */
  describe(control: Int32Array): void {
    control[Control.shaderVersion] = this.#version;
    control[Control.shaderDirectory] = this.#directory.address;
    control[Control.shaderCount] = this.#code.length;
  }

  #entry(program: number): number {
    return this.#directory.address / 4 + program * Entry.WORDS;
  }

  #link(slot: number, shaders?: WebAssembly.Exports): void {
    const { table } = this.#engine.kernel;
    table.grow(Math.max(0, slot + 2 - table.length));
    table.set(slot, shaders?.vertex ?? null);
    table.set(slot + 1, shaders?.fragment ?? null);
  }

  #growDirectory(): void {
    const { heap } = this.#engine;
    const old = this.#directory;
    this.#directory = heap.allocate(2 * old.bytes, 'programs');
    heap.bytes.copyWithin(this.#directory.address, old.address, old.address + old.bytes);
    heap.free(old);
  }
}
