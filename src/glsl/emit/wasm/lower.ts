import type { StageCode, Statement, Value } from '../../ir/types.js';
import { removeDeadCode } from '../../passes/dead-code.js';
import { MathExpander } from '../../passes/expand-math.js';

/** Adding this to a float from 0 to 255 rounds it, and leaves the result in the sum's low byte. */
const BYTE_ROUNDER = 2 ** 23;
const BYTE_ROUNDER_BITS = 0x4b000000;
const ONE_BITS = 0x3f800000;

/** The fragment stage with its maths expanded, and with one `color` output: an int that holds RGBA8. */
export function lowerFragment(code: StageCode): StageCode {
  return removeDeadCode(new FragmentLowering(code).run());
}

/** Packing in the IR lets constant channels fold, and uniform ones leave the batch loop. */
class FragmentLowering extends MathExpander {
  private readonly channels: Value[] = [];

  override run(): StageCode {
    const code = super.run();
    if (this.channels.length > 0) this.build.append({ kind: 'output', name: 'color', index: 0, value: this.pack() });
    return { ...code, valueCount: this.build.valueCount };
  }

  protected override statement(old: Exclude<Statement, Value>): void {
    if (old.kind === 'output' && old.name === 'color') this.channels[old.index] = this.copyOf(old.value);
    else super.statement(old);
  }

  private pack(): Value {
    const { build, formulas } = this;
    // Shifting drops the rounder's bits from every channel but red, so they are taken off once.
    let packed = build.int(-BYTE_ROUNDER_BITS);
    for (const channel of [3, 2, 1, 0]) {
      // With NaN and negatives gone, floats are in the order of their bits, and an integer minimum is the cheaper.
      const positive = formulas.max(0, this.channels[channel] ?? (channel === 3 ? 1 : 0));
      const clamped = build.op('bitsToFloat', build.op('imin', build.op('floatBits', positive), build.int(ONE_BITS)));
      const rounded = formulas.op('floatBits', formulas.op('add', formulas.op('mul', clamped, 255), BYTE_ROUNDER));
      packed = build.op('iadd', packed, build.op('shl', rounded, build.int(8 * channel)));
    }
    return packed;
  }
}
