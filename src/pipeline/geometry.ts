import type { AttributeSource } from '../core/backend/index.js';
import { ArgumentError } from '../core/errors.js';
import type { AttributeInfo, ProgramInterface } from '../core/program.js';
import { checkObject, checkOptions, type NumberArray, show, showNames, unknownName } from '../core/validate.js';
import { Attribute, type AttributeOptions } from './attribute.js';
import { Handle, type Holdings } from './device.js';
import { Elements } from './elements.js';

export interface GeometryOptions {
  /** By the names that vertex shaders give them. */
  attributes?: Record<string, AttributeOptions | undefined>;
  /** Without them, vertices are drawn in order. No index restarts a strip. */
  indices?: NumberArray;
}

const OPTIONS = new Set(['attributes', 'indices']);
const FLOAT_ONE_BITS = 0x3f800000;

/** Vertices and their order. It holds its own copy of the arrays that it was made from. */
export class Geometry extends Handle {
  /** @internal */
  static readonly maker = 'createGeometry';
  /** Undefined if no attribute has a value for each vertex. */
  readonly vertexCount: number | undefined;
  /** The instances that its attributes have values for; undefined if none has a divisor. */
  readonly instanceCount: number | undefined;
  /** @internal */
  readonly elements: Elements;
  readonly #attributes = new Map<string, Attribute>();
  readonly #bindings = new WeakMap<ProgramInterface, AttributeSource[]>();

  /** @internal */
  constructor(holdings: Holdings, options: GeometryOptions) {
    super(holdings);
    checkOptions('createGeometry', options, OPTIONS);
    const { attributes = {}, indices } = options;
    checkObject('attributes', attributes);
    let firstName: string | undefined;
    for (const [name, attributeOptions] of Object.entries(attributes)) {
      if (attributeOptions === undefined) continue;
      const attribute = new Attribute(holdings, name, attributeOptions);
      const { count, divisor } = attribute;
      this.#attributes.set(name, attribute);
      if (divisor > 0) {
        this.instanceCount = Math.min(this.instanceCount ?? Infinity, count * divisor);
        continue;
      }
      firstName ??= name;
      this.vertexCount ??= count;
      if (count !== this.vertexCount) {
        throw new ArgumentError(
          `attribute ${show(name)} has ${count} vertices, but ${show(firstName)} has ${this.vertexCount}`,
        );
      }
    }
    this.elements = new Elements(holdings, this.vertexCount, indices ?? undefined);
  }

  /** Replaces an attribute's values from value `first` on. `data` has the size, stride and offset given at creation. */
  updateAttribute(name: string, data: NumberArray, first = 0): void {
    this.holdings.checkAlive('the geometry');
    const attribute = this.#attributes.get(name);
    if (!attribute) throw unknownName('the geometry', 'attribute', String(name), [...this.#attributes.keys()]);
    attribute.update(data, first);
  }

  /** Replaces the indices from the `first` on. */
  updateIndices(indices: NumberArray, first = 0): void {
    this.holdings.checkAlive('the geometry');
    this.elements.update(indices, first);
  }

  /** @internal */
  has(attribute: string): boolean {
    return this.#attributes.has(attribute);
  }

  /** @internal What feeds each of a program's attribute slots. */
  bind(layout: ProgramInterface): readonly AttributeSource[] {
    let sources = this.#bindings.get(layout);
    if (!sources) {
      sources = Array.from({ length: layout.attributeSlots }, () => ({ buffer: undefined, constant: 0, divisor: 0 }));
      for (const input of layout.attributes) this.#feed(input, sources);
      this.#bindings.set(layout, sources);
    }
    return sources;
  }

  #feed({ name, base, columns, rows, firstSlot }: AttributeInfo, sources: AttributeSource[]): void {
    const attribute = this.#attributes.get(name);
    if (!attribute) {
      const names = showNames([...this.#attributes.keys()]);
      throw new ArgumentError(
        `geometry has no attribute ${show(name)}, which the vertex shader reads (it has: ${names})`,
      );
    }
    const givenRows = attribute.size / columns;
    if (!Number.isInteger(givenRows) || givenRows > 4) {
      throw new ArgumentError(
        `attribute ${show(name)} has size ${attribute.size}, but the vertex shader reads ${columns * rows} components`,
      );
    }
    const type = base === 'bool' ? 'uint' : base;
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++) {
        const source = sources[firstSlot + column * rows + row];
        if (row < givenRows) {
          source.buffer = attribute.buffer(column * givenRows + row, type);
          source.divisor = attribute.divisor;
        } else if (row === 3) {
          // As in GL, missing components come from (0, 0, 0, 1).
          source.constant = type === 'float' ? FLOAT_ONE_BITS : 1;
        }
      }
    }
  }
}
