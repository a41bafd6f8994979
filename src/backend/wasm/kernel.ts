import { instantiateSync } from '@assemblyscript/loader';
import { fromBase64 } from '../../core/base64.js';
import { KERNEL_BASE64 } from './kernel.generated.js';

/** The exports of assembly/index.ts. Structs are passed by their addresses. */
export type Kernel = {
  table: WebAssembly.Table;
  SCRATCH_BYTES: WebAssembly.Global;
  attachThread(index: number, scratch: number): void;
  shadeVertices(pass: number, job: number): void;
  binPrimitives(pass: number, job: number): void;
  drawTile(pass: number, tile: number): void;
  copyDepth(target: number, firstRow: number, pitch: number): void;
  downsampleRow(texture: number, level: number, face: number, y: number): void;
};

let compiled: WebAssembly.Module | undefined;

/** All rasterizers share one module, and so the optimised code that the engine makes for it. */
export function compileKernel(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(fromBase64(KERNEL_BASE64));
  return compiled;
}

/** The loader's asynchronous form looks at `Response`, which makes Node load its whole HTTP client. */
export function instantiateKernel(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernel {
  const { instance } = instantiateSync(module, { env: { memory } });
  return instance.exports as Kernel;
}
