// Cuts a draw that is too large for one pass into parts, so that working memory does not grow with the model.

import { type DrawCall, ELEMENTS_PER_PRIMITIVE } from '../../core/backend/index.js';
import type { WasmBuffer } from './buffer.js';
import { type Heap, roundUp } from './heap.js';

/** What a part should stay within. */
export const PART_VERTEX_BYTES = 32 * 2 ** 20;
export const PART_PRIMITIVES = 2 ** 21;

export interface Part
  extends Pick<DrawCall, 'firstElement' | 'primitiveCount' | 'firstVertex' | 'vertexCount' | 'instances'> {
  firstInstance?: number;
}

/** `bytesPerVertex` is what a shaded vertex takes. */
export function splitDraw(heap: Heap, call: DrawCall, bytesPerVertex: number, record: (part: Part) => void): void {
  const { firstElement, primitiveCount, firstVertex, vertexCount, instances } = call;
  const bytes = roundUp(vertexCount, 4) * bytesPerVertex;
  const atOnce = Math.floor(Math.min(PART_VERTEX_BYTES / bytes, PART_PRIMITIVES / primitiveCount));
  if (atOnce >= instances) {
    record(call);
    return;
  }

  const whole = { firstElement, primitiveCount, firstVertex, vertexCount };
  const stretches = atOnce > 0 ? [whole] : (findStretches(heap, call, bytesPerVertex) ?? [whole]);
  const step = Math.max(1, atOnce);
  for (let firstInstance = 0; firstInstance < instances; firstInstance += step) {
    for (const stretch of stretches) {
      record({ ...stretch, firstInstance, instances: Math.min(step, instances - firstInstance) });
    }
  }
}

/** Runs of primitives with the vertices that each uses; or nothing, if they overlap so much that it would not pay. */
function findStretches(heap: Heap, call: DrawCall, bytesPerVertex: number): Omit<Part, 'instances'>[] | undefined {
  const perPrimitive = ELEMENTS_PER_PRIMITIVE[call.primitive];
  const length = Math.floor(PART_VERTEX_BYTES / bytesPerVertex / perPrimitive / 2);
  const stretches = [];
  let shaded = 0;
  for (let first = 0; first < call.primitiveCount; first += length) {
    const primitiveCount = Math.min(length, call.primitiveCount - first);
    const firstElement = call.firstElement + first * perPrimitive;
    const vertices = vertexRange(
      heap,
      call.indices as WasmBuffer | undefined,
      firstElement,
      primitiveCount * perPrimitive,
    );
    stretches.push({ firstElement, primitiveCount, ...vertices });
    shaded += vertices.vertexCount;
    if (shaded > 3 * call.vertexCount) return undefined;
  }
  return stretches;
}

function vertexRange(
  { ints }: Heap,
  indices: WasmBuffer | undefined,
  firstElement: number,
  elements: number,
): Pick<Part, 'firstVertex' | 'vertexCount'> {
  if (!indices) return { firstVertex: firstElement, vertexCount: elements };
  const start = indices.address / 4 + firstElement;
  let lowest = ints[start];
  let highest = lowest;
  for (let i = start + 1; i < start + elements; i++) {
    lowest = Math.min(lowest, ints[i]);
    highest = Math.max(highest, ints[i]);
  }
  return { firstVertex: lowest, vertexCount: highest - lowest + 1 };
}
