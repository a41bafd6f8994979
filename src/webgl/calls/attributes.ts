import { COMPONENT_BYTES, type ComponentType } from '../../core/backend/index.js';
import { GL } from '../constants.js';
import { below, invalidEnum, invalidOperation, invalidValue, lookUp, notNegative } from '../errors.js';
import type { Calls, Feature } from '../feature.js';
import { exchange } from '../objects/object.js';
import type { AttributeArray, AttributeKind, AttributeValue } from '../objects/vertex-array.js';
import type { Context } from '../rendering-context.js';

type Components = Record<number, ComponentType>;

const SHORT_INTEGERS: Components = {
  [GL.BYTE]: 'int8',
  [GL.UNSIGNED_BYTE]: 'uint8',
  [GL.SHORT]: 'int16',
  [GL.UNSIGNED_SHORT]: 'uint16',
};
const INTEGERS: Components = { ...SHORT_INTEGERS, [GL.INT]: 'int32', [GL.UNSIGNED_INT]: 'uint32' };
const PACKED: Components = {
  [GL.INT_2_10_10_10_REV]: 'int-2-10-10-10',
  [GL.UNSIGNED_INT_2_10_10_10_REV]: 'uint-2-10-10-10',
};
const COMPONENTS: Record<1 | 2, Components> = {
  1: { ...SHORT_INTEGERS, [GL.FLOAT]: 'float32' },
  2: { ...INTEGERS, ...PACKED, [GL.HALF_FLOAT]: 'float16', [GL.FLOAT]: 'float32' },
};
const MOST_STRIDE = 255;

export const VALUE_ARRAYS = { float: Float32Array, int: Int32Array, uint: Uint32Array };

function arrayAt({ buffers }: Context, index: number): AttributeArray {
  const { attributes } = buffers.vertexArray;
  below('the index', index, attributes.length);
  return attributes[index];
}

function valueAt({ buffers: { attributeValues } }: Context, index: number): AttributeValue {
  below('the index', index, attributeValues.length);
  return attributeValues[index];
}

function setPointer(
  context: Context,
  index: number,
  size: number,
  type: number,
  normalized: boolean,
  stride: number,
  offset: number,
  isInteger = false,
): void {
  const array = arrayAt(context, index);
  const buffer = context.buffers.array;
  const component = lookUp('type', isInteger ? INTEGERS : COMPONENTS[context.version], type);
  if (size < 1 || size > 4) throw invalidValue(`the size is ${size}, and must be from 1 to 4`);
  notNegative('the stride', stride);
  below('the stride', stride, MOST_STRIDE + 1);
  notNegative('the offset', offset);
  if (!buffer && offset !== 0) throw invalidOperation('no ARRAY_BUFFER is bound, and the offset is not 0');
  const isPacked = type in PACKED;
  if (isPacked && size !== 4) throw invalidOperation('a packed type needs a size of 4');
  const alignment = isPacked ? 4 : COMPONENT_BYTES[component];
  if (stride % alignment !== 0 || offset % alignment !== 0) {
    throw invalidOperation(`the stride and the offset must be multiples of ${alignment} for this type`);
  }
  array.buffer = exchange(array.buffer, buffer);
  array.size = size;
  array.type = type;
  array.normalized = normalized;
  array.stride = stride;
  array.offset = offset;
  array.kind = !isInteger ? 'float' : component.startsWith('u') ? 'uint' : 'int';
  array.component = component;
  array.bytes = size * COMPONENT_BYTES[component];
}

/** `vertexAttrib3f` and `vertexAttrib3fv`, or another such pair. */
function valueCalls(name: string, kind: AttributeKind, size: number, scalar: string, list: string): Calls {
  function set(context: Context, index: number, values: ArrayLike<number>): void {
    const value = valueAt(context, index);
    if (values.length < size) throw invalidValue(`it takes ${size} values, not ${values.length}`);
    const target = kind === 'float' ? value.floats : value.words;
    for (let at = 0; at < 4; at++) target[at] = at < size ? values[at] : at === 3 ? 1 : 0;
    value.kind = kind;
  }
  const scalars = [...'xyzw'.slice(0, size)].map((axis) => `${scalar} ${axis}`).join(', ');
  return {
    [`${name}(GLuint index, ${scalars})`]: (context, index: number, ...values: number[]) => set(context, index, values),
    [`${name}v(GLuint index, ${list} values)`]: set,
  };
}

export function setDivisor(context: Context, index: number, divisor: number): void {
  arrayAt(context, index).divisor = divisor;
}

const ARRAY_FIELDS: Record<number, keyof AttributeArray> = {
  [GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING]: 'buffer',
  [GL.VERTEX_ATTRIB_ARRAY_ENABLED]: 'enabled',
  [GL.VERTEX_ATTRIB_ARRAY_SIZE]: 'size',
  [GL.VERTEX_ATTRIB_ARRAY_STRIDE]: 'stride',
  [GL.VERTEX_ATTRIB_ARRAY_TYPE]: 'type',
  [GL.VERTEX_ATTRIB_ARRAY_NORMALIZED]: 'normalized',
};

export const attributes: Feature = {
  calls: {
    'enableVertexAttribArray(GLuint index)'(context, index: number) {
      arrayAt(context, index).enabled = true;
    },
    'disableVertexAttribArray(GLuint index)'(context, index: number) {
      arrayAt(context, index).enabled = false;
    },
    'vertexAttribPointer(GLuint index, GLint size, GLenum type, GLboolean normalized, GLsizei stride, GLintptr offset)':
      setPointer,
    ...Object.assign(
      {},
      ...[1, 2, 3, 4].map((size) => valueCalls(`vertexAttrib${size}f`, 'float', size, 'GLfloat', 'Float32List')),
    ),
    'getVertexAttrib(GLuint index, GLenum pname)'(context: Context, index: number, name: number) {
      const array = arrayAt(context, index);
      const isWebgl2 = context.version === 2;
      if (name === GL.CURRENT_VERTEX_ATTRIB) {
        const { kind, floats } = valueAt(context, index);
        return new VALUE_ARRAYS[kind](floats.buffer.slice(0));
      }
      if (name === GL.VERTEX_ATTRIB_ARRAY_INTEGER && isWebgl2) return array.kind !== 'float';
      if (name === GL.VERTEX_ATTRIB_ARRAY_DIVISOR && (isWebgl2 || context.has('ANGLE_instanced_arrays')))
        return array.divisor;
      return array[lookUp('parameter name', ARRAY_FIELDS, name)];
    },
    'getVertexAttribOffset(GLuint index, GLenum pname) else 0'(context: Context, index: number, name: number) {
      if (name !== GL.VERTEX_ATTRIB_ARRAY_POINTER) throw invalidEnum('parameter name', name);
      return arrayAt(context, index).offset;
    },
  },
};

export const attributes2: Feature = {
  version: 2,
  calls: {
    'vertexAttribIPointer(GLuint index, GLint size, GLenum type, GLsizei stride, GLintptr offset)'(
      context,
      index: number,
      size: number,
      type: number,
      stride: number,
      offset: number,
    ) {
      setPointer(context, index, size, type, false, stride, offset, true);
    },
    'vertexAttribDivisor(GLuint index, GLuint divisor)': setDivisor,
    ...valueCalls('vertexAttribI4i', 'int', 4, 'GLint', 'Int32List'),
    ...valueCalls('vertexAttribI4ui', 'uint', 4, 'GLuint', 'Uint32List'),
  },
};
