// Writes where a draw's vertices come from, and where its feedback goes.

import { type BufferSlice, COMPONENT_BYTES, type DrawCall, ELEMENTS_PER_PRIMITIVE } from '../../core/backend/index.js';
import { VERTEX_OUTPUT } from '../../core/js-shader.js';
import { ROW_POSITION } from '../../core/shader-abi.js';
import type { WasmBuffer } from './buffer.js';
import { Capture, ComponentType, Conversion, Draw, VertexInput } from './layout.generated.js';
import type { DrawPart } from './parts.js';
import type { WasmProgram } from './program.js';

const TYPES = {
  float32: ComponentType.Float32,
  float16: ComponentType.Float16,
  int8: ComponentType.Int8,
  uint8: ComponentType.Uint8,
  int16: ComponentType.Int16,
  uint16: ComponentType.Uint16,
  int32: ComponentType.Int32,
  uint32: ComponentType.Uint32,
  'int-2-10-10-10': ComponentType.Int1010102,
  'uint-2-10-10-10': ComponentType.Uint1010102,
} as const;
const CONVERSIONS = {
  float: Conversion.Float,
  normalized: Conversion.Normalized,
  integer: Conversion.Integer,
} as const;
const INPUT_WORDS = VertexInput.BYTES / 4;
const CAPTURE_WORDS = Capture.BYTES / 4;

/** At most: each input may have a constant. */
export const inputWords = ({ columns }: WasmProgram): number => (INPUT_WORDS + 4) * columns.length;

/** Fills in the Draw at word `draw`, writes its inputs from word `first` on, and gives the word after them. */
export function writeInputs(ints: Int32Array, draw: number, first: number, call: DrawCall, part: DrawPart): number {
  const { columns } = call.program as WasmProgram;
  const { firstElement = 0, firstInstance = 0, firstVertex, vertexCount, instances } = part;
  const { indices } = call;
  const perPrimitive = ELEMENTS_PER_PRIMITIVE[call.primitive];
  ints[draw + Draw.elementsPerPrimitive] = perPrimitive;
  ints[draw + Draw.primitiveCount] = part.primitiveCount;
  ints[draw + Draw.firstVertex] = firstVertex;
  ints[draw + Draw.vertexCount] = vertexCount;
  ints[draw + Draw.firstInstance] = firstInstance;
  ints[draw + Draw.instances] = instances;
  ints[draw + Draw.inputs] = 4 * first;
  ints[draw + Draw.inputCount] = columns.length;
  ints[draw + Draw.indices] = 0;
  if (indices) {
    const start = indices.offset + firstElement * indices.bytesEach;
    const end = start + part.primitiveCount * perPrimitive * indices.bytesEach;
    (indices.buffer as WasmBuffer).point(draw + Draw.indices, start, start, end);
    ints[draw + Draw.indexBytes] = indices.bytesEach;
  }

  let next = first + INPUT_WORDS * columns.length;
  for (let index = 0, at = first; index < columns.length; index++, at += INPUT_WORDS) {
    const { location, slots } = columns[index];
    const { buffer, offset, stride, type, size, as, divisor, constant } = call.inputs[location];
    ints[at + VertexInput.slots] = slots;
    ints[at + VertexInput.stride] = buffer ? stride : 0;
    ints[at + VertexInput.type] = buffer ? TYPES[type] : ComponentType.Int32;
    ints[at + VertexInput.size] = buffer ? size : 4;
    ints[at + VertexInput.conversion] = buffer ? CONVERSIONS[as] : Conversion.Integer;
    ints[at + VertexInput.divisor] = divisor;
    if (buffer) {
      const lowest = divisor ? Math.floor(firstInstance / divisor) : firstVertex;
      const highest = divisor ? Math.floor((firstInstance + instances - 1) / divisor) : firstVertex + vertexCount - 1;
      const end = offset + highest * stride + size * COMPONENT_BYTES[type];
      (buffer as WasmBuffer).point(at + VertexInput.address, offset, offset + lowest * stride, end);
    } else {
      ints[at + VertexInput.address] = 4 * next;
      for (let word = 0; word < 4; word++) ints[next++] = constant[word];
    }
  }
  return next;
}

/** The same for the draw's feedback. Its pass must run before anything else is done with those buffers. */
export function writeCaptures(ints: Int32Array, draw: number, first: number, call: DrawCall, part: DrawPart): number {
  let at = first;
  for (const [index, words] of (call.program as WasmProgram).info.feedback.entries()) {
    const { buffer, offset } = (call.feedback as BufferSlice[])[index];
    const vertexStep = 4 * words.length;
    const start = (buffer as WasmBuffer).address + offset + (part.firstVertex - call.firstVertex) * vertexStep;
    (buffer as WasmBuffer).revision++;
    for (const [place, word] of words.entries()) {
      // A vertex's rows are in the order of its output words.
      ints[at + Capture.row] = ROW_POSITION - VERTEX_OUTPUT.position + word;
      ints[at + Capture.address] = start + 4 * place;
      ints[at + Capture.vertexStep] = vertexStep;
      ints[at + Capture.instanceStep] = vertexStep * call.vertexCount;
      at += CAPTURE_WORDS;
    }
  }
  ints[draw + Draw.captures] = 4 * first;
  ints[draw + Draw.captureCount] = (at - first) / CAPTURE_WORDS;
  return at;
}
