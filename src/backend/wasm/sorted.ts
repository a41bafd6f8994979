// The host's part in sorted draws. The kernel sorts in each tile; what is left to do here is to carry a group's layers
// over when a pass, or a round of one, ends before the group does.

import { type Framebuffer, MAX_LAYERS, type SortedGroup } from '../../core/backend/index.js';
import type { Block } from './allocator.js';
import { LAYER_PLANE_BYTES, LayerStore, STORE_HEADER_BYTES } from './layout.generated.js';
import type { Engine } from './stored.js';

export const STORE_BYTES = STORE_HEADER_BYTES + MAX_LAYERS * LAYER_PLANE_BYTES;

export class WasmGroup implements SortedGroup {
  static #lastId = 0;
  /** Never 0. */
  readonly id = (WasmGroup.#lastId++ % 2 ** 30) + 1;
  readonly framebuffer: Framebuffer;
  isOpen = true;
  /** The serial of the last pass that has a draw of it. */
  usedIn = -1;
  /** The layers that earlier passes left, by tile. */
  readonly carried = new Map<number, Block>();
  readonly #engine: Engine;

  constructor(engine: Engine, framebuffer: Framebuffer) {
    this.#engine = engine;
    this.framebuffer = { ...framebuffer, depth: undefined, stencil: undefined };
  }

  finish(): void {
    this.isOpen = false;
    if (this.carried.size > 0) this.#engine.pending.finishGroup(this);
  }

  dispose(): void {
    this.isOpen = false;
    for (const block of this.carried.values()) this.#engine.heap.free(block);
    this.carried.clear();
  }

  /** Moves a tile's layers into a store, if it has any. */
  unpack(tile: number, store: number): void {
    const block = this.carried.get(tile);
    if (!block) return;
    this.#engine.kernel.carryLayers(store, this.framebuffer.samples, block.address, true);
    this.#engine.heap.free(block);
    this.carried.delete(tile);
  }

  /** Keeps what a tile has left in a store. */
  pack(tile: number, store: number): void {
    const { heap, kernel } = this.#engine;
    const { samples } = this.framebuffer;
    if (heap.ints[store / 4 + LayerStore.group] !== this.id) return;
    const block = heap.allocate(kernel.carryLayers(store, samples, 0, false), 'the layers of sorted draws');
    kernel.carryLayers(store, samples, block.address, false);
    this.carried.set(tile, block);
  }
}
