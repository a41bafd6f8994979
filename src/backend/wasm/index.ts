import type { Backend } from '../../core/backend/index.js';
import type { WorkerHost } from '../../core/threads.js';
import { WasmBuffer } from './buffer.js';
import { Heap } from './heap.js';
import { createImageMethods } from './images/index.js';
import { compileKernel, instantiateKernel } from './kernel.js';
import { PassRunner } from './pass.js';
import { WasmProgram } from './program.js';
import { WasmQuery } from './query.js';
import { Recorder } from './recorder.js';
import { ShaderTable } from './shader-table.js';
import { WasmGroup } from './sorted.js';
import { ThreadPool } from './threads/pool.js';

/** The back end that runs the SIMD kernel. Its code is a shader module's bytes. */
export function createWasmBackend(options: { threads: number | 'auto'; host: WorkerHost }): Backend<Uint8Array> {
  const module = compileKernel();
  const heap = new Heap();
  const parts = { heap, kernel: instantiateKernel(module, heap.memory) };
  const scratchBytes = parts.kernel.attachThread(0, 0);
  parts.kernel.attachThread(0, heap.allocateZeroed(scratchBytes, 'a thread').address);
  const shaders = new ShaderTable(parts);
  const pool = new ThreadPool(Object.assign(parts, { shaders, scratchBytes }), options.host);
  const runner = new PassRunner(heap, pool);
  const recorder = new Recorder(heap, runner);
  const engine = Object.assign(parts, { pending: recorder });
  const { createImage, createView, blit } = createImageMethods(engine);
  pool.open(options.threads);

  return {
    threads: pool,
    get timeLimit() {
      return runner.timeLimit;
    },
    set timeLimit(milliseconds) {
      runner.timeLimit = milliseconds;
    },
    createProgram: (info, code) => new WasmProgram(engine, shaders, info, code),
    createBuffer: (bytes) => new WasmBuffer(engine, bytes),
    createQuery: () => new WasmQuery(engine),
    createGroup: (framebuffer) => new WasmGroup(engine, framebuffer),
    createImage,
    createView,
    draw: (call) => recorder.draw(call),
    clear: (clear) => recorder.clear(clear),
    blit: (call) => void (recorder.takeResolve(call) || blit(call)),
    takeCounters: () => recorder.takeCounters(),
    endFrame() {
      runner.endFrame();
      pool.endFrame();
    },
    // Drops every reference to the memory, so that it is freed even if the user keeps the rasterizer.
    dispose() {
      pool.dispose();
      Object.assign(engine, { kernel: undefined });
      heap.release(!pool.hasFailed);
    },
  };
}
