// Hands out ranges of addresses, and takes them back, in constant time: segregated fit with immediate merging, as in
// Masmano et al., "TLSF: a New Dynamic Memory Allocator for Real-Time Systems" (2004).

export interface Block {
  readonly address: number;
  readonly bytes: number;
}

/** A block, or a gap between two. No two gaps touch. */
interface Range {
  address: number;
  bytes: number;
  below: Range | undefined;
  above: Range | undefined;
  /** A gap's index in the list for its size class; -1 for a block. */
  place: number;
}

const CLASS_BITS = 3;
const CLASSES_PER_DOUBLING = 1 << CLASS_BITS;

/** Every size in a class is smaller than every size in the next. */
function sizeClass(bytes: number): number {
  const doublings = 31 - Math.clz32(bytes);
  return doublings * CLASSES_PER_DOUBLING + Math.floor((bytes / ((1 << doublings) >>> 0) - 1) * CLASSES_PER_DOUBLING);
}

export class Allocator {
  readonly #gaps = Array.from({ length: 32 * CLASSES_PER_DOUBLING }, (): Range[] => []);
  /** For each doubling, how many gaps its classes hold. */
  readonly #counts = new Int32Array(32);
  /** Always a block, since a gap at the end is dropped. The first one stands for the addresses that are not handed out. */
  #last: Range;

  constructor(firstAddress: number) {
    this.#last = { address: 0, bytes: firstAddress, below: undefined, above: undefined, place: -1 };
  }

  /** Where the last block ends. */
  get end(): number {
    return this.#last.address + this.#last.bytes;
  }

  /** Cuts a block out of a gap, if there is one that is sure to hold it. */
  reuse(bytes: number): Block | undefined {
    for (let index = sizeClass(bytes); index < this.#gaps.length; index++) {
      if (this.#counts[index >> CLASS_BITS] === 0) index |= CLASSES_PER_DOUBLING - 1;
      const gap = this.#gaps[index].at(-1);
      if (!gap || gap.bytes < bytes) continue;
      this.#unlist(gap);
      if (gap.bytes > bytes) {
        const rest = gap.bytes - bytes;
        gap.bytes = bytes;
        this.#list(this.#insertAbove(gap, rest));
      }
      return gap;
    }
    return undefined;
  }

  /** Adds a block at the end. */
  append(bytes: number): Block {
    this.#last = this.#insertAbove(this.#last, bytes);
    return this.#last;
  }

  free(block: Block): void {
    const { address, bytes, below, above } = block as Range;
    // A new object, so that the caller's keeps its address and size.
    const gap: Range = { address, bytes, below, above, place: -1 };
    if (below && below.place >= 0) {
      this.#unlist(below);
      Object.assign(gap, { address: below.address, bytes: gap.bytes + below.bytes, below: below.below });
    }
    if (above && above.place >= 0) {
      this.#unlist(above);
      Object.assign(gap, { bytes: gap.bytes + above.bytes, above: above.above });
    }
    const previous = gap.below as Range;
    if (gap.above) {
      previous.above = gap.above.below = gap;
      this.#list(gap);
    } else {
      previous.above = undefined;
      this.#last = previous;
    }
    // A block that its owner keeps must not keep the others alive.
    Object.assign(block, { below: undefined, above: undefined });
  }

  #insertAbove(below: Range, bytes: number): Range {
    const range = { address: below.address + below.bytes, bytes, below, above: below.above, place: -1 };
    if (below.above) below.above.below = range;
    below.above = range;
    return range;
  }

  #list(gap: Range): void {
    const index = sizeClass(gap.bytes);
    gap.place = this.#gaps[index].push(gap) - 1;
    this.#counts[index >> CLASS_BITS]++;
  }

  #unlist(gap: Range): void {
    const index = sizeClass(gap.bytes);
    const list = this.#gaps[index];
    this.#counts[index >> CLASS_BITS]--;
    const moved = list.pop() as Range;
    if (moved !== gap) {
      list[gap.place] = moved;
      moved.place = gap.place;
    }
    gap.place = -1;
  }
}
