import { ModelError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';

type Json = Record<string, unknown>;

const MAX_FLOAT32 = 3.4e38;

const isObject = (value: unknown): value is Json => typeof value === 'object' && !!value && !Array.isArray(value);
const isNumber = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= MAX_FLOAT32;
const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

/**
 * An object of a glTF file's JSON. Each property is checked as it is read, so what is not drawn cannot stop a model, and
 * an error says where its fault is. A property that is null counts as absent; without a fallback, it is required.
 */
export class GltfObject {
  readonly json: Json;
  /** Such as `meshes[2].primitives[0]`. Empty for the root. */
  readonly path: string;
  /** Its place in its list. */
  readonly index: number;
  readonly root: GltfObject;
  readonly #lists = new Map<string, GltfObject[]>();

  constructor(json: unknown, path = '', root?: GltfObject, index = 0) {
    if (!isObject(json)) throw new ModelError(`${path || 'a glTF file'} must be an object, not ${show(json)}`);
    this.json = json;
    this.path = path;
    this.index = index;
    this.root = root ?? this;
  }

  get name(): string {
    return typeof this.json.name === 'string' ? this.json.name : '';
  }

  has(key: string): boolean {
    return (this.json[key] ?? undefined) !== undefined;
  }

  number(key: string, fallback?: number): number {
    return this.#read(key, fallback, 'a number', isNumber);
  }

  optionalNumber(key: string): number | undefined {
    return this.has(key) ? this.number(key) : undefined;
  }

  count(key: string, fallback?: number): number {
    return this.#read(key, fallback, 'a whole number from 0', isCount);
  }

  text(key: string, fallback?: string): string {
    return this.#read(key, fallback, 'a string', (value) => typeof value === 'string');
  }

  flag(key: string): boolean {
    return Boolean(this.json[key]);
  }

  /** As many numbers as the fallback has. Any more, such as a colour's needless alpha, are left off. */
  numbers<const List extends readonly number[]>(key: string, fallback: List): { [Key in keyof List]: number } {
    const { length } = fallback;
    const fits = (value: unknown) => Array.isArray(value) && value.length >= length && value.every(isNumber);
    const list = this.#read<readonly number[]>(key, fallback, `${length} numbers`, fits);
    return list.slice(0, length) as { [Key in keyof List]: number };
  }

  /** What `meanings` has for the property's value. */
  choice<Meaning>(key: string, meanings: Readonly<Record<string, Meaning>>, fallback?: string | number): Meaning {
    const isKnown = (value: unknown) => typeof value !== 'object' && Object.hasOwn(meanings, String(value));
    return meanings[this.#read(key, fallback, `one of ${Object.keys(meanings).join(', ')}`, isKnown)];
  }

  list(key: string): readonly unknown[] {
    return this.#read(key, [], 'a list', Array.isArray);
  }

  /** An empty object if it is absent, so that all its properties take their fallbacks. */
  child(key: string): GltfObject {
    return new GltfObject(this.json[key] ?? {}, this.#pathOf(key), this.root);
  }

  /** The same objects on each call, so they can be the keys of a cache. */
  children(key: string): GltfObject[] {
    const objects =
      this.#lists.get(key) ??
      this.list(key).map((json, index) => new GltfObject(json, `${this.#pathOf(key)}[${index}]`, this.root, index));
    this.#lists.set(key, objects);
    return objects;
  }

  extension(name: string): GltfObject | undefined {
    if (!this.has('extensions')) return undefined;
    const extensions = this.child('extensions');
    return extensions.has(name) ? extensions.child(name) : undefined;
  }

  /** The item of the file's list that the property is an index into. */
  link(key: string, list: string, owner = this.root): GltfObject {
    return this.#follow(key, this.count(key), list, owner);
  }

  /** Older VRM exporters write -1 for an index that is absent. */
  hasLink(key: string): boolean {
    return this.has(key) && this.json[key] !== -1;
  }

  optionalLink(key: string, list: string): GltfObject | undefined {
    return this.hasLink(key) ? this.link(key, list) : undefined;
  }

  links(key: string, list: string): GltfObject[] {
    return this.list(key).map((index) => this.#follow(key, index, list, this.root));
  }

  error(fault: string): ModelError {
    return new ModelError(`${this.path} ${fault}`);
  }

  #follow(key: string, index: unknown, list: string, owner: GltfObject): GltfObject {
    const items = owner.children(list);
    if (isCount(index) && index < items.length) return items[index];
    throw new ModelError(`${this.#pathOf(key)} has index ${show(index)}, but there are ${items.length} ${list}`);
  }

  #read<Value>(key: string, fallback: Value | undefined, expected: string, fits: (value: unknown) => boolean): Value {
    const value = this.json[key] ?? fallback;
    if (value === undefined) throw new ModelError(`${this.#pathOf(key)} is missing`);
    if (!fits(value)) throw new ModelError(`${this.#pathOf(key)} must be ${expected}, not ${show(value)}`);
    return value as Value;
  }

  #pathOf(key: string): string {
    return this.path ? `${this.path}.${key}` : key;
  }
}

function show(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return value.length <= 16 && value.every(isNumber) ? `[${value.join(', ')}]` : 'this list';
  return isObject(value) ? 'an object' : String(value);
}
