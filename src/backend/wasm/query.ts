import type { Query } from '../../core/backend/index.js';
import { type Engine, Stored } from './stored.js';

/** A 64-bit count that every thread adds to. */
export class WasmQuery extends Stored implements Query {
  constructor(engine: Engine) {
    super(engine, 8, 'a query');
  }

  read(): number {
    this.finish();
    const [low, high] = this.engine.heap.ints.subarray(this.address / 4);
    return (low >>> 0) + high * 2 ** 32;
  }
}
