import { type Backend, SHORT_ONE } from '../../../core/backend/index.js';
import { srgbToLinear } from '../../../core/srgb.js';
import type { Heap } from '../heap.js';
import type { Engine } from '../stored.js';
import { Blitter } from './blitter.js';
import { WasmImage } from './image.js';
import { SAMPLE_BYTES } from './kernel-sampler.js';
import { WasmView } from './view.js';

export { WasmImage, WasmView };

/** Puts the table that the kernel's `expandSrgbRow` reads into the heap, and gives its address. */
function storeLinearTable(heap: Heap): number {
  const { address } = heap.allocate(2 * 256, 'a table');
  const table = new Uint16Array(heap.memory.buffer, address, 256);
  for (let byte = 0; byte < 256; byte++) table[byte] = Math.round(srgbToLinear(byte / 255) * SHORT_ONE);
  return address;
}

export function createImageMethods(engine: Engine): Pick<Backend, 'createImage' | 'createView' | 'blit'> {
  const tools = { blitter: new Blitter(engine), linearTable: storeLinearTable(engine.heap) };
  const sampleRows = engine.heap.allocate(SAMPLE_BYTES, 'a sample').address;
  return {
    createImage: (shape) => new WasmImage(engine, tools, shape),
    createView: (image, options) => new WasmView(engine, sampleRows, image as WasmImage, options),
    blit: (blit) => tools.blitter.blit(blit),
  };
}
