import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Heap } from '../../../src/backend/wasm/heap.js';

test('blocks never overlap, come zeroed, and all return to one piece', () => {
  const step = fc.record({ bytes: fc.integer({ min: 1, max: 100_000 }), free: fc.option(fc.nat()) });
  const property = fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
    const heap = new Heap();
    const first = heap.allocate(1, 'a probe');
    heap.free(first);
    const live = [];
    for (const { bytes, free } of steps) {
      const block = heap.allocateZeroed(bytes, 'a block');
      const content = heap.bytes.subarray(block.address, block.address + bytes);
      expect(content.length === bytes && content.every((byte) => byte === 0)).toBe(true);
      content.fill(255);
      const apart = (other) => other.address + other.bytes <= block.address || block.address + bytes <= other.address;
      expect(live.every(apart)).toBe(true);
      live.push(block);
      if (free !== null) heap.free(live.splice(free % live.length, 1)[0]);
    }
    for (const block of live) heap.free(block);
    expect(heap.allocate(10_000_000, 'everything').address).toBe(first.address);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a block that cannot fit is refused by name, and the heap still works', () => {
  const heap = new Heap();
  expect(() => heap.allocate(2 ** 31, 'a huge thing')).toThrow(/out of memory for a huge thing \(2048 MB\)/);
  expect(heap.allocate(100, 'a small thing').bytes).toBeGreaterThanOrEqual(100);
});
