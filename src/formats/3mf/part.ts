// One .model part of a package, as plain data: the 3MF Core Specification, and the paths of the Production Extension.

import { LimitError, ModelError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/quote.js';
import { fitsFloat32 } from '../float32.js';
import { NONE } from '../mesh/polygons.js';
import { NumberList } from '../number-list.js';
import type { Warnings } from '../warnings.js';
import { Properties } from './properties.js';
import { indexOf, numberOf, numbersOf, wordsOf, type XmlAttributes, type XmlVisitor } from './xml.js';

/** A build item or a component. */
export interface Placement {
  id: number;
  /** The part that has the object, if it is another. */
  path?: string;
  matrix?: number[];
}

export interface PartObject {
  id: number;
  name: string;
  /** Whether it only steers a slicer, and is not printed. */
  isHelper: boolean;
  /** The property of the triangles that name none: a group's id or NONE, and a place in it. */
  group: number;
  index: number;
  /** In millimetres. */
  positions: NumberList<Float64Array>;
  corners: NumberList<Int32Array>;
  /** Four a triangle, up to the last one that has properties: a group's id or NONE, and a place for each corner. */
  paints: NumberList<Int32Array>;
  components: Placement[];
}

const MILLIMETRES = new Map(
  Object.entries({ micron: 0.001, millimeter: 1, centimeter: 10, inch: 25.4, foot: 304.8, meter: 1000 }),
);
/** Slices come with a mesh of the same object. */
const KNOWN_EXTENSION = /\/(core|material|production|slice|trianglesets)\/|slic3r|bambulab/;
const CURA_HELPER = /^(cura:)?(anti_overhang|cutting|infill)_mesh$/;

export class ModelPart implements XmlVisitor {
  readonly objects = new Map<number, PartObject>();
  readonly items: Placement[] = [];
  readonly properties = new Properties();
  readonly #warnings: Warnings;
  readonly #count: () => void;
  #unit = 1;
  #object: PartObject | undefined;
  #isHelperSetting = false;

  /** `count` is called before each object and placement is kept, and throws if there are too many. */
  constructor(warnings: Warnings, count: () => void) {
    this.#count = count;
    this.#warnings = warnings;
  }

  open(name: string, attributes: XmlAttributes, parent: string): void {
    const object = this.#object;
    if (object && name === 'vertex' && parent === 'vertices') this.#addVertex(object, attributes);
    else if (object && name === 'triangle' && parent === 'triangles') addTriangle(object, attributes);
    else if (name === 'component') object?.components.push(this.#placement(attributes));
    else if (name === 'item' && parent === 'build') this.items.push(this.#placement(attributes));
    else if (name === 'object') this.#addObject(attributes);
    else if (name === 'model') this.#readHeader(attributes);
    else if (name === 'build') this.#object = undefined;
    else if (name === 'metadata' || name === 'setting')
      this.#isHelperSetting = CURA_HELPER.test(attributes.name ?? attributes.key ?? '');
    else if (name === 'beamlattice' || name === 'booleanshape')
      this.#warnings.add(`the 3MF element "${name}" is not drawn`);
    else this.properties.open(name, attributes, parent);
  }

  text(text: string, element: string): void {
    if (!this.#isHelperSetting || !this.#object || (element !== 'metadata' && element !== 'setting')) return;
    // The text may come in pieces, so "True" is told by its first letter.
    this.#object.isHelper ||= /^\s*[t1]/i.test(text);
  }

  #readHeader(attributes: XmlAttributes): void {
    const { unit = 'millimeter', requiredextensions } = attributes;
    const size = MILLIMETRES.get(unit.trim().toLowerCase());
    if (!size) this.#warnings.add(`the unit ${quote(unit)} is unknown, and is taken for millimetres`);
    this.#unit = size ?? 1;
    for (const prefix of wordsOf(requiredextensions)) {
      const namespace = attributes[`xmlns:${prefix}`];
      if (namespace === undefined || KNOWN_EXTENSION.test(namespace)) continue;
      throw new ModelError(
        `it requires the 3MF extension ${quote(namespace)}, which rastra does not read; export it as a plain mesh`,
      );
    }
  }

  #addObject(attributes: XmlAttributes): void {
    this.#count();
    const id = indexOf(attributes, 'id');
    if (this.objects.has(id)) throw new ModelError(`two objects have the id ${id}`);
    this.#object = {
      id,
      name: attributes.name ?? '',
      isHelper: attributes.type === 'other',
      group: indexOf(attributes, 'pid', NONE),
      index: indexOf(attributes, 'pindex', 0),
      positions: new NumberList(Float64Array, 0),
      corners: new NumberList(Int32Array, 0),
      paints: new NumberList(Int32Array, 0),
      components: [],
    };
    this.objects.set(id, this.#object);
  }

  #addVertex({ positions }: PartObject, attributes: XmlAttributes): void {
    const x = this.#unit * numberOf(attributes, 'x');
    const y = this.#unit * numberOf(attributes, 'y');
    const z = this.#unit * numberOf(attributes, 'z');
    const isUsable = fitsFloat32(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)));
    if (!isUsable) this.#warnings.add('triangles with a vertex that is not a finite number are not drawn');
    positions.push(isUsable ? x : Number.NaN);
    positions.push(y);
    positions.push(z);
  }

  #placement(attributes: XmlAttributes): Placement {
    this.#count();
    const id = indexOf(attributes, 'objectid');
    const path = Object.entries(attributes).find(([name]) => name.endsWith(':path'))?.[1];
    const rows = numbersOf(attributes, 'transform');
    if (rows.length === 0) return { id, path };
    if (rows.length !== 12) throw new ModelError(`a transform of object ${id} has ${rows.length} numbers, not 12`);
    // 3MF multiplies row vectors, so its rows are our columns.
    const offset = rows.slice(9).map((value) => this.#unit * value);
    return { id, path, matrix: [...rows.slice(0, 3), 0, ...rows.slice(3, 6), 0, ...rows.slice(6, 9), 0, ...offset, 1] };
  }
}

function addTriangle({ corners, paints, group, index }: PartObject, attributes: XmlAttributes): void {
  if (corners.length >= LIMITS.elements) throw new LimitError(`an object has more than ${LIMITS.elements} corners`);
  if (attributes.pid || attributes.p1) {
    const first = indexOf(attributes, 'p1', index);
    paints.padTo((corners.length / 3) * 4, NONE);
    paints.push(indexOf(attributes, 'pid', group));
    paints.push(first);
    paints.push(indexOf(attributes, 'p2', first));
    paints.push(indexOf(attributes, 'p3', first));
  }
  corners.push(indexOf(attributes, 'v1'));
  corners.push(indexOf(attributes, 'v2'));
  corners.push(indexOf(attributes, 'v3'));
}
