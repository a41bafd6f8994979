import type { ComponentType } from '../../core/backend/index.js';
import type { ResourceSet } from '../../device/device.js';
import { GL } from '../constants.js';
import { WebGLVertexArrayObject, WebGLVertexArrayObjectOES } from '../idl/interfaces.js';
import { RESOURCE_LIMITS } from '../limits.js';
import type { Context } from '../rendering-context.js';
import type { BufferObject } from './buffer.js';
import { exchange, GLObject } from './object.js';

export type AttributeKind = 'float' | 'int' | 'uint';

/** What `vertexAttribPointer` and its kin have said of one location. */
export class AttributeArray {
  enabled = false;
  buffer: BufferObject | null = null;
  size = 4;
  type: number = GL.FLOAT;
  normalized = false;
  stride = 0;
  offset = 0;
  divisor = 0;
  /** What the shader gets. */
  kind: AttributeKind = 'float';
  component: ComponentType = 'float32';
  /** Of one vertex's value. */
  bytes = 16;
}

/** What a location gives while its array is disabled. */
export class AttributeValue {
  kind: AttributeKind = 'float';
  readonly floats = Float32Array.of(0, 0, 0, 1);
  readonly words = new Int32Array(this.floats.buffer);
}

export class VertexArrayObject extends GLObject {
  readonly attributes = Array.from({ length: RESOURCE_LIMITS.attributeLocations }, () => new AttributeArray());
  indices: BufferObject | null = null;
  wasBound = false;

  constructor(context: Context, resources: ResourceSet) {
    super(context, resources, context.version === 1 ? WebGLVertexArrayObjectOES : WebGLVertexArrayObject);
  }

  uses(buffer: BufferObject): boolean {
    return this.indices === buffer || this.attributes.some((attribute) => attribute.buffer === buffer);
  }

  detach(buffer: BufferObject | null): void {
    if (this.indices === buffer) this.indices = exchange(buffer, null);
    for (const attribute of this.attributes) if (attribute.buffer === buffer) attribute.buffer = exchange(buffer, null);
  }

  protected override free(): void {
    this.detach(this.indices);
    for (const { buffer } of this.attributes) this.detach(buffer);
  }
}
