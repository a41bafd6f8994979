import fc from 'fast-check';
import { expect, it } from 'vitest';
import { COMPONENT_BYTES } from '../../../src/core/backend/index.js';
import { fromHalf } from '../../../src/core/half.js';
import { forAll, int, several } from '../../pipeline/support.js';
import { backend, buffer, drawer, framebuffer, image, read } from './backend.js';

const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
};

/** The components of a value, each with the highest that its bits can hold. */
function decode(bytes, type) {
  if (type === 'float32') return Array.from(new Float32Array(bytes.buffer), (value) => [value, 1]);
  if (type === 'float16') return Array.from(new Uint16Array(bytes.buffer), (bits) => [fromHalf(bits), 1]);
  const signed = type.startsWith('int');
  const highest = (bits) => 2 ** (bits - signed) - 1;
  if (ARRAYS[type])
    return Array.from(new ARRAYS[type](bytes.buffer), (value) => [value, highest(8 * COMPONENT_BYTES[type])]);
  const word = BigInt(new Uint32Array(bytes.buffer)[0]);
  return [10, 10, 10, 2].map((bits, n) => [
    Number(BigInt[signed ? 'asIntN' : 'asUintN'](bits, word >> BigInt(10 * n))),
    highest(bits),
  ]);
}

it('fetches any layout from a buffer with no byte to spare, and feeds it back', () => {
  const echo = (type) =>
    drawer(
      'void main() {}',
      `in ${type} given; flat out ${type} echo; void main() { echo = given; gl_Position = vec4(0); }`,
      {
        feedback: { varyings: ['echo'], separate: false },
      },
    );
  const [echoFloats, echoInts] = [echo('vec4'), echo('ivec4')];
  const layouts = fc.record({
    type: fc.constantFrom(...Object.keys(COMPONENT_BYTES)),
    as: fc.constantFrom('float', 'normalized', 'integer'),
    size: int(1, 4),
    offset: int(0, 3),
    stride: int(0, 5),
    divisor: int(0, 2),
  });
  forAll(500, fc.tuple(layouts, several(100, fc.noBias(int(0, 255)))), ([layout, noise]) => {
    const { type, divisor } = layout;
    const isPacked = type.includes('-');
    const unit = isPacked ? 4 : COMPONENT_BYTES[type];
    const [size, offset, stride] = [isPacked ? 4 : layout.size, unit * layout.offset, unit * layout.stride];
    const as = layout.as === 'integer' && !ARRAYS[type] ? 'float' : layout.as;
    const startOf = (instance, vertex) => offset + stride * (divisor ? Math.floor(instance / divisor) : vertex);
    const valueBytes = size * COMPONENT_BYTES[type];
    const bytes = Uint8Array.from(noise.slice(0, startOf(2, 2) + valueBytes));
    const captured = backend.createBuffer(4 + 6 * 16);
    (as === 'integer' ? echoInts : echoFloats)(undefined, {
      ...{ primitive: 'points', primitiveCount: 2, firstVertex: 1, vertexCount: 2, instances: 3 },
      inputs: [{ buffer: buffer(bytes), type, as, size, offset, stride, divisor }],
      feedback: [{ buffer: captured, offset: 4 }],
    });

    const expected = [0, 1, 2].flatMap((instance) =>
      [1, 2].flatMap((vertex) => {
        const start = startOf(instance, vertex);
        const given = decode(bytes.slice(start, start + valueBytes), type).map(([value, highest]) =>
          as === 'normalized' && !type.startsWith('float')
            ? Math.max(Math.fround(value) / Math.fround(highest), -1)
            : value,
        );
        return Object.assign([0, 0, 0, 1], given);
      }),
    );
    const Words = as === 'integer' ? Int32Array : Float32Array;
    expect([...new Words(captured.read().buffer, 4)]).toEqual([...Words.from(expected)]);
    expect(captured.revision).toBeGreaterThan(0);
  });
});

it.each([Uint16Array, Uint32Array])('reads indices, a block and a constant from their places (%o)', (Indices) => {
  const draw = drawer(
    'flat in vec4 shade; out vec4 color; void main() { color = shade; }',
    `layout(location = 1) in vec2 constant; uniform Block { float first; int second; }; flat out vec4 shade;
    void main() {
      shade = vec4(gl_VertexID, constant.y, first, second);
      gl_Position = vec4(float(gl_VertexID - 40000) - .5, 0, 0, 1);
    }`,
  );
  const color = image('float4', 2, 1);
  const bitsOf = (...floats) => new Int32Array(Float32Array.from(floats).buffer);
  draw(framebuffer([color]), {
    ...{ primitive: 'points', primitiveCount: 1, firstVertex: 40000, vertexCount: 2 },
    indices: {
      buffer: buffer(Indices.of(40000, 40001)),
      offset: Indices.BYTES_PER_ELEMENT,
      bytesEach: Indices.BYTES_PER_ELEMENT,
    },
    inputs: [undefined, { constant: bitsOf(5, 6, 7, 8) }],
    blocks: [{ buffer: buffer(Int32Array.of(9, ...bitsOf(0.5), -3)), offset: 4 }],
  });
  expect(read(color)).toEqual([0, 0, 0, 0, 40001, 6, 0.5, -3]);
});
