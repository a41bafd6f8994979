import type { VertexInput } from '../../core/backend/index.js';
import type { BufferBindings } from '../buffer-bindings.js';
import { invalidOperation } from '../errors.js';
import type { ShaderInput } from '../objects/executable.js';

/** Feeds a program's attributes from the bound vertex array, and knows how far their buffers reach. */
export class VertexInputs {
  readonly byLocation: VertexInput[];
  /** Whether any attribute is read by instance, and whether any is read by vertex. */
  hasInstanceArray = false;
  hasVertexArray = false;
  readonly #buffers: BufferBindings;
  #vertices = 0;
  #instances = 0;
  /** The attributes that have the fewest of each. */
  #vertexBound = '';
  #instanceBound = '';

  constructor(buffers: BufferBindings) {
    this.#buffers = buffers;
    this.byLocation = buffers.attributeValues.map(({ words }) => ({
      buffer: undefined,
      offset: 0,
      stride: 0,
      type: 'float32',
      size: 4,
      as: 'float',
      divisor: 0,
      constant: words,
    }));
  }

  bind(wanted: readonly ShaderInput[]): void {
    const buffers = this.#buffers;
    const { attributes } = buffers.vertexArray;
    for (let location = 0; location < attributes.length; location++) {
      const { enabled, buffer } = attributes[location];
      if (enabled && !buffer) throw invalidOperation(`attribute array ${location} is enabled, but has no buffer`);
    }
    this.#vertices = this.#instances = Infinity;
    this.hasInstanceArray = this.hasVertexArray = false;
    for (const { name, location, kind } of wanted) {
      const array = attributes[location];
      const input = this.byLocation[location];
      const buffer = array.enabled ? array.buffer : null;
      const given = buffer ? array.kind : buffers.attributeValues[location].kind;
      if (given !== kind) throw invalidOperation(`attribute "${name}" takes ${kind}s, but is given ${given}s`);
      input.buffer = buffer?.storage;
      if (!buffer) continue;
      buffers.checkAccess(buffer);
      const { offset, bytes, divisor } = array;
      input.offset = offset;
      input.stride = array.stride || bytes;
      input.type = array.component;
      input.size = array.size;
      input.as = kind !== 'float' ? 'integer' : array.normalized ? 'normalized' : 'float';
      // No draw has more instances than this, and the kernel's integers are signed.
      input.divisor = Math.min(divisor, 2 ** 31 - 1);
      this.#limit(name, Math.max(0, Math.floor((buffer.size - offset - bytes) / input.stride) + 1), divisor);
    }
  }

  /** Throws unless the buffers have so many of each. */
  checkReach(vertices: number, instances: number): void {
    if (vertices > this.#vertices) {
      throw invalidOperation(
        `the draw reads ${vertices} vertices, but attribute "${this.#vertexBound}" has ${this.#vertices}`,
      );
    }
    if (instances > this.#instances) {
      throw invalidOperation(
        `the draw has ${instances} instances, but attribute "${this.#instanceBound}" serves ${this.#instances}`,
      );
    }
  }

  #limit(name: string, values: number, divisor: number): void {
    if (divisor === 0) this.hasVertexArray = true;
    else this.hasInstanceArray = true;
    if (divisor === 0 && values < this.#vertices) {
      this.#vertices = values;
      this.#vertexBound = name;
    } else if (divisor > 0 && values * divisor < this.#instances) {
      this.#instances = values * divisor;
      this.#instanceBound = name;
    }
  }
}
