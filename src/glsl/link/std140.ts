// The std140 layout of a uniform block (OpenGL ES 3.0, section 2.12.6.4). `shared` and `packed` blocks get it too.

import type { BlockMember } from '../../core/program.js';
import { elementOf, lengthOf, type StructType, type Type } from '../types.js';
import { shapeOf } from './describe.js';

const VEC4_BYTES = 16;

export interface BlockLayout {
  /** One for each basic type or array of one inside the block, in the order of declaration, and their types. */
  members: BlockMember[];
  types: Type[];
  byteLength: number;
}

export function std140(block: StructType): BlockLayout {
  const layout: BlockLayout = { members: [], types: [], byteLength: 0 };
  let offset = 0;
  const align = (bytes: number): void => {
    offset = Math.ceil(offset / bytes) * bytes;
  };

  function placeFields(prefix: string, { fields }: StructType, rowMajor: boolean): void {
    align(VEC4_BYTES);
    for (const { name, type, matrixOrder } of fields)
      place(prefix + name, type, matrixOrder ? matrixOrder === 'row_major' : rowMajor);
    align(VEC4_BYTES);
  }

  function place(name: string, type: Type, rowMajor: boolean): void {
    const [element, elements, isArray] = [elementOf(type), lengthOf(type), type.kind === 'array'];
    if (element.kind === 'struct') {
      for (let i = 0; i < elements; i++) placeFields(isArray ? `${name}[${i}].` : `${name}.`, element, rowMajor);
      return;
    }
    const shape = shapeOf(element);
    const { columns, rows } = shape;
    const isMatrix = columns > 1;
    const padded = isMatrix || isArray;
    const elementBytes = padded ? VEC4_BYTES * (isMatrix && rowMajor ? rows : columns) : 4 * rows;
    align(padded || rows === 3 ? VEC4_BYTES : elementBytes);
    layout.types.push(type);
    layout.members.push({
      name,
      ...shape,
      elements,
      isArray,
      offset,
      arrayStride: isArray ? elementBytes : 0,
      matrixStride: isMatrix ? VEC4_BYTES : 0,
      rowMajor: isMatrix && rowMajor,
    });
    offset += elements * elementBytes;
    // Browsers may leave the padding after the last member out of a block's size.
    layout.byteLength = offset;
  }

  placeFields('', block, false);
  return layout;
}

/** The word of the block that holds each of a member's scalars, in the order in which its value flattens. */
export function* wordsOf({ elements, columns, rows, offset, arrayStride, matrixStride, rowMajor }: BlockMember) {
  const [columnStride, rowStride] = rowMajor ? [4, matrixStride] : [matrixStride, 4];
  for (let element = 0; element < elements; element++) {
    for (let column = 0; column < columns; column++) {
      for (let row = 0; row < rows; row++)
        yield (offset + element * arrayStride + column * columnStride + row * rowStride) / 4;
    }
  }
}
