// A back end with its compiler, and who owns what in it. The pipeline and WebGL both stand on this.

import { createJsBackend } from '../backend/js/index.js';
import { createWasmBackend } from '../backend/wasm/index.js';
import type { Backend, Resource } from '../core/backend/index.js';
import type { CompiledProgram } from '../glsl/index.js';
import { workerHost } from '../platform/workers.js';
import { EMITTERS } from './compile-cache.js';

export type BackendName = 'wasm' | 'js';

export interface DeviceOptions {
  backend: BackendName;
  threads: number | 'auto';
}

export class Device {
  readonly backendName: BackendName;
  readonly backend: Backend;
  disposed = false;
  /** Those whose owners were garbage-collected. Freeing may finish draws, so it waits for a caller. */
  readonly #abandoned: ResourceSet[] = [];
  readonly #finalizer = new FinalizationRegistry<ResourceSet>((resources) => this.#abandoned.push(resources));

  constructor({ backend, threads }: DeviceOptions) {
    this.backendName = backend;
    this.backend = backend === 'js' ? createJsBackend() : createWasmBackend({ threads, host: workerHost() });
  }

  createProgram(compiled: CompiledProgram): Resource {
    return this.backend.createProgram(compiled.interface, EMITTERS[this.backendName](compiled));
  }

  /** Makes an object whose resources are freed once it is garbage-collected, or at once if making it fails. */
  createOwner<Owner extends object>(make: (resources: ResourceSet) => Owner): Owner {
    while (this.#abandoned.length > 0) this.#abandoned.pop()?.dispose();
    const resources = new ResourceSet(this);
    try {
      const owner = make(resources);
      this.#finalizer.register(owner, resources);
      return owner;
    } catch (error) {
      resources.dispose();
      throw error;
    }
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.backend.dispose();
  }
}

/** The back-end resources of one owner. It must not refer to the owner, which could then never be collected. */
export class ResourceSet {
  readonly device: Device;
  readonly #resources = new Set<Resource>();
  #disposed = false;

  constructor(device: Device) {
    this.device = device;
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  add<T extends Resource>(resource: T): T {
    this.#resources.add(resource);
    return resource;
  }

  /** For one that frees itself. */
  forget(resource: Resource): void {
    this.#resources.delete(resource);
  }

  release(resource: Resource | undefined): void {
    if (resource && this.#resources.delete(resource) && !this.device.disposed) resource.dispose();
  }

  dispose(): void {
    this.#disposed = true;
    for (const resource of this.#resources) this.release(resource);
  }
}
