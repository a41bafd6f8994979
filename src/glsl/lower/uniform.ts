import type { ScalarType, Value } from '../ir/types.js';
import type { LoweringContext } from './context.js';
import { address, type Storage, type Subscript } from './storage.js';

/** Where one scalar or sampler of a uniform variable is. */
export interface UniformSlot {
  kind: 'uniformAt' | 'blockWordAt' | 'sampler';
  /** That operation's `immediate`, or the sampler's index. */
  index: number;
}

export function uniformStorage({ m, build, samplerChoices }: LoweringContext, slots: UniformSlot[]): Storage {
  function readAt(offset: number, type: ScalarType, inScalars: Subscript[] = []): Value {
    const { kind, index } = slots[offset];
    // Elements are evenly spaced in any layout, so the way to the same scalar of the next one is the stride.
    const subscripts = inScalars
      .filter(({ length }) => length > 1)
      .map((subscript) => ({ ...subscript, stride: slots[offset + subscript.stride].index - index }));
    if (kind === 'sampler') {
      const sampler = address(m, index, subscripts);
      const spread = (firsts: number[], { length, stride }: Subscript) =>
        firsts.flatMap((first) => Array.from({ length }, (_, i) => first + i * stride));
      samplerChoices.set(sampler, subscripts.reduce(spread, [index]));
      return sampler;
    }
    const word = build.value(kind, type === 'float' ? 'float' : 'int', [address(m, 0, subscripts)], index);
    return type === 'bool' ? m.intOp('ine', word, 0) : word;
  }

  return { read: readAt, readAt };
}
