import type { Backend } from '../../core/backend/index.js';
import type { WorkerHost } from '../../core/threads.js';
import { WasmBuffer } from './buffer.js';
import { Heap } from './heap.js';
import { compileKernel, instantiateKernel } from './kernel.js';
import { storeLinearTable } from './linear-shorts.js';
import { PassRunner } from './pass.js';
import { WasmProgram } from './program.js';
import { Recorder } from './recorder.js';
import { SAMPLE_BYTES } from './sampler.js';
import { ShaderTable } from './shader-table.js';
import { WasmTarget } from './target.js';
import { WasmTexture } from './texture.js';
import { ThreadPool } from './threads/pool.js';

/** The back end that runs the SIMD kernel. Its code is a shader module's bytes. */
export async function createWasmBackend(options: {
  threads: number | 'auto';
  host: WorkerHost;
}): Promise<Backend<Uint8Array>> {
  const module = compileKernel();
  const heap = new Heap();
  const engine = { heap, kernel: instantiateKernel(module, heap.memory) };
  engine.kernel.attachThread(0, heap.allocateZeroed(engine.kernel.SCRATCH_BYTES.value, 'a thread').address);
  const shaders = new ShaderTable(engine);
  const pool = new ThreadPool(Object.assign(engine, { shaders }), options.host);
  const recorder = new Recorder(heap, new PassRunner(heap, pool));
  const sample = heap.allocate(SAMPLE_BYTES, 'a sample').address;
  const context = Object.assign(engine, { pending: recorder, linearTable: storeLinearTable(heap), sample });
  await pool.open(options.threads);

  return {
    threads: pool,
    createProgram: (info, code) => new WasmProgram(context, shaders, info, code),
    createBuffer: (words) => new WasmBuffer(context, words),
    createTexture: (descriptor) => new WasmTexture(context, descriptor),
    createTarget: (width, height, samples) =>
      new WasmTarget(context, width, height, samples, (target) => recorder.finish(target)),
    draw: (call) => recorder.draw(call),
    takeCounters: () => recorder.takeCounters(),
    // Everything lies in one memory, which goes even if the user keeps the rasterizer.
    dispose() {
      pool.dispose();
      Object.assign(engine, { kernel: undefined });
      heap.release(!pool.hasFailed);
    },
  };
}
