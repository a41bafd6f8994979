import { GL } from '../constants.js';
import { below, invalidEnum, invalidOperation, invalidValue, lookUp, notNegative } from '../errors.js';
import type { Feature } from '../feature.js';
import { UNIFORM_BUFFER_ALIGNMENT, UNIFORM_BUFFER_BINDINGS } from '../limits.js';
import { BufferObject, type BufferRange } from '../objects/buffer.js';
import type { Context } from '../rendering-context.js';

type Source = ArrayBufferView | ArrayBufferLike;

const DRAW_USAGES: number[] = [GL.STREAM_DRAW, GL.STATIC_DRAW, GL.DYNAMIC_DRAW];
const OTHER_USAGES: number[] = [
  GL.STREAM_READ,
  GL.STREAM_COPY,
  GL.STATIC_READ,
  GL.STATIC_COPY,
  GL.DYNAMIC_READ,
  GL.DYNAMIC_COPY,
];

function bytesOf(source: Source): Uint8Array {
  // A detached buffer takes no view.
  if (source.byteLength === 0) return new Uint8Array();
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

/** Both numbers count elements. A length of 0 is the rest. */
function partOf(view: ArrayBufferView, offset: number, length: number): Uint8Array {
  const each = (view as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  const elements = view.byteLength / each;
  if (offset + length > elements) throw invalidValue(`the array has ${elements} elements, not ${offset} + ${length}`);
  return bytesOf(view).subarray(offset * each, (length ? offset + length : elements) * each);
}

function accessible({ buffers }: Context, target: number): BufferObject {
  const buffer = buffers.at(target);
  buffers.checkAccess(buffer);
  return buffer;
}

function checkRange({ size }: BufferObject, offset: number, bytes: number): void {
  notNegative('the offset', offset);
  notNegative('the size', bytes);
  if (offset + bytes > size) throw invalidValue(`the buffer has ${size} bytes, not ${offset} + ${bytes}`);
}

function bufferData(context: Context, target: number, contents: Uint8Array | number | null, usage: number): void {
  const buffer = accessible(context, target);
  if (!DRAW_USAGES.includes(usage) && !(context.version === 2 && OTHER_USAGES.includes(usage))) {
    throw invalidEnum('usage', usage);
  }
  if (contents === null) throw invalidValue('the data is null');
  if (typeof contents === 'number') notNegative('the size', contents);
  if (buffer.captures > 0) throw invalidOperation('transform feedback is active with the buffer');
  buffer.replace(contents);
  buffer.usage = usage;
}

function bufferSubData(context: Context, target: number, offset: number, bytes: Uint8Array): void {
  const buffer = accessible(context, target);
  checkRange(buffer, offset, bytes.length);
  buffer.storage?.write(offset, bytes);
}

export const buffers: Feature = {
  calls: {
    'createBuffer()': (context) => context.create(BufferObject),
    'isBuffer(WebGLBuffer? buffer)': (context, buffer: BufferObject) =>
      context.isLive(buffer) && buffer.holds !== undefined,
    'deleteBuffer(WebGLBuffer? buffer)'(context, buffer: BufferObject | null) {
      if (!context.canDelete(buffer)) return;
      context.buffers.unbind(buffer);
      buffer.delete();
    },
    'bindBuffer(GLenum target, WebGLBuffer? buffer)'(context, target: number, buffer: BufferObject | null) {
      context.checkLive(buffer);
      context.buffers.bind(context.buffers.targetOf(target), buffer);
    },
    'bufferData(GLenum target, GLsizeiptr size, GLenum usage)': bufferData,
    'bufferData(GLenum target, BufferSource? data, GLenum usage)'(
      context,
      target: number,
      data: Source | null,
      usage: number,
    ) {
      bufferData(context, target, data && bytesOf(data), usage);
    },
    'bufferSubData(GLenum target, GLintptr offset, BufferSource data)'(
      context,
      target: number,
      offset: number,
      data: Source,
    ) {
      bufferSubData(context, target, offset, bytesOf(data));
    },
    'getBufferParameter(GLenum target, GLenum pname)'({ buffers }, target: number, name: number) {
      const field = lookUp('parameter name', { [GL.BUFFER_SIZE]: 'size', [GL.BUFFER_USAGE]: 'usage' } as const, name);
      return buffers.at(target)[field];
    },
  },
  parameters: {
    [GL.ARRAY_BUFFER_BINDING]: ({ buffers }) => buffers.array,
    [GL.ELEMENT_ARRAY_BUFFER_BINDING]: ({ buffers }) => buffers.indices,
  },
};

function rangeAt({ buffers }: Context, target: number, index: number): BufferRange {
  const targets = {
    [GL.UNIFORM_BUFFER]: buffers.uniformRanges,
    [GL.TRANSFORM_FEEDBACK_BUFFER]: buffers.feedback.ranges,
  };
  const ranges = lookUp('indexed target', targets, target);
  below('the index', index, ranges.length);
  return ranges[index];
}

/** With no size, it binds the whole buffer. */
function bindRange(
  context: Context,
  target: number,
  index: number,
  buffer: BufferObject | null,
  offset = 0,
  size?: number,
): void {
  const { buffers } = context;
  context.checkLive(buffer);
  const range = rangeAt(context, target, index);
  const captures = target === GL.TRANSFORM_FEEDBACK_BUFFER;
  if (captures && buffers.feedback.active) throw invalidOperation('transform feedback is active');
  if (buffer && size !== undefined) {
    const alignment = captures ? 4 : UNIFORM_BUFFER_ALIGNMENT;
    notNegative('the offset', offset);
    if (size <= 0) throw invalidValue(`the size is ${size}, and must be positive`);
    if (offset % alignment !== 0) throw invalidValue(`the offset must be a multiple of ${alignment}`);
    if (captures && size % 4 !== 0) throw invalidValue('the size must be a multiple of 4');
  }
  buffers.bind(buffers.targetOf(target), buffer);
  if (buffer) range.set(buffer, offset, size);
  else range.set(null);
}

const INDEXED_PARAMETERS: Record<number, [target: number, field: 'buffer' | 'offset' | 'size']> = {
  [GL.UNIFORM_BUFFER_BINDING]: [GL.UNIFORM_BUFFER, 'buffer'],
  [GL.UNIFORM_BUFFER_START]: [GL.UNIFORM_BUFFER, 'offset'],
  [GL.UNIFORM_BUFFER_SIZE]: [GL.UNIFORM_BUFFER, 'size'],
  [GL.TRANSFORM_FEEDBACK_BUFFER_BINDING]: [GL.TRANSFORM_FEEDBACK_BUFFER, 'buffer'],
  [GL.TRANSFORM_FEEDBACK_BUFFER_START]: [GL.TRANSFORM_FEEDBACK_BUFFER, 'offset'],
  [GL.TRANSFORM_FEEDBACK_BUFFER_SIZE]: [GL.TRANSFORM_FEEDBACK_BUFFER, 'size'],
};

export const buffers2: Feature = {
  version: 2,
  calls: {
    'bufferData(GLenum target, ArrayBufferView data, GLenum usage, GLuint64 offset, GLuint length = 0)'(
      context,
      target: number,
      data: ArrayBufferView,
      usage: number,
      offset: number,
      length: number,
    ) {
      bufferData(context, target, partOf(data, offset, length), usage);
    },
    'bufferSubData(GLenum target, GLintptr to, ArrayBufferView data, GLuint64 offset, GLuint length = 0)'(
      context,
      target: number,
      to: number,
      data: ArrayBufferView,
      offset: number,
      length: number,
    ) {
      bufferSubData(context, target, to, partOf(data, offset, length));
    },
    'getBufferSubData(GLenum target, GLintptr from, ArrayBufferView data, GLuint64 offset = 0, GLuint length = 0) else undefined'(
      context,
      target: number,
      from: number,
      data: ArrayBufferView,
      offset: number,
      length: number,
    ) {
      const bytes = partOf(data, offset, length);
      const buffer = accessible(context, target);
      if (target === GL.TRANSFORM_FEEDBACK_BUFFER && context.buffers.feedback.active) {
        throw invalidOperation('transform feedback is active');
      }
      checkRange(buffer, from, bytes.length);
      if (buffer.storage) bytes.set(buffer.storage.read().subarray(from, from + bytes.length));
    },
    'copyBufferSubData(GLenum readTarget, GLenum writeTarget, GLintptr from, GLintptr to, GLsizeiptr size)'(
      context,
      readTarget: number,
      writeTarget: number,
      from: number,
      to: number,
      size: number,
    ) {
      const source = accessible(context, readTarget);
      const destination = accessible(context, writeTarget);
      checkRange(source, from, size);
      checkRange(destination, to, size);
      if (source === destination && Math.abs(from - to) < size) throw invalidValue('the two ranges overlap');
      if (source.holds !== destination.holds) throw invalidOperation('only one of the buffers holds indices');
      if (source.storage) destination.storage?.write(to, source.storage.read().slice(from, from + size));
    },
    'bindBufferBase(GLenum target, GLuint index, WebGLBuffer? buffer)': bindRange,
    'bindBufferRange(GLenum target, GLuint index, WebGLBuffer? buffer, GLintptr offset, GLsizeiptr size)': bindRange,
    'getIndexedParameter(GLenum pname, GLuint index)'(context, name: number, index: number) {
      const [target, field] = lookUp('parameter name', INDEXED_PARAMETERS, name);
      return rangeAt(context, target, index)[field];
    },
  },
  parameters: {
    [GL.COPY_READ_BUFFER_BINDING]: ({ buffers }) => buffers.copyRead,
    [GL.COPY_WRITE_BUFFER_BINDING]: ({ buffers }) => buffers.copyWrite,
    [GL.PIXEL_PACK_BUFFER_BINDING]: ({ buffers }) => buffers.pixelPack,
    [GL.PIXEL_UNPACK_BUFFER_BINDING]: ({ buffers }) => buffers.pixelUnpack,
    [GL.TRANSFORM_FEEDBACK_BUFFER_BINDING]: ({ buffers }) => buffers.captured,
    [GL.UNIFORM_BUFFER_BINDING]: ({ buffers }) => buffers.uniform,
    [GL.MAX_UNIFORM_BUFFER_BINDINGS]: () => UNIFORM_BUFFER_BINDINGS,
    [GL.UNIFORM_BUFFER_OFFSET_ALIGNMENT]: () => UNIFORM_BUFFER_ALIGNMENT,
  },
};
