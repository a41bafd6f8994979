import { gl, reads, TYPES, typeOf } from './gl.js';

const bytesOfType = (type) => (type.includes('-') ? 1 : type.match(/\d+/)[0] / 8);
const INTEGERS = [
  gl.INT,
  gl.INT_VEC2,
  gl.INT_VEC3,
  gl.INT_VEC4,
  gl.UNSIGNED_INT,
  gl.UNSIGNED_INT_VEC2,
  gl.UNSIGNED_INT_VEC3,
  gl.UNSIGNED_INT_VEC4,
];
const COLUMNS = { [gl.FLOAT_MAT2]: 2, [gl.FLOAT_MAT3]: 3, [gl.FLOAT_MAT4]: 4 };

/** WebGL keeps indices apart from other bytes, so it holds them twice. */
export function createBuffer({ data, byteLength = data.byteLength }) {
  const handles = { [gl.COPY_WRITE_BUFFER]: gl.createBuffer(), [gl.ELEMENT_ARRAY_BUFFER]: gl.createBuffer() };
  function inBoth(work) {
    for (const [kind, handle] of Object.entries(handles)) {
      gl.bindBuffer(kind, handle);
      work(kind);
      gl.bindBuffer(kind, null);
    }
  }
  const update = (bytes, byteOffset = 0) => inBoth((kind) => gl.bufferSubData(kind, byteOffset, bytes));
  inBoth((kind) => gl.bufferData(kind, byteLength, gl.DYNAMIC_DRAW));
  if (data) update(data);
  const handle = handles[gl.COPY_WRITE_BUFFER];
  function read() {
    const floats = new Float32Array(byteLength / 4);
    gl.bindBuffer(gl.COPY_READ_BUFFER, handle);
    gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, floats);
    gl.bindBuffer(gl.COPY_READ_BUFFER, null);
    reads.push({ kind: 'floats', values: [...floats] });
  }
  return { handle, indexHandle: handles[gl.ELEMENT_ARRAY_BUFFER], byteLength, update, read };
}

function inBuffer({ data, stride, offset = 0, ...options }) {
  const place = data && {
    buffer: createBuffer({ data }),
    type: typeOf(data),
    byteOffset: offset * data.BYTES_PER_ELEMENT,
  };
  const { size, type = 'float32' } = { ...options, ...place };
  return { type, byteOffset: 0, byteStride: (stride ?? size) * bytesOfType(type), ...options, ...place };
}

export function createGeometry(options) {
  const attributes = Object.fromEntries(
    Object.entries(options.attributes).map(([name, each]) => [name, inBuffer(each)]),
  );
  const given = options.indices;
  const indices = given?.length ? { buffer: createBuffer({ data: Uint32Array.from(given) }), type: 'uint32' } : given;
  const { buffer, byteStride } = attributes.position ?? Object.values(attributes)[0];
  const indexBytes = indices && bytesOfType(indices.type);
  const indexStart = indices?.byteOffset ?? 0;
  return {
    count: indices ? (indices.buffer.byteLength - indexStart) / indexBytes : buffer.byteLength / byteStride,
    updateIndices: (data, first = 0) => indices.buffer.update(Uint32Array.from(data), 4 * first),
    updateAttribute: (name, data, first = 0) =>
      attributes[name].buffer.update(data, first * attributes[name].byteStride),
    draw(mode, first, count, instances) {
      if (!indices) gl.drawArraysInstanced(mode, first, count, instances);
      else gl.drawElementsInstanced(mode, count, TYPES[indices.type], indexStart + indexBytes * first, instances);
    },
    bind(program) {
      gl.bindVertexArray(gl.createVertexArray());
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices?.buffer.indexHandle ?? null);
      for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES); i++) {
        const input = gl.getActiveAttrib(program, i);
        if (input.name.startsWith('gl_')) continue;
        const at = gl.getAttribLocation(program, input.name);
        feed(at, input.type, attributes[input.name] ?? attributes[at]);
      }
      gl.bindBuffer(gl.ARRAY_BUFFER, null);
    },
  };
}

function feed(location, inputType, { buffer, type, size, normalized = false, byteStride, byteOffset, divisor = 0 }) {
  const columns = COLUMNS[inputType] ?? 1;
  const rows = size / columns;
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer.handle);
  for (let column = 0, at = location; column < columns; column++, at++) {
    const layout = [byteStride, byteOffset + column * rows * bytesOfType(type)];
    gl.enableVertexAttribArray(at);
    gl.vertexAttribDivisor(at, divisor);
    if (INTEGERS.includes(inputType)) gl.vertexAttribIPointer(at, rows, TYPES[type], ...layout);
    else gl.vertexAttribPointer(at, rows, TYPES[type], normalized, ...layout);
  }
}
