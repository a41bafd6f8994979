import type { BufferSlice, DrawCall } from '../../core/backend/index.js';
import { allocate } from '../../core/validate.js';
import type { JsProgram } from './program.js';
import { OUTPUTS } from './vertex-record.js';
import type { Workspace } from './workspace.js';

/** Transform feedback: copies some of the vertex shader's outputs to buffers. */
export function captureVaryings(call: DrawCall, slices: readonly BufferSlice[], { vertices, timer }: Workspace): void {
  const { firstVertex, vertexCount, instances } = call;
  const lists = (call.program as JsProgram).feedback;
  const captured = lists.map((words) => allocate('captured varyings', Int32Array, vertexCount * words.length));

  for (let instance = 0; instance < instances; instance++) {
    vertices.shade(instance, timer);
    for (const [index, words] of lists.entries()) {
      const values = captured[index];
      for (let n = 0, next = 0; n < vertexCount; n++) {
        const outputs = vertices.at(firstVertex + n) + OUTPUTS;
        for (const word of words) values[next++] = vertices.ints[outputs + word];
      }
      const { buffer, offset } = slices[index];
      buffer.write(offset + instance * values.byteLength, new Uint8Array(values.buffer));
    }
  }
}
