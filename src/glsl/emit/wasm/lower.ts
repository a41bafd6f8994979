import { DRAW_PACKS_COLOR } from '../../../core/shader-abi.js';
import type { StageCode, Statement, Value } from '../../ir/types.js';
import { removeDeadCode } from '../../passes/dead-code.js';
import { MathExpander } from '../../passes/expand-math.js';

/** Adding this to a float from 0 to 255 rounds it, and leaves the result in the sum's low byte. */
const BYTE_ROUNDER = 2 ** 23;
const BYTE_ROUNDER_BITS = 0x4b000000;

/** The fragment stage with its maths expanded, and with a `packedColor`, an int that holds RGBA8, for a float output 0. */
export function lowerFragment(code: StageCode): StageCode {
  return removeDeadCode(new FragmentLowering(code).run());
}

/** A new NaN's sign depends on the CPU, and so would its place among integers. Adding a number leaves the sign alone. */
function mayBeNegativeNaN(value: Value): boolean {
  const isNumber = ({ op, immediate }: Value): boolean => op === 'constant' && Number.isFinite(immediate);
  const isOffset = (value.op === 'add' || value.op === 'sub') && value.args.some(isNumber);
  const { op, args } = isOffset ? value.args[isNumber(value.args[0]) ? 1 : 0] : value;
  return op !== 'abs' && !((op === 'min' || op === 'max') && isNumber(args[1]));
}

/** Packing in the IR lets constant channels fold, and uniform ones leave the batch loop. */
class FragmentLowering extends MathExpander {
  readonly #channels: Value[] = [];

  override run(): StageCode {
    const code = super.run();
    const { build } = this;
    const channels = this.#channels;
    if (channels.length > 0) {
      // Packing is not under a branch of its own, where its constants would not leave the batch loop.
      build.append({ kind: 'output', name: 'packedColor', index: 0, value: this.#pack() });
      build.branch(build.op('ieq', build.value('drawWord', 'int', [], DRAW_PACKS_COLOR), build.int(0)), () => {
        for (const [index, value] of channels.entries()) build.append({ kind: 'output', name: 'color', index, value });
      });
    }
    return { ...code, valueCount: this.build.valueCount };
  }

  protected override statement(old: Exclude<Statement, Value>): void {
    if (old.kind === 'output' && old.name === 'color' && old.index < 4 && old.value.type === 'float')
      this.#channels[old.index] = this.copyOf(old.value);
    else super.statement(old);
  }

  /** An integer minimum or maximum is one instruction on every CPU, and against a constant of 0 or more it is right. */
  protected override value(old: Value, args: Value[]): Value {
    const bounded = (old.op === 'min' || old.op === 'max') && args[1].op === 'constant' && args[1].immediate >= 0;
    if (!bounded || mayBeNegativeNaN(old.args[0])) return super.value(old, args);
    return this.#compareBits(old.op === 'min' ? 'imin' : 'imax', args[0], args[1]);
  }

  #compareBits(op: 'imin' | 'imax', a: Value, b: Value): Value {
    const { build } = this;
    return build.op('bitsToFloat', build.op(op, build.op('floatBits', a), build.op('floatBits', b)));
  }

  #pack(): Value {
    const { build, formulas } = this;
    let packed = build.int(0);
    for (const channel of [3, 2, 1, 0]) {
      const positive = formulas.max(0, this.#channels[channel]);
      const clamped = this.#compareBits('imin', positive, build.float(1));
      // Shifting drops the rounder's bits from every channel but red. Blue's rounder has a part that cancels those.
      const rounder = BYTE_ROUNDER + (channel === 2 ? -BYTE_ROUNDER_BITS >>> 16 : 0);
      const rounded = formulas.op('floatBits', formulas.op('add', formulas.op('mul', clamped, 255), rounder));
      packed = build.op('iadd', packed, build.op('shl', rounded, build.int(8 * channel)));
    }
    return packed;
  }
}
