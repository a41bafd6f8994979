import type { BackendBuffer } from '../../core/backend/index.js';
import { GLObject } from './object.js';

export class BufferObject extends GLObject {
  /** Undefined while it has no bytes. */
  storage: BackendBuffer | undefined;
  size = 0;
}
