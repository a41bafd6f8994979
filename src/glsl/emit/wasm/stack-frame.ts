import { ShaderError } from '../../../core/errors.js';
import { ROW_BYTES, ROW_COUNT, ROW_PRIVATE } from '../../../core/shader-abi.js';
import type { StageCode } from '../../ir/types.js';
import { type Code, LANES, VECTOR_BYTES } from './code.js';
import { I32, V128, type WasmType } from './opcodes.js';

// The parameters of `vertex` and `fragment`.
export const UNIFORMS = 0;
export const ROWS = 1;
export const VECTOR_COUNT = 2;
export const PARAMETERS = 3;

/** Before it optimises, an engine gives each local 16 bytes of a stack of under a megabyte. */
const MAX_LOCALS = 20_000;
const PRIVATE_BYTES = (ROW_COUNT - ROW_PRIVATE) * ROW_BYTES;

/** Where a row starts: `offset` bytes after the rows, plus what the local `shift` holds if it is found at run time. */
export interface Row {
  offset: number;
  shift?: number;
}

export function fixedRow(row: number): Row {
  return { offset: row * ROW_BYTES };
}

/** The IR has no source positions, and no one line is at fault. */
export function tooLarge({ stage }: StageCode, reason: string): ShaderError {
  return new ShaderError(`the shader is too large: ${reason}`, { stage, line: 1, column: 1, sourceLine: '' });
}

/** The locals and the private memory of one shader function. */
export class StackFrame {
  readonly code: StageCode;
  readonly locals: WasmType[] = [];
  /**
   * The vectors that one trip of the batch loop works on: 0, 1 and so on. Copies of every instruction keep the CPU
   * busy where each step waits for the one before.
   */
  readonly copies: number[];
  /** For each copy, a local with the address of its vector in row 0. */
  readonly cursors: number[];
  readonly #spareVectors: number[] = [];
  #privateBytes = 0;
  #pinSlot: number | undefined;

  constructor(code: StageCode, copies: number) {
    this.code = code;
    this.copies = LANES.slice(0, copies);
    this.cursors = this.copies.map(() => this.scalar());
  }

  scalar(): number {
    return this.#declare(I32);
  }

  vector(): number {
    return this.#spareVectors.pop() ?? this.freshVector();
  }

  /** A local that nothing has used yet. */
  freshVector(): number {
    return this.#declare(V128);
  }

  /** A local for each copy, or one that all copies share. */
  vectors(shared = false): number[] {
    const first = this.vector();
    return this.copies.map((copy) => (copy === 0 || shared ? first : this.vector()));
  }

  /** The copies that have a local of their own. */
  distinct(locals: number[]): number[] {
    return locals[0] === locals[1] ? [0] : this.copies;
  }

  release(locals: number[]): void {
    this.#spareVectors.push(...(locals[0] === locals[1] ? locals.slice(0, 1) : locals));
  }

  /** The offset from the rows of so many bytes of private memory. */
  allocate(bytes: number): number {
    const offset = ROW_PRIVATE * ROW_BYTES + this.#privateBytes;
    this.#privateBytes += Math.ceil(bytes / VECTOR_BYTES) * VECTOR_BYTES;
    if (this.#privateBytes > PRIVATE_BYTES) {
      throw tooLarge(this.code, `its arrays need more than the limit of ${PRIVATE_BYTES} bytes, at 16 for a component`);
    }
    return offset;
  }

  /**
   * Makes sure that a local is computed here. V8 moves pure arithmetic down to the branch that uses it, even into a loop,
   * but it leaves a load where it is.
   */
  pin(code: Code, local: number): void {
    this.#pinSlot ??= this.allocate(VECTOR_BYTES);
    code.get(ROWS).plus(this.#pinSlot).get(local).memory('store');
    code.get(ROWS).plus(this.#pinSlot).memory('load').set(local);
  }

  loadRow(code: Code, { offset, shift }: Row, copy: number): Code {
    code.get(this.cursors[copy]).plus(offset);
    if (shift !== undefined) code.get(shift).scalar('add');
    return code.memory('load');
  }

  storeRow(code: Code, { offset }: Row, push: (copy: number) => void): void {
    for (const copy of this.copies) {
      code.get(this.cursors[copy]).plus(offset);
      push(copy);
      code.memory('store');
    }
  }

  #declare(type: WasmType): number {
    if (this.locals.length === MAX_LOCALS) {
      throw tooLarge(this.code, `it holds more than the limit of ${MAX_LOCALS} components at once`);
    }
    return PARAMETERS + this.locals.push(type) - 1;
  }
}
