import type { Query } from '../../core/backend/index.js';
import type { ResourceSet } from '../../device/device.js';
import { WebGLQuery } from '../idl/interfaces.js';
import type { Context } from '../rendering-context.js';
import { GLObject } from './object.js';

/** What a query counts between one beginning and its end. */
export interface Tally {
  /** For the two kinds that ask whether any samples passed. */
  samples: Query | undefined;
  primitives: number;
  available: boolean;
}

export class QueryObject extends GLObject {
  /** Settled for good when it first begins. */
  target: number | undefined;
  tally: Tally = { samples: undefined, primitives: 0, available: false };

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLQuery);
  }
}

export interface ActiveQueries {
  samples: QueryObject | null;
  primitives: QueryObject | null;
}
