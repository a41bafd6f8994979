import { expect, test } from 'vitest';
import { Allocator } from '../../../src/backend/wasm/allocator.js';

/** Counts the fields of blocks that freeing reads, which stands for its work. */
function readsToFree(count) {
  const allocator = new Allocator(64);
  let reads = 0;
  const blocks = Array.from({ length: count }, (_, index) => {
    const block = allocator.append(64 * (1 + (index % 7)));
    const { address, bytes } = block;
    for (const [field, value] of Object.entries({ address, bytes })) {
      Object.defineProperty(block, field, { get: () => ++reads && value });
    }
    return block;
  });
  // A stride that shares no factor with the count visits every block, in a scattered order.
  for (let turn = 0; turn < count; turn++) allocator.free(blocks[(turn * 7919) % count]);
  expect(allocator.end).toBe(64);
  return reads;
}

test('freeing in a scattered order takes work in proportion to the blocks', () => {
  expect(readsToFree(60_000)).toBeLessThanOrEqual(11 * readsToFree(6000));
});

test('a freed block is used again for one of its size or less', () => {
  const allocator = new Allocator(64);
  const [first] = [6400, 64].map((bytes) => allocator.append(bytes));
  allocator.free(first);
  expect(allocator.reuse(6464)).toBeUndefined();
  expect([allocator.reuse(1280), allocator.reuse(5120)].map(({ address }) => address)).toEqual([64, 1344]);
  expect(allocator.reuse(64)).toBeUndefined();
});
