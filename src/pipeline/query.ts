import type { Query as BackendQuery } from '../core/backend/index.js';
import type { ResourceSet } from '../device/device.js';
import { Handle } from './handle.js';

/** An occlusion query: it counts the samples that pass every test, in the draws that are given it. */
export class Query extends Handle {
  /** @internal */
  static readonly maker = 'createQuery';
  /** @internal */
  counter: BackendQuery;

  /** @internal */
  constructor(resources: ResourceSet) {
    super(resources);
    this.counter = resources.add(this.device.backend.createQuery());
  }

  /** Finishes those draws, returns the count since the last call, and starts again from zero. */
  takeSamples(): number {
    this.checkAlive('the query');
    const { counter, resources } = this;
    this.counter = resources.add(this.device.backend.createQuery());
    try {
      return this.device.deliver(() => counter.read());
    } finally {
      resources.release(counter);
    }
  }
}
