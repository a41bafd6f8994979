// Joins vertices that lie in one place, which STL, uv seams and sharp normals all keep apart.

import { NumberList } from '../../formats/number-list.js';
import { elementCount, type Shape } from './mesh.js';

export const NONE = -1;

/** The triangles of some shapes, one shape after another, with one vertex for each place. */
export interface WeldedMesh {
  positions: Float32Array;
  /** The vertex at each corner, three a triangle. */
  corners: Int32Array;
  /** Each shape's first corner, and then the number of corners. */
  starts: number[];
}

export function weld(shapes: Shape[]): WeldedMesh {
  const starts = [0];
  for (const shape of shapes) starts.push(starts[starts.length - 1] + elementCount(shape));
  const corners = new Int32Array(starts[shapes.length]);
  const welder = new Welder();
  for (const [index, { positions, indices }] of shapes.entries()) {
    const known = new Int32Array(indices ? positions.length / 3 : 0).fill(NONE);
    for (let corner = starts[index], element = 0; corner < starts[index + 1]; corner++, element++) {
      const own = indices ? indices[element] : element;
      let vertex = indices ? known[own] : NONE;
      if (vertex === NONE) vertex = welder.add(positions[3 * own], positions[3 * own + 1], positions[3 * own + 2]);
      if (indices) known[own] = vertex;
      corners[corner] = vertex;
    }
  }
  return { positions: welder.positions, corners, starts };
}

/** Two points are one if they agree in this many bits of their largest coordinate, as sin(2π) and 0 should. */
const BITS = 21;
const EXPONENT = 0x7f800000;

const rounded = new Float32Array(3);
const roundedBits = new Int32Array(rounded.buffer);

/** Numbers the places that it is given, from 0. */
export class Welder {
  readonly #positions = new NumberList(Float32Array);
  /** The bits of each vertex's rounded coordinates. */
  readonly #keys = new NumberList(Int32Array);
  /** A hash table of vertices, with linear probing. */
  #slots = new Int32Array(64).fill(NONE);

  /** Those of the first point at each place. */
  get positions(): Float32Array {
    return this.#positions.view();
  }

  add(x: number, y: number, z: number): number {
    rounded[0] = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    roundedBits[0] &= EXPONENT;
    // A float64 of this size has just the precision wanted, so adding it and taking it away rounds.
    const shift = rounded[0] * 1.5 * 2 ** (53 - BITS);
    rounded[0] = x + shift - shift;
    rounded[1] = y + shift - shift;
    rounded[2] = z + shift - shift;
    const slot = this.#slotOf(roundedBits, 0);
    if (this.#slots[slot] !== NONE) return this.#slots[slot];

    const vertex = this.#keys.length / 3;
    this.#slots[slot] = vertex;
    for (let axis = 0; axis < 3; axis++) this.#keys.push(roundedBits[axis]);
    this.#positions.push(x);
    this.#positions.push(y);
    this.#positions.push(z);
    if (2 * vertex > this.#slots.length) this.#grow();
    return vertex;
  }

  /** The slot that holds the key at `key[at]`, or else the free one where it belongs. */
  #slotOf(key: Int32Array, at: number): number {
    const slots = this.#slots;
    const keys = this.#keys.values;
    let hash = 0;
    for (let axis = 0; axis < 3; axis++) {
      hash = Math.imul(hash ^ key[at + axis] ^ (key[at + axis] >>> 16), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    for (; ; hash++) {
      const slot = hash & (slots.length - 1);
      const held = 3 * slots[slot];
      if (held < 0 || (keys[held] === key[at] && keys[held + 1] === key[at + 1] && keys[held + 2] === key[at + 2])) {
        return slot;
      }
    }
  }

  #grow(): void {
    const { values, length } = this.#keys;
    this.#slots = new Int32Array(4 * this.#slots.length).fill(NONE);
    for (let at = 0; at < length; at += 3) this.#slots[this.#slotOf(values, at)] = at / 3;
  }
}
