import type { ScalarType } from '../../ir/types.js';

/** Somewhere to keep a scalar, as the code that reads it and the code that assigns it. */
export interface Place {
  read: string;
  write(expression: string): string;
}

export const local = (name: string): Place => ({ read: name, write: (expression) => `${name} = ${expression};` });

/** An element of a typed array, where a bool is 0 or 1. */
export function element(array: string, index: number | string, type: ScalarType | 'texel'): Place {
  const place = local(`${array}[${index}]`);
  if (type !== 'bool') return place;
  return { read: `(${place.read} !== 0)`, write: (expression) => place.write(`${expression} ? 1 : 0`) };
}

/** A word of the Int32Array `name`, which `wordViews` lets be seen as a float too. */
export const word = (name: string, index: number | string, type: ScalarType | 'texel'): Place =>
  element(type === 'float' ? `${name}AsFloats` : name, index, type);

export const wordViews = (owner: string, name: string): string =>
  `const ${name} = ${owner}.${name}, ${name}AsFloats = new Float32Array(${name}.buffer);`;

/** Room for the scalars that more than one function uses. */
export class SharedMemory {
  #floats = 0;
  #ints = 0;

  reserve(type: ScalarType | 'texel'): Place {
    return type === 'float' ? element('floats', this.#floats++, type) : element('ints', this.#ints++, type);
  }

  declaration(): string {
    return `const floats = new Float64Array(${this.#floats}), ints = new Int32Array(${this.#ints});`;
  }
}
