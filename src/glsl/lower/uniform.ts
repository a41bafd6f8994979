import type { ScalarType, Value } from '../ir/types.js';
import type { Context } from './context.js';
import { address, type Storage, type Subscript } from './storage.js';

/** Where one scalar or sampler of a uniform variable is. */
export interface UniformSlot {
  /** The word, or the sampler's index. */
  index: number;
  isSampler: boolean;
}

export function uniformStorage({ m, build }: Context, slots: UniformSlot[]): Storage {
  function readAt(offset: number, type: ScalarType, subscripts: Subscript[] = []): Value {
    const { index, isSampler } = slots[offset];
    if (isSampler) return build.int(index);
    // Nothing that holds a sampler has a computed index, so strides in scalars are strides in words.
    const word = build.value('uniformAt', type === 'float' ? 'float' : 'int', [address(m, 0, subscripts)], index);
    return type === 'bool' ? m.intOp('ine', word, 0) : word;
  }

  return { read: readAt, readAt };
}
