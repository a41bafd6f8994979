// What the page and the racing worker say to each other.

export type Lane = 'typescript' | 'simd' | 'threads';

export interface Job {
  /** A preview draws each workload once, untimed. */
  kind: 'preview' | 'race';
  workloads: string[];
}

export type Report =
  | { kind: 'preview'; workload: string; picture: ImageBitmap }
  | { kind: 'progress'; workload: string; lane: Lane; phase: 'Preparing' | 'Warming up' | 'Timing' }
  | { kind: 'result'; workload: string; lane: Lane; ms: number; threads: number; picture: ImageBitmap }
  | { kind: 'absent'; workload: string; lane: Lane; reason: string }
  | { kind: 'failed'; message: string }
  | { kind: 'done' };
