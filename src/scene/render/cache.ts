// What a renderer has made in the rasterizer, kept for later frames.
//
// A scene does not say when it has dropped an image or a shape, and a loop that never yields hears nothing from the
// garbage collector. So what goes undrawn is freed, oldest first, once there is too much of it.

import { remember } from '../../core/remember.js';

/** A shape or an image, or a shader's text. */
type Origin = object | string;
type Variant = string | number;

interface Entry<Resource> {
  source: Origin;
  variant: Variant;
  revision: number | undefined;
  resource: Resource;
  bytes: number;
  lastFrame: number;
  /** For so many frames after its last use, it is not counted as spare. */
  lease: number;
}

/** For each cache. */
const SPARE_BYTES = 32 * 2 ** 20;

export class Cache<Key extends Origin, Resource extends { dispose(): void }> {
  readonly #bytesOf: (source: Key) => number;
  readonly #entries = new Map<Origin, Map<Variant, Entry<Resource>>>();
  /** The last frame that drew each source whose resources were then freed as spare. */
  readonly #evicted = new WeakMap<object, number>();
  #frame = 0;
  /** Of the entries that this frame has not used. */
  #idleBytes = 0;
  #bytes = 0;

  /** `bytesOf` tells roughly what one resource and its source take. */
  constructor(bytesOf: (source: Key) => number) {
    this.#bytesOf = bytesOf;
  }

  /** The resource, if it was made from the source as it is now. It lasts until the frame ends. */
  find(source: Key, variant: Variant): Resource | undefined {
    const entry = this.#entries.get(source)?.get(variant);
    if (!entry) return undefined;
    if (entry.revision !== revisionOf(source)) return void this.#remove(entry);
    if (entry.lastFrame !== this.#frame) this.#idleBytes -= entry.bytes;
    entry.lastFrame = this.#frame;
    return entry.resource;
  }

  findAny(source: Key): Resource | undefined {
    const [variant] = this.#entries.get(source)?.keys() ?? [];
    return variant === undefined ? undefined : this.find(source, variant);
  }

  add(source: Key, variant: Variant, resource: Resource): Resource {
    // One that has come back may do so again, as when two large scenes take turns.
    const lease = 2 * (this.#frame - (this.#evicted.get(source as object) ?? this.#frame));
    const bytes = this.#bytesOf(source);
    const entry = { source, variant, revision: revisionOf(source), resource, bytes, lastFrame: this.#frame, lease };
    remember(this.#entries, source, () => new Map()).set(variant, entry);
    this.#bytes += bytes;
    return resource;
  }

  /** For a source that cannot be read again: its resources stay until they are freed by name. */
  pin(source: Key): void {
    for (const entry of this.#entries.get(source)?.values() ?? []) entry.lease = Infinity;
  }

  free(sources: Iterable<Origin> = this.#entries.keys()): void {
    for (const source of sources) for (const entry of this.#entries.get(source)?.values() ?? []) this.#remove(entry);
  }

  /** Frees all that this frame has not used and that can be made again. */
  freeIdle(): void {
    for (const entry of this.#idleEntries()) if (entry.lease < Infinity) this.#evict(entry);
  }

  endFrame(): void {
    if (this.#idleBytes > SPARE_BYTES) this.#trim();
    this.#idleBytes = this.#bytes;
    this.#frame++;
  }

  /** Goes down to half, so that few frames have to look at every entry. */
  #trim(): void {
    const spare = this.#idleEntries().filter(({ lastFrame, lease }) => this.#frame - lastFrame > lease);
    let bytes = 0;
    for (const entry of spare.sort((a, b) => b.lastFrame - a.lastFrame)) {
      bytes += entry.bytes;
      if (bytes > SPARE_BYTES / 2) this.#evict(entry);
    }
  }

  #idleEntries(): Entry<Resource>[] {
    const entries = [...this.#entries.values()].flatMap((variants) => [...variants.values()]);
    return entries.filter(({ lastFrame }) => lastFrame !== this.#frame);
  }

  #evict(entry: Entry<Resource>): void {
    if (typeof entry.source === 'object') this.#evicted.set(entry.source, entry.lastFrame);
    this.#remove(entry);
  }

  #remove({ source, variant, resource, bytes, lastFrame }: Entry<Resource>): void {
    const variants = this.#entries.get(source);
    variants?.delete(variant);
    if (variants?.size === 0) this.#entries.delete(source);
    this.#bytes -= bytes;
    if (lastFrame !== this.#frame) this.#idleBytes -= bytes;
    resource.dispose();
  }
}

/** It grows when a shape or an image is changed in place. */
const revisionOf = (source: Origin): number | undefined => (source as { revision?: number }).revision;
