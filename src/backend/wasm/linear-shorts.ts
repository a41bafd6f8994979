// sRGB textures are kept as linear light in 16 bits, so that filtering needs no decoding.

import { srgbToLinear } from '../../core/srgb.js';
import type { Heap } from './heap.js';
import { SHORT_ONE } from './layout.generated.js';

/** Puts the table that the kernel's `expandSrgbRow` reads into the heap, and gives its address. */
export function storeLinearTable(heap: Heap): number {
  const { address } = heap.allocate(2 * 256, 'a table');
  const table = new Uint16Array(heap.memory.buffer, address, 256);
  for (let byte = 0; byte < 256; byte++) table[byte] = Math.round(srgbToLinear(byte / 255) * SHORT_ONE);
  return address;
}
