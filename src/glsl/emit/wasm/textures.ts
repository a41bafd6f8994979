// Calls to the kernel's texture functions.

import type { SamplerInfo } from '../../../core/program.js';
import { ROW_BYTES, TEXTURE_HEIGHT, TEXTURE_LEVELS, TEXTURE_WIDTH } from '../../../core/shader-abi.js';
import type { Value } from '../../ir/types.js';
import { isZero } from './arithmetic.js';
import { type Code, VECTOR_BYTES } from './code.js';
import { type Frame, ROWS, type Row, VECTOR_COUNT } from './frame.js';
import type { ImportedFunction } from './module.js';
import type { Rows } from './rows.js';
import type { Storage } from './storage.js';

const FACE_OPERAND = 2;
const BIAS_OPERAND = 4;

/** Besides the operands, each takes a texture, an address for the result and a count. */
export function importsFor(calls: Value[]): ImportedFunction[] {
  const parameters = new Map(calls.map(({ op, args }) => [op, args.length + 3]));
  return [...parameters].map(([name, count]) => ({ name, parameters: count }));
}

export class TextureCalls {
  private readonly frame: Frame;
  private readonly storage: Storage;
  private readonly samplers: SamplerInfo[];
  private readonly imports: ImportedFunction[];
  /** For each list of operands: locals with the size of texture whose levels were last found, or 0, and their row. */
  private readonly levels = new Map<string, { size: number; shift: number }>();
  private scratch: number | undefined;

  constructor(frame: Frame, storage: Storage, samplers: SamplerInfo[], imports: ImportedFunction[]) {
    this.frame = frame;
    this.storage = storage;
    this.samplers = samplers;
    this.imports = imports;
  }

  /** Undefined for an operand whose address is passed as 0. */
  operandsOf({ op, args, immediate }: Value): (Value | undefined)[] {
    const hasNoFace = op.startsWith('sample') && !this.samplers[immediate].type.includes('Cube');
    const absent = hasNoFace ? FACE_OPERAND : op === 'textureLevel' && isZero(args[BIAS_OPERAND]) ? BIAS_OPERAND : -1;
    return args.map((arg, i) => (i === absent ? undefined : arg));
  }

  /** One call for the whole batch. Its operands must be in rows, and its result is from now on. */
  writeBatched(code: Code, call: Value, rows: Rows): void {
    const operands = this.operandsOf(call).map((operand) => operand && rows.of(operand));
    const result = rows.add(call);
    const write = () => this.writeCall(code, call, [...operands, result], () => code.get(VECTOR_COUNT));
    if (call.op === 'textureLevel') this.shareLevels(code, call, result, write);
    else write();
  }

  /** One call for the vectors in hand. Gives the offset from the rows of the result, which the next call overwrites. */
  writeImmediate(code: Code, call: Value, push: (value: Value, copy: number) => void): number {
    const { copies } = this.frame;
    // The four channels start a row each, and the operands fit in after the first.
    this.scratch ??= this.frame.allocate(4 * ROW_BYTES);
    const result = this.scratch;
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
    this.writeCall(code, call, [...operands, { offset: result }], () => code.int(copies.length));
    return result;
  }

  private writeCall(code: Code, call: Value, rows: (Row | undefined)[], pushCount: () => void): void {
    this.storage.pushTexture(code, call.immediate);
    for (const row of rows) {
      if (row) code.get(ROWS).plus(row.offset);
      else code.int(0);
      if (row?.shift !== undefined) code.get(row.shift).scalar('add');
    }
    pushCount();
    code.scalar('call').unsigned(this.imports.findIndex(({ name }) => name === call.op));
  }

  /** A material's maps mostly have one size and the same coordinates, and then the same levels: find those once. */
  private shareLevels(code: Code, call: Value, result: Row, writeCall: () => void): void {
    const { frame } = this;
    const key = call.args.map(({ id }) => id).join();
    const found = this.levels.get(key) ?? { size: frame.scalar(), shift: frame.scalar() };
    this.levels.set(key, found);
    const field = (offset: number) => this.storage.pushTexture(code, call.immediate).loadWord(offset);
    const size = frame.scalar();
    field(TEXTURE_WIDTH).int(16).scalar('shl');
    field(TEXTURE_HEIGHT).scalar('or').tee(size).get(found.size).scalar('ne');
    code.nest('if', () => {
      writeCall();
      code.int(result.offset).set(found.shift);
      // Without mipmaps the call may have done nothing.
      code.get(size).int(0);
      field(TEXTURE_LEVELS).int(1).scalar('gtU').scalar('select').set(found.size);
    });
    Object.assign(result, { offset: 0, shift: frame.scalar() });
    code.get(found.shift).set(result.shift as number);
  }
}
