// The words of shared memory through which the calling thread hands out the jobs of a stage.

import { LIMITS } from '../../../core/limits.js';

/** Indices of 32-bit words. The two counters that every thread writes have a cache line each. */
export const Control = {
  /** Batches of jobs not yet claimed. Whoever takes it down from a positive value owns one. */
  tickets: 0,
  /** Batches not yet finished. */
  unfinished: 32,

  // The stage. These hold still only while a batch is unfinished, so a worker reads them after its claim.
  stage: 64,
  pass: 65,
  first: 66,
  step: 67,
  jobs: 68,
  batches: 69,
  jobsPerBatch: 70,
  memoryBytes: 71,
  shaderVersion: 72,
  shaderDirectory: 73,
  shaderCount: 74,

  stopped: 96,
  failed: 97,
  /** A word for each thread, set once it takes jobs. */
  ready: 98,
  BYTES: 4 * (98 + LIMITS.threads),
} as const;

/** A program in the shader directory. Version 0 is an empty entry. */
export const Entry = { version: 0, address: 1, bytes: 2, WORDS: 3 } as const;

export const STAGES = ['shadeVertices', 'binPrimitives', 'drawTile'] as const;

/** Waking takes a thread longer than most gaps between stages last, so it spins this long before it sleeps. */
export const SPIN_MS = 0.2;
