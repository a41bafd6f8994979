import { SCALAR, type ScalarOp, VECTOR, type VectorOp } from './opcodes.js';

const VECTOR_PREFIX = 0xfd;
const NO_RESULT = 0x40;
/** The alignment that memory instructions promise, as a power of two. */
const WORD_ALIGNED = 2;
const MOST_ARGUMENTS = 4096;

export const LANES = [0, 1, 2, 3];
export const VECTOR_BYTES = 16;

/** An open `block`, `loop` or `if`, as how many others are open around it. */
export type Target = number;

/** WebAssembly in its binary form, written an instruction at a time. */
export class Code {
  readonly bytes: number[] = [];
  #depth = 0;

  /** LEB128. */
  unsigned(value: number): this {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest);
    return this;
  }

  append(bytes: number[]): this {
    for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS) this.bytes.push(...bytes.slice(at, at + MOST_ARGUMENTS));
    return this;
  }

  scalar(op: ScalarOp): this {
    this.bytes.push(SCALAR[op]);
    return this;
  }

  vector(op: VectorOp): this {
    this.bytes.push(VECTOR_PREFIX);
    return this.unsigned(VECTOR[op]);
  }

  get(local: number): this {
    return this.scalar('localGet').unsigned(local);
  }

  set(local: number): this {
    return this.scalar('localSet').unsigned(local);
  }

  tee(local: number): this {
    return this.scalar('localTee').unsigned(local);
  }

  int(value: number): this {
    let rest = value | 0;
    this.scalar('const');
    for (; rest < -0x40 || rest > 0x3f; rest >>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest & 0x7f);
    return this;
  }

  /** A vector constant, from the bits of each lane. */
  lanes(words: number[]): this {
    this.vector('const');
    for (const word of words) this.bytes.push(word & 0xff, (word >> 8) & 0xff, (word >> 16) & 0xff, word >>> 24);
    return this;
  }

  splat(word: number): this {
    return this.lanes([word, word, word, word]);
  }

  /** Reorders the lanes of the vector on the stack. On arm64, V8 would do most shuffles a lane at a time. */
  swizzle(lanes: number[]): this {
    return this.lanes(lanes.map((lane) => 0x03020100 + lane * 0x04040404)).vector('swizzle');
  }

  extractLane(lane: number): this {
    return this.vector('extractLane').unsigned(lane);
  }

  /** Adds to the i32 on the stack. */
  plus(offset: number): this {
    return offset === 0 ? this : this.int(offset).scalar('add');
  }

  /**
   * Its offset field stays 0, and `plus` is used instead: where V8 checks bounds itself, as Node 20 does on arm64, each
   * different offset costs a limit of its own, and one past the memory's least size a second check.
   */
  memory(op: VectorOp): this {
    return this.vector(op).unsigned(WORD_ALIGNED).unsigned(0);
  }

  loadWord(offset: number): this {
    return this.plus(offset).scalar('load').unsigned(WORD_ALIGNED).unsigned(0);
  }

  /** A branch to a loop goes to its start, and to the others to their end. */
  nest(kind: 'block' | 'loop' | 'if', write: (target: Target) => void): this {
    this.bytes.push(SCALAR[kind], NO_RESULT);
    write(this.#depth++);
    this.#depth--;
    return this.scalar('end');
  }

  branch(op: 'br' | 'brIf', target: Target): this {
    return this.scalar(op).unsigned(this.#depth - 1 - target);
  }
}
