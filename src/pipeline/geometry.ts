import { type BackendBuffer, COMPONENT_BYTES, type Elements, type VertexInput } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { AttributeInfo, ProgramInterface } from '../core/program.js';
import type { Topology } from '../core/topology.js';
import { checkObject, checkOptions, flag, type NumberArray, show, showNames, unknownName } from '../core/validate.js';
import type { ResourceSet } from '../device/device.js';
import { ElementRanges } from '../device/elements.js';
import { Attribute, type AttributeOptions, BufferAttribute } from './attribute.js';
import type { ByteBuffer } from './buffer.js';
import { Handle } from './handle.js';
import { type IndexBufferOptions, Indices, outOfRange } from './indices.js';

export interface GeometryOptions {
  /** By the names that vertex shaders give them, or by their locations. */
  attributes?: Record<string | number, AttributeOptions | undefined>;
  /** Without them, vertices are drawn in order. */
  indices?: NumberArray | IndexBufferOptions;
  /** Whether the highest value of the indices' type, or -1 in a signed or plain array, starts a new strip. Default false. */
  primitiveRestart?: boolean;
}

const OPTIONS = new Set(['attributes', 'indices', 'primitiveRestart']);
const NO_CONSTANT = new Int32Array(4);

/** Vertices and their order. It holds its own copy of the arrays that it was made from, and shares the buffers. */
export class Geometry extends Handle {
  /** @internal */
  static readonly maker = 'createGeometry';
  /** Undefined if no attribute has a value for each vertex. */
  readonly vertexCount: number | undefined;
  /** The instances that its attributes have values for; undefined if none has a divisor. */
  readonly instanceCount: number | undefined;
  /** @internal */
  readonly indices: Indices | undefined;
  readonly #attributes = new Map<string, Attribute>();
  /** The user's. */
  readonly #buffers: ByteBuffer[];
  readonly #ranges: ElementRanges;
  readonly #bindings = new WeakMap<ProgramInterface, VertexInput[]>();

  /** @internal */
  constructor(resources: ResourceSet, options: GeometryOptions) {
    super(resources);
    checkOptions('createGeometry', options, OPTIONS);
    const { attributes = {}, indices, primitiveRestart = false } = options;
    checkObject('attributes', attributes);
    const buffers = new Set<ByteBuffer | undefined>();
    let firstArray: { name: string; count: number } | undefined;
    for (const [name, attributeOptions] of Object.entries(attributes)) {
      if (attributeOptions === undefined) continue;
      const attribute = Attribute.create(resources, name, attributeOptions);
      const { count, divisor } = attribute;
      this.#attributes.set(name, attribute);
      if (divisor > 0) this.instanceCount = Math.min(this.instanceCount ?? Infinity, count * divisor);
      else this.vertexCount = Math.min(this.vertexCount ?? Infinity, count);
      if (attribute instanceof BufferAttribute) {
        buffers.add(attribute.buffer);
      } else if (divisor === 0) {
        // A buffer may have room to spare, but arrays of different lengths are a mistake.
        firstArray ??= { name, count };
        if (count === firstArray.count) continue;
        throw new ArgumentError(
          `attribute ${show(name)} has ${count} vertices, but ${show(firstArray.name)} has ${firstArray.count}`,
        );
      }
    }
    const restarts = flag('primitiveRestart', primitiveRestart);
    if (indices !== undefined && indices !== null)
      this.indices = new Indices(resources, indices, restarts, this.vertexCount);
    this.#buffers = [...buffers.add(this.indices?.buffer)].filter((buffer) => buffer !== undefined);
    this.#ranges = new ElementRanges(resources);
  }

  /** Replaces an attribute's values from value `first` on. `data` has the size, stride and offset given at creation. */
  updateAttribute(name: string, data: NumberArray, first = 0): void {
    this.checkAlive('the geometry');
    const attribute = this.#attributes.get(String(name));
    if (!attribute) throw unknownName('the geometry', 'attribute', String(name), [...this.#attributes.keys()]);
    attribute.update(data, first);
  }

  /** Replaces the indices from the `first` on. */
  updateIndices(indices: NumberArray, first = 0): void {
    this.checkAlive('the geometry');
    if (!this.indices) throw new ArgumentError('the geometry was created without indices');
    this.indices.update(indices, first);
  }

  /** @internal */
  override checkAlive(what: string): void {
    super.checkAlive(what);
    for (const buffer of this.#buffers) buffer.checkAlive(`a buffer of ${what}`);
  }

  /** @internal Its indices, or else its vertices; undefined with neither. */
  get elementCount(): number | undefined {
    return this.indices?.count ?? this.vertexCount;
  }

  /** @internal */
  reads(buffer: BackendBuffer): boolean {
    return this.#buffers.some(({ storage }) => storage === buffer);
  }

  /** @internal Sets a call's elements to a range of its own, which may hold no primitive. */
  select(call: Elements, topology: Topology, first: number, count: number): void {
    const { indices, vertexCount } = this;
    const start = indices ? indices.byteOffset + first * indices.source.bytesEach : first;
    this.#ranges.select(call, topology, indices?.source, start, count);
    const end = call.firstVertex + call.vertexCount;
    if (end > (vertexCount ?? LIMITS.elements)) throw outOfRange('an index', end - 1, vertexCount);
  }

  /** @internal */
  has({ name, location }: AttributeInfo): boolean {
    return this.#attributes.has(name) || this.#attributes.has(String(location));
  }

  /** @internal What feeds each of a program's attribute locations. */
  bind(layout: ProgramInterface): readonly VertexInput[] {
    let inputs = this.#bindings.get(layout);
    if (!inputs) {
      inputs = [];
      for (const attribute of layout.attributes) this.#feed(attribute, inputs);
      this.#bindings.set(layout, inputs);
    }
    return inputs;
  }

  #feed({ name, location, base, columns, rows }: AttributeInfo, inputs: VertexInput[]): void {
    const attribute = this.#attributes.get(name) ?? this.#attributes.get(String(location));
    if (!attribute) {
      const names = showNames([...this.#attributes.keys()]);
      throw new ArgumentError(
        `geometry has no attribute ${show(name)}, which the vertex shader reads (it has: ${names})`,
      );
    }
    const { divisor } = attribute;
    const size = attribute.size / columns;
    const { buffer, offset, stride, type, as } = attribute.source(base);
    if (!Number.isInteger(size) || size > 4 || (type.includes('-') && size < 4)) {
      throw new ArgumentError(
        `attribute ${show(name)} has size ${attribute.size}, but the vertex shader reads ${columns * rows} components`,
      );
    }
    for (let column = 0; column < columns; column++) {
      const start = offset + column * size * COMPONENT_BYTES[type];
      inputs[location + column] = { buffer, offset: start, stride, type, size, as, divisor, constant: NO_CONSTANT };
    }
  }
}
