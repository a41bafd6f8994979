import { instantiateSync } from '@assemblyscript/loader';
import { compileWasm } from '../../core/compile.js';
import type { ImageKernel } from './images/kernel.js';
import { KERNEL_HEX } from './kernel.generated.js';

/** The exports of assembly/index.ts. Structs are passed by their addresses. */
export type Kernel = ImageKernel & {
  table: WebAssembly.Table;
  /** Gives the bytes of working memory that it uses from that address on. */
  attachThread(index: number, scratch: number): number;
  shadeVertices(pass: number, job: number): void;
  binPrimitives(pass: number, job: number): void;
  drawTile(pass: number, tile: number): void;
};

/** Milliseconds, the same on every thread. */
export const now = (): number => performance.timeOrigin + performance.now();

/** `parseInt` would add milliseconds to every start. */
function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(hex.length / 2);
  const digits = new TextEncoder().encode(hex);
  const values = new Uint8Array(128);
  for (let value = 0; value < 16; value++) values[value.toString(16).charCodeAt(0)] = value;
  for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * values[digits[2 * i]] + values[digits[2 * i + 1]];
  return bytes;
}

let compiled: WebAssembly.Module | undefined;

/** All rasterizers share one module, and so the optimised code that the engine makes for it. */
export function compileKernel(): WebAssembly.Module {
  compiled ??= compileWasm('the wasm back end', fromHex(KERNEL_HEX));
  return compiled;
}

/** The loader's asynchronous form looks at `Response`, which makes Node load its whole HTTP client. */
export function instantiateKernel(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernel {
  const { instance } = instantiateSync(module, { env: { memory }, clock: { now } });
  return instance.exports as Kernel;
}
