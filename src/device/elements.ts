// What must be worked out before a range of elements can be drawn: which vertices it uses, and its separate primitives.

import { type BackendBuffer, ELEMENTS_PER_PRIMITIVE, type Elements } from '../core/backend/index.js';
import type { Topology } from '../core/topology.js';
import { allocate } from '../core/validate.js';
import type { ResourceSet } from './device.js';
import { findEdges } from './edges.js';

/** Indices in a buffer. */
export interface IndexSource {
  buffer: BackendBuffer;
  bytesEach: 1 | 2 | 4;
  /** Whether the type's highest value ends a strip, a fan, a loop or an unfinished primitive. */
  restarts: boolean;
}

type IndexArray = Uint8Array | Uint16Array | Uint32Array;

interface Range extends Elements {
  count: number;
  bytesEach: number;
  /** The buffer of `indices`, if it was made for this range. */
  unrolled: BackendBuffer | undefined;
}

const INDEX_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
/** The ranges are forgotten once they outweigh this many words, plus so many for each element. */
const CACHE_WORDS = 2 ** 18;
const CACHE_WORDS_PER_ELEMENT = 12;
const RANGE_OVERHEAD_WORDS = 32;

/** Remembers the ranges that are drawn from one index buffer, for as long as it stays the same; or those with none. */
export class ElementRanges {
  readonly #resources: ResourceSet;
  /** By topology, then by start. */
  readonly #ranges = new Map<Topology, Map<number, Range>>();
  #buffer: BackendBuffer | undefined;
  #revision: number | undefined;
  #cachedWords = 0;
  #mostElements = 0;

  constructor(resources: ResourceSet) {
    this.#resources = resources;
  }

  /**
   * Sets a call's elements to `count` indices from `start`, which is in bytes, or without a source to so many vertices
   * from that one. They may hold no primitive. The caller checks that the indices, and then the vertices, exist.
   */
  select(call: Elements, topology: Topology, source: IndexSource | undefined, start: number, count: number): void {
    if (!source && !topology.element) {
      call.primitive = topology.primitive;
      call.indices = undefined;
      call.primitiveCount = topology.primitives(count);
      call.firstVertex = start;
      call.vertexCount = call.primitiveCount * topology.corners;
      return;
    }
    const range = this.#find(topology, source, start, count);
    call.primitive = range.primitive;
    call.indices = range.indices;
    call.primitiveCount = range.primitiveCount;
    call.firstVertex = range.firstVertex;
    call.vertexCount = range.vertexCount;
  }

  #find(topology: Topology, source: IndexSource | undefined, start: number, count: number): Range {
    const buffer = source?.buffer;
    if (buffer !== this.#buffer || buffer?.revision !== this.#revision) {
      this.#forget();
      this.#buffer = buffer;
      this.#revision = buffer?.revision;
    }
    const bytesEach = source?.bytesEach ?? 0;
    const known = this.#ranges.get(topology)?.get(start);
    if (known?.count === count && known.bytesEach === bytesEach) return known;
    this.#mostElements = source ? source.buffer.byteLength / bytesEach : Math.max(this.#mostElements, start + count);
    if (this.#cachedWords > CACHE_WORDS + CACHE_WORDS_PER_ELEMENT * this.#mostElements) this.#forget();

    const range = this.#workOut(topology, source, start, count);
    const ranges = this.#ranges.get(topology) ?? new Map<number, Range>();
    this.#ranges.set(topology, ranges.set(start, range));
    this.#cachedWords += RANGE_OVERHEAD_WORDS + (range.unrolled?.byteLength ?? 0) / 4;
    this.#resources.release(known?.unrolled);
    return range;
  }

  #workOut(topology: Topology, source: IndexSource | undefined, start: number, count: number): Range {
    const primitive = topology.isWireframe ? 'edges' : topology.primitive;
    const indices = source && viewOf(source, start, count);
    const restart = source?.restarts ? 2 ** (8 * source.bytesEach) - 1 : -1;
    const { lowest, highest, ends } = indices
      ? survey(indices, restart)
      : { lowest: start, highest: start + count - 1, ends: [count] };
    const bytesEach = source?.bytesEach ?? 0;
    // One literal makes all ranges: with a spread, V8 would give each a hidden class of its own.
    const range = (indices: Range['indices'], primitiveCount: number, unrolled?: BackendBuffer): Range => ({
      primitive,
      indices,
      primitiveCount,
      firstVertex: lowest,
      vertexCount: highest - lowest + 1,
      count,
      bytesEach,
      unrolled,
    });
    if (source && source.bytesEach !== 1 && !topology.element && ends.length === 1) {
      const inPlace = { buffer: source.buffer, offset: start, bytesEach: source.bytesEach };
      return range(inPlace, topology.primitives(count));
    }

    const corners = unroll(topology, ends, indices ? (element) => indices[element] : (element) => start + element);
    const words = topology.isWireframe ? findEdges(corners) : corners;
    const buffer = this.#resources.add(this.#resources.device.backend.createBuffer(words.byteLength));
    buffer.write(0, new Uint8Array(words.buffer, 0, words.byteLength));
    const primitiveCount = words.length / ELEMENTS_PER_PRIMITIVE[primitive];
    return range({ buffer, offset: 0, bytesEach: 4 }, primitiveCount, buffer);
  }

  #forget(): void {
    for (const ranges of this.#ranges.values()) {
      for (const { unrolled } of ranges.values()) this.#resources.release(unrolled);
    }
    this.#ranges.clear();
    this.#cachedWords = 0;
  }
}

function viewOf({ buffer, bytesEach }: IndexSource, start: number, count: number): IndexArray {
  const bytes = buffer.read();
  return new INDEX_ARRAYS[bytesEach](bytes.buffer as ArrayBuffer, bytes.byteOffset + start, count);
}

/** The lowest and the highest vertex, since only those between need shading, and where each unbroken run ends. */
function survey(indices: IndexArray, restart: number): { lowest: number; highest: number; ends: number[] } {
  const ends = [];
  let lowest = Infinity;
  let highest = -1;
  for (let element = 0; element < indices.length; element++) {
    const index = indices[element];
    if (index === restart) {
      ends.push(element);
      continue;
    }
    if (index < lowest) lowest = index;
    if (index > highest) highest = index;
  }
  ends.push(indices.length);
  return { lowest: Math.min(lowest, highest + 1), highest, ends };
}

/** The corners of separate primitives, from runs of elements with a restart between each two. */
function unroll(topology: Topology, ends: number[], vertexAt: (element: number) => number): Uint32Array {
  const { corners, element = (primitive, corner) => primitive * corners + corner } = topology;
  const lengthOf = (run: number) => ends[run] - (run > 0 ? ends[run - 1] + 1 : 0);
  const primitives = ends.reduce((sum, _, run) => sum + topology.primitives(lengthOf(run)), 0);
  const words = allocate('separate primitives', Uint32Array, primitives * corners);
  for (let run = 0, next = 0; run < ends.length; run++) {
    const length = lengthOf(run);
    for (let primitive = 0, count = topology.primitives(length); primitive < count; primitive++) {
      for (let corner = 0; corner < corners; corner++) {
        words[next++] = vertexAt(ends[run] - length + element(primitive, corner, length));
      }
    }
  }
  return words;
}
