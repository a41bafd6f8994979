// Cuts a draw that is too large for one pass into parts, so that working memory does not grow with the model.

import { type DrawCall, ELEMENTS_PER_PRIMITIVE } from '../../core/backend/index.js';
import { roundUp } from './heap.js';

/** What a part should stay within. */
export const PART_VERTEX_BYTES = 32 * 2 ** 20;
export const PART_PRIMITIVES = 2 ** 21;

export interface DrawPart extends Pick<DrawCall, 'primitiveCount' | 'firstVertex' | 'vertexCount' | 'instances'> {
  /** Both count from the draw's own first, which is the default. */
  firstElement?: number;
  firstInstance?: number;
}

/** `bytesPerVertex` is what a shaded vertex takes. */
export function splitDraw(call: DrawCall, bytesPerVertex: number, record: (part: DrawPart) => void): void {
  const { primitiveCount, firstVertex, vertexCount, instances } = call;
  const bytes = roundUp(vertexCount, 4) * bytesPerVertex;
  const atOnce = Math.floor(Math.min(PART_VERTEX_BYTES / bytes, PART_PRIMITIVES / primitiveCount));
  if (atOnce >= instances) {
    record(call);
    return;
  }

  const whole = { primitiveCount, firstVertex, vertexCount };
  const stretches = atOnce > 0 ? [whole] : (findStretches(call, bytesPerVertex) ?? [whole]);
  const step = Math.max(1, atOnce);
  for (let firstInstance = 0; firstInstance < instances; firstInstance += step) {
    for (const stretch of stretches) {
      record({ ...stretch, firstInstance, instances: Math.min(step, instances - firstInstance) });
    }
  }
}

/** Runs of primitives with the vertices that each uses; or nothing, if they overlap so much that it would not pay. */
function findStretches(call: DrawCall, bytesPerVertex: number): Omit<DrawPart, 'instances'>[] | undefined {
  const perPrimitive = ELEMENTS_PER_PRIMITIVE[call.primitive];
  const length = Math.floor(PART_VERTEX_BYTES / bytesPerVertex / perPrimitive / 2);
  const stretches = [];
  let shaded = 0;
  for (let first = 0; first < call.primitiveCount; first += length) {
    const primitiveCount = Math.min(length, call.primitiveCount - first);
    const firstElement = first * perPrimitive;
    const vertices = vertexRange(call, firstElement, primitiveCount * perPrimitive);
    stretches.push({ firstElement, primitiveCount, ...vertices });
    shaded += vertices.vertexCount;
    if (shaded > 3 * call.vertexCount) return undefined;
  }
  return stretches;
}

function vertexRange(
  { indices, firstVertex }: DrawCall,
  firstElement: number,
  elements: number,
): Pick<DrawPart, 'firstVertex' | 'vertexCount'> {
  if (!indices) return { firstVertex: firstVertex + firstElement, vertexCount: elements };
  const { buffer, byteOffset } = indices.buffer.read();
  const start = byteOffset + indices.offset + firstElement * indices.bytesEach;
  const list = new (indices.bytesEach === 2 ? Uint16Array : Uint32Array)(buffer as ArrayBuffer, start, elements);
  let lowest = list[0];
  let highest = lowest;
  for (let i = 1; i < elements; i++) {
    lowest = Math.min(lowest, list[i]);
    highest = Math.max(highest, list[i]);
  }
  return { firstVertex: lowest, vertexCount: highest - lowest + 1 };
}
