// A texture's images. GL lets each be defined alone, in any size and format, while a back end samples one image that holds
// a whole chain. So a base level is given room for the chain that it implies, and a level that fits no chain gets a store
// of its own until a draw needs it.

import { type ImageKind, layersAt, sizeAt } from '../../core/backend/index.js';
import type { ResourceSet } from '../../device/device.js';
import type { InternalFormat } from './formats.js';
import { copySurface, Store } from './store.js';

export interface LevelShape {
  readonly format: InternalFormat;
  readonly width: number;
  readonly height: number;
  /** Slices or array layers; 1 for the other kinds. */
  readonly depth: number;
}

/** One level of one face. */
export interface Level extends LevelShape {
  /** Undefined if it has no texels. */
  readonly store: Store | undefined;
  readonly storeLevel: number;
}

interface Placement {
  /** The texture's level that is the store's first. */
  firstLevel: number;
  /** For each face, a bit for each of the store's levels that may no longer be blank. */
  used: number[];
}

export class MipChain {
  readonly kind: ImageKind;
  /** By face, then by level. */
  readonly faces: (Level | undefined)[][];
  readonly #resources: ResourceSet;
  readonly #stores = new Map<Store, Placement>();
  readonly #changed: () => void;

  /** `changed` is called when a level gets another shape or store. */
  constructor(resources: ResourceSet, kind: ImageKind, changed: () => void) {
    this.kind = kind;
    this.faces = Array.from({ length: kind === 'cube' ? 6 : 1 }, () => []);
    this.#resources = resources;
    this.#changed = changed;
  }

  /** How many levels a full chain from this one has. */
  lengthFrom({ width, height, depth }: Omit<LevelShape, 'format'>): number {
    return 32 - Math.clz32(Math.max(width, height, this.kind === '3d' ? depth : 1));
  }

  /** The shape that lies so many levels after another. */
  reduce({ format, width, height, depth }: LevelShape, steps: number): LevelShape {
    const layers = layersAt({ kind: this.kind, layers: depth }, steps);
    return { format, width: sizeAt(width, steps), height: sizeAt(height, steps), depth: layers };
  }

  /** If it needs a new store, that has `room` levels. It is blank, unless the caller says that it will fill all of it. */
  define(face: number, level: number, shape: LevelShape, room: number, willFill: boolean): Level {
    const isEmpty = shape.width * shape.height * shape.depth === 0;
    const store = isEmpty ? undefined : (this.#find(level, shape, 1) ?? this.#create(level, shape, room));
    const placement = store && this.#stores.get(store);
    const storeLevel = level - (placement?.firstLevel ?? 0);
    if (store && placement && !willFill && placement.used[face] & (1 << storeLevel)) {
      for (const layer of store.layersOf(storeLevel, face)) store.erase(storeLevel, layer);
    }
    const old = this.faces[face][level];
    if (store && old?.store === store && old.format === shape.format) return old;
    const defined = this.#place(face, level, shape, store);
    this.#dropUnused();
    return defined;
  }

  /**
   * Gives the one store that holds the levels from `base` to `last`, moving them there if need be. Those up to `lastKept`
   * must fit the base level, and the others are defined anew for the caller to fill.
   */
  gather(base: number, last: number, lastKept = last): Level {
    const first = this.faces[0][base] as Level;
    const store = this.#find(base, first, last - base + 1) ?? this.#create(base, first, last - base + 1);
    for (const [face, levels] of this.faces.entries()) {
      for (let level = base; level <= last; level++) {
        const old = levels[level];
        if (old?.store === store && old.format === first.format) continue;
        const { storeLevel } = this.#place(face, level, this.reduce(first, level - base), store);
        if (level > lastKept || !old?.store || old.store === store) continue;
        for (const layer of store.layersOf(storeLevel, face)) {
          for (const [part, image] of old.store.images.entries()) {
            const to = { image: store.images[part], level: storeLevel, layer };
            copySurface(this.#resources.device.backend, { image, level: old.storeLevel, layer }, to);
          }
        }
      }
    }
    this.#dropUnused();
    return this.faces[0][base] as Level;
  }

  dispose(): void {
    for (const levels of this.faces) levels.length = 0;
    this.#dropUnused();
  }

  #place(face: number, level: number, { format, width, height, depth }: LevelShape, store: Store | undefined): Level {
    const placement = store && this.#stores.get(store);
    const storeLevel = level - (placement?.firstLevel ?? 0);
    if (placement) placement.used[face] |= 1 << storeLevel;
    const placed = { format, width, height, depth, store, storeLevel };
    this.faces[face][level] = placed;
    this.#changed();
    return placed;
  }

  /** The longest store that has a place for this level and `count - 1` after it. */
  #find(level: number, { format, width, height, depth }: LevelShape, count: number): Store | undefined {
    let best: Store | undefined;
    for (const [store, { firstLevel }] of this.#stores) {
      const { shape } = store;
      const at = level - firstLevel;
      if (store.info !== format.info || at < 0 || at + count > shape.levels) continue;
      if (sizeAt(shape.width, at) !== width || sizeAt(shape.height, at) !== height) continue;
      if (this.kind !== 'cube' && layersAt(shape, at) !== depth) continue;
      if (!best || shape.levels >= best.shape.levels) best = store;
    }
    return best;
  }

  #create(firstLevel: number, { format, width, height, depth }: LevelShape, levels: number): Store {
    const { kind } = this;
    const layers = kind === 'cube' ? 6 : depth;
    const shape = { kind, width, height, layers, levels, samples: 1, sampled: true } as const;
    const store = new Store(this.#resources, format.info, shape);
    this.#stores.set(store, { firstLevel, used: this.faces.map(() => 0) });
    return store;
  }

  #dropUnused(): void {
    for (const store of this.#stores.keys()) {
      if (this.faces.some((levels) => levels.some((level) => level?.store === store))) continue;
      this.#stores.delete(store);
      store.dispose();
    }
  }
}
