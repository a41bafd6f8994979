import type { BackendBuffer } from '../../core/backend/index.js';
import { LIMITS } from '../../core/limits.js';
import type { ResourceSet } from '../../device/device.js';
import { ElementRanges } from '../../device/elements.js';
import { GL } from '../constants.js';
import { outOfMemory } from '../errors.js';
import { WebGLBuffer } from '../idl/interfaces.js';
import type { Context } from '../rendering-context.js';
import { exchange, GLObject } from './object.js';

export class BufferObject extends GLObject {
  /** Undefined while it has no bytes. */
  storage: BackendBuffer | undefined;
  size = 0;
  usage: number = GL.STATIC_DRAW;
  /** Settled for good when it is first bound. */
  holds: 'indices' | 'data' | undefined;
  /** The transform feedback objects that are active with it, bound or not. */
  captures = 0;
  #ranges: ElementRanges | undefined;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, WebGLBuffer);
  }

  get ranges(): ElementRanges {
    this.#ranges ??= new ElementRanges(this.resources);
    return this.#ranges;
  }

  /** Gives it these bytes, or so many zeros. If memory runs out, it keeps what it had. */
  replace(contents: Uint8Array | number): void {
    const { resources } = this;
    const size = typeof contents === 'number' ? contents : contents.length;
    if (size > LIMITS.bufferBytes) throw outOfMemory(`a buffer holds at most ${LIMITS.bufferBytes} bytes, not ${size}`);
    if (size !== this.size || typeof contents === 'number') {
      const old = this.storage;
      this.storage = size === 0 ? undefined : resources.add(resources.device.backend.createBuffer(size));
      this.size = size;
      resources.release(old);
    }
    if (typeof contents !== 'number') this.storage?.write(0, contents);
  }
}

/** One of the indexed binding points for uniform blocks or transform feedback. */
export class BufferRange {
  buffer: BufferObject | null = null;
  offset = 0;
  /** 0 for the whole buffer, however large it becomes. */
  size = 0;

  /** The bytes of it that the buffer has now. */
  get available(): number {
    return Math.max(0, Math.min(this.size || Infinity, (this.buffer?.size ?? 0) - this.offset));
  }

  set(buffer: BufferObject | null, offset = 0, size = 0): void {
    this.buffer = exchange(this.buffer, buffer);
    this.offset = offset;
    this.size = size;
  }
}

export const bufferRanges = (length: number): BufferRange[] => Array.from({ length }, () => new BufferRange());
