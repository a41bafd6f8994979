// The std140 layout of a uniform block (OpenGL ES 3.0, section 2.12.6.4). `shared` and `packed` blocks get it too.

import type { BlockMember } from '../../core/program.js';
import type { BasicType, StructType, Type } from '../types.js';

const VEC4_BYTES = 16;

export type MemberLayout = Omit<BlockMember, 'uniform'>;

/** One member for each basic type or array of one inside the block, in the order of declaration. */
export function std140(block: StructType): { members: MemberLayout[]; byteLength: number } {
  const members: MemberLayout[] = [];
  let offset = 0;
  let byteLength = 0;
  const align = (bytes: number): void => {
    offset = Math.ceil(offset / bytes) * bytes;
  };

  function place(type: Type, rowMajor: boolean): void {
    const [element, count] = type.kind === 'array' ? [type.element, type.length] : [type, 1];
    if (element.kind === 'struct') {
      for (let i = 0; i < count; i++) {
        align(VEC4_BYTES);
        for (const field of element.fields)
          place(field.type, field.matrixOrder ? field.matrixOrder === 'row_major' : rowMajor);
        align(VEC4_BYTES);
      }
      return;
    }
    const { kind, columns, rows } = element as BasicType;
    const isMatrix = kind === 'matrix';
    const padded = isMatrix || type.kind === 'array';
    const elementBytes = padded ? VEC4_BYTES * (isMatrix && rowMajor ? rows : columns) : 4 * rows;
    align(padded || rows === 3 ? VEC4_BYTES : elementBytes);
    members.push({
      offset,
      arrayStride: type.kind === 'array' ? elementBytes : 0,
      matrixStride: isMatrix ? VEC4_BYTES : 0,
      rowMajor: isMatrix && rowMajor,
    });
    offset += count * elementBytes;
    // Browsers may leave the padding after the last member out of a block's size.
    byteLength = offset;
  }

  place(block, false);
  return { members, byteLength };
}
