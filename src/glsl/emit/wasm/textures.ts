// Calls to the kernel's texture functions.

import type { SamplerInfo } from '../../../core/program.js';
import { ROW_BYTES } from '../../../core/shader-abi.js';
import type { Value } from '../../ir/types.js';
import { isZero } from './arithmetic.js';
import { type Code, VECTOR_BYTES } from './code.js';
import type { ImportedFunction } from './module.js';
import type { Rows } from './rows.js';
import { ROWS, type Row, type StackFrame, VECTOR_COUNT } from './stack-frame.js';
import type { Storage } from './storage.js';

/** Which of a call's operands apply. The address of any other is passed as 0. */
function applicable({ op, args }: Value, { kind, shadow }: SamplerInfo): boolean[] {
  const [layered, volume] = [kind !== '2d', kind === '3d'];
  const biased = !isZero(args[args.length - 1]);
  if (op === 'fetchTexel') return [true, true, layered, true];
  if (op === 'textureLevel') return [true, true, volume, true, true, volume, biased];
  return [true, true, layered, shadow, ...(op === 'sampleLevel' ? [true] : [true, true, true, true, biased])];
}

/** Besides the operands, each takes a texture, an address for the result and a count. */
export function importsFor(calls: Value[]): ImportedFunction[] {
  const parameters = new Map(calls.map(({ op, args }) => [op, args.length + 3]));
  return [...parameters].map(([name, count]) => ({ name, parameters: count }));
}

export class TextureCalls {
  readonly #frame: StackFrame;
  readonly #storage: Storage;
  readonly #samplers: SamplerInfo[];
  readonly #imports: ImportedFunction[];
  #scratch: number | undefined;

  constructor(frame: StackFrame, storage: Storage, samplers: SamplerInfo[], imports: ImportedFunction[]) {
    this.#frame = frame;
    this.#storage = storage;
    this.#samplers = samplers;
    this.#imports = imports;
  }

  /** Undefined for an operand whose address is passed as 0. */
  operandsOf(call: Value): (Value | undefined)[] {
    return applicable(call, this.#samplers[call.immediate]).map((applies, i) => (applies ? call.args[i] : undefined));
  }

  /** One call for the whole batch. Its operands must be in rows, and its result is from now on. */
  writeBatched(code: Code, call: Value, rows: Rows): void {
    const operands = this.operandsOf(call).map((operand) => operand && rows.of(operand));
    this.#writeCall(code, call, [...operands, rows.add(call)], () => code.get(VECTOR_COUNT));
  }

  /** One call for the vectors in hand. Gives the offset from the rows of the result, which the next call overwrites. */
  writeImmediate(code: Code, call: Value, push: (value: Value, copy: number) => void): number {
    const { copies } = this.#frame;
    // The four channels start a row each, and the operands fit in after the first.
    this.#scratch ??= this.#frame.allocate(4 * ROW_BYTES);
    const result = this.#scratch;
    const operands = this.operandsOf(call).map((operand, i) => {
      if (!operand) return undefined;
      const offset = result + (i + 1) * copies.length * VECTOR_BYTES;
      for (const copy of copies) {
        code.get(ROWS).plus(offset + copy * VECTOR_BYTES);
        push(operand, copy);
        code.memory('store');
      }
      return { offset };
    });
    this.#writeCall(code, call, [...operands, { offset: result }], () => code.int(copies.length));
    return result;
  }

  #writeCall(code: Code, call: Value, rows: (Row | undefined)[], pushCount: () => void): void {
    this.#storage.pushTexture(code, call.immediate);
    for (const row of rows) {
      if (row) code.get(ROWS).plus(row.offset);
      else code.int(0);
      if (row?.shift !== undefined) code.get(row.shift).scalar('add');
    }
    pushCount();
    code.scalar('call').unsigned(this.#imports.findIndex(({ name }) => name === call.op));
  }
}
