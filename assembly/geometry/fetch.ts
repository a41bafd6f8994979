// Gathers a batch's attributes from buffers of any layout into rows, one for each slot, and its outputs back for feedback.

import { BATCH_VECTORS, ROW_ATTRIBUTE_ADDRESSES, ROW_BYTES } from '../../src/core/shader-abi';
import { row, Scratch } from '../scratch';
import { fromHalves } from '../simd/half';
import {
  column0,
  column1,
  column2,
  firsts,
  floats,
  ints,
  loadPairs,
  seconds,
  storeTransposed,
  toFloats,
} from '../simd/lanes';
import { addressOf, fillVectors, Slice, slice, structAt } from '../simd/slice';
import { Capture, ComponentType, Conversion, Draw, VertexInput } from '../state';

/** `count` vertices are real. The spare lanes of the last vector repeat the last, so that no shader's loop goes astray. */
export function fetchInputs(draw: Draw, firstVertex: i32, count: i32, instance: i32): void {
  const addresses = slice<usize>(addressOf(row(ROW_ATTRIBUTE_ADDRESSES)));
  const vectors = (count + 3) >> 2;
  for (let index = 0, slot = 0; index < draw.inputCount; index++) {
    const input = structAt<VertexInput>(draw.inputs, index);
    const rows = Scratch.attributes.from(slot * BATCH_VECTORS);
    if (input.divisor || !input.stride) {
      const address = input.divisor ? input.address + (instance / input.divisor) * input.stride : input.address;
      spreadValue(valueAt(input, address), rows, input.slots, vectors);
    } else {
      const first = input.address + firstVertex * input.stride;
      const isPlain = input.type === ComponentType.Float32 && input.size >= input.slots;
      const done = isPlain ? gatherFloats(input, first, rows, count >> 2) : 0;
      if (done < vectors) gatherAny(input, first, rows, done, count);
    }
    for (let end = slot + input.slots; slot < end; slot++)
      addresses[slot] = Scratch.attributes.addressOf(slot * BATCH_VECTORS);
  }
}

function spreadValue(value: v128, rows: Slice<v128>, slots: i32, vectors: i32): void {
  storeTransposed(addressOf(rows), ROW_BYTES, value, value, value, value);
  for (let slot = 0; slot < slots; slot++)
    fillVectors(rows.addressOf(slot * BATCH_VECTORS), vectors, rows[slot * BATCH_VECTORS]);
}

/** The usual case, for whole vectors. A load may reach past its value, for which every buffer has room. Gives `vectors`. */
function gatherFloats(input: VertexInput, first: usize, rows: Slice<v128>, vectors: i32): i32 {
  const stride: usize = input.stride;
  const slots = input.slots;
  if (slots <= 2) {
    for (let i = 0, at = first; i < vectors; i++, at += 4 * stride) {
      const pairs01 = loadPairs(at, at + stride);
      const pairs23 = loadPairs(at + 2 * stride, at + 3 * stride);
      rows[i] = firsts(pairs01, pairs23);
      rows[i + BATCH_VECTORS] = seconds(pairs01, pairs23);
    }
    return vectors;
  }
  for (let i = 0, at = first; i < vectors; i++, at += 4 * stride) {
    const a = v128.load(at);
    const b = v128.load(at + stride);
    const c = v128.load(at + 2 * stride);
    const d = v128.load(at + 3 * stride);
    if (slots === 4) {
      storeTransposed(rows.addressOf(i), ROW_BYTES, a, b, c, d);
      continue;
    }
    rows[i] = column0(a, b, c, d);
    rows[i + BATCH_VECTORS] = column1(a, b, c, d);
    rows[i + 2 * BATCH_VECTORS] = column2(a, b, c, d);
  }
  return vectors;
}

function gatherAny(input: VertexInput, first: usize, rows: Slice<v128>, firstVector: i32, count: i32): void {
  const values = Scratch.colors;
  const end = (count + 3) & ~3;
  for (let i = 4 * firstVector; i < end; i++) values[i] = valueAt(input, first + min(i, count - 1) * input.stride);
  for (let i = 4 * firstVector; i < end; i += 4) {
    storeTransposed(rows.addressOf(i >> 2), ROW_BYTES, values[i], values[i + 1], values[i + 2], values[i + 3]);
  }
}

/** One value's components as the shader gets them. Those that it lacks come from (0, 0, 0, 1). */
function valueAt(input: VertexInput, address: usize): v128 {
  const type = input.type;
  const conversion = input.conversion;
  let value = widened(type, address);
  if (type === ComponentType.Float16) value = fromHalves(value);
  else if (type !== ComponentType.Float32 && conversion !== Conversion.Integer) {
    value = type === ComponentType.Uint32 ? f32x4.convert_i32x4_u(value) : toFloats(value);
    if (conversion === Conversion.Normalized) value = f32x4.pmax(f32x4.div(value, highestOf(type)), floats(-1));
  }
  const missing = conversion === Conversion.Integer ? i32x4(0, 0, 0, 1) : f32x4(0, 0, 0, 1);
  return v128.bitselect(value, missing, i32x4.lt_s(i32x4(0, 1, 2, 3), ints(input.size)));
}

/** Four components, each in a lane. */
function widened(type: ComponentType, address: usize): v128 {
  if (type === ComponentType.Uint8) return i32x4.extend_low_i16x8_u(v128.load8x8_u(address));
  if (type === ComponentType.Int8) return i32x4.extend_low_i16x8_s(v128.load8x8_s(address));
  if (type === ComponentType.Int16) return v128.load16x4_s(address);
  if (type === ComponentType.Uint16 || type === ComponentType.Float16) return v128.load16x4_u(address);
  if (type < ComponentType.Int1010102) return v128.load(address);
  const word = load<i32>(address);
  const signed = i32x4((word << 22) >> 22, (word << 12) >> 22, (word << 2) >> 22, word >> 30);
  return type === ComponentType.Int1010102 ? signed : v128.and(signed, i32x4(1023, 1023, 1023, 3));
}

function highestOf(type: ComponentType): v128 {
  if (type === ComponentType.Int1010102) return f32x4(511, 511, 511, 1);
  if (type === ComponentType.Uint1010102) return f32x4(1023, 1023, 1023, 3);
  // The types go in pairs of signed and unsigned, each twice as wide as the last.
  const order = type - ComponentType.Int8;
  const valueBits = (8 << (order >> 1)) - 1 + (order & 1);
  return floats(f32((u64(1) << valueBits) - 1));
}

/** Copies the rows of `count` vertices to the feedback buffers. `vertex` counts from the draw's first. */
export function captureOutputs(draw: Draw, vertex: i32, count: i32, instance: i32): void {
  for (let index = 0; index < draw.captureCount; index++) {
    const capture = structAt<Capture>(draw.captures, index);
    const words = slice<i32>(addressOf(row(capture.row)));
    const step = capture.vertexStep;
    const first = capture.address + instance * capture.instanceStep + vertex * step;
    for (let i = 0; i < count; i++) store<i32>(first + i * step, words[i]);
  }
}
