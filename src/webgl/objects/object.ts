import type { ResourceSet } from '../../device/device.js';
import { type Interface, wrap } from '../idl/wrappers.js';
import type { Context } from '../rendering-context.js';

/** A buffer, a texture and so on. Make one with `context.create`. Its constructor asks nothing of the back end, which may be lost. */
export class GLObject {
  /** What the user holds. */
  readonly wrapper: object;
  readonly resources: ResourceSet;
  /** It is valid only while this is its context's. */
  readonly era: object;
  /** The user has deleted it. It lives on while something retains it. */
  deleted = false;
  #holders = 0;

  constructor(context: Context, resources: ResourceSet, type: Interface) {
    this.wrapper = wrap(type, this);
    this.resources = resources;
    this.era = context.era;
  }

  /** Deleted, and no longer attached to anything. */
  get freed(): boolean {
    return this.deleted && this.#holders === 0;
  }

  retain(): void {
    this.#holders++;
  }

  release(): void {
    this.#holders--;
    if (this.freed) this.free();
  }

  delete(): void {
    if (this.deleted) return;
    this.deleted = true;
    if (this.freed) this.free();
  }

  /** A subclass also releases what it retains. */
  protected free(): void {
    this.resources.dispose();
  }
}

/** For a place that keeps a deleted object alive: `place = exchange(place, next)`. */
export function exchange<T extends GLObject | null>(old: GLObject | null, next: T): T {
  next?.retain();
  old?.release();
  return next;
}
