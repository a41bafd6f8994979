import { GL } from './constants.js';
import { invalidEnum, invalidOperation } from './errors.js';
import { RESOURCE_LIMITS, UNIFORM_BUFFER_BINDINGS } from './limits.js';
import { type BufferObject, bufferRanges } from './objects/buffer.js';
import { FeedbackObject } from './objects/feedback.js';
import { exchange } from './objects/object.js';
import { AttributeValue, VertexArrayObject } from './objects/vertex-array.js';
import type { Context } from './rendering-context.js';

const TARGETS = {
  [GL.ARRAY_BUFFER]: 'array',
  [GL.ELEMENT_ARRAY_BUFFER]: 'indices',
  [GL.COPY_READ_BUFFER]: 'copyRead',
  [GL.COPY_WRITE_BUFFER]: 'copyWrite',
  [GL.PIXEL_PACK_BUFFER]: 'pixelPack',
  [GL.PIXEL_UNPACK_BUFFER]: 'pixelUnpack',
  [GL.TRANSFORM_FEEDBACK_BUFFER]: 'captured',
  [GL.UNIFORM_BUFFER]: 'uniform',
} as const;

export type BufferTarget = (typeof TARGETS)[keyof typeof TARGETS];

/** Every place where a buffer can be bound. Deleting a buffer empties the plain ones, so those need not retain it. */
export class BufferBindings {
  array: BufferObject | null = null;
  copyRead: BufferObject | null = null;
  copyWrite: BufferObject | null = null;
  pixelPack: BufferObject | null = null;
  pixelUnpack: BufferObject | null = null;
  captured: BufferObject | null = null;
  uniform: BufferObject | null = null;
  readonly uniformRanges = bufferRanges(UNIFORM_BUFFER_BINDINGS);
  readonly attributeValues = Array.from({ length: RESOURCE_LIMITS.attributeLocations }, () => new AttributeValue());

  readonly defaultVertexArray: VertexArrayObject;
  readonly defaultFeedback: FeedbackObject;
  vertexArray: VertexArrayObject;
  feedback: FeedbackObject;
  readonly #version: 1 | 2;

  constructor(context: Context) {
    this.#version = context.version;
    this.vertexArray = this.defaultVertexArray = context.create(VertexArrayObject);
    this.feedback = this.defaultFeedback = context.create(FeedbackObject);
  }

  get indices(): BufferObject | null {
    return this.vertexArray.indices;
  }

  set indices(buffer: BufferObject | null) {
    this.vertexArray.indices = exchange(this.vertexArray.indices, buffer);
  }

  targetOf(code: number): BufferTarget {
    const target: BufferTarget | undefined = TARGETS[code as keyof typeof TARGETS];
    const exists = this.#version === 2 ? target !== undefined : target === 'array' || target === 'indices';
    if (!exists) throw invalidEnum('buffer target', code);
    return target;
  }

  /** The buffer at a target, which must have one. */
  at(code: number): BufferObject {
    const buffer = this[this.targetOf(code)];
    if (!buffer) throw invalidOperation('no buffer is bound to the target');
    return buffer;
  }

  bind(target: BufferTarget, buffer: BufferObject | null): void {
    if (buffer) {
      const holds = target === 'indices' ? 'indices' : 'data';
      buffer.holds ??= holds;
      if (buffer.holds !== holds && target !== 'copyRead' && target !== 'copyWrite') {
        throw invalidOperation('a buffer holds either indices or other data, as it did when it was first bound');
      }
    }
    this[target] = buffer;
  }

  unbind(buffer: BufferObject): void {
    for (const target of Object.values(TARGETS)) if (this[target] === buffer) this[target] = null;
    for (const range of [...this.uniformRanges, ...this.feedback.ranges]) if (range.buffer === buffer) range.set(null);
    this.vertexArray.detach(buffer);
  }

  /** Throws if transform feedback has a claim on a buffer that is about to be read or written. */
  checkAccess(buffer: BufferObject): void {
    const { ranges } = this.feedback;
    for (let index = 0; index < ranges.length; index++) {
      if (ranges[index].buffer !== buffer || !this.#hasOtherUse(buffer)) continue;
      throw invalidOperation('a buffer is bound both for transform feedback and for another use');
    }
  }

  #hasOtherUse(buffer: BufferObject): boolean {
    return (
      Object.values(TARGETS).some((target) => target !== 'captured' && this[target] === buffer) ||
      this.uniformRanges.some((range) => range.buffer === buffer) ||
      this.vertexArray.uses(buffer)
    );
  }
}
