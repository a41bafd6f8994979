// Who owns what: a device is a rasterizer's back end, and each handle that a user holds owns some of its resources.

import type { Backend, Resource } from '../core/backend.js';
import { ArgumentError } from '../core/errors.js';
import type { ProgramInterface, ShaderSources } from '../core/program.js';
import { invalid } from '../core/validate.js';
import type { ShaderFunctions } from './functions/types.js';
import type { Observer } from './observer.js';

/** A back end, and the compiler for its kind of code. */
export interface Toolchain {
  backend: Backend;
  compile(sources: ShaderSources | ShaderFunctions): { layout: ProgramInterface; code: unknown };
}

export class Device {
  readonly backend: Backend;
  readonly compile: Toolchain['compile'];
  disposed = false;
  observer: Observer | undefined;
  /** A user's shader function may be running, in the middle of a draw. */
  shading = false;
  /** What handles owned when they were garbage-collected. Freeing may finish draws and so throw: it waits for a caller. */
  readonly #abandoned: Holdings[] = [];
  readonly #finalizer = new FinalizationRegistry<Holdings>((holdings) => this.#abandoned.push(holdings));

  constructor({ backend, compile }: Toolchain) {
    this.backend = backend;
    this.compile = compile;
  }

  checkAlive(): void {
    if (this.disposed) throw new ArgumentError('the rasterizer has been disposed', 'DISPOSED');
    if (this.shading) throw new ArgumentError('a shader function cannot use the rasterizer that is running it');
  }

  /** Makes a handle, and leaves nothing allocated if that fails. */
  create<T extends Handle>(make: (holdings: Holdings) => T): T {
    this.checkAlive();
    while (this.#abandoned.length > 0) this.#abandoned.pop()?.dispose();
    const holdings = new Holdings(this);
    try {
      const handle = make(holdings);
      this.#finalizer.register(handle, holdings, holdings);
      return handle;
    } catch (error) {
      holdings.dispose();
      throw error;
    }
  }

  /** Checks that a value is a live handle of this device, of the kind that `maker` returns. */
  own<T extends Handle>(what: string, value: unknown, kind: { prototype: T; maker: string }): T {
    if (!Object.prototype.isPrototypeOf.call(kind.prototype, value as object)) {
      throw invalid(what, `made by ${kind.maker}()`, value);
    }
    const { holdings } = value as T;
    if (holdings.device !== this) throw new ArgumentError(`${what} belongs to another rasterizer`);
    holdings.checkAlive(what);
    return value as T;
  }

  forget(holdings: Holdings): void {
    this.#finalizer.unregister(holdings);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.backend.dispose();
  }
}

/** The back-end resources of one handle. It must not refer to the handle, which could then never be collected. */
export class Holdings {
  readonly device: Device;
  readonly #resources = new Set<Resource>();
  #disposed = false;

  constructor(device: Device) {
    this.device = device;
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  checkAlive(what: string): void {
    this.device.checkAlive();
    if (this.#disposed) throw new ArgumentError(`${what} has been disposed`, 'DISPOSED');
  }

  add<T extends Resource>(resource: T): T {
    this.#resources.add(resource);
    return resource;
  }

  release(resource: Resource | undefined): void {
    if (resource && this.#resources.delete(resource) && !this.device.disposed) resource.dispose();
  }

  dispose(): void {
    this.#disposed = true;
    for (const resource of this.#resources) this.release(resource);
    this.device.forget(this);
  }
}

export abstract class Handle {
  /** @internal */
  readonly holdings: Holdings;

  /** @internal */
  constructor(holdings: Holdings) {
    this.holdings = holdings;
  }

  /** Frees its memory now, and not when it is garbage-collected. Draws already made are not affected. */
  dispose(): void {
    this.holdings.dispose();
  }
}
