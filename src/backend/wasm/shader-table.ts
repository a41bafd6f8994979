import type { Kernel } from './kernel.js';

/** Puts a program's vertex shader at `slot` of the kernel's function table and its fragment shader after it; or nothing. */
export function linkShaders(
  kernel: Kernel,
  memory: WebAssembly.Memory,
  slot: number,
  module?: WebAssembly.Module,
): void {
  const shaders = module && new WebAssembly.Instance(module, { env: { ...kernel, memory } }).exports;
  kernel.table.grow(Math.max(0, slot + 2 - kernel.table.length));
  kernel.table.set(slot, shaders?.vertex ?? null);
  kernel.table.set(slot + 1, shaders?.fragment ?? null);
}

/** Hands out the slots through which the kernel calls compiled shaders. */
export class ShaderTable {
  readonly #link: (slot: number, module?: WebAssembly.Module) => void;
  readonly #freeSlots: number[] = [];
  #nextSlot = 0;

  constructor(link: (slot: number, module?: WebAssembly.Module) => void) {
    this.#link = link;
  }

  add(module: WebAssembly.Module): number {
    const slot = this.#freeSlots.pop() ?? 2 * this.#nextSlot++;
    this.#link(slot, module);
    return slot;
  }

  remove(slot: number): void {
    this.#link(slot);
    this.#freeSlots.push(slot);
  }
}
