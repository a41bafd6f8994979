import type { Backend } from '../../core/backend.js';
import { WasmBuffer } from './buffer.js';
import { Heap } from './heap.js';
import { compileKernel, instantiateKernel } from './kernel.js';
import { PassRunner } from './pass.js';
import { WasmProgram } from './program.js';
import { Recorder } from './recorder.js';
import { linkShaders, ShaderTable } from './shader-table.js';
import { WasmTarget } from './target.js';
import { WasmTexture } from './texture.js';

/** The back end that runs the SIMD kernel. Its code is a shader module's bytes. */
export async function createWasmBackend(_options: { threads: number | 'auto' }): Promise<Backend<Uint8Array>> {
  const heap = new Heap();
  const kernel = instantiateKernel(compileKernel(), heap.memory);
  kernel.attachThread(0, heap.allocateZeroed(kernel.SCRATCH_BYTES.value, 'a thread').address);
  const shaders = new ShaderTable((slot, module) => linkShaders(kernel, heap.memory, slot, module));
  const runner = new PassRunner(heap, {
    threads: 1,
    run(stage, pass, first, step, count) {
      for (let job = 0; job < count; job++) kernel[stage](pass, first + job * step);
    },
  });
  const recorder = new Recorder(heap, runner);
  const context = { heap, kernel, pending: recorder };

  return {
    createProgram: (info, code) =>
      new WasmProgram(context, shaders, info, new WebAssembly.Module(code as BufferSource)),
    createBuffer: (words) => new WasmBuffer(context, words),
    createTexture: (descriptor) => new WasmTexture(context, descriptor),
    createTarget: (width, height, samples) =>
      new WasmTarget(context, width, height, samples, (target) => recorder.finish(target)),
    draw: (call) => recorder.draw(call),
    takeCounters: () => recorder.takeCounters(),
    // Everything lies in one memory, which goes when nothing refers to it.
    dispose: () => {},
  };
}
