// Memory for what binning produces. Running out is not an error: the pass draws the jobs that fitted, and starts again.

import { addressOf } from '../simd/slice';
import { Job, Pass } from '../state';

const SLAB_BYTES: u32 = 16384;

let generation = 0;
let next: usize = 0;
let slabEnd: usize = 0;

/** `bytes` is a multiple of 16. Gives 0 when the heap is full, and then no tile will draw this job or a later one. */
export function allocate(pass: Pass, job: Job, bytes: i32): usize {
  if (generation !== pass.heapGeneration || next + bytes > slabEnd) {
    if (isCancelled(pass, job)) return 0;
    const offset = atomic.add<u32>(addressOf(pass), SLAB_BYTES, offsetof<Pass>('heapUsed'));
    if (offset + SLAB_BYTES > pass.heapBytes) {
      cancelFrom(pass, job);
      return 0;
    }
    generation = pass.heapGeneration;
    next = pass.heap + offset;
    slabEnd = next + SLAB_BYTES;
  }
  next += bytes;
  return next - bytes;
}

export function isCancelled(pass: Pass, job: Job): bool {
  return addressOf(job) >= pass.binnedJobsEnd;
}

function cancelFrom(pass: Pass, job: Job): void {
  const field = addressOf(pass) + offsetof<Pass>('binnedJobsEnd');
  let end = atomic.load<usize>(field);
  while (end > addressOf(job)) {
    const seen = atomic.cmpxchg<usize>(field, end, addressOf(job));
    if (seen === end) return;
    end = seen;
  }
}
