import {
  ROW_ATTRIBUTE_ADDRESSES,
  ROW_BYTES,
  ROW_COLOR,
  ROW_FRAG_COORD,
  ROW_FRAG_DEPTH,
  ROW_FRONT_FACING,
  ROW_GRADIENTS,
  ROW_INSTANCE_ID,
  ROW_OUTPUTS,
  ROW_POINT_SIZE,
  ROW_POSITION,
  ROW_VARYINGS,
  ROW_VERTEX_ID,
} from '../../../core/shader-abi.js';
import type { Op, OutputName, Value } from '../../ir/types.js';
import { Code } from './code.js';
import { fixedRow, ROWS, type Row, type StackFrame } from './stack-frame.js';

const INPUT_ROWS: Partial<Record<Op, (immediate: number) => number>> = {
  varying: (slot) => ROW_VARYINGS + slot,
  gradientX: (slot) => ROW_GRADIENTS + 2 * slot,
  gradientY: (slot) => ROW_GRADIENTS + 2 * slot + 1,
  fragCoord: (component) => ROW_FRAG_COORD + component,
  frontFacing: () => ROW_FRONT_FACING,
  vertexId: () => ROW_VERTEX_ID,
  instanceId: () => ROW_INSTANCE_ID,
};

const OUTPUT_ROWS: Record<OutputName, number> = {
  position: ROW_POSITION,
  pointSize: ROW_POINT_SIZE,
  varying: ROW_VARYINGS,
  color: ROW_OUTPUTS,
  packedColor: ROW_COLOR,
  depth: ROW_FRAG_DEPTH,
};

export function outputRow(name: OutputName, index: number): Row {
  return fixedRow(OUTPUT_ROWS[name] + index);
}

/** Which values are in rows: the inputs, and what earlier sweeps and calls have left. */
export class Rows {
  /** To be run first: it finds the attributes. */
  readonly setup = new Code();
  readonly #frame: StackFrame;
  readonly #saved = new Map<Value, Row>();
  readonly #attributes: Row[] = [];

  constructor(frame: StackFrame) {
    this.#frame = frame;
  }

  of(value: Value): Row | undefined {
    const { op, args, immediate } = value;
    if (op === 'attribute') return this.#attribute(immediate);
    const input = INPUT_ROWS[op];
    if (input) return fixedRow(input(immediate));
    const texel = op === 'channel' && this.#saved.get(args[0]);
    return texel ? { offset: texel.offset + immediate * ROW_BYTES } : this.#saved.get(value);
  }

  /** Private rows that the value is in from now on. The caller fills them. */
  add(value: Value): Row {
    const row = { offset: this.#frame.allocate(value.type === 'texel' ? 4 * ROW_BYTES : ROW_BYTES) };
    this.#saved.set(value, row);
    return row;
  }

  #attribute(slot: number): Row {
    if (!this.#attributes[slot]) {
      const shift = this.#frame.scalar();
      this.setup.get(ROWS).loadWord(ROW_ATTRIBUTE_ADDRESSES * ROW_BYTES + 4 * slot);
      this.setup.get(ROWS).scalar('sub').set(shift);
      this.#attributes[slot] = { offset: 0, shift };
    }
    return this.#attributes[slot];
  }
}
