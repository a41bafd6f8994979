import { instantiateSync } from '@assemblyscript/loader';
import { compileWasm } from '../../core/compile.js';
import type { ImageKernel } from './images/kernel.js';
import { KERNEL_TEXT } from './kernel.generated.js';

/** The exports of assembly/index.ts. Structs are passed by their addresses. */
export type Kernel = ImageKernel & {
  table: WebAssembly.Table;
  /** Gives the bytes of working memory that it uses from that address on. */
  attachThread(index: number, scratch: number): number;
  shadeVertices(pass: number, job: number): void;
  binPrimitives(pass: number, job: number): void;
  drawTile(pass: number, tile: number): void;
  carryLayers(store: number, samples: number, packed: number, unpacks: boolean): number;
};

/** Milliseconds, the same on every thread. */
export const now = (): number => performance.timeOrigin + performance.now();

/**
 * The kernel is shipped as ASCII that keeps its bytes apart, which gzips a quarter smaller than base64. A character from `#`
 * on is 0 to 89, and `}` or `~` before it adds 90 or 180. Each byte is raised by 3, so that SIMD's prefix is one character.
 * The operands of `local.get`, `local.set` and `local.tee` come last, after a space. Without them the code repeats itself
 * far more, which saves another sixth.
 */
export function kernelBytes(): Uint8Array<ArrayBuffer> {
  const text = new TextEncoder().encode(KERNEL_TEXT);
  const bytes = new Uint8Array(text.length);
  const end = KERNEL_TEXT.indexOf(' ');
  let length = 0;
  for (let at = 0, local = end + 1; at < end; ) {
    const byte = (text[at] > 124 ? 90 * (text[at++] - 124) : 0) + text[at++] - 35 - 3;
    bytes[length++] = byte;
    if (byte < 0x20 || byte > 0x22) continue;
    bytes[length++] = (text[local] > 124 ? 90 * (text[local++] - 124) : 0) + text[local++] - 35 - 3;
  }
  return bytes.subarray(0, length);
}

let compiled: WebAssembly.Module | undefined;

/** All rasterizers share one module, and so the optimised code that the engine makes for it. */
export function compileKernel(): WebAssembly.Module {
  compiled ??= compileWasm('the wasm back end', kernelBytes());
  return compiled;
}

/** The loader's asynchronous form looks at `Response`, which makes Node load its whole HTTP client. */
export function instantiateKernel(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernel {
  const { instance } = instantiateSync(module, { env: { memory }, clock: { now } });
  return instance.exports as Kernel;
}
