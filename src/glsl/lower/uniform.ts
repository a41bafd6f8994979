import type { ScalarType, Value } from '../ir/types.js';
import type { Context } from './context.js';
import { address, type Storage, type Subscript } from './storage.js';

/** Where one scalar or sampler of a uniform variable is. */
export interface UniformSlot {
  /** The word, or the sampler's index. */
  index: number;
  isSampler: boolean;
  /** The program's entry for it, which learns here whether it is read. */
  info: { used: boolean };
}

export function uniformStorage(context: Context, slots: UniformSlot[]): Storage {
  const { m, build } = context;

  function markUsed(offset: number, [subscript, ...rest]: Subscript[]): void {
    context.spend(1);
    slots[offset].info.used = true;
    // One entry covers a whole vector, matrix or array of them. Only an array of structs has an entry per element.
    if (!subscript) return;
    const oneEntry = slots[offset + (subscript.length - 1) * subscript.stride].info === slots[offset].info;
    for (let i = 0; i < (oneEntry ? 1 : subscript.length); i++) markUsed(offset + i * subscript.stride, rest);
  }

  function readAt(offset: number, type: ScalarType, subscripts: Subscript[] = []): Value {
    const { index, isSampler } = slots[offset];
    markUsed(offset, subscripts);
    // Samplers take no words, so a struct's stride in words may be less than its stride in scalars.
    const steps = subscripts.map((step) => ({
      ...step,
      stride: step.length > 1 ? slots[offset + step.stride].index - index : 0,
    }));
    if (isSampler) return address(m, index, steps);
    const word = build.value('uniformAt', type === 'float' ? 'float' : 'int', [address(m, 0, steps)], index);
    return type === 'bool' ? m.intOp('ine', word, 0) : word;
  }

  return { read: readAt, readAt };
}
