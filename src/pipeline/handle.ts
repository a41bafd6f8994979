// What a user holds: each handle belongs to one rasterizer, and owns some of its back end's resources.

import { ArgumentError } from '../core/errors.js';
import { invalid } from '../core/validate.js';
import { Device, type ResourceSet } from '../device/device.js';
import type { Observer } from './observer.js';

/** A rasterizer's device, with the checks that every call starts with. */
export class PipelineDevice extends Device {
  observer: Observer | undefined;
  /** A user's shader function may be running, in the middle of a draw. */
  shading = false;

  checkAlive(): void {
    if (this.disposed) throw new ArgumentError('the rasterizer has been disposed', 'DISPOSED');
    if (this.shading) throw new ArgumentError('a shader function cannot use the rasterizer that is running it');
  }

  create<T extends Handle>(make: (resources: ResourceSet) => T): T {
    this.checkAlive();
    return this.createOwner(make);
  }

  /** Checks that a value is a live handle of this device, of the kind that `maker` returns. */
  own<T extends Handle>(what: string, value: unknown, kind: { prototype: T; maker: string }): T {
    if (!Object.prototype.isPrototypeOf.call(kind.prototype, value as object)) {
      throw invalid(what, `made by ${kind.maker}()`, value);
    }
    const handle = value as T;
    if (handle.device !== this) throw new ArgumentError(`${what} belongs to another rasterizer`);
    handle.checkAlive(what);
    return handle;
  }

  /** Gives the user a result, or its error. Either ends the frame. */
  deliver<Result>(read: () => Result): Result {
    try {
      return read();
    } finally {
      this.backend.endFrame();
    }
  }
}

export abstract class Handle {
  /** @internal */
  readonly resources: ResourceSet;
  /** @internal */
  readonly device: PipelineDevice;

  /** @internal */
  constructor(resources: ResourceSet) {
    this.resources = resources;
    this.device = resources.device as PipelineDevice;
  }

  /** @internal */
  checkAlive(what: string): void {
    this.device.checkAlive();
    if (this.resources.disposed) throw new ArgumentError(`${what} has been disposed`, 'DISPOSED');
  }

  /** Frees its memory now, and not when it is garbage-collected. Draws already made are not affected. */
  dispose(): void {
    this.resources.dispose();
  }
}
