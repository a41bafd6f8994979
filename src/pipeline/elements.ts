import type { DrawCall, WordBuffer } from '../core/backend.js';
import { ArgumentError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { allocate, integer, type NumberArray, numberArray, withinLimit } from '../core/validate.js';
import { CHUNK_WORDS, chunk } from './chunk.js';
import type { Holdings } from './device.js';
import { EDGE_WORDS, findEdges } from './edges.js';
import type { Topology } from './topology.js';

/** What had to be worked out to draw a range of elements in one topology. */
interface Range {
  count: number;
  firstVertex: number;
  vertexCount: number;
  primitives: number;
  /** The range as separate primitives, if it was not so already. */
  unrolled: WordBuffer | undefined;
}

/** The cache of ranges is emptied once it outweighs this many words, plus so many for each element. */
const CACHE_WORDS = 2 ** 18;
const CACHE_WORDS_PER_ELEMENT = 12;
const RANGE_OVERHEAD_WORDS = 16;

/** The order in which a geometry's vertices are drawn: by its indices, or else one after another. */
export class Elements {
  /** Undefined with neither indices nor vertices to count. */
  readonly count: number | undefined;
  readonly #holdings: Holdings;
  readonly #vertexCount: number | undefined;
  readonly #indices: WordBuffer | undefined;
  /** By topology, then by first element. */
  readonly #ranges = new Map<Topology, Map<number, Range>>();
  #cachedWords = 0;

  constructor(holdings: Holdings, vertexCount: number | undefined, indices: NumberArray | undefined) {
    this.#holdings = holdings;
    this.#vertexCount = vertexCount;
    this.count = vertexCount;
    if (indices === undefined) return;
    this.count = withinLimit('the number of indices', numberArray('indices', indices).length, LIMITS.elements);
    this.#indices = holdings.add(holdings.device.backend.createBuffer(this.count));
    this.update(indices, 0);
  }

  update(values: NumberArray, first: number): void {
    const { count = 0 } = this;
    if (!this.#indices) throw new ArgumentError('the geometry was created without indices');
    const indices = numberArray('indices', values);
    if (integer('first', first, 0, count) + indices.length > count) {
      throw new ArgumentError(`the geometry has ${count} indices, so ${indices.length} do not fit from index ${first}`);
    }
    checkIndices(indices, this.#vertexCount);
    this.#emptyCache();
    for (let done = 0; done < indices.length; done += CHUNK_WORDS) {
      const words = chunk.uint.subarray(0, Math.min(CHUNK_WORDS, indices.length - done));
      for (let i = 0; i < words.length; i++) words[i] = indices[done + i];
      this.#indices.write(first + done, words);
    }
  }

  /** Sets the primitives of a call to a range of elements, which must hold at least one. A wireframe may have none. */
  select(call: DrawCall, topology: Topology, first: number, count: number): void {
    const range = this.#indices || topology.element ? this.#range(topology, first, count) : undefined;
    call.primitive = topology.isWireframe ? 'edges' : topology.primitive;
    call.primitiveCount = range ? range.primitives : topology.primitives(count);
    call.indices = range?.unrolled ?? this.#indices;
    call.firstElement = range?.unrolled ? 0 : first;
    call.firstVertex = range ? range.firstVertex : first;
    call.vertexCount = range ? range.vertexCount : count;
  }

  #range(topology: Topology, first: number, count: number): Range {
    const cached = this.#ranges.get(topology)?.get(first);
    if (cached?.count === count) return cached;
    if (this.#cachedWords > CACHE_WORDS + CACHE_WORDS_PER_ELEMENT * (this.count ?? count)) this.#emptyCache();

    const [firstVertex, lastVertex] = this.#vertexBounds(first, count);
    const { primitives, unrolled } = this.#unroll(topology, first, count);
    const range = { count, firstVertex, vertexCount: lastVertex - firstVertex + 1, primitives, unrolled };
    const ranges = this.#ranges.get(topology) ?? new Map<number, Range>();
    this.#ranges.set(topology, ranges.set(first, range));
    const wordsEach = topology.isWireframe ? EDGE_WORDS : topology.corners;
    this.#cachedWords += RANGE_OVERHEAD_WORDS + (unrolled ? primitives * wordsEach : 0);
    this.#holdings.release(cached?.unrolled);
    return range;
  }

  /** The lowest and the highest vertex of a range: only those between them need shading. */
  #vertexBounds(first: number, count: number): [number, number] {
    if (!this.#indices) return [first, first + count - 1];
    let lowest: number = LIMITS.elements;
    let highest = 0;
    for (let done = 0; done < count; done += CHUNK_WORDS) {
      const words = chunk.uint.subarray(0, Math.min(CHUNK_WORDS, count - done));
      this.#indices.read(first + done, words);
      for (let i = 0; i < words.length; i++) {
        lowest = Math.min(lowest, words[i]);
        highest = Math.max(highest, words[i]);
      }
    }
    return [lowest, highest];
  }

  #unroll(topology: Topology, first: number, count: number): Pick<Range, 'primitives' | 'unrolled'> {
    const { element, corners } = topology;
    const primitives = topology.primitives(count);
    if (!element) return { primitives, unrolled: undefined };
    const indices = this.#indices && allocate('a copy of the indices', Uint32Array, count);
    if (indices) this.#indices?.read(first, indices);
    const vertexAt = (primitive: number, corner: number): number => {
      const at = element(primitive, corner, count);
      return indices ? indices[at] : first + at;
    };

    const edges = topology.isWireframe ? findEdges(primitives, vertexAt) : undefined;
    const length = edges ? edges.length : primitives * corners;
    const unrolled = this.#holdings.add(this.#holdings.device.backend.createBuffer(length));
    if (edges) {
      unrolled.write(0, edges);
      return { primitives: length / EDGE_WORDS, unrolled };
    }
    for (let done = 0; done < length; done += CHUNK_WORDS) {
      const words = chunk.uint.subarray(0, Math.min(CHUNK_WORDS, length - done));
      for (let i = 0; i < words.length; i++)
        words[i] = vertexAt(Math.floor((done + i) / corners), (done + i) % corners);
      unrolled.write(done, words);
    }
    return { primitives, unrolled };
  }

  #emptyCache(): void {
    const ranges = [...this.#ranges.values()].flatMap((byFirst) => [...byFirst.values()]);
    this.#ranges.clear();
    this.#cachedWords = 0;
    for (const { unrolled } of ranges) this.#holdings.release(unrolled);
  }
}

function checkIndices(indices: NumberArray, vertexCount: number | undefined): void {
  const end = vertexCount ?? LIMITS.elements;
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (index >>> 0 === index && index < end) continue;
    const reason = vertexCount === undefined ? `the limit is ${end} vertices` : `the geometry has ${end} vertices`;
    throw new ArgumentError(`indices[${i}] is ${index}, which is out of range: ${reason}`);
  }
}
