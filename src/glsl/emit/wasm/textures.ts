// Calls to the kernel's texture functions.

import type { SamplerInfo } from '../../../core/program.js';
import { FORM_PACKED, FORM_RED, FORM_RGB, FORM_RGBA, ROW_BYTES, ROW_COLOR } from '../../../core/shader-abi.js';
import type { Value } from '../../ir/types.js';
import { valuesOf } from '../../passes/walk.js';
import { isZero } from './arithmetic.js';
import { type Code, VECTOR_BYTES } from './code.js';
import type { ImportedFunction } from './module.js';
import type { Rows } from './rows.js';
import { fixedRow, ROWS, type Row, type StackFrame, VECTOR_COUNT } from './stack-frame.js';
import type { Storage } from './storage.js';

/** Which of a call's operands apply. The address of any other is passed as 0. */
function applicable({ op, args }: Value, { kind, shadow }: SamplerInfo): boolean[] {
  const [layered, volume] = [kind !== '2d', kind === '3d'];
  const biased = !isZero(args[args.length - 1]);
  if (op === 'fetchTexel') return [true, true, layered, true];
  if (op === 'textureLevel') return [true, true, volume, true, true, volume, biased];
  if (op === 'sampleLevel') return [true, true, layered, shadow, true];
  // The sampler takes plain differences across quads itself, more cheaply, and only if the texture needs them.
  const given = args
    .slice(4, 8)
    .some((step, i) => step.op !== (i < 2 ? 'dFdx' : 'dFdy') || step.args[0] !== args[i % 2]);
  return [true, true, layered, shadow, given, given, given, given, biased];
}

/** By the last channel that is read. */
const FORMS = [FORM_RED, FORM_RGB, FORM_RGB, FORM_RGBA];

const takesForm = ({ op }: Value): boolean => op.startsWith('sample');

/** Besides the operands, each takes a texture, an address for the result and a count, and samples a form. */
export function importsFor(calls: Value[]): ImportedFunction[] {
  const parameters = new Map(calls.map((call) => [call.op, call.args.length + (takesForm(call) ? 4 : 3)]));
  return [...parameters].map(([name, count]) => ({ name, parameters: count }));
}

export class TextureCalls {
  readonly #frame: StackFrame;
  readonly #storage: Storage;
  readonly #samplers: SamplerInfo[];
  readonly #imports: ImportedFunction[];
  /** The last channel that is read of each texel. */
  readonly #lastChannels = new Map<Value, number>();
  #scratch: number | undefined;

  constructor(frame: StackFrame, storage: Storage, samplers: SamplerInfo[], imports: ImportedFunction[]) {
    this.#frame = frame;
    this.#storage = storage;
    this.#samplers = samplers;
    this.#imports = imports;
    for (const { op, args, immediate } of valuesOf(frame.code.body)) {
      if (op === 'channel') this.#lastChannels.set(args[0], Math.max(immediate, this.#lastChannels.get(args[0]) ?? 0));
    }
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

  /** As that, for a sample that goes straight into ROW_COLOR. */
  writePacked(code: Code, call: Value, rows: Rows): void {
    const operands = this.operandsOf(call).map((operand) => operand && rows.of(operand));
    this.#writeCall(code, call, [...operands, fixedRow(ROW_COLOR)], () => code.get(VECTOR_COUNT), FORM_PACKED);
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

  #writeCall(code: Code, call: Value, rows: (Row | undefined)[], pushCount: () => void, form?: number): void {
    this.#storage.pushTexture(code, call.immediate);
    for (const row of rows) {
      if (row) code.get(ROWS).plus(row.offset);
      else code.int(0);
      if (row?.shift !== undefined) code.get(row.shift).scalar('add');
    }
    pushCount();
    if (takesForm(call)) code.int(form ?? FORMS[this.#lastChannels.get(call) ?? 0]);
    code.scalar('call').unsigned(this.#imports.findIndex(({ name }) => name === call.op));
  }
}
