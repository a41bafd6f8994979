import { instantiateSync } from '@assemblyscript/loader';
import { compileWasm } from '../../core/compile.js';
import { KERNEL_HEX } from './kernel.generated.js';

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
  sampleColor(texture: number, u: number, v: number, face: number, level: number, rgba: number, count: number): void;
  sampleShadow(texture: number, u: number, v: number, face: number, depth: number, lit: number, count: number): void;
  fetchTexel(texture: number, x: number, y: number, level: number, rgba: number, count: number): void;
  expandSrgbRow(row: number, count: number, table: number): void;
};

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
  const { instance } = instantiateSync(module, { env: { memory } });
  return instance.exports as Kernel;
}
